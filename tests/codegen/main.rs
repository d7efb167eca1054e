//! Compiles real kernels and examines their instructions.
//!
//! The tests that run by default cover each distinct way of reading. The ignored ones, which CI
//! runs, add every other layout, the generic targets, an alias and the C baseline.

mod assembly;
mod compile;
mod divergence;
mod errors;
mod hazards;
mod reads;
mod recorder;
#[path = "../support/reference.rs"]
mod reference;

use assembly::Assembly;
use compile::Target;

/// The test kernels, built for one target.
struct Built {
    target: Target,
    assembly: Assembly,
    has_asm: bool,
}

fn check(target: Target) {
    let (assembly, code_object) = compile::kernels(target);
    // ELF: the OS ABI is HSA, the machine is AMDGPU, and the flags name the processor.
    let identity = (&code_object[..4], code_object[7], code_object[18], code_object[48]);
    assert_eq!(identity, (&b"\x7fELF"[..], 64, 224, target.processor().elf_machine()));

    let built = Built { target, assembly, has_asm: compile::rustc_minor() >= 98 };
    reads::check(&built);
    divergence::check(&built);
    hazards::check(&built);
    recorder::check(&built);
}

macro_rules! targets {
    ($($(#[$attribute:meta])* $name:ident $cpu:literal $lanes:literal;)+) => {$(
        mod $name {
            const TARGET: super::Target = super::Target { cpu: $cpu, lanes: $lanes };

            #[test]
            $(#[$attribute])*
            fn has_the_right_instructions() {
                super::check(TARGET);
            }

            #[test]
            #[ignore = "needs clang"]
            fn is_no_longer_than_c() {
                super::recorder::check_against_c(TARGET);
            }
        }
    )+};
}

targets! {
    gfx90a "gfx90a" 64;
    gfx942 "gfx942" 64;
    gfx1010 "gfx1010" 32;
    gfx1100 "gfx1100" 32;
    gfx1100_wave64 "gfx1100" 64;
    gfx1201 "gfx1201" 32;
    gfx1250 "gfx1250" 32;

    #[ignore = "slow"] gfx600 "gfx600" 64;
    #[ignore = "slow"] gfx700 "gfx700" 64;
    #[ignore = "slow"] fiji "fiji" 64;
    #[ignore = "slow"] gfx900 "gfx900" 64;
    #[ignore = "slow"] gfx908 "gfx908" 64;
    #[ignore = "slow"] gfx950 "gfx950" 64;
    #[ignore = "slow"] gfx1030 "gfx1030" 32;
    #[ignore = "slow"] gfx9_generic "gfx9-generic" 64;
    #[ignore = "slow"] gfx9_4_generic "gfx9-4-generic" 64;
    #[ignore = "slow"] gfx10_1_generic "gfx10-1-generic" 64;
    #[ignore = "slow"] gfx10_3_generic "gfx10-3-generic" 64;
    #[ignore = "slow"] gfx11_generic "gfx11-generic" 32;
    #[ignore = "slow"] gfx12_generic "gfx12-generic" 64;
}
