//! Reading dumps, and the reports on them.

mod bad_input;
#[path = "../support/formats.rs"]
mod formats;
mod grammars;
mod meaning;
mod properties;
#[path = "../support/real.rs"]
mod real;
mod reports;

use amdgcn_hwreg::Processor;
use amdgcn_hwreg::dump::{self, Wave};

#[track_caller]
fn waves(input: impl AsRef<[u8]>, processor: Option<Processor>) -> Vec<Wave> {
    dump::parse(input.as_ref(), processor).unwrap()
}

#[track_caller]
fn only_wave(input: impl AsRef<[u8]>, processor: Option<Processor>) -> Wave {
    let [wave] = waves(input, processor).try_into().unwrap();
    wave
}

#[track_caller]
fn error(input: impl AsRef<[u8]>, processor: Option<Processor>) -> String {
    dump::parse(input.as_ref(), processor).unwrap_err().to_string()
}
