//! The four words that a region leaves in a log.

use crate::capture::SiteId;
use crate::source::{self, timing};

/// The entry of a region that read the clock at these two times.
#[inline(always)]
pub const fn entry(id: SiteId, times: [u64; 2]) -> [u32; 4] {
    let [a, b, c, d] = words(times);
    [a, b, c, d.wrapping_add(id.bits())]
}

/// An entry that a reader skips, made from the registers of another.
#[inline(always)]
pub const fn emptied([low, high, _, _]: [u32; 4]) -> [u32; 4] {
    [low, high, low, high]
}

#[inline(always)]
const fn words([first, second]: [u64; 2]) -> [u32; 4] {
    [first as u32, (first >> 32) as u32, second as u32, (second >> 32) as u32]
}

/// Makes an [`entry`] in two or three instructions, where going word by word takes five.
///
/// A shift by nothing moves a whole reading to vector registers, and a multiply-add moves one as it
/// adds the id. LLVM would simplify both if it knew their operands, so those are made in an earlier block.
#[derive(Clone, Copy, Debug)]
pub struct Maker {
    id: SiteId,
    no_shift: u32,
    /// Their product is the id times 2^32.
    factors: [u32; 2],
}

impl Maker {
    #[inline(always)]
    pub fn new(id: SiteId) -> Self {
        Self {
            id,
            // Not 0, which LLVM knows from any block.
            no_shift: timing::varying(u64::BITS),
            factors: [
                timing::varying(id.bits() << SiteId::SPARE_BITS),
                // These are the bits of the float 2.0, which an instruction holds for free.
                timing::hidden(1 << (u32::BITS - SiteId::SPARE_BITS)),
            ],
        }
    }

    #[inline(always)]
    pub fn entry(self, [start, end]: [u64; 2]) -> [u32; 4] {
        let start = start.wrapping_shl(self.no_shift);
        if source::processor().family().facts().multiplies_region_id {
            let [one, other] = self.factors;
            words([start, end.wrapping_add(u64::from(one) * u64::from(other))])
        } else {
            entry(self.id, [start, end.wrapping_shl(self.no_shift)])
        }
    }
}
