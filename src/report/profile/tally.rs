//! Adds a log's regions to their sites' totals. This is where a profile spends its time.

use super::{nesting::Nesting, sites::Sites};
use crate::capture::{Region, Timeline};
use crate::dump::{Error, Regions};

pub fn tally(
    regions: &mut Regions<'_>,
    timeline: &Timeline,
    sites: &mut Sites,
    nesting: &mut Nesting,
) -> Result<(), Error> {
    while let Some(region) = while_there_is_room(regions, timeline, sites, nesting) {
        let site = sites.index(region.site)?;
        sites.all[site].durations.reserve(region.ticks);
    }
    Ok(())
}

/// Stops before a region that needs more memory, and gives it. With no call in it, the loop
/// keeps its state in registers.
#[inline(never)]
fn while_there_is_room(
    regions: &mut Regions<'_>,
    timeline: &Timeline,
    sites: &mut Sites,
    nesting: &mut Nesting,
) -> Option<Region> {
    let (origin, lanes) = (timeline.start(), timeline.wave().exec().into());
    let mut nesting = nesting.expect(regions.at_most());
    regions.take_while_some(|region| {
        let site = sites.find(region.site).ok()?;
        let totals = &mut sites.all[site];
        totals.try_add(region.ticks, lanes)?;
        match nesting.add(site, region.start.wrapping_sub(origin), region.ticks) {
            Some(0) => {}
            Some(ticks) => totals.children += u128::from(ticks),
            None => totals.are_children_known = false,
        }
        Some(())
    })
}
