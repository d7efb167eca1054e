//! What timing may cost.

use amdgcn_hwreg::Family;

use crate::cost::Cost;
use crate::device::{Device, Executed, Job};

/// The instructions of a region and of setting up, as the crate aims for them.
fn budgets(family: Family) -> (f64, usize) {
    (if matches!(family, Family::Gfx942 | Family::Gfx950) { 9.0 } else { 12.0 }, 110)
}

pub fn check(gpu: &Executed) {
    let family = gpu.program.processor.parse::<amdgcn_hwreg::Processor>().unwrap().family();
    let (region, set_up) = budgets(family);
    let cost = Cost::of(gpu);
    println!("{} in wave{}: {cost:?}", gpu.program.processor, gpu.lanes());
    assert!(cost.at_most() <= region, "{cost:?}");
    assert!(cost.after_load <= region + f64::from(family == Family::Gfx12_5), "{cost:?}");
    assert!(cost.set_up <= set_up, "{cost:?}");
    assert!(cost.set_up_at_most <= set_up, "{cost:?}");
    assert!(cost.drop <= 14, "{cost:?}");
    let keeps_id_in_vgpr = matches!(family, Family::Gfx90a | Family::Gfx942 | Family::Gfx950);
    assert!(cost.vgprs_when_few <= 11 + usize::from(keeps_id_in_vgpr), "{cost:?}");
    assert!(cost.vgprs_when_many <= 9, "{cost:?}");
    assert!(cost.vgprs_for_sixteen <= 16, "{cost:?}");

    // The first wave of a launch takes the path that writes the header.
    let job = Job { group: gpu.lanes(), ..Job::new("sixteen_regions", 2 * gpu.lanes(), 3) };
    let (_, runs) = gpu.launch(job, |executed| executed);
    let atomics = runs[1].instructions.iter().filter(|text| text.contains("_atomic_"));
    assert_eq!(atomics.count(), 1, "only the timer claims room");
}
