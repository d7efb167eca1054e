//! What the compiler makes of regions, and what it leaves in the code object.

use amdgcn_hwreg::CodeObject;

use crate::device::{self, Device, Executed, Job};
use crate::gpu::Target;

pub fn check(gpu: &Executed) {
    work_stays_in_its_region(gpu);
    takes_no_memory(&gpu.compiled.listing);
    assert!(!gpu.compiled.listing.contains("s_swap"), "a call is left");

    // Each name is in the file once for each site, which is in its note.
    let code = CodeObject::parse(&gpu.compiled.code_object).unwrap();
    let text = b"item in range";
    assert_eq!(
        gpu.compiled.code_object.windows(text.len()).filter(|bytes| bytes == text).count(),
        1
    );
    assert!(code.sites().iter().any(|site| site.name == "item() < 1024"));
    assert!(code.sites().iter().filter(|site| site.name == "after").count() == 2);
}

fn takes_no_memory(listing: &str) {
    for segment in ["private", "group"] {
        let directive = format!(".amdhsa_{segment}_segment_fixed_size ");
        let sizes = listing.lines().filter_map(|line| line.trim().strip_prefix(&directive));
        assert_eq!(sizes.max(), Some("0"), "{segment} memory is used");
    }
}

#[test]
fn a_build_for_size_takes_no_memory_either() {
    let build = device::build(Target { cpu: "gfx942", lanes: 64 }).flags("-Copt-level=z");
    let listing = build.compile().listing;
    for kernel in ["nested", "arms", "named"] {
        let (_, rest) = listing.split_once(&format!(".amdhsa_kernel {kernel}\n")).unwrap();
        takes_no_memory(rest.split(".end_amdhsa_kernel").next().unwrap());
    }
}

/// The multiplications between one clock read and the next.
fn multiplications(gpu: &Executed, job: Job, is_clock: fn(&&str) -> bool) -> Vec<usize> {
    let (_, runs) = gpu.trace(job, |executed| executed);
    let squares = |text: &&&str| {
        let operands: Vec<_> = text.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        matches!(operands[..], ["v_mul_lo_u32", _, one, other] if one == other)
    };
    runs[0]
        .instructions
        .split(is_clock)
        .map(|stretch| stretch.iter().filter(squares).count())
        .collect()
}

fn work_stays_in_its_region(gpu: &Executed) {
    let steady = |text: &&str| text.contains("s_memrealtime") || text.contains("GET_REALTIME");
    let late = multiplications(gpu, Job::new("used_late", gpu.lanes(), 9), steady);
    // After the timer's own read, every second stretch is a region.
    assert_eq!([late[2], late[4], late[6]], [1, 2, 3], "{late:?}");
    assert_eq!(late.iter().sum::<usize>(), 9, "{late:?}");
    let early = multiplications(gpu, Job::new("from_a_constant", gpu.lanes(), 3), steady);
    assert_eq!(early, [0, 0, 0, 0, 1, 1, 0]);
    let named = multiplications(gpu, Job::new("with_inputs", gpu.lanes(), 3), steady);
    assert_eq!(named, [0, 0, 3, 0, 1, 0, 1, 0, 0]);
    let long = multiplications(gpu, Job::new("with_long_input", gpu.lanes(), 3), steady);
    assert_eq!(long, [0, 0, 2, 0, 0]);
    for kernel in ["sixteen_regions", "sixteen_in_a_row"] {
        let counts = multiplications(gpu, Job::new(kernel, gpu.lanes(), 1), steady);
        assert_eq!(counts[2..34], [1, 0].repeat(16), "{kernel}");
    }

    let cycles = |text: &&str| {
        ["s_memtime", "SHADER_CYCLES_LO", "SHADER_CYCLES,", "s_get_shader_cycles"]
            .iter()
            .any(|read| text.contains(read))
    };
    assert_eq!(
        multiplications(gpu, Job::new("cycles_used_late", gpu.lanes(), 9), cycles),
        [1, 2, 1]
    );
    let named = multiplications(gpu, Job::new("cycles_with_inputs", gpu.lanes(), 9), cycles);
    assert_eq!(named, [0, 2, 0]);
}

#[test]
fn the_switch_leaves_the_code_as_if_nothing_had_been_there() {
    // Nothing is left that depends on active lanes, so the flags for that are not needed either.
    let build = device::build(Target { cpu: "gfx942", lanes: 64 }).without_convergence_flags();
    let gpu = Executed::new(&build.env("AMDGCN_HWREG_RECORDING", "off"));
    let instructions = |kernel: &str| {
        let body = gpu.compiled.listing.split(&format!("\n{kernel}:")).nth(1).unwrap();
        let lines = body.lines().take_while(|line| !line.contains(".section"));
        // Labels are numbered by function.
        let lines = lines.filter_map(|line| line.split([';', '.']).next()).map(str::trim);
        lines.filter(|line| !line.is_empty()).collect::<Vec<_>>()
    };
    assert!(instructions("one_in_loop_untimed").len() > 10);
    assert_eq!(instructions("one_with_everything"), instructions("one_in_loop_untimed"));
    assert_eq!(instructions("sixteen_regions"), instructions("sixteen_regions_untimed"));
    assert_eq!(CodeObject::parse(&gpu.compiled.code_object).unwrap().sites(), []);
}
