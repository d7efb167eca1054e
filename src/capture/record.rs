//! One wave's record.

use core::fmt;

use super::format::{RECORD_WORDS, join, record, seal, words_from};
use crate::launch::WaveIndex;
use crate::state::KeyFormat;
use crate::{Exec, Family, Location, Processor, Register, WaveSize, Words};

/// What one call of the recorder stored.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Record {
    processor: Processor,
    words: [u32; RECORD_WORDS],
}

impl Record {
    /// A record's length in bytes.
    pub const BYTES: usize = RECORD_WORDS * 4;

    /// Reads a record that was made on `processor`.
    ///
    /// # Errors
    /// If any part of it was not written.
    #[inline(always)]
    pub fn parse(processor: Processor, bytes: &[u8; Self::BYTES]) -> Result<Self, HalfWritten> {
        let words: [u32; RECORD_WORDS] = words_from(bytes);
        let parsed = Self { processor, words };
        let mark = words[record::SEAL] & !(seal::WAVE_INDEX | seal::TIMED | seal::WAVE64);
        let has_first_part = join(&words, 0) | join(&words, 2) != 0;
        if mark == seal::MARK && has_first_part && parsed.exec().bits() != 0 {
            Ok(parsed)
        } else {
            Err(HalfWritten)
        }
    }

    /// The processor that it was made on.
    pub const fn processor(&self) -> Processor {
        self.processor
    }

    /// The tag that the kernel gave.
    #[inline]
    pub const fn tag(&self) -> u32 {
        self.words[record::TAG]
    }

    /// The raw location registers and STATUS.
    #[inline]
    pub const fn words(&self) -> Words {
        registers(self.processor.family(), self.location_words())
            .with(Register::Status, self.status())
    }

    /// Both location words, the first in the low half.
    #[inline]
    pub(crate) const fn location_words(&self) -> u64 {
        join(&self.words, record::LOCATION)
    }

    /// The raw STATUS.
    #[inline]
    pub const fn status(&self) -> u32 {
        self.words[record::STATUS]
    }

    /// Where the wave ran.
    #[inline(always)]
    pub const fn location(&self) -> Location {
        location(self.processor.family(), self.location_words())
    }

    /// What [`cu_key`](crate::cu_key) gave in that wave.
    #[inline(always)]
    pub const fn cu_key(&self) -> u32 {
        Self::key_of(self.processor.family(), self.location_words())
    }

    #[inline]
    pub(crate) const fn key_of(family: Family, location_words: u64) -> u32 {
        KeyFormat::of(family).pack(location(family, location_words).unit())
    }

    /// The lanes that made the call.
    #[inline]
    pub const fn exec(&self) -> Exec {
        let wave_size = if self.words[record::SEAL] & seal::WAVE64 == 0 {
            WaveSize::Wave32
        } else {
            WaveSize::Wave64
        };
        Exec::new(join(&self.words, record::EXEC), wave_size)
    }

    /// The workgroup's id in the grid.
    pub const fn workgroup_id(&self) -> [u32; 3] {
        [
            self.words[record::WORKGROUP_ID],
            self.words[record::WORKGROUP_ID + 1],
            self.words[record::WORKGROUP_ID + 2],
        ]
    }

    /// The wave's index in its workgroup.
    pub const fn wave_index(&self) -> WaveIndex {
        WaveIndex(self.words[record::SEAL] & seal::WAVE_INDEX)
    }

    /// The steady clock, in a timed record.
    pub const fn time(&self) -> Option<u64> {
        if self.words[record::SEAL] & seal::TIMED == 0 {
            None
        } else {
            Some(join(&self.words, record::TIME))
        }
    }
}

#[inline(always)]
const fn registers(family: Family, location_words: u64) -> Words {
    let (slot, wider) = family.location_registers();
    let words = Words::new().with(slot, location_words as u32);
    match wider {
        Some(register) => words.with(register, (location_words >> 32) as u32),
        None => words,
    }
}

#[inline(always)]
const fn location(family: Family, location_words: u64) -> Location {
    Location::decode(family, &registers(family, location_words))
        .expect("a record holds each location register")
}

impl fmt::Debug for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Record")
            .field("tag", &self.tag())
            .field("words", &self.words())
            .field("exec", &self.exec())
            .field("workgroup_id", &self.workgroup_id())
            .field("wave_index", &self.wave_index())
            .field("time", &self.time())
            .finish()
    }
}

/// A record that its wave claimed and did not finish, because the kernel was killed or still runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HalfWritten;

impl fmt::Display for HalfWritten {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the record is half written: the kernel was killed, or was still running")
    }
}

impl core::error::Error for HalfWritten {}
