//! This crate's captures, streamed.

use std::io::Read;
use std::{string::ToString, vec::Vec};

use crate::capture::{CaptureError, Decoder, Entry, Header, LogEntries, Mark, Region};
use crate::dump::collector::Collector;
use crate::dump::{Error, ErrorKind, Format};

/// Few enough to stay in the processor's cache.
const BLOCK_BYTES: usize = 128 << 10;
static_assertions::const_assert!(BLOCK_BYTES >= Decoder::LONGEST_ENTRY);

/// The records that are gathered before they are handed on.
const BATCH: usize = 256;

/// Reads what follows `header`.
pub fn read(header: Header, input: impl Read, collector: &mut Collector<'_>) -> Result<(), Error> {
    header.processor().map(|processor| collector.name_processor(processor)).transpose()?;
    collector.note_format(Format::Capture);
    let notes = &mut collector.notes;
    (notes.dropped, notes.lost_timers) = (header.dropped(), header.lost_timers().into());
    notes.is_from_mock = header.is_from_mock();

    let mut batch = Vec::with_capacity(BATCH);
    let result = each_entry(header, input, |entry| {
        let Collector { notes, sink, .. } = collector;
        let mut damaged = 0;
        match entry {
            Entry::Records(records) => {
                for record in records {
                    match record {
                        Ok(record) => batch.push(record),
                        Err(_) => damaged += 1,
                    }
                }
            }
            Entry::NamedRecord(record) => {
                if let Mark::Site(site) = record.mark() {
                    notes.unnamed += u64::from(!notes.names.check(site)?);
                }
                batch.push(record);
            }
            Entry::Timeline(timeline) => {
                notes.unfinished += u64::from(timeline.ticks().is_none());
                sink.timeline(&timeline)?;
                batch.push(*timeline.wave());
            }
            Entry::Log(entries) => {
                let mut regions = Regions { entries, damaged: 0 };
                sink.regions(&mut regions)?;
                damaged = regions.damaged;
            }
            Entry::Unlogged(regions) => notes.unlogged += u64::from(regions),
            Entry::Divergent(region, parent) => sink.divergent_region(&region, parent)?,
            Entry::Site(site) => {
                notes.names.insert(&site)?;
                sink.site(&site);
            }
            Entry::ClockKhz(rate) => notes.clock_khz = Some(rate),
            Entry::HalfWritten => damaged = 1,
            Entry::Nothing => {}
        }
        notes.half_written += damaged;
        if batch.len() >= BATCH {
            let delivered = collector.records(&batch);
            batch.clear();
            delivered?;
        }
        Ok(damaged > 0)
    });
    collector.records(&batch)?;
    result
}

/// Some regions from a timer's log. Those that are damaged are skipped, and counted in the notes.
#[derive(Debug)]
pub struct Regions<'a> {
    entries: LogEntries<'a>,
    damaged: u64,
}

impl Regions<'_> {
    /// The most regions that are left.
    #[inline]
    pub(crate) fn at_most(&self) -> usize {
        self.entries.at_most()
    }

    #[inline(always)]
    fn copy(&self) -> Self {
        Self { entries: self.entries.clone(), damaged: self.damaged }
    }

    /// Takes regions until `visit` declines one, and gives that one. It is then the next.
    #[inline(always)]
    pub(crate) fn take_while_some(
        &mut self,
        mut visit: impl FnMut(Region) -> Option<()>,
    ) -> Option<Region> {
        // Unlike the caller's, a copy can stay in registers.
        let mut rest = self.copy();
        let declined = loop {
            let before = rest.copy();
            let Some(region) = rest.next() else { break None };
            if visit(region).is_none() {
                rest = before;
                break Some(region);
            }
        };
        *self = rest;
        declined
    }
}

impl Iterator for Regions<'_> {
    type Item = Region;

    #[inline(always)]
    fn next(&mut self) -> Option<Region> {
        loop {
            match self.entries.next()? {
                Ok(region) => return Some(region),
                Err(_) => self.damaged += 1,
            }
        }
    }
}

/// `visit` says whether the entry was damaged.
#[inline(always)]
fn each_entry(
    header: Header,
    mut input: impl Read,
    mut visit: impl FnMut(Entry<'_>) -> Result<bool, Error>,
) -> Result<(), Error> {
    let (expected, mut found) = (header.buffer_bytes(), Header::BYTES as u64);
    let mut decoder = Decoder::new(&header);
    let mut block = Vec::with_capacity(BLOCK_BYTES);
    let (mut is_damaged, mut has_more) = (false, false);
    loop {
        let kept = block.len();
        let count = input.by_ref().take((BLOCK_BYTES - kept) as u64).read_to_end(&mut block)?;
        if count == 0 {
            break;
        }
        let mut rest = &block[..];
        while let Some(entry) = decoder.next(&mut rest).map_err(ErrorKind::Capture)? {
            is_damaged |= visit(entry)?;
        }
        let within_buffer = expected.saturating_sub(found).min(count as u64) as usize;
        has_more = block[kept + within_buffer..].iter().any(|&byte| byte != 0);
        found += count as u64;
        if has_more {
            break;
        }
        let used = if decoder.is_done() { block.len() } else { block.len() - rest.len() };
        block.drain(..used);
    }

    // Text mode adds a byte for each line feed, which moves all that follows.
    let is_a_little_long = (expected + 1..=expected + expected / 8).contains(&found);
    let is_shifted = is_a_little_long && (is_damaged || !found.is_multiple_of(4) && !has_more);
    Err(match () {
        () if found < expected => ErrorKind::Capture(CaptureError::Truncated { expected, found }),
        () if is_shifted => ErrorKind::Capture(CaptureError::SavedAsText),
        () if has_more => ErrorKind::Malformed(
            "other data follows the capture; give each capture as a file of its own".to_string(),
        ),
        () => return Ok(()),
    }
    .into())
}
