//! The functions that scalar and vector instructions compute, by their names less `s_` or `v_`.

use super::super::Result;
use super::super::listing::Operand;

/// A function of up to three sources. The destination keeps as many bits as it holds.
#[derive(Clone, Copy)]
pub enum Function {
    Short(fn(u16, u16, u16) -> u16),
    Word(fn(u32, u32, u32) -> u32),
    Long(fn(u64, u64, u64) -> u64),
}

impl Function {
    pub fn apply(self, [a, b, c]: [u64; 3]) -> u64 {
        match self {
            Self::Short(function) => function(a as u16, b as u16, c as u16).into(),
            Self::Word(function) => function(a as u32, b as u32, c as u32).into(),
            Self::Long(function) => function(a, b, c),
        }
    }

    /// The sources, made up to three. A constant such as `1.0` is known only at 32 bits.
    pub fn sources(self, given: &[Operand]) -> Result<[Operand; 3]> {
        let has_float = given.iter().any(|source| matches!(source, Operand::Float(_)));
        if has_float && !matches!(self, Self::Word(_)) {
            return Err(format!("unknown sources {given:?}"));
        }
        three(given)
    }
}

/// Makes sources up to three with zeros.
pub fn three(given: &[Operand]) -> Result<[Operand; 3]> {
    if given.len() > 3 {
        return Err("too many operands".into());
    }
    Ok(std::array::from_fn(|index| given.get(index).copied().unwrap_or(Operand::Null)))
}

/// Rewrites an instruction that adds a product to its destination as the general form.
pub fn accumulating(name: String, operands: Vec<Operand>) -> (String, Vec<Operand>) {
    match (name.as_str(), &operands[..]) {
        ("fmac_f32", &[to, a, b]) => ("fma_f32".into(), vec![to, a, b, to]),
        ("mac_f32", &[to, a, b]) => ("mad_f32".into(), vec![to, a, b, to]),
        _ => (name, operands),
    }
}

pub fn function(name: &str) -> Option<Function> {
    let function = short(name).map(Function::Short).or(long(name).map(Function::Long));
    function.or(bitwise(name).or(numeric(name)).or(float(name)).map(Function::Word))
}

fn short(name: &str) -> Option<fn(u16, u16, u16) -> u16> {
    Some(match name {
        "mov_b16" => |a, _, _| a,
        "not_b16" => |a, _, _| !a,
        "and_b16" => |a, b, _| a & b,
        "or_b16" => |a, b, _| a | b,
        "xor_b16" => |a, b, _| a ^ b,
        "add_u16" | "add_nc_u16" => |a, b, _| a.wrapping_add(b),
        "sub_u16" | "sub_nc_u16" | "sub_i16" => |a, b, _| a.wrapping_sub(b),
        "subrev_u16" => |a, b, _| b.wrapping_sub(a),
        "mul_lo_u16" => |a, b, _| a.wrapping_mul(b),
        "mad_u16" | "mad_legacy_u16" => |a, b, c| a.wrapping_mul(b).wrapping_add(c),
        "min_u16" => |a, b, _| a.min(b),
        "max_u16" => |a, b, _| a.max(b),
        "lshlrev_b16" => |a, b, _| b.wrapping_shl(a.into()),
        "lshrrev_b16" => |a, b, _| b.wrapping_shr(a.into()),
        "ashrrev_i16" => |a, b, _| (b as i16).wrapping_shr(a.into()) as u16,
        _ => return None,
    })
}

fn bitwise(name: &str) -> Option<fn(u32, u32, u32) -> u32> {
    Some(match name {
        "mov_b32" => |a, _, _| a,
        "not_b32" => |a, _, _| !a,
        "and_b32" => |a, b, _| a & b,
        "or_b32" => |a, b, _| a | b,
        "xor_b32" => |a, b, _| a ^ b,
        "nand_b32" => |a, b, _| !(a & b),
        "nor_b32" => |a, b, _| !(a | b),
        "xnor_b32" => |a, b, _| !(a ^ b),
        "andn2_b32" | "and_not1_b32" => |a, b, _| a & !b,
        "orn2_b32" | "or_not1_b32" => |a, b, _| a | !b,
        "or3_b32" => |a, b, c| a | b | c,
        "xor3_b32" => |a, b, c| a ^ b ^ c,
        "and_or_b32" => |a, b, c| a & b | c,
        "bfi_b32" => |a, b, c| a & b | !a & c,
        "bfm_b32" => |a, b, _| (1_u32.wrapping_shl(a) - 1).wrapping_shl(b),
        "lshl_b32" => |a, b, _| a.wrapping_shl(b),
        "lshr_b32" => |a, b, _| a.wrapping_shr(b),
        "ashr_i32" => |a, b, _| (a as i32).wrapping_shr(b) as u32,
        "lshlrev_b32" => |a, b, _| b.wrapping_shl(a),
        "lshrrev_b32" => |a, b, _| b.wrapping_shr(a),
        "ashrrev_i32" => |a, b, _| (b as i32).wrapping_shr(a) as u32,
        "lshl_or_b32" => |a, b, c| a.wrapping_shl(b) | c,
        "alignbit_b32" => |a, b, c| (join(a, b) >> (c & 31)) as u32,
        "alignbyte_b32" => |a, b, c| (join(a, b) >> (8 * (c & 3))) as u32,
        "perm_b32" => permute,
        "bfe_u32" => |a, b, c| extract(a.into(), b & 31, c & 31) as u32,
        "bfe_i32" => |a, b, c| extract_signed((a as i32).into(), b & 31, c & 31) as u32,
        "brev_b32" | "bfrev_b32" => |a, _, _| a.reverse_bits(),
        "bcnt1_i32_b32" | "bcnt_u32_b32" => |a, b, _| a.count_ones().wrapping_add(b),
        "ff1_i32_b32" | "ffbl_b32" | "ctz_i32_b32" => {
            |a, _, _| if a == 0 { !0 } else { a.trailing_zeros() }
        }
        "flbit_i32_b32" | "ffbh_u32" | "clz_i32_u32" => {
            |a, _, _| if a == 0 { !0 } else { a.leading_zeros() }
        }
        "sext_i32_i8" => |a, _, _| a as i8 as u32,
        "sext_i32_i16" | "cvt_i32_i16" => |a, _, _| a as i16 as u32,
        "cvt_u32_u16" => |a, _, _| a & 0xffff,
        "pack_ll_b32_b16" => |a, b, _| a & 0xffff | b << 16,
        "pack_lh_b32_b16" => |a, b, _| a & 0xffff | b & 0xffff_0000,
        "pack_hl_b32_b16" => |a, b, _| a >> 16 | b << 16,
        "pack_hh_b32_b16" => |a, b, _| a >> 16 | b & 0xffff_0000,
        _ => return None,
    })
}

fn numeric(name: &str) -> Option<fn(u32, u32, u32) -> u32> {
    Some(match name {
        "add3_u32" => |a, b, c| a.wrapping_add(b).wrapping_add(c),
        "xad_u32" => |a, b, c| (a ^ b).wrapping_add(c),
        "lshl_add_u32" => |a, b, c| a.wrapping_shl(b).wrapping_add(c),
        "add_lshl_u32" => |a, b, c| a.wrapping_add(b).wrapping_shl(c),
        "mul_i32" | "mul_lo_u32" | "mul_lo_i32" | "mad_u32" => {
            |a, b, c| a.wrapping_mul(b).wrapping_add(c)
        }
        "mul_hi_u32" => |a, b, _| ((u64::from(a) * u64::from(b)) >> 32) as u32,
        "mul_hi_i32" => |a, b, _| ((signed(a.into(), 32) * signed(b.into(), 32)) >> 32) as u32,
        "mul_u32_u24" | "mad_u32_u24" => |a, b, c| (product_24(a, b) as u32).wrapping_add(c),
        "mul_hi_u32_u24" => |a, b, _| (product_24(a, b) >> 32) as u32,
        "mul_i32_i24" | "mad_i32_i24" => {
            |a, b, c| ((signed(a.into(), 24) * signed(b.into(), 24)) as u32).wrapping_add(c)
        }
        "mad_u32_u16" => |a, b, c| ((a & 0xffff) * (b & 0xffff)).wrapping_add(c),
        "min_u32" => |a, b, _| a.min(b),
        "max_u32" => |a, b, _| a.max(b),
        "min_i32" => |a, b, _| (a as i32).min(b as i32) as u32,
        "max_i32" => |a, b, _| (a as i32).max(b as i32) as u32,
        "min3_u32" => |a, b, c| a.min(b).min(c),
        "max3_u32" => |a, b, c| a.max(b).max(c),
        "med3_u32" => |a, b, c| c.clamp(a.min(b), a.max(b)),
        "add_min_u32" => |a, b, c| a.saturating_add(b).min(c),
        _ => return None,
    })
}

/// As much as integer division and simple test loads need. The hardware's reciprocal may be one
/// unit off in the last place, which the compiler's division allows for.
fn float(name: &str) -> Option<fn(u32, u32, u32) -> u32> {
    fn real(bits: u32) -> f32 {
        f32::from_bits(bits)
    }
    Some(match name {
        "cvt_f32_u32" => |a, _, _| (a as f32).to_bits(),
        "cvt_f32_i32" => |a, _, _| (a as i32 as f32).to_bits(),
        "cvt_f32_ubyte0" => |a, _, _| f32::from(a as u8).to_bits(),
        "cvt_u32_f32" => |a, _, _| real(a) as u32,
        "cvt_i32_f32" => |a, _, _| real(a) as i32 as u32,
        "trunc_f32" => |a, _, _| real(a).trunc().to_bits(),
        "ceil_f32" => |a, _, _| real(a).ceil().to_bits(),
        "floor_f32" => |a, _, _| real(a).floor().to_bits(),
        "mad_f32" | "madak_f32" | "madmk_f32" => |a, b, c| (real(a) * real(b) + real(c)).to_bits(),
        "rcp_f32" | "rcp_iflag_f32" => |a, _, _| real(a).recip().to_bits(),
        "add_f32" => |a, b, _| (real(a) + real(b)).to_bits(),
        "sub_f32" => |a, b, _| (real(a) - real(b)).to_bits(),
        "mul_f32" => |a, b, _| (real(a) * real(b)).to_bits(),
        "fma_f32" | "fmaak_f32" | "fmamk_f32" => {
            |a, b, c| real(a).mul_add(real(b), real(c)).to_bits()
        }
        _ => return None,
    })
}

fn long(name: &str) -> Option<fn(u64, u64, u64) -> u64> {
    Some(match name {
        "mov_b64" => |a, _, _| a,
        "not_b64" => |a, _, _| !a,
        "and_b64" => |a, b, _| a & b,
        "or_b64" => |a, b, _| a | b,
        "xor_b64" => |a, b, _| a ^ b,
        "nand_b64" => |a, b, _| !(a & b),
        "nor_b64" => |a, b, _| !(a | b),
        "xnor_b64" => |a, b, _| !(a ^ b),
        "andn2_b64" | "and_not1_b64" => |a, b, _| a & !b,
        "orn2_b64" | "or_not1_b64" => |a, b, _| a | !b,
        "bfm_b64" => |a, b, _| ((1 << (a & 63)) - 1) << (b & 63),
        "brev_b64" => |a, _, _| a.reverse_bits(),
        "lshl_b64" => |a, b, _| a << (b & 63),
        "lshr_b64" => |a, b, _| a >> (b & 63),
        "ashr_i64" => |a, b, _| (a as i64 >> (b & 63)) as u64,
        "lshlrev_b64" => |a, b, _| b << (a & 63),
        "lshrrev_b64" => |a, b, _| b >> (a & 63),
        "ashrrev_i64" => |a, b, _| (b as i64 >> (a & 63)) as u64,
        "bcnt1_i32_b64" => |a, _, _| a.count_ones().into(),
        "ff1_i32_b64" | "ctz_i32_b64" => {
            |a, _, _| if a == 0 { !0 } else { a.trailing_zeros().into() }
        }
        "flbit_i32_b64" | "clz_i32_u64" => {
            |a, _, _| if a == 0 { !0 } else { a.leading_zeros().into() }
        }
        "add_nc_u64" => |a, b, _| a.wrapping_add(b),
        "sub_nc_u64" => |a, b, _| a.wrapping_sub(b),
        "mul_u64" => |a, b, _| a.wrapping_mul(b),
        "min_u64" => |a, b, _| a.min(b),
        "max_u64" => |a, b, _| a.max(b),
        "lshl_add_u64" => |a, b, c| (a << (b & 7)).wrapping_add(c),
        _ => return None,
    })
}

pub fn extract(value: u64, offset: u32, width: u32) -> u64 {
    value >> offset & !u64::MAX.unbounded_shl(width)
}

pub fn extract_signed(value: i64, offset: u32, width: u32) -> i64 {
    if width == 0 { 0 } else { signed((value >> offset) as u64, width.min(64)) }
}

/// The low `width` bits as a signed number.
pub fn signed(value: u64, width: u32) -> i64 {
    (value << (64 - width)) as i64 >> (64 - width)
}

fn join(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn product_24(a: u32, b: u32) -> u64 {
    extract(a.into(), 0, 24) * extract(b.into(), 0, 24)
}

fn permute(high: u32, low: u32, selectors: u32) -> u32 {
    let bytes = join(high, low).to_le_bytes();
    u32::from_le_bytes(selectors.to_le_bytes().map(|selector| match usize::from(selector) {
        index @ ..8 => bytes[index],
        sign @ ..12 => (bytes[2 * (sign - 8) + 1] as i8 >> 7) as u8,
        12 => 0,
        _ => 0xff,
    }))
}
