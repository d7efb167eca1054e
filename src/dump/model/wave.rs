//! What a dump states about one wave.

use core::fmt;
use std::sync::Arc;

use super::{Cell, Families, Plain, StopReasons};
use crate::capture::Record;
use crate::text::named_enum;
use crate::{Faults, Place, WaveSize, Words};

named_enum! {
    /// The kinds of input.
    pub enum Format {
        /// A buffer of this crate's recorder.
        Capture = "capture",
        /// Binary records of the kernel's `amdgpu_wave` debugfs file.
        Debugfs = "debugfs",
        /// umr's wave listing, current or in the old verbose form.
        Umr = "umr",
        /// umr's old table.
        UmrTable = "umr-table",
        /// The ROCr debug agent, version 1.
        AgentV1 = "debug-agent-v1",
        /// The ROCr debug agent, version 2.
        AgentV2 = "debug-agent-v2",
        /// The kernel log's `sq_intr` lines.
        KernelLog = "kernel-log",
        /// `NAME=0x...` pairs.
        Pairs = "pairs",
    }
}

/// A GPU's PCI address, as the kernel log gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PciAddress {
    pub(crate) domain: u16,
    pub(crate) bus: u8,
    pub(crate) device: u8,
    pub(crate) function: u8,
}

impl fmt::Display for PciAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04x}:{:02x}:{:02x}.{:x}", self.domain, self.bus, self.device, self.function)
    }
}

impl serde::Serialize for PciAddress {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// One wave of a dump.
///
/// What the dump does not hold is `None`. So is what its [`families`](Self::families) disagree on,
/// and what would come from a torn word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wave {
    pub(crate) format: Format,
    pub(crate) line: Option<u64>,
    pub(crate) families: Families,
    pub(crate) present: u64,
    pub(crate) torn_cells: u64,
    /// Zero where absent.
    pub(crate) values: [u32; Cell::COUNT],
    pub(crate) stated_place: Place,
    pub(crate) stated_faults: Faults,
    pub(crate) stated_wave_size: Option<WaveSize>,
    pub(crate) stop_reasons: Option<StopReasons>,
    pub(crate) gpu: Option<PciAddress>,
    pub(crate) symbol: Option<Arc<str>>,
    /// The word at the PC in a listing of the code.
    pub(crate) listed_word: Option<u32>,
    pub(crate) disassembly: Option<Arc<str>>,
    pub(crate) record: Option<Record>,
    pub(crate) is_partial: bool,
    /// umr warned that the wave changed while it was read.
    pub(crate) is_tainted: bool,
}

impl Wave {
    #[inline]
    pub(crate) fn new(format: Format, families: Families, line: Option<u64>) -> Self {
        Self {
            format,
            line,
            families,
            present: 0,
            torn_cells: 0,
            values: [0; Cell::COUNT],
            stated_place: Place::default(),
            stated_faults: Faults::NONE,
            stated_wave_size: None,
            stop_reasons: None,
            gpu: None,
            symbol: None,
            listed_word: None,
            disassembly: None,
            record: None,
            is_partial: false,
            is_tainted: false,
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, cell: impl Into<Cell>, word: u32) {
        let cell = cell.into();
        self.present |= cell.bit();
        self.values[cell.index()] = word;
    }

    pub(crate) fn set_pc(&mut self, pc: u64) {
        self.set(Plain::PcLo, pc as u32);
        self.set(Plain::PcHi, (pc >> 32) as u32);
    }

    pub(crate) fn set_exec(&mut self, bits: u64) {
        self.set(Plain::ExecLo, bits as u32);
        self.set(Plain::ExecHi, (bits >> 32) as u32);
    }

    /// Whether it has every cell in a set.
    #[inline]
    pub(crate) fn has_all(&self, cells: u64) -> bool {
        self.present & cells == cells
    }

    /// Whether it has fewer cells than an `earlier` wave and no others, as one that is cut off does.
    #[inline]
    pub(crate) fn falls_short_of(&self, earlier: u64) -> bool {
        !self.has_all(earlier) && self.present & !earlier == 0
    }

    /// The families that fit both what the format implies and what this wave holds.
    #[inline]
    pub(crate) fn possible_families(&self) -> Families {
        let by_engine = self.families & Families::with_engine(self.stated_place.se.unwrap_or(0));
        by_engine & Families::having_all(self.present)
    }

    /// The format that it came in.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The line of a text dump where it starts.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The families that it can be from, by the dump so far.
    pub fn families(&self) -> Families {
        self.families
    }

    /// A word as the dump gives it, torn or not.
    #[inline]
    pub fn raw(&self, cell: impl Into<Cell>) -> Option<u32> {
        let cell = cell.into();
        (self.present & cell.bit() != 0).then(|| self.values[cell.index()])
    }

    /// Every word that the dump gives, torn or not.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, u32)> + Clone {
        Cell::in_set(self.present).map(|cell| (cell, self.values[cell.index()]))
    }

    /// The registers that can be trusted, for the decoders.
    #[inline(always)]
    pub fn words(&self) -> Words {
        Words::from_parts(
            (self.present & !self.torn_cells) as u32,
            std::array::from_fn(|index| self.values[index]),
        )
    }

    /// Whether the wave ended while it was read, so that some of its words are 0xbebebeef.
    pub fn is_torn(&self) -> bool {
        self.torn_cells != 0 || self.is_tainted
    }

    /// Whether the dump breaks off inside this wave.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// Why the debug agent says that it stopped.
    pub fn stop_reasons(&self) -> Option<StopReasons> {
        self.stop_reasons
    }

    /// The GPU, where the kernel log names it.
    pub fn gpu(&self) -> Option<PciAddress> {
        self.gpu
    }

    /// The kernel's name, as the dump has it. It is untrusted text.
    pub fn symbol(&self) -> Option<&str> {
        self.symbol.as_deref()
    }

    /// The debug agent's text for the instruction at the PC, if that is an
    /// [`Opcode`](crate::instruction::Opcode). It is untrusted text.
    pub fn disassembly(&self) -> Option<&str> {
        self.disassembly.as_deref()
    }

    /// The record, for a wave from a capture.
    pub fn record(&self) -> Option<&Record> {
        self.record.as_ref()
    }
}

impl From<Record> for Wave {
    fn from(record: Record) -> Self {
        let mut wave = Self::new(Format::Capture, record.processor().family().into(), None);
        record.words().iter().for_each(|(register, word)| wave.set(register, word));
        wave.set_exec(record.exec().bits());
        wave.stated_wave_size = Some(record.exec().wave_size());
        wave.record = Some(record);
        wave
    }
}
