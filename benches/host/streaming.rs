//! Time and memory of a summary from a pipe, as the input grows tenfold.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use amdgcn_hwreg::Processor::Gfx1100;

use crate::commands::HWREG;
use crate::inputs::{waves, write_capture, write_text};
use crate::is_wanted;

/// Prints the processor time and peak memory that GNU time reports, which leave out the generator.
fn measure(name: &str, feed: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    if !is_wanted(name) {
        return;
    }
    let mut time = Command::new("/usr/bin/time");
    time.args(["-f", "%U %S %M", HWREG, "summary"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let mut child = time.spawn().expect("GNU time is installed");
    feed(&mut io::BufWriter::with_capacity(1 << 16, child.stdin.take().unwrap())).unwrap();
    let report = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    let figures: Vec<f64> =
        report.split_whitespace().map(|figure| figure.parse().expect(&report)).collect();
    println!("| {name} | {:.2} s | {:.1} MB |", figures[0] + figures[1], figures[2] / 1000.0);
}

pub fn run() {
    for (kind, pcs) in [("500 PCs", 500), ("every PC different", u32::MAX)] {
        for megabytes in [200, 2000] {
            let texts = waves(Gfx1100, pcs).map(|sample| sample.umr());
            measure(&format!("{megabytes} MB of piped umr, {kind}"), |pipe| {
                write_text(pipe, megabytes * 1_000_000, texts)
            });
        }
    }
    for megabytes in [200, 2000] {
        measure(&format!("{megabytes} MB of piped records"), |pipe| {
            write_capture(pipe, megabytes * 1_000_000 / 48)
        });
    }
}
