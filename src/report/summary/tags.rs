//! Lane use for each tag of a capture.

use std::{vec, vec::Vec};

use foldhash::{HashMap, HashSet};

use super::lanes::LaneUse;
use crate::WaveSize;
use crate::capture::Record;
use crate::dump::{Error, ErrorKind, limits};

/// A record's active lanes, with [`WAVE64`] added if it is that wide.
type Bin = u8;
const WAVE64: Bin = 0x80;

const SLOT_BITS: u32 = 6;

/// The bins of each tag. Most kernels have a few tags, which get a slot each and count without
/// hashing. Tags that find their slot taken are kept sparse: a kernel may use one per workgroup.
#[derive(Clone, Debug, Default)]
pub struct Tags {
    slots: Vec<(Option<u32>, [u64; 256])>,
    sparse: HashMap<(u32, Bin), u64>,
    all: HashSet<u32>,
}

impl Tags {
    pub fn add(&mut self, records: &[Record]) -> Result<(), Error> {
        if self.slots.is_empty() {
            self.slots = vec![(None, [0; 256]); 1 << SLOT_BITS];
        }
        for record in records {
            let (tag, exec) = (record.tag(), record.exec());
            let bin =
                exec.count() as Bin | if exec.wave_size() == WaveSize::Wave64 { WAVE64 } else { 0 };
            let slot = (tag.wrapping_mul(0x9e37_79b9) >> (32 - SLOT_BITS)) as usize;
            match &mut self.slots[slot] {
                (Some(owner), bins) if *owner == tag => bins[usize::from(bin)] += 1,
                _ => self.add_sparse(slot, tag, bin)?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn add_sparse(&mut self, slot: usize, tag: u32, bin: Bin) -> Result<(), Error> {
        let room = self.sparse.try_reserve(1).and(self.all.try_reserve(1));
        room.map_err(|_| ErrorKind::OutOfMemory("table of tags"))?;
        self.slots[slot].0.get_or_insert(tag);
        let count = self.sparse.entry((tag, bin)).or_default();
        *count += 1;
        if *count == 1 && self.all.insert(tag) && self.all.len() > limits::DISTINCT_TAGS {
            return Err(Error::limit("distinct tags", limits::DISTINCT_TAGS));
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    fn entries(&self) -> impl Iterator<Item = ((u32, Bin), u64)> {
        let owned = self.slots.iter().filter_map(|(owner, bins)| Some(((*owner)?, bins)));
        let dense = owned.flat_map(|(tag, bins)| {
            (0..=Bin::MAX).zip(bins).map(move |(bin, &count)| ((tag, bin), count))
        });
        dense
            .filter(|&(_, count)| count > 0)
            .chain(self.sparse.iter().map(|(&key, &count)| (key, count)))
    }

    /// `others` and all tags together.
    pub fn total(&self, others: &LaneUse) -> LaneUse {
        self.entries().fold(others.clone(), with_entry)
    }

    /// Each tag with its histogram, in order.
    pub fn each(&self) -> impl Iterator<Item = (u32, LaneUse)> {
        let mut entries: Vec<_> = self.entries().collect();
        entries.sort_unstable();
        let mut entries = entries.into_iter().peekable();
        std::iter::from_fn(move || {
            let ((tag, _), _) = *entries.peek()?;
            let of_tag = std::iter::from_fn(|| entries.next_if(|((next, _), _)| *next == tag));
            Some((tag, of_tag.fold(LaneUse::default(), with_entry)))
        })
    }
}

fn with_entry(mut lanes: LaneUse, ((_, bin), records): ((u32, Bin), u64)) -> LaneUse {
    let wave_size = if bin & WAVE64 == 0 { WaveSize::Wave32 } else { WaveSize::Wave64 };
    lanes.add(wave_size, (bin & !WAVE64).into(), records);
    lanes
}
