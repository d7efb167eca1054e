//! The waves that lived longest and a sample of the rest, and what they spent their time on.

use std::{cmp::Reverse, vec::Vec};

use super::sites::Sites;
use crate::capture::Timeline;

const KEPT: usize = 10;
const SAMPLED: usize = 16;

#[derive(Clone, Debug)]
pub struct SlowWave {
    pub timeline: Timeline,
    /// Its self time in each region, by the region's index.
    pub self_ticks: Vec<i128>,
}

impl SlowWave {
    #[inline]
    pub fn spend(&mut self, site: usize, ticks: i128) {
        if site >= self.self_ticks.len() {
            self.self_ticks.resize(site + 1, 0);
        }
        self.self_ticks[site] += ticks;
    }

    /// Applies each site's whole self time so far to the wave's own.
    #[inline]
    pub fn apply_totals(&mut self, sites: &Sites, apply: impl Fn(i128, i128) -> i128) {
        self.self_ticks.resize(sites.all.len(), 0);
        for (own, totals) in self.self_ticks.iter_mut().zip(&sites.all) {
            *own = apply(*own, totals.ticks.wrapping_sub(totals.children).cast_signed());
        }
    }
}

/// A wave that never ended counts as slower than any that did.
fn rank(timeline: &Timeline) -> Reverse<u64> {
    Reverse(timeline.ticks().unwrap_or(u64::MAX))
}

/// The sample has the waves whose ids scramble to the least numbers.
fn lot(timeline: &Timeline) -> u32 {
    timeline.id().wrapping_mul(0x9e37_79b9)
}

#[derive(Clone, Debug, Default)]
pub struct Slowest {
    /// The slowest first.
    pub waves: Vec<SlowWave>,
    sample: Vec<SlowWave>,
    /// Ids grow, so this spares most waves a search.
    greatest_id: u32,
}

/// Whether `timeline` would be among the first `most` of `waves` by `key`.
#[inline]
fn is_among<K: Ord>(
    waves: &[SlowWave],
    timeline: &Timeline,
    most: usize,
    key: fn(&Timeline) -> K,
) -> bool {
    waves.get(most - 1).is_none_or(|last| key(timeline) < key(&last.timeline))
}

/// Puts `wave` in its place by `key`, and gives the wave that is then beyond the first `most`.
fn insert<K: Ord>(
    waves: &mut Vec<SlowWave>,
    wave: SlowWave,
    most: usize,
    key: fn(&Timeline) -> K,
) -> Option<SlowWave> {
    waves.insert(waves.partition_point(|it| key(&it.timeline) <= key(&wave.timeline)), wave);
    (waves.len() > most).then(|| waves.remove(most))
}

impl Slowest {
    #[inline]
    pub fn add(&mut self, timeline: &Timeline) {
        if is_among(&self.waves, timeline, KEPT, rank)
            || is_among(&self.sample, timeline, SAMPLED, lot)
        {
            self.greatest_id = self.greatest_id.max(timeline.id());
            let wave = SlowWave { timeline: *timeline, self_ticks: Vec::new() };
            if let Some(other) = insert(&mut self.waves, wave, KEPT, rank) {
                insert(&mut self.sample, other, SAMPLED, lot);
            }
        }
    }

    #[inline]
    pub fn find(&mut self, timeline: u32) -> Option<&mut SlowWave> {
        if timeline > self.greatest_id {
            return None;
        }
        self.waves.iter_mut().chain(&mut self.sample).find(|wave| wave.timeline.id() == timeline)
    }

    /// The known wave whose life is nearest to `ticks`, and that life.
    pub fn nearest(&self, ticks: u64) -> Option<(&SlowWave, u64)> {
        let whole =
            self.waves.iter().chain(&self.sample).filter(|it| !it.timeline.has_overflowed());
        let lives = whole.filter_map(|wave| Some((wave, wave.timeline.ticks()?)));
        lives.min_by_key(|&(_, life)| life.abs_diff(ticks))
    }
}
