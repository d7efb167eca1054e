//! The counters that track a wave's outstanding operations.

use core::fmt;

use super::{Words, or_zero, some};
use crate::Family;
use crate::processor::find;
use crate::text::{joined, named_enum};

named_enum! {
    /// Something that a wave can wait for, named as LLVM names it.
    pub enum Counter {
        /// Vector memory operations; from gfx10, loads only.
        Vm = "vmcnt",
        /// Exports.
        Exp = "expcnt",
        /// LDS, GDS, scalar memory and messages.
        Lgkm = "lgkmcnt",
        /// Vector memory stores on gfx10 and gfx11.
        Vs = "vscnt",
        /// Vector memory loads on gfx12.
        Load = "loadcnt",
        /// Vector memory stores on gfx12.
        Store = "storecnt",
        /// Texture samples on gfx12.0.
        Sample = "samplecnt",
        /// Ray-tracing lookups on gfx12.0.
        Bvh = "bvhcnt",
        /// LDS operations on gfx12.
        Ds = "dscnt",
        /// Scalar memory and messages on gfx12.
        Km = "kmcnt",
        /// Address translations on gfx12.5.
        X = "xcnt",
        /// Asynchronous LDS copies on gfx12.5.
        Async = "asynccnt",
        /// Tensor transfers on gfx12.5.
        Tensor = "tensorcnt",
        /// The hold count of the dependency counters.
        HoldCnt = "depctr_hold_cnt",
        /// Scalar ALU writes of scalar registers.
        SaSdst = "depctr_sa_sdst",
        /// Vector ALU writes of vector registers.
        VaVdst = "depctr_va_vdst",
        /// Vector ALU writes of scalar registers.
        VaSdst = "depctr_va_sdst",
        /// Vector ALU reads of scalar registers.
        VaSsrc = "depctr_va_ssrc",
        /// Vector ALU writes of VCC.
        VaVcc = "depctr_va_vcc",
        /// Vector memory instructions that have yet to read their sources.
        VmVsrc = "depctr_vm_vsrc",
    }
}

/// A count for some of the [`Counter`]s.
///
/// ```
/// use amdgcn_hwreg::{Counter, Counts, Family, Register, Words};
///
/// // gfx9 splits the vector memory count between bits 3:0 and 23:22.
/// let words = Words::new().with(Register::IbSts, 0x0040_0002);
/// let outstanding = Counts::outstanding(Family::Gfx9, &words);
/// assert_eq!(outstanding.get(Counter::Vm), Some(18));
/// assert_eq!(outstanding.get(Counter::Vs), None);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Counts(
    /// One more than each count, or zero.
    [u16; Counter::ALL.len()],
);

impl Counts {
    /// No counts.
    pub const NONE: Self = Self([0; Counter::ALL.len()]);

    /// What IB_STS and IB_STS2 in `words` count as outstanding, with split fields joined.
    ///
    /// gfx12.5's TENSOR_CNT is left out: its two bits cannot hold the count.
    #[inline(always)]
    pub const fn outstanding(family: Family, words: &Words) -> Self {
        #[inline(always)]
        const fn join(low: Option<u32>, bit4: Option<u32>, bit5: Option<u32>) -> Option<u32> {
            Some(some!(low) | or_zero(bit4) << 4 | or_zero(bit5) << 5)
        }
        macro_rules! value {
            ($($field:tt)+) => { words.value(find!(family, $($field)+)) };
        }

        let mut counts = Self::NONE;
        counts.set(Counter::Vm, join(value!(IbSts.VM_CNT), value!(IbSts.VM_CNT_HI), None));
        counts.set(Counter::Exp, value!(IbSts.EXP_CNT));
        let (bit4, bit5) = (value!(IbSts.LGKM_CNT_BIT4), value!(IbSts.LGKM_CNT_BIT5));
        counts.set(Counter::Lgkm, join(value!(IbSts.LGKM_CNT), bit4, bit5));
        counts.set(Counter::Vs, value!(IbSts.VS_CNT));
        counts.set(Counter::Load, value!(IbSts.LOAD_CNT));
        counts.set(Counter::Store, value!(IbSts.STORE_CNT));
        counts.set(Counter::Sample, value!(IbSts.SAMPLE_CNT));
        counts.set(Counter::Bvh, value!(IbSts.BVH_CNT));
        counts.set(Counter::Ds, value!(IbSts.DS_CNT));
        counts.set(Counter::Km, value!(IbSts2.KM_CNT));
        counts.set(Counter::Async, value!(IbSts2.ASYNC_CNT));
        counts
    }

    /// The count of `counter`.
    #[inline(always)]
    pub const fn get(&self, counter: Counter) -> Option<u32> {
        (self.0[counter as usize] as u32).checked_sub(1)
    }

    /// Sets or removes the count of `counter`. Counts saturate at 65,534, far above any counter's range.
    #[inline(always)]
    pub const fn set(&mut self, counter: Counter, count: Option<u32>) {
        self.0[counter as usize] = match count {
            Some(count @ ..0xffff) => count as u16 + 1,
            Some(_) => u16::MAX,
            None => 0,
        };
    }

    /// Each counter that has a count.
    pub fn iter(&self) -> impl Iterator<Item = (Counter, u32)> + Clone + use<> {
        let counts = *self;
        Counter::ALL.iter().filter_map(move |&counter| Some((counter, counts.get(counter)?)))
    }
}

impl fmt::Debug for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl fmt::Display for Counts {
    /// As in `vmcnt(1) lgkmcnt(0)`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |(counter, count)| fmt::from_fn(move |f| write!(f, "{counter}({count})"));
        joined(self.iter().map(spell), " ").fmt(f)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Counts {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;

        let mut map = serializer.serialize_map(Some(self.iter().count()))?;
        self.iter().try_for_each(|(counter, count)| map.serialize_entry(counter.name(), &count))?;
        map.end()
    }
}
