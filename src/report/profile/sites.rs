//! The totals of each region.

use std::{boxed::Box, vec, vec::Vec};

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

/// Twice the most sites, so that a search is short.
const SLOTS: usize = 2 * limits::SITES;

#[derive(Clone, Debug)]
pub struct Sites {
    pub all: Vec<Totals>,
    /// Each id and its index, at or after the slot that it hashes to. Unlike a `HashMap`, this is
    /// searched in a few instructions.
    slots: Box<[[u32; 2]; SLOTS]>,
}

impl Default for Sites {
    fn default() -> Self {
        let slots = vec![[0; 2]; SLOTS].try_into().expect("it has that length");
        Self { all: Vec::new(), slots }
    }
}

impl Sites {
    /// Where the site's totals are in `all`, or else the free slot for it.
    #[inline(always)]
    pub fn find(&self, id: SiteId) -> Result<usize, usize> {
        // Ids are hashes already, above their kind.
        let mut slot = (id.bits() >> SiteId::KIND_MASK.count_ones()) as usize % SLOTS;
        loop {
            match self.slots[slot] {
                [known, index] if known == id.bits() => return Ok(index as usize),
                [0, _] => return Err(slot),
                _ => slot = (slot + 1) % SLOTS,
            }
        }
    }

    /// Where the site's totals are in `all`, which gets them if it is new.
    #[inline]
    pub fn index(&mut self, id: SiteId) -> Result<usize, Error> {
        self.find(id).or_else(|slot| self.insert(id, slot))
    }

    #[cold]
    fn insert(&mut self, id: SiteId, slot: usize) -> Result<usize, Error> {
        if self.all.len() == limits::SITES {
            return Err(Error::limit("distinct regions", limits::SITES));
        }
        self.slots[slot] = [id.bits(), self.all.len() as u32];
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
