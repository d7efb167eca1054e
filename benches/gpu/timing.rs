//! What timed regions cost, beside Triton's Proton.

use std::env;

use amdgcn_hwreg::{Family, Processor};

use crate::cost::Cost;
use crate::device::{self, Executed};
use crate::gpu::{Target, rustc_minor};

pub fn print() {
    println!(
        "rustc 1.{}. Executed instructions, waits included, and added VGPRs.\n",
        rustc_minor()
    );
    println!(
        "| Processor | Lanes | A further region | Proton | At most | After a load | Set-up | at most \
         | Drop | VGPRs, few in use | 48 in use | for 16 regions |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|---|---|");
    let measured = env::var("PROTON_COSTS").ok();
    for &family in Family::ALL.iter().filter(|family| family.has_steady_clock()) {
        let processor = Processor::ALL.iter().find(|it| it.family() == family).unwrap();
        for lanes in family.wave_sizes().iter().map(|size| size.lanes()) {
            let target = Target { cpu: processor.name(), lanes };
            let cost = Cost::of(&Executed::new(&device::build(target)));
            let proton = measured.as_deref().map_or("not run", |lines| proton(lines, target));
            println!(
                "| {processor} | {lanes} | {} | {proton} | {} | {} | {} | {} | {} | {} | {} | {} |",
                cost.further,
                cost.at_most(),
                cost.after_load,
                cost.set_up,
                cost.set_up_at_most,
                cost.drop,
                cost.vgprs_when_few,
                cost.vgprs_when_many,
                cost.vgprs_for_sixteen,
            );
        }
    }
}

/// The figure in a line such as `gfx942 default: 18.9`, which `benches/run` passes on.
fn proton(lines: &str, target: Target) -> &str {
    let label = format!("{} default: ", target.cpu);
    lines.lines().find_map(|line| line.strip_prefix(&label)).unwrap_or("")
}
