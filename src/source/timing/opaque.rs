//! Hides things from LLVM, at no cost in instructions.

use core::mem::{ManuallyDrop, MaybeUninit};
use core::ptr::null;

macro_rules! annotations {
    ($($name:ident $type:ident $link_name:literal;)+) => {
        crate::source::gpu::abi::declare_intrinsics! {
            /// `passing` must be a constant.
            #[link_name = "llvm.amdgcn.sched.barrier"]
            fn sched_barrier(passing: u32);
            /// Becomes `true` after the optimiser has run, and before branches are laid out.
            #[link_name = "llvm.experimental.widenable.condition"]
            pub safe fn true_in_the_end() -> bool;
            #[link_name = "llvm.amdgcn.kill"]
            fn keep_lanes_if(condition: bool);
            $(
                /// Gives `value`, but says so only to instruction selection.
                #[link_name = $link_name]
                safe fn $name(value: MaybeUninit<$type>, text: *const u8, file: *const u8, line: u32) -> MaybeUninit<$type>;
            )+
        }
    };
}

annotations! {
    hide_8 u8 "llvm.annotation.i8.p0";
    hide_16 u16 "llvm.annotation.i16.p0";
    hide_32 u32 "llvm.annotation.i32.p0";
    hide_64 u64 "llvm.annotation.i64.p0";
}

/// Keeps the scheduler from moving any instruction across this point.
#[inline(always)]
pub fn keep_order() {
    // SAFETY: the operand is a constant.
    unsafe { sched_barrier(0) }
}

/// Ends a block of machine code. Like a region's store, it counts as a write to any memory.
#[inline(always)]
pub fn split_block() {
    // SAFETY: the condition is true.
    unsafe { keep_lanes_if(hidden(0) == 0) }
}

#[inline(always)]
pub fn hidden(value: u32) -> u32 {
    // SAFETY: the value comes back unchanged.
    unsafe { hide_32(MaybeUninit::new(value), null(), null(), 0).assume_init() }
}

/// `value`, which later blocks take to differ between lanes, and so keep in vector registers.
#[cfg(recording)]
#[inline(always)]
pub fn varying(value: u32) -> u32 {
    let lane = crate::source::lane_id();
    // SAFETY: the value comes back unchanged.
    unsafe { hide_32(MaybeUninit::new(value), null(), null(), lane).assume_init() }
}

/// An undefined value that LLVM does not know to be one, in its first 64 fields. A region's value then
/// keeps its registers. Otherwise it may take those of the last store, and wait for that.
#[inline(always)]
pub fn garbage<T>() -> MaybeUninit<T> {
    /// Not an array, which rustc fills with a loop. That would keep LLVM from simplifying the
    /// loops around the region.
    #[repr(C)]
    #[derive(Clone, Copy)]
    struct Four<T>(T, T, T, T);

    #[inline(always)]
    const fn four<T: Copy>(part: T) -> Four<T> {
        Four(part, part, part, part)
    }

    #[repr(C)]
    union Overlay<T, Unit: Copy> {
        value: ManuallyDrop<MaybeUninit<T>>,
        units: Four<Four<Four<Unit>>>,
    }

    #[inline(always)]
    fn filled<T, Unit: Copy>(unit: Unit) -> MaybeUninit<T> {
        let overlay = Overlay { units: four(four(four(unit))) };
        // SAFETY: a `MaybeUninit` may hold anything.
        ManuallyDrop::into_inner(unsafe { overlay.value })
    }

    match align_of::<T>() {
        1 => filled(hide_8(MaybeUninit::uninit(), null(), null(), 0)),
        2 => filled(hide_16(MaybeUninit::uninit(), null(), null(), 0)),
        4 => filled(hide_32(MaybeUninit::uninit(), null(), null(), 0)),
        _ => filled(hide_64(MaybeUninit::uninit(), null(), null(), 0)),
    }
}

#[inline(always)]
pub fn hidden_long(value: u64) -> u64 {
    // SAFETY: the value comes back unchanged.
    unsafe { hide_64(MaybeUninit::new(value), null(), null(), 0).assume_init() }
}
