//! The immediate of `s_delay_alu`.

use core::fmt;

use super::EncodeError;
use crate::layout::Bits;
use crate::state::some;
use crate::text::{joined, named_enum};

named_enum! {
    /// What a delayed instruction depends on.
    pub enum Dependency {
        /// The previous vector ALU instruction.
        Valu1 = "VALU_DEP_1",
        /// The vector ALU instruction two back.
        Valu2 = "VALU_DEP_2",
        /// The vector ALU instruction three back.
        Valu3 = "VALU_DEP_3",
        /// The vector ALU instruction four back.
        Valu4 = "VALU_DEP_4",
        /// The previous transcendental instruction.
        Trans1 = "TRANS32_DEP_1",
        /// The transcendental instruction two back.
        Trans2 = "TRANS32_DEP_2",
        /// The transcendental instruction three back.
        Trans3 = "TRANS32_DEP_3",
        /// One cycle after an FMA's accumulation.
        FmaAccumulate = "FMA_ACCUM_CYCLE_1",
        /// One cycle after a scalar ALU instruction.
        Salu1 = "SALU_CYCLE_1",
        /// Two cycles after a scalar ALU instruction.
        Salu2 = "SALU_CYCLE_2",
        /// Three cycles after a scalar ALU instruction.
        Salu3 = "SALU_CYCLE_3",
    }
}

const FIRST: Bits = Bits::new(0, 4);
const SKIP: Bits = Bits::new(4, 3);
const SECOND: Bits = Bits::new(7, 4);
const SKIP_NAMES: [&str; 6] = ["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"];

/// The dependencies that an `s_delay_alu` declares.
///
/// ```
/// use amdgcn_hwreg::instruction::{Delay, Dependency};
///
/// let delay = Delay { first: Some(Dependency::Valu1), skip: 1, second: Some(Dependency::Salu1) };
/// assert_eq!(delay.encode(), Ok(0x491));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Delay {
    /// What the next instruction depends on.
    pub first: Option<Dependency>,
    /// How many instructions after that one the second lies, 0 to 5.
    pub skip: u8,
    /// What the second instruction depends on.
    pub second: Option<Dependency>,
}

/// The dependency with this code, where 0 is none; `None` if the code is reserved.
const fn dependency(code: u32) -> Option<Option<Dependency>> {
    match code as usize {
        0 => Some(None),
        code if code <= Dependency::ALL.len() => Some(Some(Dependency::ALL[code - 1])),
        _ => None,
    }
}

impl Delay {
    /// The delay in `immediate`, or `None` if a part of it is reserved.
    pub const fn decode(immediate: u16) -> Option<Self> {
        let word = immediate as u32;
        if SKIP.get(word) as usize >= SKIP_NAMES.len() {
            return None;
        }
        let (first, second) =
            (some!(dependency(FIRST.get(word))), some!(dependency(SECOND.get(word))));
        Some(Self { first, skip: SKIP.get(word) as u8, second })
    }

    /// The immediate.
    ///
    /// # Errors
    /// If `skip` is above 5.
    pub const fn encode(self) -> Result<u16, EncodeError> {
        const fn code(dependency: Option<Dependency>) -> u32 {
            match dependency {
                Some(dependency) => dependency as u32 + 1,
                None => 0,
            }
        }

        if self.skip as usize >= SKIP_NAMES.len() {
            return Err(EncodeError::SkipTooLarge(self.skip));
        }
        Ok(SECOND.put(SKIP.put(code(self.first), self.skip as u32), code(self.second)) as u16)
    }
}

/// Any immediate as LLVM prints it, reserved values included.
pub fn spelled(immediate: u16) -> impl fmt::Display {
    let word = u32::from(immediate);
    let instid =
        |code| dependency(code).flatten().map_or("/* invalid instid value */", Dependency::name);
    let skip = SKIP_NAMES.get(SKIP.get(word) as usize).unwrap_or(&"/* invalid instskip value */");
    let parts = [
        (FIRST, "instid0", instid(FIRST.get(word))),
        (SKIP, "instskip", skip),
        (SECOND, "instid1", instid(SECOND.get(word))),
    ];
    let present = parts.into_iter().filter(move |(bits, ..)| bits.get(word) != 0);
    fmt::from_fn(move |f| match present.clone().next() {
        None => f.write_str("0"),
        Some(_) => {
            let spell = |(_, part, value)| fmt::from_fn(move |f| write!(f, "{part}({value})"));
            write!(f, "{}", joined(present.clone().map(spell), " | "))
        }
    })
}
