//! Runs a whole launch on the mock, a lane at a time.

use core::panic;
use std::{collections::HashMap, vec::Vec};

use super::{Mock, ambient, script::Script};
use crate::launch::{Launch, WaveIndex};
use crate::{ComputeUnit, Exec, Family, Place};

/// What makes calls from several lanes one call of their wave: the call site, buffer and tag.
type Call = (&'static panic::Location<'static>, (usize, u32));

/// The times that a wave has made one [`Call`].
#[derive(Clone, Debug, Default)]
struct Occurrences {
    /// For each, what its first lane returned, and the lanes that have come.
    joined: Vec<(u64, u64)>,
    /// The lane that came last, and how many times it has.
    latest: (u32, usize),
}

/// The work-item that is running.
#[derive(Clone, Debug)]
pub struct Position {
    pub launch: Launch,
    pub workgroup_id: [u32; 3],
    pub workitem_id: [u32; 3],
    pub starting_exec: Exec,
    pub lane: u32,
    calls: HashMap<Call, Occurrences>,
}

impl Position {
    /// Joins this lane's nth `call` to the wave's nth, or gives `None` if it is the first to get there.
    pub fn join(&mut self, call: Call) -> Option<(u64, u64)> {
        let Occurrences { joined, latest } = self.calls.entry(call).or_default();
        let earlier = if latest.0 == self.lane { latest.1 } else { 0 };
        *latest = (self.lane, earlier + 1);
        let (result, lanes) = joined.get_mut(earlier)?;
        *lanes |= 1 << self.lane;
        Some((*result, *lanes))
    }

    /// Starts an occurrence of `call` that later lanes can join.
    pub fn open(&mut self, call: Call, result: u64) {
        self.calls.entry(call).or_default().joined.push((result, 1 << self.lane));
    }
}

impl Mock {
    /// Calls `kernel` once for each work-item of `launch`, in order, on this thread.
    ///
    /// Work ids, lanes and the starting EXEC are what a GPU would give. Scripts start anew in each
    /// lane. A host sees no branch, so [`exec`](crate::exec) is the starting mask everywhere; the
    /// [recorder](crate::capture::Recorder) still stores the lanes that took a branch.
    ///
    /// **The placement and the times are made up.** Workgroups are dealt in turn to a chip with up
    /// to 4 shader engines of 8 compute units per array, 2 arrays from gfx10, and 8 XCCs where the
    /// processor has them.
    ///
    /// ```
    /// use amdgcn_hwreg::{Processor, exec, launch::Launch, mock::Mock};
    ///
    /// let mut widths = Vec::new();
    /// let launch = Launch::new([70, 1, 1], [128, 1, 1]).unwrap();
    /// Mock::new(Processor::Gfx942).launch(launch, || widths.push(exec().count()));
    /// assert_eq!((widths.len(), widths[0], widths[69]), (70, 64, 6));
    /// ```
    pub fn launch(&self, launch: Launch, mut kernel: impl FnMut()) {
        let (family, wave_size) = (self.processor.family(), self.wave_size);
        let chip = made_up_chip(family);
        let mut running = Self { reads: None, ..self.clone() };
        let _installed = ambient::install(&mut running);

        for (ordinal, workgroup_id) in launch.workgroup_ids().enumerate() {
            let (round, unit) = ((ordinal / chip.len()) as u64, chip[ordinal % chip.len()]);
            let group = launch.shape_of_member(workgroup_id);
            let waves = (0..)
                .map(WaveIndex)
                .map_while(|wave| Some((wave, group.starting_exec(wave, wave_size)?)));
            for (wave, starting_exec) in waves {
                let arrival =
                    round * u64::from(launch.full_workgroup().waves(wave_size)) + u64::from(wave.0);
                ambient::with(|mock| {
                    slot(family, unit, arrival).encode(family, &mut mock.words);
                    let (workitem_id, lane, calls) = ([0; 3], 0, HashMap::new());
                    mock.position = Some(Position {
                        launch,
                        workgroup_id,
                        workitem_id,
                        starting_exec,
                        lane,
                        calls,
                    });
                });
                let members =
                    (0..).map_while(|lane| Some((lane, group.workitem_id(wave, lane, wave_size)?)));
                for (lane, workitem_id) in members {
                    ambient::with(|mock| {
                        mock.enter_lane(lane, workitem_id, round * 1000 + u64::from(wave.0))
                    });
                    kernel();
                }
            }
        }
    }

    fn enter_lane(&mut self, lane: u32, workitem_id: [u32; 3], ticks: u64) {
        if let Some(position) = &mut self.position {
            (position.lane, position.workitem_id) = (lane, workitem_id);
        }
        self.scripts.iter_mut().for_each(Script::rewind);
        self.cycles.rewind();
        self.steady_clock.rewind();
        self.ticks = ticks;
    }
}

/// The units of the made-up chip, in the order that workgroups are dealt to them.
fn made_up_chip(family: Family) -> Vec<ComputeUnit> {
    let arrays = if family.is_from(Family::Gfx10_1) { 2 } else { 1 };
    let unit = |index: u32| ComputeUnit {
        xcc: index % 8,
        se: index / 8 % 4,
        sa: index / 32 % arrays,
        cu: index / 32 / arrays,
    };
    (0..8 * 4 * arrays * 8).map(unit).filter(|unit| unit.key(family).is_some()).collect()
}

/// The slot of the wave that is the `arrival`th to reach `unit`.
fn slot(family: Family, unit: ComputeUnit, arrival: u64) -> Place {
    let [xcc, se, sa, cu] = [unit.xcc, unit.se, unit.sa, unit.cu].map(|id| id as u8);
    let arrival = (arrival % 32) as u8;
    let (simd, wave) = if family.is_from(Family::Gfx10_1) {
        ((arrival % 2) << 1 | cu & 1, arrival / 2)
    } else {
        (arrival % 4, arrival / 4)
    };
    Place::from_ids([xcc, se, sa, cu / 2, cu, simd, wave].map(Some))
}
