//! The hardware's bounds-checked store, and what else a timer needs.

use core::intrinsics::is_val_statically_known;
use core::simd::{u32x2, u32x4};

pub use super::opaque::varying;
use super::opaque::{hidden, keep_order};
use crate::Register;
use crate::launch::packet;
use crate::processor::facts::Descriptor;
pub use crate::source::gpu::lanes_below_plus;
use crate::source::gpu::{TARGET, abi::declare_intrinsics};
use crate::source::{self, read_slice};

declare_intrinsics! {
    /// `policy` must be a constant.
    #[link_name = "llvm.amdgcn.raw.buffer.store.v4i32"]
    fn buffer_store(data: u32x4, descriptor: u32x4, offset: u32, unchecked_offset: u32, policy: u32);
    /// Only gfx12 has it, and `left` must be a constant.
    #[link_name = "llvm.amdgcn.s.wait.kmcnt"]
    fn wait_kmcnt(left: u16);
    #[link_name = "llvm.amdgcn.readfirstlane.i64"]
    safe fn readfirstlane(value: u64) -> u64;
    #[link_name = "llvm.ceil.f32"]
    safe fn ceil(value: f32) -> f32;
    #[link_name = "llvm.fma.f32"]
    safe fn fma(one: f32, other: f32, more: f32) -> f32;
    #[link_name = "llvm.amdgcn.rcp.f32"]
    safe fn rcp(value: f32) -> f32;

    // Only gfx12.5 has these.
    #[link_name = "llvm.amdgcn.cluster.id.x"]
    fn cluster_x() -> u32;
    #[link_name = "llvm.amdgcn.cluster.id.y"]
    fn cluster_y() -> u32;
    #[link_name = "llvm.amdgcn.cluster.id.z"]
    fn cluster_z() -> u32;
    #[link_name = "llvm.amdgcn.cluster.workgroup.id.x"]
    fn member_x() -> u32;
    #[link_name = "llvm.amdgcn.cluster.workgroup.id.y"]
    fn member_y() -> u32;
    #[link_name = "llvm.amdgcn.cluster.workgroup.id.z"]
    fn member_z() -> u32;
    #[link_name = "llvm.amdgcn.cluster.workgroup.max.id.x"]
    fn last_member_x() -> u32;
    #[link_name = "llvm.amdgcn.cluster.workgroup.max.id.y"]
    fn last_member_y() -> u32;
    #[link_name = "llvm.amdgcn.cluster.workgroup.max.id.z"]
    fn last_member_z() -> u32;
}

/// A run of global memory. The hardware drops a store that falls outside it.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// The descriptor's first half: the address, and above it what else the processor keeps there.
    base: u64,
    /// Kept whole, or LLVM would put it together again on each path to a store.
    descriptor: u32x4,
    bytes: u32,
}

impl Window {
    /// # Safety
    /// `start` is aligned, and each store within `bytes` bytes of it goes to memory that is valid for it.
    #[inline(always)]
    pub unsafe fn new(start: *mut u32, bytes: u32) -> Self {
        // A global address leaves the descriptor's other bits zero.
        let address = start.expose_provenance() as u64;
        match const { TARGET.family().facts().descriptor } {
            Descriptor::Flags(flags) => Self::from_parts(address, [bytes, flags], bytes),
            Descriptor::Wide => {
                // Joined by shifts, the halves would take 64-bit constants.
                let halves =
                    u32x2::from([address as u32, hidden((address >> 32) as u32 | bytes << 25)]);
                // SAFETY: both are any eight bytes.
                let base = unsafe { core::mem::transmute::<u32x2, u64>(halves) };
                Self::from_parts(base, [bytes >> 7, 0], bytes)
            }
        }
    }

    #[inline(always)]
    const fn from_parts(base: u64, [third, fourth]: [u32; 2], bytes: u32) -> Self {
        let descriptor = u32x4::from_array([base as u32, (base >> 32) as u32, third, fourth]);
        Self { base, descriptor, bytes }
    }

    /// A window of the same length, `bytes` further on.
    ///
    /// # Safety
    /// As for [`new`](Self::new).
    #[inline(always)]
    pub unsafe fn moved(self, bytes: u32) -> Self {
        let rest = [self.descriptor[2], self.descriptor[3]];
        Self::from_parts(self.base.wrapping_add(bytes.into()), rest, self.bytes)
    }

    /// Passes the descriptor's constants through `same`, so that LLVM does not set them up ahead of time.
    ///
    /// # Safety
    /// `same` gives its argument.
    #[inline(always)]
    pub unsafe fn with_constants(self, same: impl Fn(u32) -> u32) -> Self {
        let rest = [same(self.descriptor[2]), same(self.descriptor[3])];
        Self::from_parts(self.base, rest, self.bytes)
    }

    #[inline(always)]
    pub const fn bytes(self) -> u32 {
        self.bytes
    }

    #[inline(always)]
    pub fn store(self, offset: u32, data: [u32; 4]) {
        // SAFETY: the store lands in the window or nowhere.
        unsafe { buffer_store(data.into(), self.descriptor, offset, 0, 0) }
    }

    /// Stores scalars, from vector registers that an earlier store has left. LLVM would move the
    /// words of all stores at once, but it gathers these no earlier than the one that it computes.
    #[inline(always)]
    pub fn store_late(self, offset: u32, [a, b, c, d]: [u32; 4]) {
        keep_order();
        self.store(offset, [source::per_lane(a), b, c, d]);
    }
}

/// An offset that moves.
///
/// It is half of a vector, which LLVM's loop passes leave alone. They would turn a plain offset's
/// steps into a chain of additions, where each can be a part of a store.
#[derive(Clone, Copy, Debug)]
pub struct Cursor(u32x2);

impl Cursor {
    /// With a wide descriptor, LLVM makes a step part of a store only if it knows that it cannot wrap.
    const FOLDS_ANY_STEP: bool = !matches!(TARGET.family().facts().descriptor, Descriptor::Wide);

    #[inline(always)]
    pub fn new(offset: u32) -> Self {
        // Hidden, it shares no sum with earlier stores, which would keep that sum in a register.
        let offset = if Self::FOLDS_ANY_STEP { hidden(offset) } else { offset };
        Self(u32x2::splat(offset))
    }

    #[inline(always)]
    pub fn advance(&mut self, bytes: u32) {
        self.0 += u32x2::from([bytes, 0]);
    }

    #[inline(always)]
    pub fn since(self, earlier: Self) -> Self {
        Self(self.0 - earlier.0)
    }

    /// Tells LLVM that this is `distance` from `earlier`. It can then fold steps that were made in a branch.
    #[inline(always)]
    pub fn restate(&mut self, earlier: Self, distance: Self) {
        if Self::FOLDS_ANY_STEP && is_val_statically_known(distance.0[0]) {
            self.0 = earlier.0 + distance.0;
        }
    }

    #[inline(always)]
    pub fn get(self) -> u32 {
        // This use keeps the vector whole, and is gone before the other half takes a register.
        hidden(self.0[1]);
        self.0[0]
    }
}

/// The workgroup's id in the form of `seal::CLUSTERED`, where working it out takes twenty instructions.
#[inline(always)]
pub fn clustered_id() -> Option<[u32; 3]> {
    if const { !TARGET.family().facts().has_clusters } {
        return None;
    }
    let is_in_cluster = read_slice!(|family| family.field(Register::IbSts2, "CLUSTER_ID"))? != 0;
    // SAFETY: the target has these intrinsics.
    let (x, y_and_z, member, last) = unsafe {
        // LLVM joins these fields into the registers that they came from.
        (
            cluster_x(),
            cluster_y() | cluster_z() << 16,
            member_x() | member_y() << 4 | member_z() << 8,
            last_member_x() | last_member_y() << 4 | last_member_z() << 8,
        )
    };
    // Outside a cluster that register is not set. Hidden, it is read without a branch.
    let within = hidden(member | last << 12);
    Some([x, y_and_z, if is_in_cluster { within } else { 0 }])
}

/// The launch's workgroups: from its packet if that counts them, and otherwise from `count`.
#[inline(always)]
pub fn workgroups_or(count: impl FnOnce() -> f32) -> f32 {
    packet::workgroups_or(TARGET.family(), &source::gpu::packet(), count)
}

/// Waits for both readings of the clock at once. From gfx12 on, LLVM may wait for each in turn.
#[inline(always)]
pub fn await_clock() {
    if const { TARGET.family().facts().has_kmcnt } {
        // SAFETY: the target has this intrinsic, and the operand is a constant.
        unsafe { wait_kmcnt(0) };
        keep_order();
    }
}

#[inline(always)]
pub fn round_up(value: f32) -> f32 {
    ceil(value)
}

/// `one * other + more`, in one instruction.
#[inline(always)]
pub fn multiply_add(one: f32, other: f32, more: f32) -> f32 {
    fma(one, other, more)
}

/// A value that is the same in all active lanes, in a scalar register.
#[inline(always)]
pub fn scalar(value: u32) -> u32 {
    source::broadcast(value)
}

/// The `value` of the first active lane.
#[inline(always)]
pub fn broadcast_long(value: u64) -> u64 {
    readfirstlane(value)
}

/// `1.0 / value`, to within one unit in the last place.
#[inline(always)]
pub fn reciprocal(value: f32) -> f32 {
    rcp(value)
}

/// Stops the build of any kernel that gets here on a processor without a steady clock.
#[inline(always)]
pub fn require_steady_clock() {
    /// Generic and never inlined, so that the constant is evaluated only for a kernel that calls it.
    #[inline(never)]
    fn check<const HAS_CLOCK: bool>() {
        const { assert!(HAS_CLOCK, "a timer needs a steady clock, which gfx6 and gfx7 lack") }
    }

    if const { !TARGET.family().has_steady_clock() } {
        check::<{ TARGET.family().has_steady_clock() }>();
    }
}
