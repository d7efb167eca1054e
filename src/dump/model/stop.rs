//! The debug agent's reasons for stopping a wave.

use core::fmt;

use crate::text::joined;
use crate::{Fault, Faults};

/// Each reason, and the fault that it reports.
const REASONS: [(&str, Option<Fault>); 20] = [
    ("BREAKPOINT", None),
    ("WATCHPOINT", Some(Fault::AddressWatch)),
    ("SINGLE_STEP", None),
    ("FP_INPUT_DENORMAL", Some(Fault::FloatInputDenormal)),
    ("FP_DIVIDE_BY_0", Some(Fault::FloatDivideByZero)),
    ("FP_OVERFLOW", Some(Fault::FloatOverflow)),
    ("FP_UNDERFLOW", Some(Fault::FloatUnderflow)),
    ("FP_INEXACT", Some(Fault::FloatInexact)),
    ("FP_INVALID_OPERATION", Some(Fault::FloatInvalid)),
    ("INT_DIVIDE_BY_0", Some(Fault::IntegerDivideByZero)),
    ("DEBUG_TRAP", None),
    ("ASSERT_TRAP", None),
    ("TRAP", None),
    ("MEMORY_VIOLATION", Some(Fault::MemoryViolation)),
    ("ADDRESS_ERROR", Some(Fault::MemoryViolation)),
    ("APERTURE_VIOLATION", Some(Fault::MemoryViolation)),
    ("ILLEGAL_INSTRUCTION", Some(Fault::IllegalInstruction)),
    ("ECC_ERROR", Some(Fault::EccError)),
    ("FATAL_HALT", Some(Fault::FatalHalt)),
    ("UNKNOWN", None),
];

/// Why the ROCr debug agent says that a wave stopped. It is empty for a wave that was running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StopReasons(u32);

impl StopReasons {
    /// These reasons and the one called `name`, which counts as `UNKNOWN` if it is new.
    pub(crate) fn with(self, name: &[u8]) -> Self {
        let known =
            REASONS.iter().position(|(known, _)| known.as_bytes().eq_ignore_ascii_case(name));
        Self(self.0 | 1 << known.unwrap_or(REASONS.len() - 1))
    }

    /// Whether there is no reason.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The reasons as the agent spells them, such as `ASSERT_TRAP`.
    pub fn names(self) -> impl Iterator<Item = &'static str> + Clone {
        self.entries().map(|(name, _)| name)
    }

    /// The faults that they report.
    pub fn faults(self) -> Faults {
        self.entries().filter_map(|(_, fault)| fault).collect()
    }

    fn entries(self) -> impl Iterator<Item = (&'static str, Option<Fault>)> + Clone {
        (0..REASONS.len()).filter(move |index| self.0 >> index & 1 == 1).map(|index| REASONS[index])
    }
}

impl fmt::Display for StopReasons {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        joined(self.names(), "|").fmt(f)
    }
}

impl serde::Serialize for StopReasons {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.names())
    }
}
