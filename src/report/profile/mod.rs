//! Where a launch's time went, in memory that grows only with its distinct regions.

mod findings;
mod histogram;
mod json;
mod nesting;
mod sites;
mod slowest;
mod tally;
mod text;

use std::num::NonZero;
use std::ops::{Add, Sub};

use self::{histogram::Histogram, nesting::Nesting, sites::Sites, slowest::Slowest};
use super::{asserts::Asserts, busy::Busy};
use crate::capture::{Record, Region, SiteId, Timeline};
use crate::dump::{Error, ErrorKind, Regions, Sink, Wave};

pub(super) const NEEDS_TIMER: &str =
    "this needs a capture with timed regions: call `timer()` and `region!` in the kernel";

/// The time of each region, the slowest waves, and the busy time of each compute unit.
///
/// ```
/// use amdgcn_hwreg::capture::{self, Recorder};
/// use amdgcn_hwreg::{dump, mock, region, report::Profile};
///
/// let mut buffer = vec![0; capture::words_for_regions(1, 1)];
/// let mut timer = Recorder::new(&mut buffer).timer();
/// region!(timer, "mainloop", mock::spend(5000));
/// drop(timer);
///
/// let mut profile = Profile::default();
/// let notes = dump::read(capture::as_bytes(&buffer), None, &mut profile)?;
/// profile.write_text(&notes, false, std::io::stdout())?;
/// # Ok::<(), dump::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Profile {
    clock_khz: Option<NonZero<u32>>,
    sites: Sites,
    waves: u64,
    lives: Histogram,
    slowest: Slowest,
    busy: Busy,
    asserts: Asserts,
    /// The wave whose log is being read.
    current: Option<Timeline>,
    nesting: Nesting,
}

impl Profile {
    /// A profile that reads times at `clock_khz`. With `None` it takes the capture's own rate, or
    /// else its processor's, or else gives ticks.
    pub fn new(clock_khz: Option<NonZero<u32>>) -> Self {
        Self { clock_khz, ..Self::default() }
    }
}

impl Sink for Profile {
    fn wave(&mut self, wave: &Wave) -> Result<(), Error> {
        self.records(&[*wave.record().ok_or(ErrorKind::Unsuited(NEEDS_TIMER))?])
    }

    fn records(&mut self, records: &[Record]) -> Result<(), Error> {
        self.asserts.add(records)
    }

    fn timeline(&mut self, timeline: &Timeline) -> Result<(), Error> {
        self.waves += 1;
        timeline.ticks().inspect(|&ticks| self.lives.add(ticks));
        self.slowest.add(timeline);
        self.busy.add(timeline);
        self.current = Some(*timeline);
        self.nesting.clear();
        Ok(())
    }

    fn regions(&mut self, regions: &mut Regions<'_>) -> Result<(), Error> {
        let Some(timeline) = &self.current else { return Ok(()) };
        // Few waves are kept, so each takes its share as the change in the totals.
        let mut kept = self.slowest.find(timeline.id());
        kept.iter_mut().for_each(|wave| wave.apply_totals(&self.sites, i128::sub));
        tally::tally(regions, timeline, &mut self.sites, &mut self.nesting)?;
        kept.iter_mut().for_each(|wave| wave.apply_totals(&self.sites, i128::add));
        Ok(())
    }

    fn divergent_region(&mut self, region: &Region, parent: Option<SiteId>) -> Result<(), Error> {
        let site = self.sites.index(region.site)?;
        self.sites.all[site].add(region.ticks, region.exec.into());
        let parent = parent.map(|parent| self.sites.index(parent)).transpose()?;
        if let Some(parent) = parent {
            self.sites.all[parent].children += u128::from(region.ticks);
            self.sites.all[parent].has_divergent_children = true;
        }
        if let Some(wave) = self.slowest.find(region.timeline) {
            wave.spend(site, region.ticks.into());
            parent.inspect(|&parent| wave.spend(parent, -i128::from(region.ticks)));
        }
        Ok(())
    }
}
