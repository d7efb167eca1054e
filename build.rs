//! Tells the crate what no built-in cfg does: the processor, and whether `asm!` serves amdgpu.

use std::{env, process::Command};

macro_rules! processors {
    ($($variant:ident $name:literal $machine:literal $family:ident $($alias:literal)* $(| $($product:literal)+)?;)+) => {
        /// Each processor's name, then its aliases.
        const NAMES: &[&[&str]] = &[$(&[$name, $($alias),*]),+];
    };
}
include!("src/processor/list.rs");

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let gpu = variable("CARGO_CFG_TARGET_ARCH") == "amdgpu";
    let has_std = !gpu && variable("CARGO_CFG_TARGET_OS") != "none";
    let mock = has_std && env::var_os("CARGO_FEATURE_STD").is_some();

    declare_cfg("gpu", gpu);
    declare_cfg("gpu_asm", gpu && compiler_has_asm());
    declare_cfg("mock", mock);
    declare_cfg("readable", gpu || mock);
    declare_cfg("dump", mock && env::var_os("CARGO_FEATURE_DUMP").is_some());

    if gpu {
        let flags = variable("CARGO_ENCODED_RUSTFLAGS");
        match processor(target_cpu(flags.split('\x1f'))) {
            Ok(name) => println!("cargo::rustc-env=AMDGCN_HWREG_PROCESSOR={name}"),
            Err(problem) => println!(
                "cargo::error={problem}, and register ids differ between processors: add \
                 -Ctarget-cpu=gfx942 (or yours, as `rocminfo` names it) to RUSTFLAGS"
            ),
        }
    }
}

/// The processor's own name. An unknown one is refused here, because LLVM only warns of it and
/// then crashes on `core`, before this crate is compiled.
fn processor(cpu: Option<String>) -> Result<&'static str, String> {
    let cpu = cpu.ok_or("no processor is set")?;
    let names = NAMES.iter().find(|names| names.contains(&cpu.as_str()));
    names.map(|names| names[0]).ok_or(format!("the processor `{cpu}` is unknown"))
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn declare_cfg(name: &str, enabled: bool) {
    println!("cargo::rustc-check-cfg=cfg({name})");
    if enabled {
        println!("cargo::rustc-cfg={name}");
    }
}

/// The last `target-cpu` among the flags, in any spelling that rustc takes.
fn target_cpu<'a>(flags: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut flags = expand_argument_files(flags).into_iter();
    let mut cpu = None;
    while let Some(flag) = flags.next() {
        let option = match flag.strip_prefix("--codegen") {
            Some(rest) => Some(rest.strip_prefix('=').unwrap_or(rest)),
            // Switches without a value may share the dash: -OCtarget-cpu=...
            None => flag
                .strip_prefix('-')
                .and_then(|short| short.trim_start_matches(['O', 'g', 'v']).strip_prefix('C')),
        };
        let option = match option {
            Some("") => flags.next().unwrap_or_default(),
            Some(attached) => attached.to_owned(),
            None => continue,
        };
        if let Some(("target-cpu" | "target_cpu", name)) = option.split_once('=') {
            cpu = Some(name.to_owned());
        }
    }
    cpu
}

/// Replaces each `@path` with that file's lines, as rustc does.
fn expand_argument_files<'a>(flags: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut expanded = Vec::new();
    for flag in flags {
        let Some(path) = flag.strip_prefix('@') else {
            expanded.push(flag.to_owned());
            continue;
        };
        println!("cargo::rerun-if-changed={path}");
        match std::fs::read_to_string(path) {
            Ok(text) => expanded.extend(text.lines().map(str::to_owned)),
            Err(error) => println!("cargo::error=cannot read the flags in {path}: {error}"),
        }
    }
    expanded
}

/// Early 1.98 nightlies may lack `asm!`, and the intrinsic is right everywhere, so they get that.
fn compiler_has_asm() -> bool {
    let output = Command::new(variable("RUSTC")).arg("--version").output();
    let version = output.map(|output| output.stdout).unwrap_or_default();
    let version = String::from_utf8_lossy(&version);
    let minor = version.split('.').nth(1).and_then(|minor| minor.parse().ok());
    let first_with_asm: u32 = if version.contains("nightly") { 99 } else { 98 };
    minor >= Some(first_with_asm)
}
