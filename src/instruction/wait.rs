//! What a wait instruction asks for.

use core::fmt;

use crate::text::joined;
use crate::{Counter, Counts};

/// A wait until each of some counters is at most its count. Counters that it ignores are absent.
///
/// ```
/// use amdgcn_hwreg::{Counter, Family, instruction::{Instruction, Opcode, Wait}};
///
/// let both = Wait::NONE.with(Counter::Vm, 3).stricter(&Wait::NONE.with(Counter::Vm, 0));
/// let instruction = Instruction::waiting(Family::Gfx9, Opcode::Waitcnt, &both)?;
/// assert_eq!(instruction.immediate(), 0xf70);
/// # Ok::<(), amdgcn_hwreg::instruction::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Wait(Counts);

impl Wait {
    /// The wait for nothing.
    pub const NONE: Self = Self(Counts::NONE);

    /// This wait, with `counter` allowed `count` outstanding operations.
    #[must_use]
    pub const fn with(mut self, counter: Counter, count: u32) -> Self {
        self.0.set(counter, Some(count));
        self
    }

    /// How many operations `counter` may have outstanding, if it is waited for.
    pub const fn get(&self, counter: Counter) -> Option<u32> {
        self.0.get(counter)
    }

    /// The counters that are waited for.
    pub const fn counts(&self) -> Counts {
        self.0
    }

    /// The one wait that does the work of both.
    #[must_use]
    pub const fn stricter(mut self, other: &Self) -> Self {
        let mut counters = Counter::ALL;
        while let [counter, rest @ ..] = counters {
            match (self.get(*counter), other.get(*counter)) {
                (Some(own), Some(count)) if own <= count => {}
                (_, Some(count)) => self = self.with(*counter, count),
                (_, None) => {}
            }
            counters = rest;
        }
        self
    }

    /// Whether a wave with these counts may go on; `None` if that hangs on a count that is absent.
    pub fn is_satisfied_by(&self, outstanding: &Counts) -> Option<bool> {
        let mut verdict = Some(true);
        for (counter, allowed) in self.0.iter() {
            match outstanding.get(counter) {
                Some(count) if count > allowed => return Some(false),
                Some(_) => {}
                None => verdict = None,
            }
        }
        verdict
    }

    /// The wait in words, for a wave with these counts: "waits for vmcnt(1), 2 outstanding".
    pub fn explain(&self, outstanding: &Counts) -> impl fmt::Display + use<> {
        let (wait, outstanding) = (*self, *outstanding);
        let clause = move |(counter, allowed): (Counter, u32)| {
            fmt::from_fn(move |f| match outstanding.get(counter) {
                Some(count) if count > allowed => {
                    write!(f, "{counter}({allowed}), {count} outstanding")
                }
                Some(_) => write!(f, "{counter}({allowed}), satisfied"),
                None => write!(f, "{counter}({allowed})"),
            })
        };
        fmt::from_fn(move |f| match wait {
            Self::NONE => f.write_str("waits for nothing"),
            _ => write!(f, "waits for {}", joined(wait.0.iter().map(clause), "; ")),
        })
    }
}

impl fmt::Display for Wait {
    /// As in `vmcnt(1) lgkmcnt(0)`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
