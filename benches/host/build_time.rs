//! A clean kernel build, beside one that needs only bitfield-struct.

use std::{fs, process::Command};

use crate::{compare, is_wanted};

const WITH_CRATE: (&str, &str) = (
    concat!("amdgcn-hwreg = { path = '", env!("CARGO_MANIFEST_DIR"), "' }"),
    "amdgcn_hwreg::hw_id().cu()",
);
const WITHOUT: (&str, &str) = (
    "bitfield-struct = '0.13'",
    "{ #[bitfield_struct::bitfield(u32)] struct Id { cu: u16, rest: u16 } Id::from_bits(unsafe { *out }).cu().into() }",
);

fn build((dependency, value): (&str, &str)) {
    let folder = tempfile::tempdir().unwrap();
    let manifest = format!(
        "package = {{ name = 'kernel', edition = '2024' }}\nlib = {{ path = 'lib.rs', crate-type = ['cdylib'] }}\n\
         profile.release.lto = true\ndependencies.{dependency}"
    );
    let source = format!(
        r#"#![no_std] #![feature(abi_gpu_kernel)]
        #[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! {{ loop {{}} }}
        #[unsafe(no_mangle)] unsafe extern "gpu-kernel" fn kernel(out: *mut u32) {{ let value = {value}; unsafe {{ *out = value }} }}"#
    );
    fs::write(folder.path().join("Cargo.toml"), manifest)
        .and_then(|()| fs::write(folder.path().join("lib.rs"), source))
        .unwrap();
    let mut cargo = Command::new("cargo");
    cargo.args([
        "build",
        "--quiet",
        "--release",
        "--target",
        "amdgcn-amd-amdhsa",
        "-Zbuild-std=core",
        "--target-dir",
        "target",
    ]);
    cargo.current_dir(&folder).env("RUSTC_BOOTSTRAP", "1").env("RUSTFLAGS", "-Ctarget-cpu=gfx942");
    assert!(cargo.status().unwrap().success());
}

pub fn run() {
    let name = "a clean kernel build";
    if is_wanted(name) {
        compare(name, "bitfield-struct alone", 3, || build(WITH_CRATE), || build(WITHOUT));
    }
}
