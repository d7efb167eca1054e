//! Why a wave stopped, or what it waits for, in words.

use std::{fmt, format, string::String, string::ToString, sync::Arc, vec::Vec};

use super::wording::printable;
use crate::dump::{Families, Plain, StopReasons, Wave};
use crate::instruction::{Instruction, Opcode};
use crate::text::joined;
use crate::{Counter, Counts, Faults, Register};

/// What is worth saying about a wave's state. Waves that would get the same words have equal causes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cause {
    pub is_torn: bool,
    pub faults: Faults,
    reasons: Option<StopReasons>,
    is_halted: Option<bool>,
    is_in_barrier: bool,
    instruction: Option<Instruction>,
    disassembly: Option<Arc<str>>,
    /// At a wait, the counts that it waits on. Elsewhere, 1 for each counter that is not at zero:
    /// the exact counts would make nearly every wave a case of its own.
    counts: Counts,
}

/// All that a [`Cause`] is drawn from, undecoded: equal evidence gives equal causes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Evidence {
    words: [u32; 8],
    present: u64,
    families: Families,
}

impl Evidence {
    /// The evidence of a wave that is nothing but sound registers.
    #[inline]
    pub fn of(wave: &Wave) -> Option<Self> {
        use Register::*;

        if wave.is_torn()
            || wave.stop_reasons().is_some()
            || !wave.stated_faults.is_empty()
            || wave.disassembly.is_some()
        {
            return None;
        }
        let [a, b, c, d, e, f, g] =
            [Status, StatePriv, Trapsts, ExcpFlagPriv, ExcpFlagUser, IbSts, IbSts2]
                .map(|register| wave.raw(register).unwrap_or(0));
        // Only scalar instructions, which start with 0b10, can be recognised.
        let instruction = wave
            .raw(Plain::InstDw0)
            .or(wave.listed_word)
            .filter(|word| word >> 30 == 0b10)
            .unwrap_or(0);
        Some(Self {
            words: [a, b, c, d, e, f, g, instruction],
            present: wave.present,
            families: wave.families(),
        })
    }
}

impl Cause {
    #[inline]
    pub fn of(wave: &Wave) -> Self {
        let instruction = wave.instruction();
        let (wait, outstanding) = (instruction.and_then(Instruction::wait), wave.outstanding());
        let mut counts = Counts::NONE;
        for &counter in Counter::ALL {
            let count = outstanding.get(counter);
            let busy = count.filter(|&count| count > 0).and(Some(1));
            counts.set(counter, wait.as_ref().map_or(busy, |wait| wait.get(counter).and(count)));
        }
        Self {
            is_torn: wave.is_torn(),
            faults: wave.agreed_faults().value,
            reasons: wave.stop_reasons(),
            is_halted: wave.is_halted(),
            is_in_barrier: wave.is_in_barrier() == Some(true),
            instruction,
            disassembly: wave.disassembly.clone(),
            counts,
        }
    }

    /// Whether something went wrong, as opposed to the wave being halted or waiting.
    pub fn is_failure(&self) -> bool {
        !self.faults.without_arithmetic().is_empty()
            || self.reasons.is_some_and(|reasons| !reasons.is_empty())
    }

    /// The bytes of a dump's text that it keeps.
    pub fn text_bytes(&self) -> usize {
        self.disassembly.as_ref().map_or(0, |text| text.len())
    }

    fn clauses(&self) -> Vec<String> {
        let grave = self.faults.without_arithmetic();
        let arithmetic: Faults = self.faults.iter().filter(|fault| fault.is_arithmetic()).collect();
        let state = match (self.reasons, self.is_halted) {
            // The faults have said all that such reasons say.
            (Some(reasons), _)
                if !grave.is_empty()
                    && reasons.names().count() == (reasons.faults() & grave).iter().count() =>
            {
                Some(if reasons.is_empty() { "running" } else { "stopped" }.to_string())
            }
            (Some(reasons), _) if !reasons.is_empty() => Some(format!("stopped by {reasons}")),
            (_, Some(true)) => Some("halted".to_string()),
            (_, Some(false)) if grave.is_empty() && !self.is_torn => Some("running".to_string()),
            _ => None,
        };
        let position = match (self.instruction, &self.disassembly) {
            (Some(instruction), _) => Some(match (instruction.wait(), instruction.opcode()) {
                (Some(wait), _) => wait.explain(&self.counts).to_string(),
                (_, Opcode::Endpgm) => format!("at its end ({instruction})"),
                _ => format!("at {instruction}"),
            }),
            (None, text) => text.as_ref().map(|text| format!("at {}", printable(text))),
        };
        let busy = self.counts.iter().map(|(counter, _)| counter);
        let is_busy =
            self.instruction.and_then(Instruction::wait).is_none() && self.counts != Counts::NONE;
        let clauses = [
            self.is_torn.then(|| "torn: it ended while it was read".to_string()),
            (!grave.is_empty()).then(|| grave.to_string()),
            state,
            self.is_in_barrier.then(|| "waits at a barrier".to_string()),
            position,
            is_busy.then(|| format!("{} outstanding", joined(busy, " and "))),
            (!arithmetic.is_empty()).then(|| format!("has flagged {arithmetic}")),
        ];
        clauses.into_iter().flatten().collect()
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.clauses() {
            clauses if clauses.is_empty() => f.write_str("state not in the dump"),
            clauses => f.write_str(&clauses.join("; ")),
        }
    }
}
