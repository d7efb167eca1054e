//! What timers stored.

use super::{CaptureError, HalfWritten, Record};
use crate::Exec;
use crate::capture::SiteId;
use crate::capture::format::{RECORD_WORDS, join, log, words_from};

/// The life of one timer, which as a rule is the life of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Timeline {
    id: u32,
    record: Record,
    start: u64,
    ticks: Option<u64>,
    /// The regions that all of its lanes ran.
    whole_regions: u32,
    has_overflowed: bool,
}

impl Timeline {
    /// A timer must live less than this long: 45 minutes at 100 MHz. A log entry holds no more of a
    /// region's length.
    pub const MAX_TICKS: u64 = (SiteId::KIND_MASK as u64 + 1) << 32;

    /// Reads the log of `slots` slots that starts at slot `id` with `record`, and then `totals`.
    #[inline]
    pub(super) fn new(
        id: u32,
        slots: usize,
        record: Record,
        totals: [u32; RECORD_WORDS],
    ) -> Result<Result<Self, HalfWritten>, CaptureError> {
        let part = |offset: u32| &totals[offset as usize / 4..][..4];
        if part(log::GUARD) != [0; 4] {
            return Err(CaptureError::TooManyRegions);
        }
        let Some(start) = record.time() else { return Ok(Err(HalfWritten)) };
        let (first, last) = (part(log::FIRST_LANE), part(log::LAST_LANE));
        let (cursor, divergent) = (first[2], first[3]);
        let lived = |lane: &[u32]| (lane[2] != 0).then(|| join(lane, 0).wrapping_sub(start));
        let has_others = record.exec().count() > 1;
        let others = if has_others { lived(last) } else { Some(0) };
        let ticks = lived(first).zip(others).map(|(first, others)| first.max(others));
        match ticks {
            // The clock does not run backwards, so one of the two times is damaged.
            Some(ticks) if ticks.cast_signed() < 0 => return Ok(Err(HalfWritten)),
            Some(Self::MAX_TICKS..) => return Err(CaptureError::WaveTooLong),
            _ => {}
        }
        let taken = cursor.saturating_sub(log::FIRST_ENTRY) / log::ENTRY_BYTES;
        let whole_regions = taken.saturating_sub(divergent);
        let has_overflowed = cursor as usize > (slots - 1) * size_of_val(&totals);
        Ok(Ok(Self { id, record, start, ticks, whole_regions, has_overflowed }))
    }

    /// A number that tells it from the capture's other timelines, and grows in their order.
    #[inline]
    pub const fn id(&self) -> u32 {
        self.id
    }

    /// The wave when it made the timer: its place, lanes and workgroup.
    #[inline]
    pub const fn wave(&self) -> &Record {
        &self.record
    }

    /// The steady clock when the timer was made.
    #[inline]
    pub const fn start(&self) -> u64 {
        self.start
    }

    /// How long it lived, or `None` if it was never dropped: the kernel was killed, or still ran.
    #[inline]
    pub const fn ticks(&self) -> Option<u64> {
        self.ticks
    }

    /// Whether it ran more regions than its log has room for. Those that ended last may be missing.
    #[inline]
    pub const fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    /// How many regions all of its lanes ran, whether or not its log had room for them. A timer
    /// that was never dropped has not told, and this is 0.
    #[inline]
    pub(super) const fn whole_regions(&self) -> u32 {
        self.whole_regions
    }
}

/// One run of a region by one wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Region {
    /// Which region it is.
    pub site: SiteId,
    /// The [`id`](Timeline::id) of its wave's timeline.
    pub timeline: u32,
    /// The steady clock at its start.
    pub start: u64,
    /// Its length.
    pub ticks: u64,
    /// The lanes that ran it.
    pub exec: Exec,
}

impl Region {
    #[inline(always)]
    pub(super) fn of_entry(entry: [u32; 4], timeline: u32, exec: Exec) -> Option<Self> {
        let start = join(&entry, 0);
        let difference = join(&entry, 2).wrapping_sub(start);
        let ticks = difference % Timeline::MAX_TICKS;
        let site = SiteId::from_bits(((difference - ticks) >> 32) as u32)?;
        Some(Self { site, timeline, start, ticks, exec })
    }
}

/// A run of a log's entries: regions that all of the timer's lanes ran, in the order of their ends.
#[derive(Clone, Debug)]
pub struct LogEntries<'a> {
    timeline: u32,
    exec: Exec,
    start: u64,
    /// No region can end later than this after `start`.
    most_ticks: u64,
    entries: core::slice::Iter<'a, [u8; log::ENTRY_BYTES as usize]>,
}

impl<'a> LogEntries<'a> {
    #[inline]
    pub(super) fn new(timeline: &Timeline, bytes: &'a [u8]) -> Self {
        Self {
            timeline: timeline.id,
            exec: timeline.record.exec(),
            start: timeline.start,
            most_ticks: timeline.ticks.unwrap_or(Timeline::MAX_TICKS),
            entries: bytes.as_chunks().0.iter(),
        }
    }

    #[cfg(dump)]
    #[inline]
    pub fn at_most(&self) -> usize {
        self.entries.len()
    }
}

impl Iterator for LogEntries<'_> {
    type Item = Result<Region, HalfWritten>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let entry = words_from(self.entries.find(|entry| entry[..8] != entry[8..])?);
        let is_within = |region: &Region| {
            let room = self.most_ticks.checked_sub(region.start.wrapping_sub(self.start));
            room.is_some_and(|room| region.ticks <= room)
        };
        Some(Region::of_entry(entry, self.timeline, self.exec).filter(is_within).ok_or(HalfWritten))
    }
}
