//! Compiles the kernels in `tests/kernels`, and the C baseline.
//!
//! `HWREG_TOOLCHAIN` names a rustup toolchain to use in place of the one that runs the tests.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use amdgcn_hwreg::{Family, Processor, Register};

use crate::assembly::Assembly;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// gfx6 has no flat addresses, and `compiler_builtins` does not compile without them.
const BUILTINS_FOR_GFX6: &str = r#"profile.release.package.compiler_builtins.rustflags=["-Ctarget-feature=+flat-address-space"]"#;

/// A `-Ctarget-cpu` name and a wave size.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub cpu: &'static str,
    pub lanes: u32,
}

impl Target {
    pub fn processor(self) -> Processor {
        self.cpu.parse().unwrap()
    }

    fn asks_for_wave64(self) -> bool {
        self.lanes == 64 && self.processor().family() >= Family::Gfx10_1
    }
}

/// `cargo` or `rustc` from the toolchain under test.
fn tool(name: &str) -> Command {
    let mut command = Command::new(name);
    if let Ok(toolchain) = env::var("HWREG_TOOLCHAIN") {
        command.env("RUSTUP_TOOLCHAIN", toolchain);
    }
    command
}

fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(
        output.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// The minor version of the compiler under test.
pub fn rustc_minor() -> u32 {
    stdout_of(tool("rustc").arg("--version")).split('.').nth(1).unwrap().parse().unwrap()
}

/// A build folder that is this caller's alone while it lives. There are two, so that builds overlap
/// and yet share their host dependencies.
struct Folder {
    path: PathBuf,
    _lock: fs::File,
}

impl Folder {
    fn for_flags(flags: &str) -> Self {
        let half = flags.bytes().map(u32::from).sum::<u32>() % 2;
        let path =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("gpu-{}-{half}", rustc_minor()));
        fs::create_dir_all(&path).unwrap();
        let lock = fs::File::create(path.join("lock")).unwrap();
        lock.lock().unwrap();
        Self { path, _lock: lock }
    }

    fn cargo(&self, subcommand: &str, flags: &str) -> Command {
        let sysroot = stdout_of(tool("rustc").args(["--print", "sysroot"]));
        let sources = Path::new(sysroot.trim()).join("lib/rustlib/src/rust");
        assert!(
            sources.exists(),
            "rust-src is not installed: `tests/run` installs it and runs the tests"
        );

        let mut command = tool("cargo");
        command
            .current_dir(Path::new(ROOT).join("tests/kernels"))
            .args([
                subcommand,
                "--release",
                "--target",
                "amdgcn-amd-amdhsa",
                "-Zbuild-std=core",
                "--target-dir",
            ])
            .arg(&self.path)
            .env("RUSTC_BOOTSTRAP", "1")
            .env_remove("CARGO_ENCODED_RUSTFLAGS")
            .env("RUSTFLAGS", format!("{flags} -Zmerge-functions=disabled"));
        command
    }
}

/// The kernels' instructions, and the linked code object.
pub fn kernels(target: Target) -> (Assembly, Vec<u8>) {
    let feature = if target.asks_for_wave64() { " -Ctarget-feature=+wavefrontsize64" } else { "" };
    let flags = format!("-Ctarget-cpu={}{feature}", target.cpu);
    let folder = Folder::for_flags(&flags);
    let listing = folder.path.join(format!("{}-{}.s", target.cpu, target.lanes));
    let mut cargo = folder.cargo("rustc", &flags);
    if target.processor().family() == Family::Gfx6 {
        cargo.args(["-Zprofile-rustflags", "--config", BUILTINS_FOR_GFX6]);
    }
    stdout_of(cargo.arg("--").arg(format!("--emit=asm={}", listing.display())));
    let code_object =
        fs::read(folder.path.join("amdgcn-amd-amdhsa/release/test_kernels.elf")).unwrap();
    (Assembly::parse(fs::read_to_string(listing).unwrap()), code_object)
}

/// The messages of a build that must fail.
pub fn errors(flags: &str, features: &str) -> String {
    let folder = Folder::for_flags(flags);
    let Output { status, stderr, .. } =
        folder.cargo("build", flags).args(["--features", features]).output().unwrap();
    assert!(!status.success(), "the build with `{flags}` and `{features}` succeeded");
    String::from_utf8(stderr).unwrap()
}

/// `benches/gpu/baseline.c`, built by `$CLANG`, or else by `clang-22`.
pub fn baseline(target: Target) -> Assembly {
    let processor = target.processor();
    let firsts = [
        (Family::Gfx12, 12),
        (Family::Gfx11, 11),
        (Family::Gfx10_1, 10),
        (Family::Gfx9, 9),
        (Family::Gfx8, 8),
    ];
    let major = firsts
        .into_iter()
        .find(|(first, _)| processor.family() >= *first)
        .map_or(7, |(_, major)| major);
    let mut clang = Command::new(env::var("CLANG").unwrap_or("clang-22".into()));
    clang
        .args(["-target", "amdgcn-amd-amdhsa", "-nogpulib", "-O3", "-S", "-o", "-"])
        .args([
            format!("-mcpu={processor}"),
            format!("-DGFX={major}"),
            format!("-DMACHINE={}", processor.elf_machine()),
        ])
        .args(processor.has(Register::XccId).then_some("-DXCC"))
        .args(target.asks_for_wave64().then_some("-mwavefrontsize64"))
        .arg(Path::new(ROOT).join("benches/gpu/baseline.c"));
    Assembly::parse(stdout_of(&mut clang))
}
