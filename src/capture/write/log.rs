//! A wave's own log of regions.
//!
//! The first lane stores each region through a [`Window`], whose hardware checks the bounds. The
//! other lanes run the same store with a cursor beyond the window. When only some lanes run a
//! region the first may not be among them, so the entry is emptied again, and the region goes to the
//! shared buffer.
//!
//! Every region moves the cursor, on both paths. The compiler can then fold the steps into the
//! stores' offsets, and a loop pays for one addition, however many regions it holds.

use core::hint::cold_path;

use super::buffer::{Buffer, SLOT};
use super::entry::{Maker, emptied, entry};
use super::leader::Leader;
use super::record::{describe_wave, width_flag};
use super::room::Room;
use crate::capture::Site;
use crate::capture::format::{RECORD_WORDS, divergent, join, log, record, seal, split};
use crate::source::timing::{self, Cursor, Fence, Window};
use crate::source::{self, WaveCall, When};
use crate::{Exec, WaveSize, wave};

#[derive(Debug)]
pub struct Log {
    buffer: Buffer,
    place: u32,
    window: Window,
    /// The lanes that made the timer, or none if it found no room.
    lanes: u64,
    /// It starts in the window in the first lane, and beyond any window in the others.
    cursor: Cursor,
    /// How often the cursor has moved for a region that went to the shared buffer.
    divergent: u32,
    /// The site of the innermost open region, or 0. In a kernel it folds to a constant.
    parent: u32,
}

/// What a region keeps from its start to its end.
#[derive(Clone, Copy, Debug)]
pub struct OpenRegion {
    parent: u32,
    maker: Maker,
    cursor: Cursor,
}

impl Log {
    #[inline(always)]
    #[cfg_attr(mock, track_caller)]
    pub fn new(buffer: Buffer, slots: u32) -> Self {
        let _call = WaveCall::new(When::Called);
        timing::require_steady_clock();
        let exec = source::exec();
        let mut head = describe_wave(seal::LOG, exec, true);
        let rank = Leader::rank(exec, buffer.words);
        let cursor = if rank == 0 { log::FIRST_ENTRY } else { log::BEYOND };
        // Worked out here, these fill the waits between the steps of the claim.
        timing::hidden(head[seal::POSITION]);
        timing::hidden(cursor);
        // SAFETY: the rank is for these.
        let room = unsafe { Room::claim(buffer, slots, exec, rank) };

        // These are EXEC unless nothing is stored, and taking them from the room saves a copy.
        head[record::EXEC] = room.lanes as u32;
        if exec.wave_size() == WaveSize::Wave64 {
            split(&mut head, record::EXEC, room.lanes);
        }
        head[record::TAG] = room.words;
        // SAFETY: the cursor starts after the first slot.
        let window = unsafe { room.window_for_head() };
        let [first, second, third] = parts(head);
        window.store(cursor + 32, third);
        window.store_late(cursor, first);
        window.store(cursor + 16, second);
        Self {
            buffer,
            place: room.place,
            // SAFETY: this wave has claimed it all, and the recorder's borrow outlives the log. The
            // head is left out so that even a cursor that has wrapped cannot harm it.
            window: unsafe { window.moved(8 * SLOT) },
            // Hidden, a wave32's mask is never widened for the comparison.
            lanes: match exec.wave_size() {
                WaveSize::Wave32 => timing::hidden(room.lanes as u32).into(),
                WaveSize::Wave64 => room.lanes,
            },
            cursor: Cursor::new(cursor),
            divergent: 0,
            parent: 0,
        }
    }

    /// Cut to the wave's width anew, so that a wave32 compares no more than that.
    #[inline(always)]
    fn lanes(&self) -> Exec {
        Exec::new(self.lanes, wave::wave_size())
    }

    /// Gives the fence for a region, and what `close` needs to know of it.
    #[inline(always)]
    pub fn open<T>(&mut self, site: &Site<'_>) -> (Fence<T, Cursor>, OpenRegion) {
        let region = OpenRegion {
            parent: core::mem::replace(&mut self.parent, site.id.bits()),
            maker: Maker::new(site.id),
            cursor: self.cursor,
        };
        (Fence::with_steady_clock(self.window.bytes()), region)
    }

    /// How far the regions inside `region` have moved the cursor.
    #[inline(always)]
    pub fn steps_in(&self, region: OpenRegion) -> Cursor {
        self.cursor.since(region.cursor)
    }

    #[inline(always)]
    pub fn close(
        &mut self,
        site: &'static Site<'static>,
        region: OpenRegion,
        times: [u64; 2],
        steps: Cursor,
    ) {
        #[cfg(mock)]
        if super::leader::leads(source::exec()) {
            self.buffer.carry_name(site);
        }
        self.parent = region.parent;
        self.cursor.restate(region.cursor, steps);

        timing::await_clock();
        let (offset, stored) = (self.cursor.get(), region.maker.entry(times));
        self.window.store(offset, stored);
        // A store's registers must rest for two instructions, and the test fills that time.
        timing::keep_order();
        if source::exec() != self.lanes() {
            cold_path();
            self.window.store(offset, emptied(stored));
            self.append_divergent(entry(site.id, times), region.parent);
        }
        self.cursor.advance(log::ENTRY_BYTES);
    }

    #[inline(always)]
    fn append_divergent(&mut self, entry: [u32; 4], parent: u32) {
        self.divergent = self.divergent.wrapping_add(1);
        let exec = source::exec();
        let Some(leader) = Leader::of(exec, self.buffer.words) else { return };
        // SAFETY: the buffer has a header, and the other lanes have left.
        let (place, slot) = unsafe { self.buffer.claim_another_slot(leader) };
        let mut words = [0; RECORD_WORDS];
        split(&mut words, divergent::ENTRY, join(&entry, 0));
        split(&mut words, divergent::ENTRY + 2, join(&entry, 2));
        split(&mut words, divergent::EXEC, exec.bits());
        words[divergent::PARENT] = parent;
        words[divergent::LOG_DISTANCE] = place.wrapping_sub(self.place);
        words[seal::POSITION] = seal::DIVERGENT | width_flag(exec);
        let [first, second, third] = parts(words);
        leader.store(slot, 0, first);
        leader.store(slot, 16, second);
        leader.store(slot, 32, third);
        // Or LLVM would share that store between the regions in two arms, and every wave would branch around it.
        timing::keep_order();
    }
}

/// A slot as three stores write it. A loop or a slice here may leave the words in scratch.
#[inline(always)]
const fn parts(words: [u32; RECORD_WORDS]) -> [[u32; 4]; 3] {
    let [a, b, c, d, e, f, g, h, i, j, k, l] = words;
    [[a, b, c, d], [e, f, g, h], [i, j, k, l]]
}

impl Drop for Log {
    #[inline(always)]
    fn drop(&mut self) {
        let _call = WaveCall::new(When::Finished);
        let mut totals = [0, 0, self.cursor.get(), self.divergent];
        split(&mut totals, 0, source::steady_clock());
        // The first lane has a place of its own. The others share one, where the last to leave wins.
        let is_first = source::lanes_below(self.lanes().bits()) == 0;
        self.window.store(if is_first { log::FIRST_LANE } else { log::LAST_LANE }, totals);
    }
}
