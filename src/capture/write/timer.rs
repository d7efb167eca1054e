//! The handle through which a wave times regions.

use core::marker::PhantomData;

#[cfg(recording)]
use super::log::{Log, OpenRegion};
#[cfg(recording)]
use crate::{
    capture::Site,
    source::timing::{Cursor, Fence},
};

/// One wave's timer, which [`region!`](crate::region) takes. It comes from
/// [`Recorder::timer`](super::Recorder::timer).
///
/// The time from making it to dropping it counts as the wave's life.
#[derive(Debug)]
#[must_use]
pub struct Timer<'a> {
    #[cfg(recording)]
    pub(super) log: Log,
    pub(super) borrow: PhantomData<(&'a mut [u32], *mut u32)>,
}

#[doc(hidden)]
impl Timer<'_> {
    #[cfg(recording)]
    #[inline(always)]
    pub fn open<T>(&mut self, site: &Site<'_>) -> (Fence<T, Cursor>, OpenRegion) {
        self.log.open(site)
    }

    #[cfg(recording)]
    #[inline(always)]
    pub fn steps_in(&self, region: OpenRegion) -> Cursor {
        self.log.steps_in(region)
    }

    /// # Safety
    /// `fence` has been started and ended.
    #[cfg(recording)]
    #[inline(always)]
    pub unsafe fn close<T>(
        &mut self,
        site: &'static Site<'static>,
        fence: Fence<T, Cursor>,
        region: OpenRegion,
    ) -> T {
        // SAFETY: the caller's promise.
        unsafe {
            self.log.close(site, region, fence.times(), fence.note());
            fence.into_value()
        }
    }

    /// Serves the macro for a timer and for a reference to one.
    #[inline(always)]
    pub fn reborrow(&mut self) -> &mut Self {
        self
    }
}
