//! Any text as a processor, then `NAME=word` arguments.

#![no_main]

use std::io;

use amdgcn_hwreg::Processor;
use amdgcn_hwreg::report::{Catalogue, Decoding};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut arguments = text.split(' ');
    let named = arguments.next().and_then(|name| name.parse().ok());
    let processor = named.unwrap_or(Processor::ALL[text.len() % Processor::ALL.len()]);
    if let Ok(catalogue) = Catalogue::new(named, arguments.clone()) {
        catalogue.write_text(io::sink()).unwrap();
    }
    match Decoding::new(processor, arguments) {
        Ok(decoding) => {
            decoding.write_text(io::sink()).and(decoding.write_json(io::sink())).unwrap()
        }
        Err(error) => assert!(!error.to_string().chars().any(char::is_control)),
    }
});
