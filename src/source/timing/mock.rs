//! A store that checks its bounds, and what else a timer needs, on a host.

// These only steer the GPU's compiler.
pub use core::convert::{identity as scalar, identity as varying};

use crate::source;

/// A run of memory. A store that falls outside it is dropped.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    start: *mut u32,
    bytes: u32,
}

impl Window {
    /// # Safety
    /// `start` is aligned, and each store within `bytes` bytes of it goes to memory that is valid for it.
    pub const unsafe fn new(start: *mut u32, bytes: u32) -> Self {
        Self { start, bytes }
    }

    /// # Safety
    /// As for [`new`](Self::new).
    pub const unsafe fn moved(self, bytes: u32) -> Self {
        Self { start: self.start.wrapping_byte_add(bytes as usize), ..self }
    }

    /// # Safety
    /// None here, where there is no descriptor.
    pub unsafe fn with_constants(self, _same: impl Fn(u32) -> u32) -> Self {
        self
    }

    pub const fn bytes(self) -> u32 {
        self.bytes
    }

    pub fn store(self, offset: u32, words: [u32; 4]) {
        if offset as usize + size_of_val(&words) <= self.bytes as usize {
            // SAFETY: the words lie in the window, and offsets are whole words.
            unsafe { source::store(self.start.wrapping_add(offset as usize / 4), words) }
        }
    }

    pub fn store_late(self, offset: u32, words: [u32; 4]) {
        self.store(offset, words);
    }
}

/// An offset that moves.
#[derive(Clone, Copy, Debug)]
pub struct Cursor(u32);

impl Cursor {
    pub const fn new(offset: u32) -> Self {
        Self(offset)
    }

    pub const fn advance(&mut self, bytes: u32) {
        self.0 = self.0.wrapping_add(bytes);
    }

    pub const fn since(self, earlier: Self) -> Self {
        Self(self.0.wrapping_sub(earlier.0))
    }

    pub const fn restate(&mut self, earlier: Self, distance: Self) {
        self.0 = earlier.0.wrapping_add(distance.0);
    }

    pub const fn get(self) -> u32 {
        self.0
    }
}

pub const fn await_clock() {}

pub const fn clustered_id() -> Option<[u32; 3]> {
    None
}

pub fn workgroups_or(count: impl FnOnce() -> f32) -> f32 {
    count()
}

pub fn lanes_below_plus(mask: u64, more: u32) -> u32 {
    source::lanes_below(mask) + more
}

pub fn broadcast_long(value: u64) -> u64 {
    u64::from(source::broadcast(value as u32))
        | u64::from(source::broadcast((value >> 32) as u32)) << 32
}

pub fn multiply_add(one: f32, other: f32, more: f32) -> f32 {
    one.mul_add(other, more)
}

pub fn round_up(value: f32) -> f32 {
    value.ceil()
}

pub fn reciprocal(value: f32) -> f32 {
    value.recip()
}

#[track_caller]
pub fn require_steady_clock() {
    let processor = source::processor();
    assert!(
        processor.family().has_steady_clock(),
        "a timer needs a steady clock, which {processor} lacks"
    );
}
