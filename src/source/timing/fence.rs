//! Keeps work between two clock reads.
//!
//! Nothing ties arithmetic to a clock, so LLVM moves it down to where its result is used. It cannot
//! move it out of a branch, though. The work therefore stands in a branch that is always taken, on
//! a condition that LLVM learns only once it has stopped moving code. That holds all of the work's
//! results, without knowing what they are.
//!
//! Where skipping the branch would leave a constant, LLVM pulls later work on that value up into the
//! branch. It does not do so across a fork, so the branch ends in one that only the optimiser sees.
//!
//! The work is not a closure, because on a GPU the variables that one captures may end up in scratch.

use core::hint::cold_path;
use core::mem::MaybeUninit;

use super::{hidden, keep_order, split_block, true_in_the_end};
use crate::source::{self, WaveCall, When};

/// What `__fenced!` needs around its branch.
#[allow(missing_debug_implementations)]
pub struct Fence<T, Note = ()> {
    is_steady: bool,
    guard: Option<u32>,
    start: MaybeUninit<u64>,
    end: MaybeUninit<u64>,
    value: MaybeUninit<T>,
    /// Unlike the value, a constant here stays one after the branch.
    note: MaybeUninit<Note>,
    /// Keeps the lanes together from the end of the work until the fence is dropped.
    _call: Option<WaveCall>,
}

impl<T, Note: Copy> Fence<T, Note> {
    /// A fence with the cycle counter.
    #[inline(always)]
    pub fn with_cycles() -> Self {
        Self {
            is_steady: false,
            guard: None,
            start: MaybeUninit::uninit(),
            end: MaybeUninit::uninit(),
            #[cfg(gpu)]
            value: super::opaque::garbage(),
            #[cfg(mock)]
            value: MaybeUninit::uninit(),
            note: MaybeUninit::uninit(),
            _call: None,
        }
    }

    /// A fence with the steady clock. `guard` is the same in all lanes, and is not `u32::MAX`.
    #[cfg(recording)]
    #[inline(always)]
    pub(crate) fn with_steady_clock(guard: u32) -> Self {
        Self { is_steady: true, guard: Some(guard), ..Self::with_cycles() }
    }

    /// Always false.
    #[inline(always)]
    pub fn is_skipped(&self) -> bool {
        // LLVM removes a wave64's branch on a constant, but spends up to three instructions on a
        // wave32's. A guard makes that two.
        let guard = self.guard.filter(|_| source::wave_size() == crate::WaveSize::Wave32);
        // A constant's branch is removed only if nothing is scheduled between it and its condition.
        keep_order();
        let is_skipped = hidden(guard.unwrap_or(0)) == u32::MAX;
        // The work's block must also come next. LLVM puts the arms below there, and merges the work into them.
        if is_skipped {
            cold_path();
        } else if self.is_steady {
            // A region directly inside would otherwise share the condition, and both would compute it.
            split_block();
        } else {
            keep_order();
        }
        is_skipped
    }

    #[inline(always)]
    fn read(&self) -> MaybeUninit<u64> {
        keep_order();
        let time = if self.is_steady { source::steady_clock() } else { source::cycles() };
        keep_order();
        MaybeUninit::new(time)
    }

    /// Reads the clock before the work.
    #[inline(always)]
    #[cfg_attr(mock, track_caller)]
    pub fn start(&mut self) {
        let _call = WaveCall::new(When::Opening);
        self.start = self.read();
    }

    /// Takes the work's value, and reads the clock after it.
    #[inline(always)]
    #[cfg_attr(mock, track_caller)]
    pub fn end(&mut self, value: T, note: Note) {
        self.note = MaybeUninit::new(note);
        self.value = MaybeUninit::new(value);
        let _call = WaveCall::new(When::Called);
        self.end = self.read();
        #[cfg(mock)]
        self._call.replace(_call);
    }

    /// Always false.
    #[inline(always)]
    pub fn forks(&self) -> bool {
        !true_in_the_end()
    }

    /// Gives the fork an arm that cannot be removed.
    #[inline(always)]
    pub fn take_fork(&self) {
        keep_order();
    }

    /// The clock at the start and at the end.
    ///
    /// # Safety
    /// The fence has been started and ended.
    #[inline(always)]
    pub(crate) unsafe fn times(&self) -> [u64; 2] {
        // SAFETY: the caller's promise.
        unsafe { [self.start.assume_init(), self.end.assume_init()] }
    }

    /// # Safety
    /// The fence has been ended.
    #[cfg(recording)]
    #[inline(always)]
    pub(crate) unsafe fn note(&self) -> Note {
        // SAFETY: the caller's promise.
        unsafe { self.note.assume_init() }
    }

    /// # Safety
    /// The fence has been ended.
    #[inline(always)]
    pub(crate) unsafe fn into_value(self) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.value.assume_init() }
    }
}

/// Runs `$work` in the `Fence` called `$fence`, which is then started and ended, and has the `$note`.
#[doc(hidden)]
#[macro_export]
macro_rules! __fenced {
    ($fence:ident, $work:expr, $note:expr) => {
        if $fence.is_skipped() {
            ::core::hint::cold_path();
        } else {
            $fence.start();
            {
                let value = $work;
                #[allow(unreachable_code)]
                $fence.end(value, $note);
            }
            // LLVM optimises before it inlines, so the fork cannot be in a function.
            #[allow(unreachable_code)]
            if $fence.forks() {
                $fence.take_fork();
            }
        }
    };
}
