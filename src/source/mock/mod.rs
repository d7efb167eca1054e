//! A stand-in for any processor, which the reads use on a host.
//!
//! A [`Mock`] holds raw words, and they go through the same decoders as on a GPU. It applies to the
//! calling thread for the length of [`run`](Mock::run) or [`launch`](Mock::launch), so tests can run
//! in parallel. Outside both, reads see [`Mock::default`].
//!
//! ```
//! use amdgcn_hwreg::{Processor, Register, location, mock::Mock};
//!
//! // A wave that is preempted, and resumes in another shader engine.
//! let mut gpu = Mock::new(Processor::Gfx90a).script(Register::HwId, [0x2000, 0xe000]);
//! assert_eq!(gpu.run(|| (location().se(), location().se())), (1, 7));
//! assert_eq!(gpu.reads().len(), 2);
//! ```

pub(super) mod ambient;
mod grid;
mod script;

use std::vec::Vec;

use self::{grid::Position, script::Script};
use crate::processor::find;
use crate::{Exec, Processor, Register, Slice, WaveSize, Words};

/// One read that code made of a [`Mock`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Read {
    /// A register, or some bits of one.
    Register(Slice),
    /// The EXEC mask.
    Exec,
    /// The cycle counter.
    Cycles,
    /// The steady clock.
    SteadyClock,
}

/// A wave on a processor of your choice.
///
/// Its methods panic when a test asks for what the processor lacks, as a kernel would fail to compile.
#[derive(Clone, Debug)]
#[must_use]
pub struct Mock {
    processor: Processor,
    wave_size: WaveSize,
    words: Words,
    scripts: [Script<u32>; Register::ALL.len()],
    exec: Script<u64>,
    cycles: Script<u64>,
    steady_clock: Script<u64>,
    lane: Option<u32>,
    ticks: u64,
    /// Set during a launch.
    position: Option<Position>,
    /// `None` where nobody could look at the reads, or there would be millions.
    reads: Option<Vec<Read>>,
}

impl Default for Mock {
    /// The wave of [`Mock::new`] on gfx942.
    fn default() -> Self {
        Self::new(Processor::Gfx942)
    }
}

impl Mock {
    /// Lane 0 of a full wave of the processor's default width, which is the whole launch.
    ///
    /// Every register is zero but for STATUS.VALID and, in a wave64, the WAVE64 flag. Unscripted
    /// clocks advance by 100 at each read.
    pub fn new(processor: Processor) -> Self {
        let family = processor.family();
        let mut words = Words::new();
        for register in family.registers() {
            words.set(register, Some(0));
        }
        words.put(find!(family, Status.VALID), 1);
        Self {
            processor,
            wave_size: family.wave_sizes()[0],
            words,
            scripts: Default::default(),
            exec: Script::default(),
            cycles: Script::default(),
            steady_clock: Script::default(),
            lane: None,
            ticks: 0,
            position: None,
            reads: Some(Vec::new()),
        }
    }

    /// Sets a register's word.
    ///
    /// # Panics
    /// If the processor lacks the register.
    #[track_caller]
    pub fn set(self, register: Register, word: u32) -> Self {
        let mut mock = self.script(register, []);
        mock.words.set(register, Some(word));
        mock
    }

    /// Sets one field, by AMD's name, and leaves the rest of its register.
    ///
    /// # Panics
    /// If the processor lacks the field, or `value` does not fit it.
    #[track_caller]
    pub fn set_field(self, register: Register, name: &str, value: u32) -> Self {
        let Some(field) = self.processor.family().field(register, name) else {
            panic!("{} has no field {register}.{name}", self.processor);
        };
        assert!(
            value <= field.bits.max(),
            "{value} does not fit {register}.{name}, bits {}",
            field.bits
        );
        let mut mock = self.script(register, []);
        mock.words.put(Some(field), value);
        mock
    }

    /// Gives successive reads of a register these words. The last one stays.
    ///
    /// # Panics
    /// If the processor lacks the register.
    #[track_caller]
    pub fn script(mut self, register: Register, words: impl IntoIterator<Item = u32>) -> Self {
        assert!(self.processor.has(register), "{} has no register {register}", self.processor);
        self.scripts[register as usize] = Script::new(words);
        self
    }

    /// Sets EXEC.
    pub fn exec(self, bits: u64) -> Self {
        self.script_exec([bits])
    }

    /// Gives successive reads of EXEC these masks. The last one stays.
    pub fn script_exec(mut self, masks: impl IntoIterator<Item = u64>) -> Self {
        self.exec = Script::new(masks);
        self
    }

    /// Gives successive reads of the cycle counter these values. The last one stays.
    pub fn script_cycles(mut self, values: impl IntoIterator<Item = u64>) -> Self {
        self.cycles = Script::new(values);
        self
    }

    /// Gives successive reads of the steady clock these values. The last one stays.
    pub fn script_steady_clock(mut self, values: impl IntoIterator<Item = u64>) -> Self {
        self.steady_clock = Script::new(values);
        self
    }

    /// Sets the wave's width, and its WAVE64 flag.
    ///
    /// # Panics
    /// If the processor has no waves of that width, or the lane that was set is beyond it.
    #[track_caller]
    pub fn wave_size(mut self, wave_size: WaveSize) -> Self {
        let family = self.processor.family();
        assert!(
            family.wave_sizes().contains(&wave_size),
            "{} has no {wave_size:?}",
            self.processor
        );
        assert!(
            self.lane < Some(wave_size.lanes()),
            "the lane that was set is beyond a {wave_size:?}"
        );
        self.wave_size = wave_size;
        self.words.put(WaveSize::flag(family), u32::from(wave_size == WaveSize::Wave64));
        self
    }

    /// Sets the lane that the code runs as. Unless set, it is the first active one.
    ///
    /// # Panics
    /// If the wave has no such lane.
    #[track_caller]
    pub fn lane(mut self, lane: u32) -> Self {
        assert!(lane < self.wave_size.lanes(), "a {:?} has no lane {lane}", self.wave_size);
        self.lane = Some(lane);
        self
    }

    /// Calls `code` with this mock behind the reads of this thread. Calls may nest.
    pub fn run<T>(&mut self, code: impl FnOnce() -> T) -> T {
        let _installed = ambient::install(self);
        code()
    }

    /// What was read in [`run`](Self::run), in order. A launch adds nothing here.
    pub fn reads(&self) -> &[Read] {
        self.reads.as_deref().unwrap_or_default()
    }

    fn note(&mut self, read: Read) {
        if let Some(reads) = &mut self.reads {
            reads.push(read);
        }
    }

    fn current_exec(&self) -> Exec {
        let scripted = Exec::new(self.exec.current().unwrap_or(u64::MAX), self.wave_size);
        self.position.as_ref().map_or(scripted, |position| position.starting_exec)
    }

    fn current_lane(&self) -> u32 {
        let launched = self.position.as_ref().map(|position| position.lane);
        launched.or(self.lane).or(self.current_exec().first_lane()).unwrap_or(0)
    }

    fn tick(&mut self) -> u64 {
        self.ticks += 100;
        self.ticks
    }
}
