//! What a kernel calls to write a capture. With recording off, only the public names are left.

#[cfg(recording)]
mod buffer;
#[cfg(recording)]
mod entry;
#[cfg(recording)]
mod leader;
#[cfg(recording)]
mod log;
mod macros;
#[cfg(all(recording, mock))]
mod names;
#[cfg(recording)]
mod record;
mod recorder;
#[cfg(recording)]
mod room;
mod timer;

#[doc(hidden)]
pub use macros::NoExit;
pub use recorder::Recorder;
pub use timer::Timer;
