//! The capture format, which the recorder and the reader share. It is stored data: a change needs a
//! new [`VERSION`], and the old ones must still open.

/// The first four bytes of a capture.
pub const MAGIC: [u8; 4] = *b"\x89HWR";
/// The format version that the recorder writes.
pub const VERSION: u32 = 1;
/// The words before the first record.
pub const HEADER_WORDS: usize = 8;
/// The words of one record.
pub const RECORD_WORDS: usize = 12;

/// The length of a buffer that holds `records` records.
pub const fn words_for(records: usize) -> usize {
    records.saturating_mul(RECORD_WORDS).saturating_add(HEADER_WORDS)
}

/// Word positions in the header.
pub mod header {
    pub const MAGIC: usize = 0;
    pub const VERSION: usize = 1;
    /// `EF_AMDGPU_MACH` in the low half, the wave size in the high half.
    pub const TARGET: usize = 2;
    /// The buffer's length in words.
    pub const LENGTH: usize = 3;
    /// How many bytes before [`COUNT`] the count lies, 0 or 4: an atomic must be aligned to its
    /// size, and an array of words need not be.
    pub const COUNT_SHIFT: usize = 4;
    /// The 64-bit count of words that waves have claimed for records, whether or not they fit.
    pub const COUNT: usize = 6;
}

/// Word positions in a record. It is written in three parts of four words, and no part of a whole
/// record is zero: STATUS has VALID, EXEC has the writing lane, and the seal has its mark.
pub mod record {
    pub const TAG: usize = 0;
    /// HW_ID or HW_ID1, then XCC_ID or the shader-engine message.
    pub const LOCATION: usize = 1;
    pub const STATUS: usize = 3;
    pub const EXEC: usize = 4;
    pub const WORKGROUP_ID: usize = 6;
    pub const TIME: usize = 9;
    pub const SEAL: usize = 11;
}

/// The bits of a record's last word.
pub mod seal {
    pub const WAVE_INDEX: u32 = 0xff;
    pub const TIMED: u32 = 1 << 8;
    pub const WAVE64: u32 = 1 << 9;
    /// The value of all other bits.
    pub const MARK: u32 = 0x5ea1_0000;
}

/// Two words as one number, the low one first.
#[inline(always)]
pub const fn join(words: &[u32], position: usize) -> u64 {
    words[position] as u64 | (words[position + 1] as u64) << 32
}

/// The little-endian words in `bytes`, which must be long enough.
#[inline(always)]
pub fn words_from<const COUNT: usize>(bytes: &[u8]) -> [u32; COUNT] {
    let words = &bytes.as_chunks().0[..COUNT];
    core::array::from_fn(|index| u32::from_le_bytes(words[index]))
}
