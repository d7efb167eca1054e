//! The calling thread's mock, behind the same functions that the hardware offers.

use core::sync::atomic::{AtomicU32, Ordering};
use core::{cell::RefCell, mem, panic};

use super::{Mock, Read};
use crate::launch::{Launch, WaveIndex};
use crate::source::Selection;
use crate::{Exec, Processor, WaveSize};

std::thread_local! {
    static CURRENT: RefCell<Mock> = RefCell::new(Mock { reads: None, ..Mock::default() });
}

pub(super) fn with<T>(action: impl FnOnce(&mut Mock) -> T) -> T {
    CURRENT.with_borrow_mut(action)
}

/// Swaps `mock` in until the result is dropped, which a panic does too.
pub(super) fn install(mock: &mut Mock) -> impl Drop {
    struct Installed<'a>(&'a mut Mock);
    impl Drop for Installed<'_> {
        fn drop(&mut self) {
            with(|current| mem::swap(current, self.0));
        }
    }

    with(|current| mem::swap(current, mock));
    Installed(mock)
}

pub fn processor() -> Processor {
    with(|mock| mock.processor)
}

pub fn read<S: Selection>() -> Option<u32> {
    with(|mock| {
        let slice = S::SLICES[mock.processor.family() as usize]?;
        mock.note(Read::Register(slice));
        let word =
            mock.scripts[slice.register as usize].advance().or(mock.words.get(slice.register))?;
        Some(slice.bits.get(word))
    })
}

pub fn wave_size() -> WaveSize {
    with(|mock| mock.wave_size)
}

pub fn exec() -> Exec {
    with(|mock| {
        mock.note(Read::Exec);
        mock.exec.advance();
        mock.current_exec()
    })
}

pub fn lane_id() -> u32 {
    with(|mock| mock.current_lane())
}

/// Calls `first` for the first lane of the wave that gets here. In a launch, where lanes take turns,
/// each later lane calls `again` with what `first` returned and the lanes that have come so far.
#[track_caller]
pub fn once_per_wave(
    key: (usize, u32),
    first: impl FnOnce(Exec) -> u64,
    again: impl FnOnce(u64, Exec),
) {
    let exec = exec();
    let call = (panic::Location::caller(), key);
    match with(|mock| mock.position.as_mut().map(|position| position.join(call))) {
        None if exec.first_lane() == Some(lane_id()) => _ = first(exec),
        None => {}
        Some(Some((result, lanes))) => again(result, Exec::new(lanes, exec.wave_size())),
        Some(None) => {
            let result = first(Exec::new(1 << lane_id(), exec.wave_size()));
            with(|mock| mock.position.as_mut().map(|position| position.open(call, result)));
        }
    }
}

pub fn workitem_id() -> [u32; 3] {
    with(|mock| {
        mock.position.as_ref().map_or([mock.current_lane(), 0, 0], |position| position.workitem_id)
    })
}

pub fn workgroup_id() -> [u32; 3] {
    with(|mock| mock.position.as_ref().map_or([0; 3], |position| position.workgroup_id))
}

pub fn launch() -> Launch {
    with(|mock| match &mock.position {
        Some(position) => position.launch,
        None => Launch::dispatched([mock.wave_size.lanes(), 1, 1], [mock.wave_size.lanes(), 1, 1]),
    })
}

pub fn given_wave_index() -> Option<WaveIndex> {
    None
}

pub fn cycles() -> u64 {
    with(|mock| {
        mock.note(Read::Cycles);
        mock.cycles.advance().unwrap_or_else(|| mock.tick())
    })
}

pub fn steady_clock() -> u64 {
    with(|mock| {
        mock.note(Read::SteadyClock);
        mock.steady_clock.advance().unwrap_or_else(|| mock.tick())
    })
}

/// Stores atomically: a later lane knows its wave's buffer only by address, and must not race
/// with whoever has that address by then.
///
/// # Safety
/// `to` is aligned and valid for writing `COUNT` words, which nobody accesses but through this.
pub unsafe fn store<const COUNT: usize>(to: *mut u32, words: [u32; COUNT]) {
    for (index, word) in words.into_iter().enumerate() {
        // SAFETY: the caller's promise.
        unsafe { AtomicU32::from_ptr(to.add(index)) }.store(word, Ordering::Relaxed);
    }
}

pub fn per_lane(value: u32) -> u32 {
    value
}
