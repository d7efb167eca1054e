//! Named places in a kernel's source. A kernel holds only their ids; their text stays in the notes
//! of the code object.

use core::{fmt, num::NonZero};

use super::format::words_from;
use crate::text::named_enum;

named_enum! {
    /// What stands at a [`Site`].
    pub enum SiteKind {
        /// A `region!`.
        Region = "region",
        /// A `record!`.
        Record = "record",
        /// A `wave_assert!`.
        Assert = "assert",
    }
}

/// The number that stands for a [`Site`] in a kernel and in its capture.
///
/// It is a hash of the site's name and place, so a code object that has all of a capture's ids
/// names them rightly, whichever build it is from. Two sites whose hashes meet are refused
/// wherever names are loaded; for a pair, the odds of that are 1 in 16 million.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SiteId(NonZero<u32>);

impl SiteId {
    /// The low bits, which hold the kind. A region's are zero, which leaves its log entry room for
    /// more of the clock.
    pub(crate) const KIND_MASK: u32 = 0x3f;

    /// The high bits, which a new id leaves zero so that one instruction can add it to the clock.
    pub(super) const SPARE_BITS: u32 = 2;

    /// The id with these bits, if there is one.
    #[inline(always)]
    pub const fn from_bits(bits: u32) -> Option<Self> {
        match NonZero::new(bits) {
            Some(id) if ((bits & Self::KIND_MASK) as usize) < SiteKind::ALL.len() => Some(Self(id)),
            _ => None,
        }
    }

    /// The id as a capture stores it.
    #[inline(always)]
    pub const fn bits(self) -> u32 {
        self.0.get()
    }

    /// What stands at the site.
    #[inline]
    pub const fn kind(self) -> SiteKind {
        SiteKind::ALL[(self.bits() & Self::KIND_MASK) as usize]
    }
}

impl fmt::Display for SiteId {
    /// As in `region 0x1f3a9c40`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:#010x}", self.kind(), self.bits())
    }
}

/// A region, named record or assert in a kernel's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Site<'a> {
    /// The number that stands for it.
    pub id: SiteId,
    /// Its name, or an assert's text.
    pub name: &'a str,
    /// Its file, as `file!()` gives it.
    pub file: &'a str,
    /// Its line, from 1.
    pub line: u32,
    /// Its column, from 1.
    pub column: u32,
}

/// The id, the line, the column, and the lengths of the name and the file in 16 bits each.
const FIXED_BYTES: usize = 16;

impl<'a> Site<'a> {
    /// The owner of the ELF notes that hold a code object's sites, one each.
    pub const NOTE_NAME: &'static str = "hwreg";

    /// Their type.
    pub const NOTE_TYPE: u32 = 1;

    /// The most bytes in a name or a file's path.
    pub const MAX_TEXT_BYTES: usize = 16_384;

    #[doc(hidden)]
    pub const fn new(
        kind: SiteKind,
        name: &'a str,
        (module, code): (&str, &str),
        (file, line, column): (&'a str, u32, u32),
    ) -> Self {
        assert!(
            name.len() <= Self::MAX_TEXT_BYTES && file.len() <= Self::MAX_TEXT_BYTES,
            "a name has at most 16,384 bytes"
        );
        let (row, offset) = (line.to_le_bytes(), column.to_le_bytes());
        // All sites in one use of a macro have its place, so only their code tells them apart.
        let code = match code.as_bytes().split_at_checked(Self::MAX_TEXT_BYTES) {
            Some((start, _)) => start,
            None => code.as_bytes(),
        };
        let hash =
            hash(&[name.as_bytes(), module.as_bytes(), file.as_bytes(), &row, &offset, code]);
        let bits = match hash >> SiteId::SPARE_BITS & !SiteId::KIND_MASK {
            0 => SiteId::KIND_MASK + 1,
            bits => bits,
        };
        Self { id: SiteId::from_bits(bits | kind as u32).unwrap(), name, file, line, column }
    }

    /// Its length in a code object, which is a whole number of words.
    pub const fn encoded_len(&self) -> usize {
        (FIXED_BYTES + self.name.len() + self.file.len()).next_multiple_of(4)
    }

    #[doc(hidden)]
    pub const fn note<const LENGTH: usize>(&self) -> SiteNote<LENGTH> {
        let mut note = SiteNote {
            header: [Self::NOTE_NAME.len() as u32 + 1, LENGTH as u32, Self::NOTE_TYPE],
            name: [0; _],
            site: [0; _],
        };
        put(&mut note.name, Self::NOTE_NAME.as_bytes());
        self.encode(&mut note.site);
        note
    }

    /// Fills `bytes`, which are [`encoded_len`](Self::encoded_len) zeros.
    pub(crate) const fn encode(&self, mut bytes: &mut [u8]) {
        let lengths = self.name.len() as u32 | (self.file.len() as u32) << 16;
        let fixed = [self.id.bits(), self.line, self.column, lengths];
        let mut index = 0;
        while index < fixed.len() {
            bytes = put(bytes, &fixed[index].to_le_bytes());
            index += 1;
        }
        put(put(bytes, self.name.as_bytes()), self.file.as_bytes());
    }

    /// Says that this site and `other` cannot be told apart.
    #[cfg(any(dump, all(mock, recording)))]
    pub(crate) fn conflict_with(&self, other: &Site<'_>) -> impl fmt::Display {
        fmt::from_fn(move |f| write!(f, "{self} and {other} have the same id; rename one of them"))
    }

    /// The site at the start of `bytes`, if they hold a whole one.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (fixed, text) = bytes.split_at_checked(FIXED_BYTES)?;
        let [id, line, column, lengths] = words_from(fixed);
        let (name, rest) = text.split_at_checked(lengths as usize & 0xffff)?;
        let file = rest.get(..lengths as usize >> 16)?;
        let (name, file) = (str::from_utf8(name).ok()?, str::from_utf8(file).ok()?);
        let site = Self { id: SiteId::from_bits(id)?, name, file, line, column };
        (name.len().max(file.len()) <= Self::MAX_TEXT_BYTES).then_some(site)
    }
}

impl fmt::Display for Site<'_> {
    /// As in `"mainloop" (src/lib.rs:31:13)`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\" ({}:{}:{})", self.name, self.file, self.line, self.column)
    }
}

/// A site as an ELF note. Of a kernel's unused data, the linker keeps only notes.
#[derive(Debug)]
#[repr(C)]
pub struct SiteNote<const LENGTH: usize> {
    header: [u32; 3],
    name: [u8; (Site::NOTE_NAME.len() + 1).next_multiple_of(4)],
    site: [u8; LENGTH],
}

/// Copies `part` to the start of `bytes`, and gives the rest.
const fn put<'b>(bytes: &'b mut [u8], part: &[u8]) -> &'b mut [u8] {
    let (head, rest) = bytes.split_at_mut(part.len());
    head.copy_from_slice(part);
    rest
}

/// A multiply-and-fold hash. It has to run in `const`, with no dependency.
const fn hash(mut parts: &[&[u8]]) -> u32 {
    const fn mix(state: u64, value: u64) -> u64 {
        let product = (state ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ product >> 29
    }

    let mut state = 1;
    while let [part, later @ ..] = parts {
        let mut bytes = *part;
        while let [byte, rest @ ..] = bytes {
            (state, bytes) = (mix(state, *byte as u64), rest);
        }
        (state, parts) = (mix(state, 0x100), later);
    }
    (mix(state, 0) >> 32) as u32
}
