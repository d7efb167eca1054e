//! build.rs finds the processor in every spelling that rustc takes.

use std::{fs, process::Command};

#[test]
fn the_last_target_cpu_wins_in_any_spelling() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("build");
    let built = Command::new("rustc")
        .args(["--edition=2024", concat!(env!("CARGO_MANIFEST_DIR"), "/build.rs"), "-o"])
        .arg(&script)
        .status();
    assert!(built.unwrap().success());
    let run = |flags: &str| {
        let mut command = Command::new(&script);
        command
            .env("CARGO_CFG_TARGET_ARCH", "amdgpu")
            .env("RUSTC", "rustc")
            .env("CARGO_ENCODED_RUSTFLAGS", flags.replace(' ', "\x1f"));
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    };

    let file = folder.path().join("flags");
    fs::write(&file, "-C\ntarget-cpu=gfx803\n").unwrap();
    for flags in [
        "-Ctarget-cpu=gfx803",
        "-C target-cpu=fiji",
        "-Ctarget_cpu=gfx803",
        "--codegen target-cpu=gfx803",
        "--codegen=target-cpu=polaris10",
        "-OCtarget-cpu=gfx803",
        "-Ctarget-cpu=gfx942 -Copt-level=2 -C target-cpu=gfx803 -Ztune-cpu=gfx900",
        "-Ctarget-cpu=gfx803 -Clink-arg=target-cpu=gfx942 --cfg target-cpu=gfx942",
        &format!("-Ctarget-cpu=gfx942 @{}", file.display()),
    ] {
        assert!(run(flags).contains("AMDGCN_HWREG_PROCESSOR=gfx803\n"), "{flags}");
    }
    for (flags, problem) in [
        ("", "no processor is set"),
        ("-Ctarget-cpu=gfx942 -Ctarget-cpu=generic", "the processor `generic` is unknown"),
        ("-Ctarget-cpu=GFX942", "the processor `GFX942` is unknown"),
        ("-Ctarget-cpu=mi300x", "the processor `mi300x` is unknown"),
    ] {
        let output = run(flags);
        assert!(
            output.contains(&format!("cargo::error={problem}"))
                && output.contains("add -Ctarget-cpu="),
            "{output}"
        );
    }
}
