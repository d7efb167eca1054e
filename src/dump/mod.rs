//! Reads wave dumps, whatever tool wrote them, into one [`Wave`] model.
//!
//! The format is recognised from the input. `docs/command.md` lists the formats and the limits.
//!
//! ```
//! use amdgcn_hwreg::{Fault, Processor, dump};
//!
//! let log = "STATUS=0x00818019 PC=0x20000004c IB_STS=0 TRAPSTS=0x50000100";
//! let waves = dump::parse(log.as_bytes(), Some(Processor::Gfx1010))?;
//! assert_eq!(waves[0].pc(), Some(0x2_0000_004c));
//! assert!(waves[0].faults().unwrap().contains(Fault::FatalHalt));
//! assert_eq!(waves[0].exec_bits(), None);
//! # Ok::<(), dump::Error>(())
//! ```

mod binary;
mod collector;
mod error;
pub mod limits;
mod model;
mod text;

use std::io::{self, Read};
use std::vec::Vec;

pub use collector::{Notes, Sink};
pub use error::{Error, ErrorKind};
pub use model::*;

use self::collector::Collector;
use crate::Processor;
use crate::capture::{CaptureError, Header};

/// Streams the waves in `input` to `sink`, in bounded memory.
///
/// With no `processor`, waves give only what all processors that fit the dump agree on.
///
/// # Errors
/// If the input cannot be read, holds no wave, contradicts `processor` or passes a limit, or if
/// `sink` fails. The waves before the error have been delivered.
pub fn read(
    mut input: impl Read,
    processor: Option<Processor>,
    sink: &mut impl Sink,
) -> Result<Notes, Error> {
    let mut head = Vec::new();
    input.by_ref().take(Header::BYTES as u64).read_to_end(&mut head)?;
    let mut collector = Collector::new(processor, sink);

    if let Some(kind) = binary::container(&head) {
        return Err(ErrorKind::Container(kind).into());
    }
    match Header::parse(&head) {
        Ok(header) => binary::capture::read(header, input, &mut collector)?,
        Err(CaptureError::Empty) if head.is_empty() => return Err(ErrorKind::Empty.into()),
        Err(CaptureError::Foreign) if binary::debugfs::starts(&head) => {
            binary::debugfs::read(io::Cursor::new(head).chain(input), &mut collector)?;
        }
        Err(CaptureError::Foreign) => {
            text::read(io::Cursor::new(head).chain(input), &mut collector)?
        }
        Err(error) => return Err(ErrorKind::Capture(error).into()),
    }
    collector.finish()
}

/// All the waves in `input`.
///
/// # Errors
/// As [`read`].
pub fn parse(input: &[u8], processor: Option<Processor>) -> Result<Vec<Wave>, Error> {
    let mut waves = Vec::new();
    read(input, processor, &mut waves)?;
    Ok(waves)
}
