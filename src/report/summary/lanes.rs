//! How many lanes were active, over all waves and for each tag.

use std::vec::Vec;

use foldhash::HashMap;

use crate::WaveSize;
use crate::capture::Record;
use crate::dump::{Error, limits};

/// A histogram of active lanes.
#[derive(Clone, Debug)]
pub struct LaneUse {
    /// The waves with each number of active lanes.
    waves: [u64; 65],
    /// The sum of their widths.
    width: u64,
}

impl Default for LaneUse {
    fn default() -> Self {
        Self { waves: [0; 65], width: 0 }
    }
}

impl LaneUse {
    #[inline]
    pub fn add(&mut self, wave_size: WaveSize, active: u32, waves: u64) {
        self.waves[active as usize] += waves;
        self.width += waves * u64::from(wave_size.lanes());
    }

    pub fn waves(&self) -> u64 {
        self.waves.iter().sum()
    }

    /// Each number of active lanes that occurs, with its waves.
    pub fn histogram(&self) -> impl Iterator<Item = (u32, u64)> + Clone {
        (0..).zip(self.waves).filter(|&(_, waves)| waves > 0)
    }

    fn active(&self) -> f64 {
        self.histogram().map(|(active, waves)| f64::from(active) * waves as f64).sum()
    }

    /// The mean number of active lanes.
    pub fn mean_lanes(&self) -> Option<f64> {
        (self.width > 0).then(|| self.active() / self.waves() as f64)
    }

    /// The share of all lanes that were active, 0 to 1.
    pub fn mean_use(&self) -> Option<f64> {
        (self.width > 0).then(|| self.active() / self.width as f64)
    }
}

/// A tag, a width and a number of active lanes, packed so that keys sort by tag.
fn key(record: &Record) -> u64 {
    let exec = record.exec();
    u64::from(record.tag()) << 32 | u64::from(exec.wave_size().lanes() << 8 | exec.count())
}

/// The histograms of a capture's tags, kept sparse: a kernel may use a tag per workgroup.
#[derive(Clone, Debug, Default)]
pub struct Tags {
    records: HashMap<u64, u64>,
    tags: HashMap<u32, ()>,
}

impl Tags {
    pub fn add(&mut self, records: &[Record]) -> Result<(), Error> {
        for record in records {
            match self.records.get_mut(&key(record)) {
                Some(count) => *count += 1,
                None => self.insert(record)?,
            }
        }
        Ok(())
    }

    #[cold]
    fn insert(&mut self, record: &Record) -> Result<(), Error> {
        super::reserve(&mut self.records, "table of tags")?;
        super::reserve(&mut self.tags, "table of tags")?;
        self.records.insert(key(record), 1);
        self.tags.insert(record.tag(), ());
        if self.tags.len() > limits::DISTINCT_TAGS {
            return Err(Error::limit("distinct tags", limits::DISTINCT_TAGS));
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.tags.len()
    }

    fn add_entry(lanes: &mut LaneUse, key: u64, records: u64) {
        let wave_size =
            WaveSize::from_lanes(u32::from((key >> 8) as u8)).unwrap_or(WaveSize::Wave64);
        lanes.add(wave_size, u32::from(key as u8), records);
    }

    /// `others` and all tags together.
    pub fn total(&self, others: &LaneUse) -> LaneUse {
        let mut lanes = others.clone();
        self.records.iter().for_each(|(&key, &records)| Self::add_entry(&mut lanes, key, records));
        lanes
    }

    /// Each tag with its histogram, in order.
    pub fn each(&self) -> impl Iterator<Item = (u32, LaneUse)> {
        let mut entries: Vec<(u64, u64)> =
            self.records.iter().map(|(&key, &records)| (key, records)).collect();
        entries.sort_unstable();
        let mut entries = entries.into_iter().peekable();
        std::iter::from_fn(move || {
            let (tag, mut lanes) = (entries.peek()?.0 >> 32, LaneUse::default());
            while let Some((key, records)) = entries.next_if(|(key, _)| key >> 32 == tag) {
                Self::add_entry(&mut lanes, key, records);
            }
            Some((tag as u32, lanes))
        })
    }
}
