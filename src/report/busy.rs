//! When each compute unit and each die held a timed wave.
//!
//! Whether dies share a time base is not established, so no time of one meets a time of another.

use std::collections::BTreeMap;
use std::{string::String, vec::Vec};

use foldhash::HashMap;

use super::occupancy::{Unit, unit_bits};
use crate::capture::Timeline;

/// A capture lists waves nearly in the order of their starts, so only the latest spells stay open.
const OPEN_SPELLS: usize = 256;

/// The union of some waves' lives. Times count from the first start that was seen on the die.
#[derive(Clone, Debug, Default)]
pub struct Spells {
    pub waves: u64,
    /// Apart and in order.
    open: Vec<(i64, i64)>,
    /// The first start, the last end and the length of those that are no longer kept.
    closed: Option<(i64, i64, u64)>,
    /// Whether a wave reached back into those.
    is_short: bool,
}

impl Spells {
    #[inline]
    fn add(&mut self, start: i64, end: i64) {
        self.waves += 1;
        match self.open.last_mut() {
            Some(last) if (last.0..=last.1).contains(&start) => last.1 = last.1.max(end),
            Some(last) if start > last.1 => self.open.push((start, end)),
            _ => self.insert(start, end),
        }
        if self.open.len() > 2 * OPEN_SPELLS {
            self.close_older_half();
        }
    }

    fn insert(&mut self, mut start: i64, mut end: i64) {
        if let Some((_, horizon, _)) = self.closed.filter(|closed| start < closed.1) {
            (self.is_short, start, end) = (true, horizon, end.max(horizon));
        }
        let first = self.open.partition_point(|spell| spell.1 < start);
        let after = self.open.partition_point(|spell| spell.0 <= end);
        let joined = self.open[first..after]
            .iter()
            .fold((start, end), |joined, spell| (joined.0.min(spell.0), joined.1.max(spell.1)));
        self.open.splice(first..after, [joined]);
    }

    fn close_older_half(&mut self) {
        let (first, horizon) = (self.first(), self.open[OPEN_SPELLS - 1].1);
        let ticks =
            length(self.open.drain(..OPEN_SPELLS)) + self.closed.map_or(0, |closed| closed.2);
        self.closed = Some((first, horizon, ticks));
    }

    /// The time for which at least one of the waves lived.
    pub fn ticks(&self) -> u64 {
        length(self.open.iter().copied()) + self.closed.map_or(0, |closed| closed.2)
    }

    pub fn first(&self) -> i64 {
        self.closed.map(|closed| closed.0).or(self.open.first().map(|spell| spell.0)).unwrap_or(0)
    }

    pub fn last(&self) -> i64 {
        self.open.last().map_or(0, |spell| spell.1)
    }

    /// The time from the first start to the last end.
    pub fn span(&self) -> u64 {
        self.last().abs_diff(self.first())
    }
}

fn length(spells: impl Iterator<Item = (i64, i64)>) -> u64 {
    spells.map(|(start, end)| end.abs_diff(start)).sum()
}

/// One compute die, or all of a processor that has one.
#[derive(Clone, Debug)]
pub struct Die {
    pub xcc: Option<u8>,
    origin: u64,
    pub spells: Spells,
    /// The wave that ended last.
    pub last: Timeline,
    /// When it ended, and when the one before it did.
    ends: [Option<i64>; 2],
}

impl Die {
    /// For how long at the end the last wave was the only one.
    pub fn alone(&self) -> u64 {
        let life = self.last.ticks().unwrap_or(0);
        self.ends[0].zip(self.ends[1]).map_or(life, |(last, other)| last.abs_diff(other).min(life))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Busy {
    /// The capture's [`unit_bits`], and each CU by those.
    unit_bits: Option<u64>,
    units: HashMap<u64, (Unit, Spells)>,
    /// By XCC, after the one without a number.
    dies: Vec<Option<Die>>,
}

impl Busy {
    /// A wave that never ended is left out.
    #[inline]
    pub fn add(&mut self, timeline: &Timeline) {
        let Some(ticks) = timeline.ticks() else { return };
        let wave = timeline.wave();
        let new_unit = || (Unit::new(None, wave.location().place()), Spells::default());
        let bits = *self.unit_bits.get_or_insert_with(|| unit_bits(wave.processor().family()));
        let (unit, spells) =
            self.units.entry(wave.location_words() & bits).or_insert_with(new_unit);
        let index = unit.xcc.map_or(0, |xcc| usize::from(xcc) + 1);
        if self.dies.len() <= index {
            self.dies.resize(index + 1, None);
        }
        let die = self.dies[index].get_or_insert_with(|| Die {
            xcc: unit.xcc,
            origin: timeline.start(),
            spells: Spells::default(),
            last: *timeline,
            ends: [None; 2],
        });
        let start = timeline.start().wrapping_sub(die.origin).cast_signed();
        let end = start.saturating_add_unsigned(ticks);
        spells.add(start, end);
        die.spells.add(start, end);
        if Some(end) > die.ends[0] {
            (die.ends, die.last) = ([Some(end), die.ends[0]], *timeline);
        } else {
            die.ends[1] = die.ends[1].max(Some(end));
        }
    }

    pub fn dies(&self) -> impl Iterator<Item = &Die> {
        self.dies.iter().flatten()
    }

    pub fn units(&self) -> BTreeMap<Unit, &Spells> {
        self.units.values().map(|(unit, spells)| (*unit, spells)).collect()
    }

    pub fn note(&self) -> Option<String> {
        let dies = self.dies().map(|die| &die.spells);
        let is_short =
            self.units.values().map(|unit| &unit.1).chain(dies).any(|spells| spells.is_short);
        is_short.then(|| {
            "Some waves are listed far out of order, so busy times are lower bounds.".into()
        })
    }
}
