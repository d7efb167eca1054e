//! Reads EXEC so that the read stays in the branch where it was written.
//!
//! An asm block that copies EXEC is hoisted out of branches, so this is a ballot. LLVM keeps a
//! ballot in place, but rustc 1.95 does not tell it that a function *containing* one must stay too.
//! Two arms that are the very same call are then merged before the call is inlined. So no two calls
//! here are the same: each passes its source position and the address of a local of its own.

use core::mem::MaybeUninit;

use super::{intrinsics, wave_size};
use crate::Exec;

/// Small enough that rustc inlines it, and a small caller with it, before LLVM sees either.
#[inline(always)]
#[track_caller]
pub fn exec() -> Exec {
    let anchor = MaybeUninit::uninit();
    ballot(&anchor)
}

#[inline(always)]
#[rustc_no_mir_inline]
fn ballot(_anchor: &MaybeUninit<u8>) -> Exec {
    // This emits no instruction. Its side effect keeps the ballot from being taken for pure.
    intrinsics::wave_barrier();
    Exec::new(intrinsics::ballot(true), wave_size())
}
