//! What a kernel calls. Each function reads the hardware on a GPU and the mock on a host.

mod cu_key;
mod cu_table;
mod position;
mod reads;
mod registers;
mod slot_key;
mod timing;

#[doc(hidden)]
pub use crate::source::timing::Fence;
pub use crate::source::timing::TimedInput;
pub use cu_key::cu_key;
pub use cu_table::CuTable;
pub use position::*;
pub use reads::*;
pub use registers::*;
pub use slot_key::{slot_in_cu, slot_key};
