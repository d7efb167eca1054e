//! A capture's header, and what can be wrong with it.

use core::fmt;

use super::format::{HEADER_WORDS, MAGIC, RECORD_WORDS, VERSION, header, join, words_from};
use crate::{Processor, WaveSize};

/// What a capture says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Header {
    processor: Processor,
    wave_size: WaveSize,
    words: u32,
    requested: u64,
}

impl Header {
    /// The header's length in bytes.
    pub const BYTES: usize = HEADER_WORDS * 4;

    /// Reads the header at the start of `bytes`.
    ///
    /// # Errors
    /// If they do not start with a header that this release can read.
    pub fn parse(bytes: &[u8]) -> Result<Self, CaptureError> {
        let start = &bytes[..bytes.len().min(Self::BYTES)];
        let is_zero = |bytes: &[u8]| bytes.iter().all(|&byte| byte == 0);
        if is_zero(start) {
            return Err(CaptureError::Empty);
        }
        if start.len() == Self::BYTES && is_zero(&start[header::MAGIC * 4..header::COUNT_SHIFT * 4])
        {
            return Err(CaptureError::HeaderMissing);
        }
        if !start.starts_with(&MAGIC) && !MAGIC.starts_with(start) {
            return Err(CaptureError::Foreign);
        }
        if start.len() < Self::BYTES {
            return Err(CaptureError::Truncated {
                expected: Self::BYTES as u64,
                found: start.len() as u64,
            });
        }

        let words: [u32; HEADER_WORDS] = words_from(start);
        match words[header::VERSION] {
            0 => return Err(CaptureError::Damaged("format version")),
            VERSION => {}
            version => return Err(CaptureError::Newer { version }),
        }
        let machine = words[header::TARGET] as u16;
        let processor = u8::try_from(machine).ok().and_then(Processor::from_elf_machine);
        let processor = processor.ok_or(CaptureError::UnknownProcessor { machine })?;
        let wave_size = WaveSize::from_lanes(words[header::TARGET] >> 16);
        let claimed = match words[header::COUNT_SHIFT] {
            0 => join(&words, header::COUNT),
            4 => join(&words, header::COUNT - 1),
            _ => return Err(CaptureError::Damaged("position of the count")),
        };
        if claimed == 0 || claimed % RECORD_WORDS as u64 != 0 {
            return Err(CaptureError::Damaged("count"));
        }
        if (words[header::LENGTH] as usize) < HEADER_WORDS {
            return Err(CaptureError::Damaged("length"));
        }
        let wave_size = wave_size.ok_or(CaptureError::Damaged("wave size"))?;
        Ok(Self {
            processor,
            wave_size,
            words: words[header::LENGTH],
            requested: claimed / RECORD_WORDS as u64,
        })
    }

    /// The processor that the kernel was compiled for.
    pub const fn processor(&self) -> Processor {
        self.processor
    }

    /// The width of the first wave that recorded. Each record has its own too.
    pub const fn wave_size(&self) -> WaveSize {
        self.wave_size
    }

    /// The length of the whole buffer in bytes.
    pub const fn buffer_bytes(&self) -> u64 {
        self.words as u64 * 4
    }

    /// How many records follow, half-written ones included.
    pub const fn stored(&self) -> u64 {
        let capacity = (self.words as u64 - HEADER_WORDS as u64) / RECORD_WORDS as u64;
        if self.requested < capacity { self.requested } else { capacity }
    }

    /// How many records did not fit.
    pub const fn dropped(&self) -> u64 {
        self.requested - self.stored()
    }
}

/// Why some bytes are no capture that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CaptureError {
    /// There are no bytes, or the header is still zero: no wave recorded.
    Empty,
    /// The bytes are something else.
    Foreign,
    /// Waves were counted, but the one that writes the header was killed first.
    HeaderMissing,
    /// The bytes end before the buffer does.
    Truncated {
        /// The buffer's length in bytes.
        expected: u64,
        /// The bytes that are there.
        found: u64,
    },
    /// A later release wrote it, in a later format.
    Newer {
        /// Its format version.
        version: u32,
    },
    /// It is from a processor that this release does not know.
    UnknownProcessor {
        /// Its `EF_AMDGPU_MACH` number.
        machine: u16,
    },
    /// The named part of the header has a value that no recorder writes.
    Damaged(&'static str),
}

impl fmt::Display for CaptureError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => write!(
                f,
                "the capture is empty: no wave recorded, or the buffer is shorter than the {HEADER_WORDS}-word header"
            ),
            Self::Foreign => f.write_str("not a capture: it does not start with the magic number"),
            Self::HeaderMissing => f.write_str(
                "not a capture, or one whose header is missing because the kernel was killed in its first record",
            ),
            Self::Truncated { expected, found } => {
                write!(f, "the capture is truncated: it has {found} of {expected} bytes; save the whole buffer")
            }
            Self::Newer { version } => {
                write!(f, "the capture's format version {version} is newer than this release's {VERSION}; upgrade")
            }
            Self::UnknownProcessor { machine } => {
                write!(f, "the capture is from a processor that this release does not know (EF_AMDGPU_MACH {machine:#x})")
            }
            Self::Damaged(part) => write!(f, "the capture's header is damaged: its {part} is impossible"),
        }
    }
}

impl core::error::Error for CaptureError {}
