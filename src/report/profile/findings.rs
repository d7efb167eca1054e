//! What a profile's totals come to, for both the text and the JSON.

use std::{cmp::Reverse, format, string::String, string::ToString, vec::Vec};

use super::sites::Totals;
use super::slowest::SlowWave;
use super::{NEEDS_TIMER, Profile};
use crate::dump::{Error, ErrorKind, Notes};
use crate::report::asserts::wave_in_words;
use crate::report::busy::Die;
use crate::report::clock::Clock;
use crate::report::wording::{counted, shortened};

/// How many times the median a wave must take to be the finding.
const STRAGGLER: u64 = 2;

pub struct Findings<'a> {
    pub profile: &'a Profile,
    pub notes: &'a Notes,
    pub clock: Clock,
    /// The regions that ran, the longest in all first.
    pub regions: Vec<&'a Totals>,
    has_unnamed: bool,
}

/// The end of the launch on the die that ran longest.
pub struct Tail<'a> {
    pub die: &'a Die,
    /// From when half of its CUs were done.
    pub ticks: u64,
}

impl<'a> Findings<'a> {
    pub fn new(profile: &'a Profile, notes: &'a Notes) -> Result<Self, Error> {
        let has_timed = profile.waves > 0 || notes.lost_timers > 0 || !profile.sites.all.is_empty();
        if !has_timed && !notes.is_blank && profile.asserts.is_empty() {
            return Err(ErrorKind::Unsuited(NEEDS_TIMER).into());
        }
        let mut regions: Vec<_> =
            profile.sites.all.iter().filter(|totals| totals.durations.count() > 0).collect();
        regions.sort_by_key(|totals| (Reverse(totals.ticks), totals.id));
        let mut has_unnamed = false;
        for totals in &regions {
            has_unnamed |= !notes.names.check(totals.id)?;
        }
        Ok(Self {
            profile,
            notes,
            clock: Clock::new(profile.clock_khz, notes),
            regions,
            has_unnamed,
        })
    }

    /// The region's time outside the regions in it, unless some of either may be missing.
    pub fn self_ticks(&self, totals: &Totals) -> Option<u128> {
        let Notes { dropped, half_written, unlogged, unfinished, .. } = *self.notes;
        // A log keeps a region only with all its whole children, but the buffer holds the others.
        let may_lack_children = dropped + half_written > 0;
        let may_lack_parents = unlogged + unfinished > 0 && totals.has_divergent_children;
        let is_known = totals.are_children_known && !may_lack_children && !may_lack_parents;
        totals.ticks.checked_sub(totals.children).filter(|_| is_known)
    }

    fn lacks_regions(&self, wave: &SlowWave) -> bool {
        wave.timeline.has_overflowed() && self.notes.unlogged > 0
    }

    /// The region in which the wave's self time is furthest above a median wave's, and that time.
    pub fn excess(&self, wave: &SlowWave) -> Option<(&'a Totals, u128)> {
        if self.lacks_regions(wave) {
            return None;
        }
        let (usual, life) = self.profile.slowest.nearest(self.profile.lives.percentile(50))?;
        let excesses = wave.self_ticks.iter().enumerate().filter_map(|(site, &ticks)| {
            let totals = &self.profile.sites.all[site];
            self.self_ticks(totals)?;
            let excess = ticks - usual.self_ticks.get(site).unwrap_or(&0);
            Some((excess, totals, u128::try_from(ticks).ok()?))
        });
        let (excess, totals, ticks) =
            excesses.max_by_key(|&(excess, totals, _)| (excess, totals.id))?;
        // The wave may have lost its time outside all regions, or in ones that were dropped.
        let lag = wave.timeline.ticks()?.saturating_sub(life);
        (lag > 0 && 2 * excess >= lag.into()).then_some((totals, ticks))
    }

    pub fn excess_in_words(&self, wave: &SlowWave) -> String {
        if self.lacks_regions(wave) {
            return "; its log was full".into();
        }
        self.excess(wave).map_or_else(String::new, |(totals, ticks)| {
            format!(
                ", {} of it in {}{}",
                self.clock.time(ticks),
                shortened(&self.notes.names.name(totals.id), 40),
                if totals.children > 0 { " itself" } else { "" }
            )
        })
    }

    /// What a short buffer does to the figures. It loses what ends last, which is what users look for.
    pub fn shortfall(&self) -> Option<&'static str> {
        let Notes { lost_timers, dropped, unlogged, .. } = *self.notes;
        if lost_timers > 0 {
            Some("The buffer was too short: waves are missing below, perhaps the slowest.")
        } else if dropped + unlogged > 0 {
            Some("The buffer was too short: regions may be missing below, perhaps the longest.")
        } else {
            None
        }
    }

    /// The gravest thing that the capture shows.
    pub fn headline(&self) -> Option<String> {
        if let Some(finding) = self.profile.asserts.finding(&self.notes.names) {
            return Some(finding);
        }
        let slowest = self.profile.slowest.waves.first()?;
        let wave = wave_in_words(slowest.timeline.wave());
        let Some(ticks) = slowest.timeline.ticks() else {
            return Some(format!(
                "{} did not finish, such as {wave}",
                counted(self.notes.unfinished, "wave")
            ));
        };
        let median = self.profile.lives.percentile(50);
        (median > 0 && ticks / STRAGGLER >= median).then(|| {
            let (time, ratio) = (self.clock.time(ticks), ticks as f64 / median as f64);
            format!(
                "The slowest wave took {ratio:.1} times the median: {time}{}",
                self.excess_in_words(slowest)
            )
        })
    }

    pub fn tail(&self) -> Option<Tail<'a>> {
        let die = self.profile.busy.dies().max_by_key(|die| die.spells.span())?;
        let units = self.profile.busy.units();
        let mut ends: Vec<_> = units
            .iter()
            .filter(|(unit, _)| unit.xcc == die.xcc)
            .map(|(_, spells)| spells.last())
            .collect();
        ends.sort_unstable();
        Some(Tail { die, ticks: die.spells.last().abs_diff(ends[(ends.len() - 1) / 2]) })
    }

    pub fn tail_in_words(&self) -> Vec<String> {
        let Some(Tail { die, ticks }) = self.tail() else { return Vec::new() };
        let (clock, span) = (&self.clock, die.spells.span());
        let others = self.profile.busy.dies().filter(|other| other.xcc != die.xcc);
        let whole = match (die.xcc, others.map(|die| die.spells.span()).max()) {
            (Some(xcc), Some(next)) => {
                format!(
                    "XCC {xcc} ran longest, {}; no other took more than {}.",
                    clock.time(span),
                    clock.time(next)
                )
            }
            _ => format!("The waves ran for {}.", clock.time(span)),
        };
        let percent = 100.0 * ticks as f64 / span.max(1) as f64;
        let idle = span - die.spells.ticks();
        let sentences = [
            Some(whole),
            (idle > 0)
                .then(|| format!("For {} of that, no timed wave was there.", clock.time(idle))),
            (ticks > 0).then(|| {
                format!(
                    "For the last {} ({percent:.0}%), half of the CUs there or more had finished.",
                    clock.time(ticks)
                )
            }),
            (die.alone() > 0).then(|| {
                format!(
                    "The last to end was {}, alone {}for {}.",
                    wave_in_words(die.last.wave()),
                    if self.profile.busy.dies().count() > 1 { "there " } else { "" },
                    clock.time(die.alone())
                )
            }),
        ];
        sentences.into_iter().flatten().collect()
    }

    pub fn sentences(&self) -> Vec<String> {
        let Profile { busy, waves, .. } = self.profile;
        let lacks_self_time = self.regions.iter().any(|totals| self.self_ticks(totals).is_none());
        let own = [
            (self.has_unnamed && self.notes.unnamed == 0)
                .then(|| crate::report::notes::NEEDS_NAMES.to_string()),
            lacks_self_time.then(|| {
                "A self time is left out where the capture does not settle it.".to_string()
            }),
            busy.note(),
            (busy.dies().count() > 1).then(|| {
                "XCCs may not share a time base, so each is timed from its own first wave."
                    .to_string()
            }),
            (*waves > 0).then(|| self.clock.note.clone()),
        ];
        self.notes.sentences().chain(own.into_iter().flatten()).collect()
    }
}
