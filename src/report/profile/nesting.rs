//! Finds the time that a region spent in the regions inside it.
//!
//! A log lists regions as they end, so a region's children are those before it that started no
//! earlier and have no parent yet.

use std::vec::Vec;

use foldhash::HashSet;

/// How many regions without a parent are kept one by one.
const KEPT: usize = 1 << 16;

/// One or more regions in a row that have no parent yet.
#[derive(Clone, Copy, Debug, Default)]
struct Orphans {
    first_start: u64,
    last_start: u64,
    /// The time of all earlier orphans.
    before: u64,
    site: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Top {
    /// How many entries are in use.
    count: usize,
    /// The time of all orphans.
    ticks: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Nesting {
    orphans: Vec<Orphans>,
    top: Top,
}

impl Nesting {
    pub fn clear(&mut self) {
        self.top = Top::default();
    }

    /// Makes room for the next `regions` of a log.
    #[inline]
    pub fn expect(&mut self, regions: usize) -> Room<'_> {
        if self.top.count >= 2 * KEPT {
            self.merge_older_half();
        }
        let needed = self.top.count + regions;
        if self.orphans.len() < needed {
            self.orphans.resize(needed, Orphans::default());
        }
        Room { orphans: &mut self.orphans, top: self.top, home: &mut self.top }
    }

    /// A parent is likeliest to begin where a site first appears, so runs end there.
    #[cold]
    fn merge_older_half(&mut self) {
        let (mut runs, mut seen) = (Vec::<Orphans>::new(), HashSet::default());
        for orphans in self.orphans.drain(..KEPT) {
            let is_new = seen.insert(orphans.site);
            match runs.last_mut() {
                Some(run) if !is_new => run.last_start = orphans.last_start,
                _ => runs.push(orphans),
            }
        }
        self.top.count -= KEPT - runs.len();
        self.orphans.splice(..0, runs);
    }
}

/// A [`Nesting`] that does not grow, and whose top can stay in registers.
pub struct Room<'a> {
    orphans: &'a mut [Orphans],
    top: Top,
    home: &'a mut Top,
}

impl Room<'_> {
    /// Takes the next region of a log, and gives its children's time. `start` counts from the wave's.
    ///
    /// It is `None` only if the region began in the midst of many thousands that were merged.
    #[inline(always)]
    pub fn add(&mut self, site: usize, start: u64, ticks: u64) -> Option<u64> {
        let (mut before, mut is_known) = (self.top.ticks, true);
        while let Some(orphans) = self.orphans.get(self.top.count.wrapping_sub(1))
            && orphans.last_start >= start
        {
            (before, is_known) = (orphans.before, orphans.first_start >= start);
            self.top.count -= 1;
        }
        let children = self.top.ticks.wrapping_sub(before);
        self.orphans[self.top.count] =
            Orphans { first_start: start, last_start: start, before, site };
        self.top = Top { count: self.top.count + 1, ticks: before.wrapping_add(ticks) };
        is_known.then_some(children)
    }
}

impl Drop for Room<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.home = self.top;
    }
}
