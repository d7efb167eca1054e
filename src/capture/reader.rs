//! Reads a capture in place.

use core::fmt;

use super::{CaptureError, HalfWritten, Header, Record};

/// A recorder's buffer, read in place and without allocation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Capture<'a> {
    header: Header,
    records: &'a [[u8; Record::BYTES]],
}

impl<'a> Capture<'a> {
    /// Reads the buffer at the start of `bytes`, which need no alignment.
    ///
    /// # Errors
    /// If they are empty, truncated, foreign, damaged, or from a later release.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, CaptureError> {
        let header = Header::parse(bytes)?;
        let (expected, found) = (header.buffer_bytes(), bytes.len() as u64);
        if found < expected {
            return Err(CaptureError::Truncated { expected, found });
        }
        let records = &bytes[Header::BYTES..].as_chunks().0[..header.stored() as usize];
        Ok(Self { header, records })
    }

    /// Reads the array that a kernel wrote.
    ///
    /// # Errors
    /// As [`from_bytes`](Self::from_bytes).
    pub fn from_words(words: &'a [u32]) -> Result<Self, CaptureError> {
        Self::from_bytes(as_bytes(words))
    }

    /// What the capture says of itself, and how many records were dropped.
    pub const fn header(&self) -> Header {
        self.header
    }

    /// The records, in the order in which waves claimed them.
    pub fn records(
        &self,
    ) -> impl ExactSizeIterator<Item = Result<Record, HalfWritten>> + Clone + use<'a> {
        let processor = self.header.processor();
        self.records.iter().map(move |bytes| Record::parse(processor, bytes))
    }
}

impl fmt::Debug for Capture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Capture").field("header", &self.header).finish_non_exhaustive()
    }
}

/// The bytes of a buffer, to save as a file.
pub const fn as_bytes(words: &[u32]) -> &[u8] {
    // SAFETY: the same memory for the same lifetime, and a `u32` is four initialised bytes.
    unsafe { core::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) }
}
