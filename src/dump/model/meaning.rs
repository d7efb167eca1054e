//! What a wave's words mean, as far as all its possible families agree.

use super::{Cell, Families, Plain, Wave};
use crate::Register::*;
use crate::instruction::Instruction;
use crate::processor::find;
use crate::{Allocation, Counts, Exec, Family, Faults, Place, WaveSize, Words};

/// A value, less the parts of it that the families disagree on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Agreed<T> {
    pub value: T,
    /// Whether some family would say more.
    pub is_disputed: bool,
}

impl<T: PartialEq + Default> Agreed<T> {
    /// Decodes by each of `families`, and keeps what is `common` to the results.
    #[inline(always)]
    pub fn among(
        mut families: impl Iterator<Item = Family>,
        decode: impl Fn(Family) -> T,
        common: impl Fn(T, T) -> T,
    ) -> Self {
        let mut agreed =
            Self { value: families.next().map(&decode).unwrap_or_default(), is_disputed: false };
        for value in families.map(decode) {
            if value != agreed.value {
                agreed = Self { value: common(agreed.value, value), is_disputed: true };
            }
        }
        agreed
    }
}

fn same<T: PartialEq>(one: Option<T>, other: Option<T>) -> Option<T> {
    if one == other { one } else { None }
}

impl Wave {
    #[inline]
    fn trusted(&self, plain: Plain) -> Option<u32> {
        self.raw(plain).filter(|_| self.torn_cells & Cell::from(plain).bit() == 0)
    }

    /// The program counter.
    #[inline]
    pub fn pc(&self) -> Option<u64> {
        Some(u64::from(self.trusted(Plain::PcHi)?) << 32 | u64::from(self.trusted(Plain::PcLo)?))
    }

    /// The EXEC mask, cut to the wave's width if that is known.
    #[inline]
    pub fn exec_bits(&self) -> Option<u64> {
        let high = if self.wave_size() == Some(WaveSize::Wave32) {
            0
        } else {
            self.trusted(Plain::ExecHi)?
        };
        Some(u64::from(high) << 32 | u64::from(self.trusted(Plain::ExecLo)?))
    }

    /// The active lanes, if both the mask and the width are known.
    #[inline]
    pub fn exec(&self) -> Option<Exec> {
        Some(Exec::new(self.exec_bits()?, self.wave_size()?))
    }

    /// The wave's width.
    #[inline]
    pub fn wave_size(&self) -> Option<WaveSize> {
        self.agreed_wave_size().value
    }

    #[inline]
    pub(crate) fn agreed_wave_size(&self) -> Agreed<Option<WaveSize>> {
        let decode = |family: Family| match family.wave_sizes() {
            [only] => Some(*only),
            _ => WaveSize::decode(family, &self.words()),
        };
        match self.stated_wave_size {
            None => Agreed::among(self.families.distinct_in([IbSts2]), decode, same),
            stated => Agreed { value: stated, is_disputed: false },
        }
    }

    /// Where it ran.
    #[inline]
    pub fn place(&self) -> Place {
        self.agreed_place().value
    }

    #[inline]
    pub(crate) fn agreed_place(&self) -> Agreed<Place> {
        if self.stated_place != Place::default() {
            return Agreed { value: self.stated_place, is_disputed: false };
        }
        let common = |one: Place, other: Place| {
            Place::from_ids(std::array::from_fn(|index| same(one.ids()[index], other.ids()[index])))
        };
        Agreed::among(
            self.families.distinct_in([HwId, HwId1, XccId, SeMessage]),
            |family| Place::decode(family, &self.words()),
            common,
        )
    }

    /// Its faults. An empty set means that the dump would have shown any.
    pub fn faults(&self) -> Option<Faults> {
        let Agreed { value, is_disputed } = self.agreed_faults();
        let would_show = self.stop_reasons.is_some()
            || self.words().get(Trapsts).or(self.words().get(ExcpFlagPriv)).is_some();
        (!value.is_empty() || would_show && !is_disputed).then_some(value)
    }

    #[inline]
    pub(crate) fn agreed_faults(&self) -> Agreed<Faults> {
        let decoded = Agreed::faults(self.families, &self.words());
        Agreed { value: decoded.value | self.stated_faults, ..decoded }
    }

    /// Whether it is halted or stopped.
    #[inline]
    pub fn is_halted(&self) -> Option<bool> {
        // The debug agent edits HALT, so its own word counts.
        self.stop_reasons.map(|reasons| !reasons.is_empty()).or_else(|| {
            let decode = |family| self.words().flag(find!(family, Status.HALT | StatePriv.HALT));
            Agreed::among(self.families.distinct_in([StatePriv]), decode, same).value
        })
    }

    /// Whether it waits at a barrier. gfx12 has no such flag.
    #[inline]
    pub fn is_in_barrier(&self) -> Option<bool> {
        let decode = |family| self.words().flag(find!(family, Status.IN_BARRIER));
        Agreed::among(self.families.distinct_in([StatePriv]), decode, same).value
    }

    /// The instruction at the PC, if it is one that this crate recognises.
    pub fn instruction(&self) -> Option<Instruction> {
        self.agreed_instruction().value
    }

    #[inline]
    pub(crate) fn agreed_instruction(&self) -> Agreed<Option<Instruction>> {
        let Some(word) = self.trusted(Plain::InstDw0).or(self.listed_word) else {
            return Agreed::default();
        };
        Agreed::instruction(self.families, word)
    }

    /// The operations that it has outstanding.
    pub fn outstanding(&self) -> Counts {
        self.agreed_outstanding().value
    }

    #[inline]
    pub(crate) fn agreed_outstanding(&self) -> Agreed<Counts> {
        Agreed::outstanding(self.families, &self.words())
    }

    /// Its registers and local memory. A torn wave gives none.
    pub fn allocation(&self) -> Allocation {
        self.agreed_allocation().value
    }

    pub(crate) fn agreed_allocation(&self) -> Agreed<Allocation> {
        if self.is_torn() {
            Agreed::default()
        } else {
            Agreed::allocation(self.families, &self.words())
        }
    }
}

impl Agreed<Option<Instruction>> {
    #[inline]
    pub fn instruction(families: Families, word: u32) -> Self {
        // The encodings change only where IB_STS does, or IB_STS2.
        let mut decoded =
            families.distinct_in([IbSts, IbSts2]).map(|family| Instruction::decode(family, word));
        let meaning =
            |instruction: Option<Instruction>| instruction.map(|it| (it.opcode(), it.wait()));
        let first = decoded.next().flatten();
        let is_disputed = decoded.any(|other| meaning(other) != meaning(first));
        Self { value: first.filter(|_| !is_disputed), is_disputed }
    }
}

impl Agreed<Faults> {
    #[inline]
    pub fn faults(families: Families, words: &Words) -> Self {
        Self::among(
            families.distinct_in([Status, Trapsts]),
            |family| Faults::decode(family, words),
            |one, other| one & other,
        )
    }
}

impl Agreed<Counts> {
    #[inline]
    pub fn outstanding(families: Families, words: &Words) -> Self {
        let common = |mut one: Counts, other: Counts| {
            one.iter().for_each(|(counter, count)| {
                one.set(counter, same(Some(count), other.get(counter)))
            });
            one
        };
        Self::among(
            families.distinct_in([IbSts, IbSts2]),
            |family| Counts::outstanding(family, words),
            common,
        )
    }
}

impl Agreed<Allocation> {
    pub fn allocation(families: Families, words: &Words) -> Self {
        let common = |one: Allocation, other: Allocation| Allocation {
            vgprs: same(one.vgprs, other.vgprs),
            agprs: same(one.agprs, other.agprs),
            sgprs: same(one.sgprs, other.sgprs),
            lds_bytes: same(one.lds_bytes, other.lds_bytes),
        };
        Self::among(families.iter(), |family| Allocation::decode(family, words), common)
    }
}
