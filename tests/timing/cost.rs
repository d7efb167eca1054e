//! What timing adds to a kernel: the instructions that a wave executes, waits included, and registers.
//!
//! Each figure is the difference between two kernels in `kernels/src/cost.rs` that do the same work.

use super::device::{Device, Executed, Job};

/// Kernels with regions in a loop, and how many.
const LOOPS: [(&str, usize); 12] = [
    ("one_in_loop", 1),
    ("one_in_for", 1),
    ("one_assigning", 1),
    ("one_loading", 1),
    ("one_in_a_region", 1),
    ("one_of_two_arms", 1),
    ("two_nested", 2),
    ("three_nested", 3),
    ("three_phases", 3),
    ("eight_regions", 8),
    ("eight_assigning", 8),
    ("sixteen_regions", 16),
];

#[derive(Debug)]
pub struct Cost {
    /// What each further region adds to a loop, which is how Proton is measured.
    pub further: f64,
    /// All that timing adds to a turn of each of `LOOPS`, over its regions.
    pub in_loops: [(&'static str, f64); LOOPS.len()],
    /// A region outside any loop: one after another, and in nested pairs.
    pub in_a_row: [f64; 2],
    /// Where a region is the first to use a loaded value, the compiler may repeat the wait for that
    /// load in later ones. This is the worst of such kernels, with a loop and without.
    pub after_load: f64,
    /// All that runs once before and after a loop, if the timer is never dropped.
    pub set_up: usize,
    /// The most that it takes in a 3-D grid, with any kind of dispatch packet.
    pub set_up_at_most: usize,
    pub drop: usize,
    /// The VGPRs that one region in a loop adds to a kernel that has next to none.
    pub vgprs_when_few: usize,
    /// The same for a kernel with 48 values in VGPRs.
    pub vgprs_when_many: usize,
    /// The same as the last, for sixteen regions.
    pub vgprs_for_sixteen: usize,
}

impl Cost {
    pub fn of(gpu: &Executed) -> Self {
        // The first wave of a launch also writes the header, so this takes the cheapest.
        let executed_in = |job| {
            let (_, runs) = gpu.launch(job, |executed| executed);
            runs.iter().map(|run| run.instructions.len()).min().unwrap()
        };
        let row =
            |kernel, turns| Job { group: gpu.lanes(), ..Job::new(kernel, 2 * gpu.lanes(), turns) };
        let executed = |kernel, turns| executed_in(row(kernel, turns));
        let per_turn = |kernel| executed(kernel, 3) - executed(kernel, 2);
        let once = |kernel| executed(kernel, 2) - 2 * per_turn(kernel);
        let set_up = once("one_without_drop") - once("one_in_loop_untimed");
        let in_3_d = gpu.packets().into_iter().map(|packet| {
            let (items_across, group_across, packet) = ([4; 2], [2; 2], Some(packet));
            executed_in(Job { items_across, group_across, packet, ..row("one_without_drop", 2) })
        });

        let in_turn = |kernel| added(kernel, per_turn) as f64;
        let in_all = |kernel| added(kernel, |kernel| executed(kernel, 1)) as f64;
        let in_vgprs = |kernel| added(kernel, |kernel| vgprs(gpu, kernel));
        let in_a_row = (in_all("sixteen_in_a_row") - in_all("eight_in_a_row")) / 8.0;
        let for_nesting = (in_all("sixteen_nested") - in_all("sixteen_in_a_row")) / 16.0;
        let after_load = [
            in_turn("one_after_load"),
            (in_turn("sixteen_after_load") - in_turn("eight_after_load")) / 8.0,
            (in_all("sixteen_in_a_row_after_load") - in_all("eight_in_a_row_after_load")) / 8.0,
        ];
        Self {
            further: (in_turn("sixteen_regions") - in_turn("eight_regions")) / 8.0,
            in_loops: LOOPS.map(|(kernel, regions)| (kernel, in_turn(kernel) / regions as f64)),
            in_a_row: [in_a_row, in_a_row + for_nesting],
            after_load: after_load.into_iter().fold(0.0, f64::max),
            set_up,
            set_up_at_most: set_up + in_3_d.max().unwrap() - executed("one_without_drop", 2),
            drop: once("one_in_loop") - once("one_without_drop"),
            vgprs_when_few: in_vgprs("one_in_loop"),
            vgprs_when_many: in_vgprs("crowded"),
            vgprs_for_sixteen: in_vgprs("crowded_with_sixteen"),
        }
    }

    /// The most that a region takes in any of the loops and rows.
    pub fn at_most(&self) -> f64 {
        let all = self.in_loops.iter().map(|&(_, cost)| cost).chain(self.in_a_row);
        all.fold(self.further, f64::max)
    }
}

/// How much more `kernel` takes than its untimed twin.
fn added(kernel: &'static str, measure: impl Fn(&'static str) -> usize) -> usize {
    measure(kernel) - measure(format!("{kernel}_untimed").leak())
}

fn vgprs(gpu: &Executed, kernel: &str) -> usize {
    let (_, rest) = gpu.compiled.listing.split_once(&format!("{kernel}.num_vgpr, ")).unwrap();
    rest.lines().next().unwrap().parse().unwrap()
}
