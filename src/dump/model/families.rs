//! The processors that a dump can be from.

use core::{fmt, ops};

use crate::processor::{PerFamily, per_family};
use crate::text::joined;
use crate::{Family, Register, WaveSize};

/// A set of [`Family`] values.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Families(u32);

/// The set of each `$family` that passes the test, in `const`.
macro_rules! families_where {
    (|$family:ident| $test:expr) => {{
        let passed = per_family!(|$family| $test);
        let (mut set, mut index) = (0, 0);
        while index < passed.len() {
            set |= (passed[index] as u32) << index;
            index += 1;
        }
        Families(set)
    }};
}

/// For each register and family, the families that lay the register out alike, or lack it alike.
static ALIKE: [PerFamily<Families>; Register::ALL.len()] = {
    const fn name(family: Family, register: Register) -> &'static str {
        match family.layout(register) {
            Some(layout) => layout.name(),
            None => "",
        }
    }

    let mut table = [[Families(0); Family::ALL.len()]; Register::ALL.len()];
    let mut index = 0;
    while index < table.len() {
        let names = per_family!(|family| name(family, Register::ALL[index]));
        table[index] = per_family!(|own| families_where!(
            |other| names[own as usize].eq_ignore_ascii_case(names[other as usize])
        ));
        index += 1;
    }
    table
};

impl Families {
    /// Every family.
    pub const ALL: Self = Self((1 << Family::ALL.len()) - 1);

    /// The families from `first` through `last`.
    pub(crate) const fn between(first: Family, last: Family) -> Self {
        Self((2 << last as u32) - (1 << first as u32))
    }

    /// `first` and all later families.
    pub(crate) const fn since(first: Family) -> Self {
        Self(Self::ALL.0 >> (first as u32) << first as u32)
    }

    /// The families that have every register in a set of [`Cell`](super::Cell)s.
    #[inline]
    pub(crate) fn having_all(cells: u64) -> Self {
        const LACKED: PerFamily<u32> = per_family!(|family| {
            let (mut set, mut index) = (0, 0);
            while index < Register::ALL.len() {
                set |= (family.layout(Register::ALL[index]).is_none() as u32) << index;
                index += 1;
            }
            set
        });
        Self(
            (0..LACKED.len())
                .fold(0, |set, index| set | u32::from(cells as u32 & LACKED[index] == 0) << index),
        )
    }

    /// The families whose SE_ID has room for `se`.
    pub(crate) fn with_engine(se: u8) -> Self {
        const fn with_room(se: u32) -> Families {
            families_where!(|family| crate::ComputeUnit { xcc: 0, se, sa: 0, cu: 0 }
                .key(family)
                .is_some())
        }
        match se {
            0..2 => Self::ALL,
            2..4 => const { with_room(2) },
            4..8 => const { with_room(4) },
            _ => const { with_room(8) },
        }
    }

    /// The families that have waves of this width.
    pub(crate) fn with_wave_size(wave_size: WaveSize) -> Self {
        match wave_size {
            WaveSize::Wave32 => {
                const { families_where!(|family| matches!(family.wave_sizes(), [WaveSize::Wave32, ..])) }
            }
            WaveSize::Wave64 => {
                const { families_where!(|family| matches!(family.wave_sizes(), [.., WaveSize::Wave64])) }
            }
        }
    }

    /// Whether the set is empty.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `family` is in the set.
    pub const fn contains(self, family: Family) -> bool {
        self.0 >> family as u32 & 1 == 1
    }

    /// The families, oldest first.
    pub fn iter(self) -> impl Iterator<Item = Family> + Clone {
        self.pick(|family| Self::from(family).0)
    }

    /// One family for each way in which the set lays out `registers`.
    #[inline]
    pub(crate) fn distinct_in<const COUNT: usize>(
        self,
        registers: [Register; COUNT],
    ) -> impl Iterator<Item = Family> + Clone {
        self.pick(move |family| {
            registers
                .iter()
                .fold(!0, |alike, &register| alike & ALIKE[register as usize][family as usize].0)
        })
    }

    /// Yields the oldest family, drops those that it `stands_for`, and repeats.
    #[inline]
    fn pick(
        mut self,
        stands_for: impl Fn(Family) -> u32 + Clone,
    ) -> impl Iterator<Item = Family> + Clone {
        core::iter::from_fn(move || {
            let family = *Family::ALL.get(self.0.trailing_zeros() as usize)?;
            self.0 &= !stands_for(family);
            Some(family)
        })
    }
}

impl From<Family> for Families {
    fn from(family: Family) -> Self {
        Self(1 << family as u32)
    }
}

impl ops::BitAnd for Families {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl ops::BitOr for Families {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Debug for Families {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl fmt::Display for Families {
    /// As in `gfx12.0 or gfx12.5`, or `gfx6 to gfx950` for a longer run.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.iter().next(), self.iter().last()) {
            (Some(first), Some(last))
                if self.0.count_ones() > 2 && *self == Self::between(first, last) =>
            {
                write!(f, "{first} to {last}")
            }
            _ => joined(self.iter(), " or ").fmt(f),
        }
    }
}

impl serde::Serialize for Families {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
