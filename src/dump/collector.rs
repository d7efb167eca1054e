//! Takes waves from any format, settles what processor they can be from, and hands them on.

use std::{format, string::ToString, vec::Vec};

use super::{Error, ErrorKind, Families, Format, Wave};
use crate::capture::Record;
use crate::{Processor, WaveSize};

/// Receives the waves of a dump, in order.
pub trait Sink {
    /// Takes one wave.
    ///
    /// # Errors
    /// To stop the reading.
    fn wave(&mut self, wave: &Wave) -> Result<(), Error>;

    /// Takes the next records of a capture, all from one processor. Override it to skip building [`Wave`]s.
    ///
    /// # Errors
    /// To stop the reading.
    fn records(&mut self, records: &[Record]) -> Result<(), Error> {
        records.iter().try_for_each(|&record| self.wave(&Wave::from(record)))
    }
}

impl Sink for Vec<Wave> {
    fn wave(&mut self, wave: &Wave) -> Result<(), Error> {
        self.push(wave.clone());
        Ok(())
    }
}

/// What a dump says besides its waves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notes {
    /// The formats that gave waves, in the order met.
    pub formats: Vec<Format>,
    /// The processor, if it was given or the dump names it.
    pub processor: Option<Processor>,
    /// The families that the dump can be from.
    pub families: Families,
    /// Records that did not fit a capture's buffer.
    pub dropped: u64,
    /// Records that a killed kernel left half written.
    pub half_written: u64,
    /// Lines that the kernel's rate limit says it left out.
    pub suppressed: u64,
    /// Debugfs records of slots without a wave.
    pub idle_slots: u64,
    /// Whether debugfs words were left out because only the processor would tell what they are.
    pub withheld: bool,
}

pub struct Collector<'a, S> {
    pub sink: &'a mut S,
    pub notes: Notes,
    /// The text says that the GPU was idle.
    pub is_idle: bool,
    given: Option<Processor>,
    /// Whether a whole wave32, and a whole wave64, has been seen.
    widths: [bool; 2],
}

impl<'a, S: Sink> Collector<'a, S> {
    pub fn new(given: Option<Processor>, sink: &'a mut S) -> Self {
        let families = given.map_or(Families::ALL, |processor| processor.family().into());
        let notes = Notes { processor: given, families, ..Notes::default() };
        Self { sink, notes, is_idle: false, given, widths: [false; 2] }
    }

    /// Takes note that the dump names its processor.
    pub fn name_processor(&mut self, named: Processor) -> Result<(), Error> {
        match self.given {
            Some(given) if !given.covers(named) && !named.covers(given) => {
                let text =
                    format!("-p {given} contradicts the dump, which says that it is from {named}");
                Err(ErrorKind::Contradiction(text).into())
            }
            Some(_) => Ok(()),
            None => {
                self.notes.processor = Some(named);
                self.narrow(named.family().into())
            }
        }
    }

    /// Takes note that the dump is from one of `possible`.
    #[inline]
    pub fn narrow(&mut self, possible: Families) -> Result<(), Error> {
        if (self.notes.families & possible).is_empty() {
            return Err(self.contradiction(possible));
        }
        self.notes.families = self.notes.families & possible;
        Ok(())
    }

    #[cold]
    fn contradiction(&self, possible: Families) -> Error {
        let text = match self.given {
            _ if possible.is_empty() => {
                "no processor has all the registers of this wave".to_string()
            }
            Some(given) => {
                format!("-p {given} contradicts the dump, whose wave is from {possible}")
            }
            None => format!(
                "this wave is from {possible}, but what came before is from {}; give each GPU's dump by itself",
                self.notes.families
            ),
        };
        ErrorKind::Contradiction(text).into()
    }

    pub fn note_format(&mut self, format: Format) {
        if !self.notes.formats.contains(&format) {
            self.notes.formats.push(format);
        }
    }

    /// Completes `wave` and hands it on.
    pub fn deliver(&mut self, wave: &mut Wave) -> Result<(), Error> {
        self.narrow(wave.possible_families()).map_err(|error| error.at(wave.line))?;
        self.note_format(wave.format);
        wave.families = self.notes.families;
        wave.set_aside_torn_words();

        match (wave.wave_size(), self.widths) {
            (Some(size), _) => self.widths[usize::from(size == WaveSize::Wave64)] = true,
            // A torn wave has lost its width with IB_STS2. It gets the one that all others have.
            (None, [true, false])
                if wave.is_torn() && wave.exec_bits() <= Some(u32::MAX.into()) =>
            {
                wave.stated_wave_size = Some(WaveSize::Wave32);
            }
            (None, [false, true]) if wave.is_torn() => {
                wave.stated_wave_size = Some(WaveSize::Wave64)
            }
            (None, _) => {}
        }
        self.sink.wave(wave).map_err(|error| error.at(wave.line))
    }

    pub fn finish(self) -> Result<Notes, Error> {
        if !self.notes.formats.is_empty() {
            Ok(self.notes)
        } else if self.is_idle || self.notes.idle_slots > 0 {
            Err(ErrorKind::Idle.into())
        } else {
            Err(ErrorKind::NoWaves.into())
        }
    }
}
