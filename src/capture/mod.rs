//! Brings wave state back from a kernel.
//!
//! The host supplies a zeroed array of 32-bit words. Each call of a `Recorder` in the kernel appends
//! a [`Record`] of its wave. Copied back, the array is a [`Capture`]; saved, it is a file that
//! `hwreg` reads. `docs/recorder.md` gives the format.
//!
//! ```
//! use amdgcn_hwreg::capture::{self, Capture, Recorder};
//! use amdgcn_hwreg::{Processor, launch::Launch, mock::Mock, workitem_id};
//!
//! fn kernel(recorder: Recorder<'_>) {
//!     if workitem_id()[0] < 5 {
//!         recorder.record(7);
//!     }
//! }
//!
//! let mut buffer = [0; capture::words_for(10)];
//! let recorder = Recorder::new(&mut buffer);
//! Mock::new(Processor::Gfx1201).launch(Launch::new([64, 1, 1], [64, 1, 1])?, || kernel(recorder));
//!
//! let capture = Capture::from_words(&buffer)?;
//! let record = capture.records().next().unwrap()?;
//! assert_eq!((record.tag(), record.exec().bits()), (7, 0b11111));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod format;
mod header;
mod reader;
mod record;
#[cfg(readable)]
mod recorder;

pub use format::{HEADER_WORDS, MAGIC, RECORD_WORDS, VERSION, words_for};
pub use header::{CaptureError, Header};
pub use reader::{Capture, as_bytes};
pub use record::{HalfWritten, Record};
#[cfg(readable)]
pub use recorder::Recorder;
