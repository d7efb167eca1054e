//! The instructions that a stopped wave is usually found at: waits, barriers, sleeps and traps.
//!
//! ```
//! use amdgcn_hwreg::{Counter, Counts, Family, Register, Words, instruction::Instruction};
//!
//! let instruction = Instruction::decode(Family::Gfx9, 0xbf8c_0f71).unwrap();
//! assert_eq!(instruction.to_string(), "s_waitcnt vmcnt(1)");
//!
//! let wait = instruction.wait().unwrap();
//! assert_eq!(wait.get(Counter::Lgkm), None);
//!
//! let outstanding = Counts::outstanding(Family::Gfx9, &Words::new().with(Register::IbSts, 2));
//! assert_eq!(wait.is_satisfied_by(&outstanding), Some(false));
//! assert_eq!(wait.explain(&outstanding).to_string(), "waits for vmcnt(1), 2 outstanding");
//! ```

mod delay;
mod encoding;
mod opcode;
mod wait;

use core::fmt;

pub use delay::{Delay, Dependency};
pub use encoding::EncodeError;
pub use opcode::Opcode;
pub use wait::Wait;

use crate::Family;
use crate::state::some;

/// An instruction with its 16-bit immediate. It displays as LLVM spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    family: Family,
    opcode: Opcode,
    immediate: u16,
}

impl Instruction {
    /// `opcode` with `immediate`, or `None` if `family` has no such instruction.
    pub const fn new(family: Family, opcode: Opcode, immediate: u16) -> Option<Self> {
        let opcode = opcode.as_named_on(family);
        some!(opcode.high_half(family));
        Some(Self { family, opcode, immediate })
    }

    /// The instruction in a captured word such as INST_DW0, or `None` if it is not an [`Opcode`].
    pub const fn decode(family: Family, word: u32) -> Option<Self> {
        let opcode = some!(Opcode::from_high_half(family, (word >> 16) as u16));
        Some(Self { family, opcode, immediate: word as u16 })
    }

    /// The instruction `opcode` that waits for `wait`.
    ///
    /// # Errors
    /// If `family` lacks the instruction, it cannot wait for one of the counters, or a count is too large.
    pub const fn waiting(family: Family, opcode: Opcode, wait: &Wait) -> Result<Self, EncodeError> {
        let Some(instruction) = Self::new(family, opcode, 0) else {
            return Err(EncodeError::NoSuchInstruction(family, opcode));
        };
        match encoding::encode(family, instruction.opcode, wait) {
            Ok(immediate) => Ok(Self { immediate, ..instruction }),
            Err(error) => Err(error),
        }
    }

    /// Which instruction it is.
    pub const fn opcode(self) -> Opcode {
        self.opcode
    }

    /// Its immediate.
    pub const fn immediate(self) -> u16 {
        self.immediate
    }

    /// Its machine word.
    pub const fn word(self) -> u32 {
        let high_half = self.opcode.high_half(self.family).expect("the family has the instruction");
        (high_half as u32) << 16 | self.immediate as u32
    }

    /// The counters that it waits for, if it is a wait.
    pub const fn wait(self) -> Option<Wait> {
        encoding::decode(self.family, self.opcode, self.immediate)
    }

    /// The delay, if it is an `s_delay_alu` whose immediate is valid.
    pub const fn delay(self) -> Option<Delay> {
        if matches!(self.opcode, Opcode::DelayAlu) { Delay::decode(self.immediate) } else { None }
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { family, opcode, immediate } = *self;
        write!(f, "{opcode}")?;
        let has_stray_bits = immediate & !encoding::used_bits(family, opcode) != 0;
        match opcode {
            Opcode::WaitcntDepctr | Opcode::WaitAlu if has_stray_bits => {
                write!(f, " {immediate:#x}")
            }
            Opcode::Waitcnt | Opcode::WaitcntDepctr | Opcode::WaitAlu => {
                write!(f, " {}", encoding::spelled_counts(family, opcode, immediate))
            }
            Opcode::WaitcntVscnt
            | Opcode::WaitcntVmcnt
            | Opcode::WaitcntExpcnt
            | Opcode::WaitcntLgkmcnt => {
                write!(f, " null, {immediate:#x}")
            }
            Opcode::DelayAlu => write!(f, " {}", delay::spelled(immediate)),
            Opcode::Barrier => Ok(()),
            Opcode::Endpgm if immediate == 0 => Ok(()),
            Opcode::Endpgm => write!(f, " {immediate}"),
            Opcode::Sleep | Opcode::Trap | Opcode::BarrierWait if immediate <= 64 => {
                write!(f, " {immediate}")
            }
            _ => write!(f, " {immediate:#x}"),
        }
    }
}
