//! What register words mean, in terms that are the same on every processor.

mod allocation;
mod clock;
mod counters;
mod cu_key;
mod exec;
mod faults;
mod hw_id;
mod location;
mod status;
mod words;

pub use allocation::Allocation;
pub use clock::Cycles;
pub use counters::{Counter, Counts};
pub use cu_key::ComputeUnit;
pub(crate) use cu_key::KeyFormat;
pub use exec::{Exec, Lanes, WaveSize};
pub use faults::{Fault, Faults};
pub use hw_id::HwId;
pub use location::{Location, Place};
pub use status::Status;
pub use words::Words;

/// `?` for `Option` in a `const fn`.
macro_rules! some {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return None,
        }
    };
}
pub(crate) use some;

/// `unwrap_or(0)` in a `const fn`.
#[inline(always)]
const fn or_zero(value: Option<u32>) -> u32 {
    match value {
        Some(value) => value,
        None => 0,
    }
}
