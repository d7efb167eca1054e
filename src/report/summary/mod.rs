//! Counts over a whole dump, in memory that grows only with its distinct PCs and tags.

mod json;
mod lanes;
mod pc_hash;
mod pcs;
mod tags;
mod text;

use self::{lanes::LaneUse, pcs::Pcs, tags::Tags};
use super::Unsettled;
use super::occupancy::{Occupancy, distinct_cus};
use crate::capture::Record;
use crate::dump::{Error, Sink, Wave};
use crate::{Faults, Register, Words};

/// Where a dump's waves are, why they stopped, and which are odd.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    waves: u64,
    torn: u64,
    partial: u64,
    pcs: Pcs,
    occupancy: Occupancy,
    lanes: LaneUse,
    unsettled: Unsettled,
    tags: Tags,
}

impl Summary {
    /// How many waves there are. In a capture, each record counts as one.
    pub fn waves(&self) -> u64 {
        self.waves
    }

    /// How many of them are torn.
    pub fn torn(&self) -> u64 {
        self.torn
    }

    /// How many distinct compute units they are on, or `None` if the dump names none.
    pub fn units(&self) -> Option<usize> {
        distinct_cus(&self.occupancy.units())
    }

    /// Each PC and the waves at it: a minority of failures first, then the rarest.
    pub fn by_pc(&self) -> impl Iterator<Item = (u64, u64)> {
        self.pcs.odd_first().into_iter().map(|(pc, entry)| (pc, entry.waves))
    }
}

impl Sink for Summary {
    fn wave(&mut self, wave: &Wave) -> Result<(), Error> {
        if let Some(record) = wave.record() {
            return self.records(&[*record]);
        }
        // The first waves of each cause stand for the rest, which are far too many to examine so closely.
        let place = wave.agreed_place();
        if self.pcs.add(wave, place.value)? || place.is_disputed {
            self.unsettled.note(wave);
        }
        self.waves += 1;
        self.torn += u64::from(wave.is_torn());
        self.partial += u64::from(wave.is_partial());
        if let Some(exec) = wave.exec() {
            self.lanes.add(exec.wave_size(), exec.count(), 1);
        }
        self.occupancy.add(wave, place.value)
    }

    fn records(&mut self, records: &[Record]) -> Result<(), Error> {
        self.waves += records.len() as u64;
        self.occupancy.add_records(records);
        self.tags.add(records)?;

        // Faults in a capture are so rare that one look at all STATUS words together nearly always does.
        let faults = |record: &Record, status| {
            Faults::decode(
                record.processor().family(),
                &Words::new().with(Register::Status, status),
            )
        };
        let all = records.iter().fold(0, |all, record| all | record.status());
        if records.first().is_some_and(|first| !faults(first, all).is_empty()) {
            for record in
                records.iter().filter(|record| !faults(record, record.status()).is_empty())
            {
                self.pcs.add(&Wave::from(*record), record.location().place())?;
            }
        }
        Ok(())
    }
}
