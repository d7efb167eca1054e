//! The binary formats.

pub mod capture;
pub mod debugfs;

/// Names a file that people give by mistake, by its first bytes.
pub fn container(head: &[u8]) -> Option<&'static str> {
    const KINDS: [(&[u8], &str); 6] = [
        (b"\x1f\x8b", "a gzip file (unpack it with zcat)"),
        (b"\x28\xb5\x2f\xfd", "a zstd file (unpack it with zstdcat)"),
        (b"\xfd7zXZ\0", "an xz file (unpack it with xzcat)"),
        (b"BZh91AY&SY", "a bzip2 file (unpack it with bzcat)"),
        (b"PK\x03\x04", "a zip archive (unpack it with unzip)"),
        (b"\x7fELF", "an ELF file, such as a code object or a core dump"),
    ];
    KINDS.iter().find(|(magic, _)| head.starts_with(magic)).map(|(_, kind)| *kind)
}
