//! The word that a work-item reads and writes.

use amdgcn_hwreg::workitem_id;

/// All workgroups share the words.
#[derive(Clone, Copy)]
pub struct Word(*mut u32);

impl Word {
    #[inline(always)]
    pub fn of_this_item(words: *mut u32) -> Self {
        Self(words.wrapping_add(workitem_id()[0] as usize))
    }

    #[inline(always)]
    pub fn get(self) -> u32 {
        // SAFETY: the tests pass a word for each work-item of a workgroup.
        unsafe { self.0.read() }
    }

    /// Reads it and waits for it, on the spot.
    #[inline(always)]
    pub fn load(self) -> u32 {
        // SAFETY: as above.
        unsafe { self.0.read_volatile() }
    }

    #[inline(always)]
    pub fn set(self, value: u32) {
        // SAFETY: as above.
        unsafe { self.0.write(value) }
    }
}
