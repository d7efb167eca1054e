//! Vector arithmetic.

use super::super::Result;
use super::super::listing::{EXEC, Operand, Statement};
use super::super::machine::Registers;
use super::arithmetic::{Function, accumulating, extract, function, three};
use super::comparison::comparison;
use super::modifiers::{Part, clamp};
use super::{Decoded, Isa, across_lanes, in_each_world};

/// Gives one lane's result, and its bit of the mask that the instruction writes.
type Compute = Box<dyn Fn(&Registers, usize) -> (u64, bool) + Send + Sync>;

/// An instruction that each active lane does for itself.
struct PerLane {
    to: Operand,
    /// Where the carries or the outcomes of a comparison go.
    mask_to: Operand,
    writes_exec: bool,
    compute: Compute,
}

impl PerLane {
    fn new(
        to: Operand,
        mask_to: Operand,
        compute: impl Fn(&Registers, usize) -> (u64, bool) + Send + Sync + 'static,
    ) -> Self {
        Self { to, mask_to, writes_exec: false, compute: Box::new(compute) }
    }

    fn value(
        to: Operand,
        compute: impl Fn(&Registers, usize) -> u64 + Send + Sync + 'static,
    ) -> Self {
        Self::new(to, Operand::Null, move |registers, lane| (compute(registers, lane), false))
    }
}

pub fn decode(statements: &mut [Statement], isa: Isa) -> Decoded {
    if let [only] = statements
        && let Some(instruction) = across_lanes::decode(&name(only), only)?
    {
        return Ok(Some(instruction));
    }
    let parts: Result<Option<Vec<_>>> =
        statements.iter_mut().map(|part| per_lane(part, isa)).collect();
    let Some(parts) = parts? else { return Ok(None) };
    in_each_world(move |registers| {
        // Both halves of a dual instruction read before either writes.
        let (mut values, mut masks) = ([0; 2], [0; 2]);
        for lane in registers.active_lanes() {
            for (index, part) in parts.iter().enumerate() {
                let (value, bit) = (part.compute)(registers, lane);
                values[index] = value;
                masks[index] |= u64::from(bit) << lane;
            }
            parts
                .iter()
                .zip(values)
                .for_each(|(part, value)| registers.write(part.to, lane, value));
        }
        for (part, mask) in parts.iter().zip(masks) {
            registers.write(part.mask_to, 0, mask);
            if part.writes_exec {
                registers.write(registers.mask(EXEC), 0, mask);
            }
        }
    })
}

fn name(statement: &Statement) -> String {
    let name = statement.opcode.trim_start_matches("v_").trim_start_matches("dual_");
    name.trim_end_matches("_e32").trim_end_matches("_e64").trim_end_matches("_sdwa").into()
}

/// What the decoders of one instruction share.
struct Parsed {
    name: String,
    operands: Vec<Operand>,
    parts: [Part; 2],
}

impl Parsed {
    /// Reads the first two sources of a lane.
    fn pair(&self, sources: [Operand; 2]) -> impl Fn(&Registers, usize) -> [u64; 2] + use<> {
        let parts = self.parts;
        move |registers, lane| {
            [0, 1].map(|index| parts[index].of(registers.read(sources[index], lane)))
        }
    }

    fn stem_and_rest(&self) -> (&str, &str) {
        self.name.split_once('_').unwrap_or_default()
    }
}

fn per_lane(statement: &mut Statement, isa: Isa) -> Result<Option<PerLane>> {
    let parts = Part::of_sources(statement)?;
    let (name, operands) = accumulating(name(statement), statement.operands());
    let parsed = Parsed { name, operands, parts };
    let operation = match with_masks(&parsed).or_else(|| sum(&parsed, statement)) {
        Some(operation) => Some(operation),
        None => plain(&parsed, statement, isa)?,
    };
    let Some(mut operation) = operation else { return Ok(None) };

    if statement.flag("dst_unused:UNUSED_PAD") {
        let (part, whole) = (Part::take(statement, "dst_sel")?, operation.compute);
        operation.compute = Box::new(move |registers, lane| {
            let (value, bit) = whole(registers, lane);
            (extract(value, 0, part.width) << part.offset, bit)
        });
    }
    Ok(Some(operation))
}

fn bit(registers: &Registers, mask: Operand, lane: usize) -> bool {
    registers.read(mask, 0) >> lane & 1 == 1
}

/// The instructions that make or use a mask of lanes.
fn with_masks(parsed: &Parsed) -> Option<PerLane> {
    let (stem, rest) = parsed.stem_and_rest();
    let compare = |to, sources| {
        let (holds, pair) = (comparison(rest)?, parsed.pair(sources));
        let operation = PerLane::new(Operand::Null, to, move |registers, lane| {
            let [a, b] = pair(registers, lane);
            (0, holds(a, b))
        });
        Some(PerLane { writes_exec: stem == "cmpx", ..operation })
    };
    let choose = |to, sources, mask| {
        let pair = parsed.pair(sources);
        Some(PerLane::value(to, move |registers, lane| {
            pair(registers, lane)[usize::from(bit(registers, mask, lane))]
        }))
    };
    match (stem, &parsed.operands[..]) {
        ("cmp" | "cmpx", &[to, a, b]) => compare(to, [a, b]),
        ("cmpx", &[a, b]) => compare(Operand::Null, [a, b]),
        ("cndmask", &[to, a, b, mask]) => choose(to, [a, b], mask),
        ("cndmask", &[to, a, b]) => choose(to, [a, b], Operand::VCC_LO),
        ("mbcnt", &[to, mask, base]) => {
            let skipped = if rest.starts_with("hi") { 32 } else { 0 };
            Some(PerLane::value(to, move |registers, lane| {
                let width = (lane as u32).saturating_sub(skipped).min(32);
                let below = extract(registers.read(mask, lane), 0, width);
                registers.read(base, lane).wrapping_add(below.count_ones().into())
            }))
        }
        ("mad", &[to, carry, a, b, c]) if matches!(rest, "u64_u32" | "co_u64_u32") => {
            Some(wide_product(to, carry, [a, b, c]))
        }
        ("mad", &[to, a, b, c]) if rest == "nc_u64_u32" => {
            Some(wide_product(to, Operand::Null, [a, b, c]))
        }
        _ => None,
    }
}

/// The product of two words, plus 64 bits.
fn wide_product(to: Operand, carry: Operand, [a, b, c]: [Operand; 3]) -> PerLane {
    PerLane::new(to, carry, move |registers, lane| {
        let [a, b] = [a, b].map(|source| extract(registers.read(source, lane), 0, 32));
        (a * b).overflowing_add(registers.read(c, lane))
    })
}

/// Sums and differences of 32 bits. One name may have a carry on gfx8 and none on gfx9.
fn sum(parsed: &Parsed, statement: &mut Statement) -> Option<PerLane> {
    let function = with_carry(&parsed.name)?;
    let (to, carry_out, sources, carry_in) = match parsed.operands[..] {
        [to, a, b] if parsed.name.ends_with("u32") => (to, Operand::Null, [a, b], Operand::Null),
        [to, carry_out, a, b] => (to, carry_out, [a, b], Operand::Null),
        [to, carry_out, a, b, carry_in] => (to, carry_out, [a, b], carry_in),
        _ => return None,
    };
    let (pair, clamp) = (parsed.pair(sources), clamp(statement, parsed.stem_and_rest().0));
    Some(PerLane::new(to, carry_out, move |registers, lane| {
        let [a, b] = pair(registers, lane);
        let (value, carry) = function(a as u32, b as u32, bit(registers, carry_in, lane));
        (clamp.filter(|_| carry).unwrap_or(value).into(), carry)
    }))
}

/// The instructions whose result depends on the lane's own sources alone.
fn plain(parsed: &Parsed, statement: &mut Statement, isa: Isa) -> Result<Option<PerLane>> {
    let Some((&to, sources)) = parsed.operands.split_first() else { return Ok(None) };
    match (parsed.stem_and_rest(), function(&parsed.name)) {
        (("pk", name), _) => packed(statement, name, to, sources),
        (("bitop2" | "bitop3", _), _) => {
            let (table, sources) = (statement.number("bitop3")?, three(sources)?);
            Ok(Some(PerLane::value(to, move |registers, lane| {
                truth_table(table, sources.map(|source| registers.read(source, lane)))
            })))
        }
        (_, Some(function)) => {
            let [a, b, c] = function.sources(sources)?;
            let pair = parsed.pair([a, b]);
            // Older processors clear the high half after a 16-bit operation.
            let keeps_high = matches!(function, Function::Short(_))
                && !statement.opcode.ends_with("_sdwa")
                && (isa.major() >= 10 || isa.major() == 9 && parsed.name == "mad_u16");
            let to = match to {
                Operand::Vector { first, .. } if keeps_high => {
                    Operand::Half { register: first, high: false }
                }
                _ => to,
            };
            Ok(Some(PerLane::value(to, move |registers, lane| {
                let [a, b] = pair(registers, lane);
                function.apply([a, b, registers.read(c, lane)])
            })))
        }
        _ => Ok(None),
    }
}

/// Takes two sources and a carry, and gives the result and a carry.
type WithCarry = fn(u32, u32, bool) -> (u32, bool);

fn with_carry(name: &str) -> Option<WithCarry> {
    let (stem, rest) = name.split_once('_')?;
    let sum: WithCarry = match stem {
        "add" | "addc" => u32::carrying_add,
        "sub" | "subb" => u32::borrowing_sub,
        "subrev" | "subbrev" => |a, b, borrow| b.borrowing_sub(a, borrow),
        _ => return None,
    };
    matches!(rest, "i32" | "u32" | "nc_u32" | "co_u32" | "co_ci_u32").then_some(sum)
}

fn truth_table(table: u64, sources: [u64; 3]) -> u64 {
    let row = |row: u64| {
        (0..3).fold(!0, |bits, index| {
            bits & if row >> (2 - index) & 1 == 1 { sources[index] } else { !sources[index] }
        })
    };
    (0..8).filter(|index| table >> index & 1 == 1).map(row).fold(0, |all, bits| all | bits)
}

/// Two operations in one, on the halves that `op_sel` and `op_sel_hi` pick.
fn packed(
    statement: &mut Statement,
    name: &str,
    to: Operand,
    sources: &[Operand],
) -> Result<Option<PerLane>> {
    let mut halves = |modifier, default: u32| {
        let list = statement.value(modifier).unwrap_or_default();
        let mut digits = list.chars().filter_map(|digit| digit.to_digit(2));
        [(); 3].map(|()| digits.next().unwrap_or(default))
    };
    let (low, high) = (halves("op_sel", 0), halves("op_sel_hi", 1));
    Ok(Some(match (function(name), sources) {
        (Some(function @ Function::Short(_)), _) => {
            let sources = function.sources(sources)?;
            PerLane::value(to, move |registers, lane| {
                let half = |picks: [u32; 3]| {
                    function.apply(std::array::from_fn(|index| {
                        registers.read(sources[index], lane) >> (16 * picks[index])
                    }))
                };
                half(low) | half(high) << 16
            })
        }
        (_, &[a, b]) if name == "mov_b32" => PerLane::value(to, move |registers, lane| {
            let word = |source, pick| extract(registers.read(source, lane), 32 * pick, 32);
            word(a, low[0]) | word(b, low[1]) << 32
        }),
        _ => return Ok(None),
    }))
}
