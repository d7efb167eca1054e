//! Waves by PC and by cause.

use std::collections::hash_map::Entry;
use std::{cmp::Reverse, string::String, string::ToString, sync::Arc, vec::Vec};

use foldhash::HashMap;

use crate::dump::{Error, ErrorKind, Wave, limits};
use crate::report::cause::{Cause, Evidence};
use crate::{Fault, Place};

const MOST_REMEMBERED: usize = 1 << 14;

/// What is known of the waves at one PC.
#[derive(Clone, Copy, Debug)]
pub struct AtPc {
    pub waves: u64,
    /// One wave stands for them: the first that failed, or else the first.
    pub place: Place,
    cause: u32,
    symbol: Option<u32>,
    pub is_failure: bool,
    /// Whether the others have other causes.
    pub is_mixed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Pcs {
    by_pc: HashMap<u64, AtPc>,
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
        let (words, waves) = &mut self.causes[cause as usize];
        *waves += 1;
        let (is_new, is_failure) = (*waves == 1, words.is_failure());
        let Some(pc) = wave.pc() else { return Ok(is_new) };

        let symbol = wave.symbol.as_ref().map(|symbol| self.symbol_id(symbol)).transpose()?;
        let is_full = self.by_pc.len() == limits::DISTINCT_PCS;
        self.by_pc.try_reserve(1).map_err(|_| ErrorKind::OutOfMemory("table of PCs"))?;
        match self.by_pc.entry(pc) {
            Entry::Vacant(_) if is_full => {
                return Err(Error::limit("distinct PCs", limits::DISTINCT_PCS));
            }
            Entry::Vacant(slot) => {
                _ = slot.insert(AtPc {
                    waves: 1,
                    place,
                    cause,
                    symbol,
                    is_failure,
                    is_mixed: false,
                })
            }
            Entry::Occupied(slot) => {
                let entry = slot.into_mut();
                entry.waves += 1;
                entry.symbol = entry.symbol.or(symbol);
                entry.is_mixed |= entry.cause != cause;
                if is_failure && !entry.is_failure {
                    *entry = AtPc { place, cause, is_failure, ..*entry };
                }
            }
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
                .filter(|entry| entry.is_failure == is_failure)
                .map(|entry| entry.waves)
                .sum::<u64>()
        };
        let failure_is_odd = waves(true) < waves(false);
        self.by_pc.iter().map(move |(&pc, entry)| {
            ((!(failure_is_odd && entry.is_failure), entry.waves, pc), entry)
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
        Some(&self.symbols[entry.symbol? as usize])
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
