//! What a kernel calls. Each function reads the hardware on a GPU and the mock on a host.

mod cu_key;
mod position;
mod registers;
mod state;

pub use cu_key::cu_key;
pub use position::*;
pub use registers::*;
pub use state::*;
