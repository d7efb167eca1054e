//! Reads from the hardware.

pub(super) mod abi;
mod getreg;
mod intrinsics;
mod lanes;

pub use getreg::read;
#[cfg(recording)]
pub use lanes::lanes_below_plus;
pub use lanes::{broadcast, exec, lane_id, lanes_below, stay_in_branch};

use crate::launch::{Launch, WaveIndex};
use crate::{Processor, WaveSize};

pub const TARGET: Processor = Processor::from_name(env!("AMDGCN_HWREG_PROCESSOR")).unwrap();

#[inline(always)]
pub const fn processor() -> Processor {
    TARGET
}

#[inline(always)]
pub fn wave_size() -> WaveSize {
    if intrinsics::wavefrontsize() == 32 { WaveSize::Wave32 } else { WaveSize::Wave64 }
}

#[inline(always)]
pub fn workitem_id() -> [u32; 3] {
    [intrinsics::workitem_id_x(), intrinsics::workitem_id_y(), intrinsics::workitem_id_z()]
}

#[inline(always)]
pub fn workgroup_id() -> [u32; 3] {
    [intrinsics::workgroup_id_x(), intrinsics::workgroup_id_y(), intrinsics::workgroup_id_z()]
}

/// The start of the dispatch packet. It is read as a vector, which takes one load.
#[inline(always)]
pub fn packet() -> [u32; 6] {
    // SAFETY: every kernel is launched by a packet of 64 aligned bytes, whose sizes stay unchanged
    // while the kernel runs.
    let words: core::simd::u32x8 = unsafe { *core::intrinsics::gpu::amdgpu_dispatch_ptr().cast() };
    let [words @ .., _, _] = words.to_array();
    words
}

#[inline(always)]
pub fn launch() -> Launch {
    Launch::from_packet(TARGET.family(), &packet())
}

#[inline(always)]
pub fn given_wave_index() -> Option<WaveIndex> {
    if const { TARGET.family().facts().gives_wave_index } {
        // SAFETY: the target has this intrinsic.
        Some(WaveIndex(unsafe { intrinsics::wave_id() }))
    } else {
        None
    }
}

#[inline(always)]
pub fn cycles() -> u64 {
    intrinsics::read_cycle_counter()
}

#[inline(always)]
pub fn steady_clock() -> u64 {
    intrinsics::read_steady_counter()
}

/// `value`, in a form that LLVM takes to differ between lanes. With such an address it leaves an
/// atomic alone, where it would otherwise add a dozen instructions to elect a lane once more.
#[inline(always)]
#[cfg_attr(not(recording), allow(dead_code))]
pub fn per_lane(value: u32) -> u32 {
    intrinsics::mbcnt_lo(0, value)
}

/// Stores four words at a time, each four in one instruction.
///
/// # Safety
/// `to` is aligned and valid for writing `COUNT` words, which no other lane touches.
#[inline(always)]
#[cfg_attr(not(recording), allow(dead_code))]
pub unsafe fn store<const COUNT: usize>(to: *mut u32, words: [u32; COUNT]) {
    #[repr(C, packed(4))]
    struct Part(core::simd::u32x4);

    const { assert!(COUNT < 16) };
    let (parts, rest) = words.as_chunks();
    // A loop would stay one at opt-level "z", and keep the words in scratch.
    // SAFETY: the caller's promise; a part is four words, aligned as one.
    unsafe {
        if let [part, ..] = *parts {
            to.cast::<Part>().write(Part(part.into()));
        }
        if let [_, part, ..] = *parts {
            to.cast::<Part>().add(1).write(Part(part.into()));
        }
        if let [_, _, part] = *parts {
            to.cast::<Part>().add(2).write(Part(part.into()));
        }
        to.add(parts.len() * 4).copy_from_nonoverlapping(rest.as_ptr(), rest.len());
    }
}
