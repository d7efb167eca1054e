//! The outside evidence in `tests/data`.

use std::collections::BTreeMap;

/// The lines of a data file, less comments.
pub fn rows(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.lines().filter(|line| !line.starts_with('#'))
}

/// The register ids that LLVM names on `processor`, by name without `HW_REG_`.
pub fn llvm_ids(processor: &str) -> BTreeMap<&'static str, u32> {
    let (_, ids) = rows(include_str!("../data/llvm_ids.txt"))
        .map(|row| row.split_once(": ").unwrap())
        .find(|(processors, _)| processors.split(' ').any(|name| name == processor))
        .unwrap_or_else(|| panic!("no row for {processor}"));
    ids.split(' ')
        .map(|pair| pair.split_once('=').unwrap())
        .map(|(name, id)| (name, id.parse().unwrap()))
        .collect()
}
