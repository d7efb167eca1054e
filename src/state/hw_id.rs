//! A wave's location together with the queue that it runs for.

use super::{Location, Words, some};
use crate::Family;
use crate::processor::find;

/// Where a wave runs, and for whom: HW_ID, or HW_ID1 and HW_ID2 joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct HwId {
    location: Location,
    pipe: u8,
    tg: u8,
    vm: u8,
    queue: u8,
    state: u8,
    me: u8,
}

macro_rules! from_location {
    ($($name:ident -> $type:ty),+) => {$(
        #[doc = concat!("See [`Location::", stringify!($name), "`].")]
        #[inline(always)]
        pub const fn $name(&self) -> $type {
            self.location.$name()
        }
    )+};
}

macro_rules! owner_ids {
    ($($(#[$doc:meta])+ $name:ident = $($register:ident.$field:ident)|+;)+) => {
        /// The ids in `words`, or `None` if they lack a register that holds one.
        #[inline(always)]
        pub const fn decode(family: Family, words: &Words) -> Option<Self> {
            Some(Self {
                location: some!(Location::decode(family, words)),
                $($name: some!(words.value(find!(family, $($register.$field)|+))) as u8,)+
            })
        }

        $(
            $(#[$doc])+
            #[inline(always)]
            pub const fn $name(&self) -> u32 {
                self.$name as u32
            }
        )+
    };
}

impl HwId {
    owner_ids! {
        /// The command-processor pipe that dispatched the wave.
        pipe = HwId.PIPE_ID | HwId2.PIPE_ID;
        /// The workgroup's hardware slot, TG_ID or WG_ID. It is not an index in the launch.
        tg = HwId.TG_ID | HwId2.WG_ID;
        /// The process's virtual address space.
        vm = HwId.VM_ID | HwId2.VM_ID;
        /// The hardware queue in the pipe.
        queue = HwId.QUEUE_ID | HwId2.QUEUE_ID;
        /// The graphics context.
        state = HwId.STATE_ID | HwId2.STATE_ID;
        /// The micro-engine that dispatched the wave.
        me = HwId.ME_ID | HwId2.ME_ID;
    }

    /// The location alone.
    #[inline(always)]
    pub const fn location(&self) -> Location {
        self.location
    }

    from_location!(wave -> u32, simd -> u32, cu -> u32, wgp -> Option<u32>, sa -> u32, se -> u32, xcc -> u32);
}
