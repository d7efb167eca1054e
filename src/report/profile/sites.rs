//! The totals of each region.

use std::vec::Vec;

use foldhash::HashMap;

use super::histogram::Histogram;
use crate::Exec;
use crate::capture::SiteId;
use crate::dump::{Error, limits};

#[derive(Clone, Debug)]
pub struct Totals {
    pub id: SiteId,
    pub durations: Histogram,
    pub ticks: u128,
    /// The time of the regions directly inside it.
    pub children: u128,
    pub are_children_known: bool,
    /// Whether it holds a region that only some lanes ran.
    pub has_divergent_children: bool,
    lanes: Lanes,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Lanes {
    active: u64,
    all: u64,
}

impl From<Exec> for Lanes {
    #[inline]
    fn from(exec: Exec) -> Self {
        Self { active: exec.count().into(), all: exec.wave_size().lanes().into() }
    }
}

impl Totals {
    pub fn add(&mut self, ticks: u64, lanes: Lanes) {
        self.durations.reserve(ticks);
        self.try_add(ticks, lanes);
    }

    /// The same, unless `durations` has no room for it.
    #[inline(always)]
    pub fn try_add(&mut self, ticks: u64, lanes: Lanes) -> Option<()> {
        self.durations.try_add(ticks)?;
        self.ticks += u128::from(ticks);
        self.lanes.all += lanes.all;
        self.lanes.active += lanes.active;
        Some(())
    }

    /// The share of its waves' lanes that ran it, 0 to 1.
    pub fn lane_use(&self) -> f64 {
        self.lanes.active as f64 / self.lanes.all as f64
    }
}

/// The entries in a table that spares most regions the hash map. Ids are hashes already.
const RECENT: usize = 1024;

#[derive(Clone, Debug)]
pub struct Sites {
    pub all: Vec<Totals>,
    indices: HashMap<SiteId, usize>,
    recent: [(u32, u32); RECENT],
}

impl Default for Sites {
    fn default() -> Self {
        Self { all: Vec::new(), indices: HashMap::default(), recent: [(0, 0); RECENT] }
    }
}

impl Sites {
    #[inline(always)]
    const fn slot(id: SiteId) -> usize {
        (id.bits() >> 8) as usize % RECENT
    }

    /// Where the site's totals are in `all`.
    #[inline]
    pub fn index(&mut self, id: SiteId) -> Result<usize, Error> {
        if let Some(index) = self.recent_index(id) {
            return Ok(index);
        }
        let index = self.find_or_insert(id)?;
        self.recent[Self::slot(id)] = (id.bits(), index as u32);
        Ok(index)
    }

    /// The same, for the site that `index` was last asked for and for most others.
    #[inline(always)]
    pub fn recent_index(&self, id: SiteId) -> Option<usize> {
        let (known, index) = self.recent[Self::slot(id)];
        (known == id.bits()).then_some(index as usize)
    }

    #[cold]
    fn find_or_insert(&mut self, id: SiteId) -> Result<usize, Error> {
        if let Some(&index) = self.indices.get(&id) {
            return Ok(index);
        }
        if self.all.len() == limits::SITES {
            return Err(Error::limit("distinct regions", limits::SITES));
        }
        self.indices.insert(id, self.all.len());
        self.all.push(Totals {
            id,
            durations: Histogram::default(),
            ticks: 0,
            children: 0,
            are_children_known: true,
            has_divergent_children: false,
            lanes: Lanes::default(),
        });
        Ok(self.all.len() - 1)
    }
}
