//! What timing needs beyond reads: a fence around work, and a store that checks its bounds.

mod fence;
mod input;

cfg_if::cfg_if! {
    if #[cfg(gpu)] {
        mod opaque;
        #[cfg(recording)]
        mod gpu;
        pub use opaque::{hidden, hidden_long, keep_order, split_block, true_in_the_end};
        #[cfg(recording)]
        pub use gpu::*;
    } else {
        #[cfg(recording)]
        mod mock;
        #[cfg(recording)]
        pub use mock::*;

        pub const fn keep_order() {}

        pub const fn split_block() {}

        pub const fn true_in_the_end() -> bool {
            true
        }

        pub const fn hidden(value: u32) -> u32 {
            value
        }

        pub const fn hidden_long(value: u64) -> u64 {
            value
        }
    }
}

pub use fence::Fence;
pub use input::TimedInput;
