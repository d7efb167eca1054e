//! Waves by PC and by cause.

use std::collections::hash_map::Entry;
use std::{cmp::Reverse, string::String, string::ToString, sync::Arc, vec::Vec};

use foldhash::HashMap;

use super::pc_hash::PcHash;
use crate::dump::{Error, ErrorKind, Wave, limits};
use crate::report::cause::{Cause, Evidence};
use crate::{Fault, Place};

const MOST_REMEMBERED: usize = 1 << 14;

/// What is known of the waves at one PC. There may be millions, so it is kept small.
#[derive(Clone, Copy, Debug)]
pub struct AtPc {
    pub waves: u64,
    /// One wave stands for them: the first that failed, or else the first.
    place: [u8; 7],
    cause: u32,
    /// Whether the others have other causes.
    pub is_mixed: bool,
    symbol: u32,
}

const ABSENT_ID: u8 = u8::MAX;
const NO_SYMBOL: u32 = u32::MAX;

impl AtPc {
    pub fn place(&self) -> Place {
        Place::from_ids(self.place.map(|id| Some(id).filter(|&id| id != ABSENT_ID)))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Pcs {
    by_pc: std::collections::HashMap<u64, AtPc, PcHash>,
    cause_ids: HashMap<Cause, u32>,
    /// Saves decoding waves that are like earlier ones, as nearly all are.
    remembered: HashMap<Evidence, u32>,
    /// Each cause, with its waves.
    causes: Vec<(Cause, u64)>,
    symbol_ids: HashMap<Arc<str>, u32>,
    symbols: Vec<Arc<str>>,
    text_bytes: usize,
}

impl Pcs {
    /// Counts `wave`, and says whether its cause is new.
    #[inline]
    pub fn add(&mut self, wave: &Wave, place: Place) -> Result<bool, Error> {
        let cause = self.remembered_cause_id(wave)?;
        let waves = &mut self.causes[cause as usize].1;
        *waves += 1;
        let is_new = *waves == 1;
        let Some(pc) = wave.pc() else { return Ok(is_new) };

        let symbol = wave.symbol.as_ref().map_or(Ok(NO_SYMBOL), |symbol| self.symbol_id(symbol))?;
        let place = || place.ids().map(|id| id.unwrap_or(ABSENT_ID));
        let is_full = self.by_pc.len() == limits::DISTINCT_PCS;
        self.by_pc.try_reserve(1).map_err(|_| ErrorKind::OutOfMemory("table of PCs"))?;
        let entry = match self.by_pc.entry(pc) {
            Entry::Vacant(_) if is_full => {
                return Err(Error::limit("distinct PCs", limits::DISTINCT_PCS));
            }
            slot => slot.or_insert_with(|| AtPc {
                waves: 0,
                place: place(),
                cause,
                is_mixed: false,
                symbol,
            }),
        };
        entry.waves += 1;
        entry.symbol = entry.symbol.min(symbol);
        entry.is_mixed |= entry.cause != cause;
        let is_failure = |cause: u32| self.causes[cause as usize].0.is_failure();
        if is_failure(cause) && !is_failure(entry.cause) {
            (entry.place, entry.cause) = (place(), cause);
        }
        Ok(is_new)
    }

    #[inline]
    fn remembered_cause_id(&mut self, wave: &Wave) -> Result<u32, Error> {
        let evidence = Evidence::of(wave);
        if let Some(&id) = evidence.as_ref().and_then(|evidence| self.remembered.get(evidence)) {
            return Ok(id);
        }
        let id = self.cause_id(Cause::of(wave))?;
        if let Some(evidence) = evidence.filter(|_| self.remembered.len() < MOST_REMEMBERED) {
            self.remembered.insert(evidence, id);
        }
        Ok(id)
    }

    fn cause_id(&mut self, cause: Cause) -> Result<u32, Error> {
        if let Some(&id) = self.cause_ids.get(&cause) {
            return Ok(id);
        }
        if self.causes.len() == limits::DISTINCT_STATES {
            return Err(Error::limit("distinct wave states", limits::DISTINCT_STATES));
        }
        self.keep_text(cause.text_bytes())?;
        self.cause_ids.insert(cause.clone(), self.causes.len() as u32);
        self.causes.push((cause, 0));
        Ok(self.causes.len() as u32 - 1)
    }

    fn symbol_id(&mut self, symbol: &Arc<str>) -> Result<u32, Error> {
        if let Some(&id) = self.symbol_ids.get(symbol) {
            return Ok(id);
        }
        self.keep_text(symbol.len())?;
        self.symbol_ids.insert(symbol.clone(), self.symbols.len() as u32);
        self.symbols.push(symbol.clone());
        Ok(self.symbols.len() as u32 - 1)
    }

    fn keep_text(&mut self, bytes: usize) -> Result<(), Error> {
        self.text_bytes += bytes;
        if self.text_bytes > limits::SYMBOL_BYTES {
            return Err(Error::limit("bytes of distinct symbol names", limits::SYMBOL_BYTES));
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.by_pc.len()
    }

    /// The PCs in no order, each with its rank. The rarest come first, and before them the
    /// failures, unless most waves failed.
    pub fn ranked(&self) -> impl Iterator<Item = ((bool, u64, u64), &AtPc)> {
        let waves = |is_failure| {
            self.by_pc
                .values()
                .filter(|entry| self.cause(entry).is_failure() == is_failure)
                .map(|entry| entry.waves)
                .sum::<u64>()
        };
        let failure_is_odd = waves(true) < waves(false);
        self.by_pc.iter().map(move |(&pc, entry)| {
            ((!(failure_is_odd && self.cause(entry).is_failure()), entry.waves, pc), entry)
        })
    }

    pub fn odd_first(&self) -> Vec<(u64, &AtPc)> {
        let mut all: Vec<_> = self.ranked().collect();
        all.sort_unstable_by_key(|&(rank, _)| rank);
        all.into_iter().map(|((.., pc), entry)| (pc, entry)).collect()
    }

    pub fn cause(&self, entry: &AtPc) -> &Cause {
        &self.causes[entry.cause as usize].0
    }

    pub fn symbol(&self, entry: &AtPc) -> Option<&str> {
        Some(self.symbols.get(entry.symbol as usize)?)
    }

    /// Each PC that has a symbol, in no order.
    pub fn symbols(&self) -> impl Iterator<Item = (u64, &str)> {
        self.by_pc.iter().filter_map(|(&pc, entry)| Some((pc, self.symbol(entry)?)))
    }

    /// Each cause in words, with its waves: failures first, then the commonest.
    pub fn causes(&self) -> Vec<(String, u64)> {
        let mut merged: HashMap<(bool, String), u64> = HashMap::default();
        for (cause, waves) in &self.causes {
            *merged.entry((!cause.is_failure(), cause.to_string())).or_default() += waves;
        }
        let mut all: Vec<_> = merged
            .into_iter()
            .map(|((is_fine, words), waves)| (is_fine, Reverse(waves), words))
            .collect();
        all.sort_unstable();
        all.into_iter().map(|(_, Reverse(waves), words)| (words, waves)).collect()
    }

    /// Each fault that occurs, with the waves that have it.
    pub fn faults(&self) -> impl Iterator<Item = (Fault, u64)> {
        let waves = |fault| {
            self.causes
                .iter()
                .filter(|(cause, _)| cause.faults.contains(fault))
                .map(|(_, waves)| waves)
                .sum()
        };
        Fault::ALL.iter().map(move |&fault| (fault, waves(fault))).filter(|&(_, waves)| waves > 0)
    }
}
