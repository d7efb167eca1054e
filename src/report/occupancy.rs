//! Waves per compute unit, for the summary and the map.

use std::{array, boxed::Box, collections::BTreeMap};

use foldhash::HashMap;

use crate::capture::Record;
use crate::dump::{Error, PciAddress, Wave, limits};
use crate::{ComputeUnit, Family, Place, Processor};

/// A compute unit, as far as a dump tells one from another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Unit {
    pub gpu: Option<PciAddress>,
    pub xcc: Option<u8>,
    pub se: Option<u8>,
    pub sa: Option<u8>,
    pub cu: Option<u8>,
}

impl Unit {
    pub fn new(gpu: Option<PciAddress>, Place { xcc, se, sa, cu, .. }: Place) -> Self {
        Self { gpu, xcc, se, sa, cu }
    }

    /// The unit's XCC, if the dump names it.
    pub fn die(self) -> Option<Self> {
        self.xcc.and(Some(Self { se: None, sa: None, cu: None, ..self }))
    }

    /// The unit's shader engine, if the dump names it.
    pub fn engine(self) -> Option<Self> {
        self.se.and(Some(Self { sa: None, cu: None, ..self }))
    }

    /// The unit, if the dump names its CU.
    pub fn whole(self) -> Option<Self> {
        self.cu.and(Some(self))
    }

    /// The known ids, as in `xcc1.se3.sa0.cu6`.
    pub fn place(self) -> Place {
        Place { xcc: self.xcc, se: self.se, sa: self.sa, cu: self.cu, ..Place::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Occupancy {
    by_unit: HashMap<Unit, u64>,
    by_key: Option<ByKey>,
}

/// Counts by CU key, for a capture's millions of records.
#[derive(Clone, Debug)]
struct ByKey {
    family: Family,
    /// A key only moves bits of the two location words, so each of their bytes has its own share of it.
    shares: Box<[[u16; 256]; 8]>,
    counts: Box<[u64; KEYS]>,
}

const KEYS: usize = Processor::MAX_CU_KEY_BOUND as usize;

impl ByKey {
    fn new(family: Family) -> Self {
        let share = |byte, value| Record::key_of(family, (value as u64) << (8 * byte)) as u16;
        let shares = Box::new(array::from_fn(|byte| array::from_fn(|value| share(byte, value))));
        Self { family, shares, counts: Box::new([0; KEYS]) }
    }
}

impl Occupancy {
    #[inline]
    pub fn add(&mut self, wave: &Wave, place: Place) -> Result<(), Error> {
        if place.cu.is_some() || place.se.is_some() {
            *self.by_unit.entry(Unit::new(wave.gpu(), place)).or_default() += 1;
        }
        if self.by_unit.len() > limits::DISTINCT_UNITS {
            return Err(Error::limit("distinct compute units", limits::DISTINCT_UNITS));
        }
        Ok(())
    }

    /// Adds records that are all from one processor.
    pub fn add_records(&mut self, records: &[Record]) {
        let Some(family) = records.first().map(|record| record.processor().family()) else {
            return;
        };
        if self.by_key.as_ref().is_some_and(|earlier| earlier.family != family) {
            (self.by_unit, self.by_key) = (self.units().into_iter().collect(), None);
        }
        let ByKey { shares, counts, .. } = self.by_key.get_or_insert_with(|| ByKey::new(family));
        for record in records {
            let bytes = record.location_words().to_le_bytes();
            let key = shares
                .iter()
                .zip(bytes)
                .fold(0, |key, (shares, byte)| key | shares[usize::from(byte)]);
            counts[usize::from(key) % KEYS] += 1;
        }
    }

    /// The waves on each unit that has any.
    pub fn units(&self) -> BTreeMap<Unit, u64> {
        let mut units: BTreeMap<Unit, u64> =
            self.by_unit.iter().map(|(&unit, &waves)| (unit, waves)).collect();
        if let Some(ByKey { family, counts, .. }) = &self.by_key {
            for (key, &waves) in (0..).zip(counts.iter()).filter(|(_, waves)| **waves > 0) {
                let ComputeUnit { xcc, se, sa, cu } =
                    ComputeUnit::from_key(*family, key).unwrap_or_default();
                let [xcc, se, sa, cu] = [xcc, se, sa, cu].map(|id| Some(id as u8));
                *units
                    .entry(Unit { gpu: None, xcc: xcc.filter(|_| family.has_xccs()), se, sa, cu })
                    .or_default() += waves;
            }
        }
        units
    }
}

/// How many of `units` are named down to the CU, or `None` if none is.
pub fn distinct_cus(units: &BTreeMap<Unit, u64>) -> Option<usize> {
    Some(units.keys().filter(|unit| unit.cu.is_some()).count()).filter(|&count| count > 0)
}

/// The waves in each group of units, where `group` names a unit's group or gives `None`.
pub fn grouped(
    units: &BTreeMap<Unit, u64>,
    group: fn(Unit) -> Option<Unit>,
) -> BTreeMap<Unit, u64> {
    let mut groups = BTreeMap::new();
    for (group, waves) in units.iter().filter_map(|(&unit, waves)| Some((group(unit)?, waves))) {
        *groups.entry(group).or_default() += waves;
    }
    groups
}
