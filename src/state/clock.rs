//! Readings of the cycle counter.

use crate::Family;

/// A reading of the shader clock. Only the difference of two readings in one wave means anything.
///
/// ```
/// use amdgcn_hwreg::{Cycles, Family};
///
/// // gfx11's counter has 20 bits.
/// let (start, end) = (Cycles::new(Family::Gfx11, 0xf_fff0), Cycles::new(Family::Gfx11, 0x10));
/// assert_eq!(end.since(start), 0x20);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Cycles {
    raw: u64,
    max: u64,
}

impl Cycles {
    /// The reading `raw`, taken on `family`.
    #[inline(always)]
    pub const fn new(family: Family, raw: u64) -> Self {
        let max = if matches!(family, Family::Gfx11) { (1 << 20) - 1 } else { u64::MAX };
        Self { raw, max }
    }

    /// The counter as it was read.
    #[inline(always)]
    pub const fn raw(self) -> u64 {
        self.raw
    }

    /// The cycles since `earlier`. On gfx11 this is right only below 2^20 cycles, about 0.4 ms.
    #[inline(always)]
    pub const fn since(self, earlier: Self) -> u64 {
        self.raw.wrapping_sub(earlier.raw) & self.max
    }
}

impl Family {
    /// Whether it has a clock that ticks at a fixed rate. gfx6 and gfx7 do not.
    #[inline(always)]
    pub const fn has_steady_clock(self) -> bool {
        self.is_from(Self::Gfx8)
    }
}
