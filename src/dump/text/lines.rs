//! Splits text into lines, less colour codes, in bounded memory.

use std::io::{self, Read};
use std::{vec, vec::Vec};

use memchr::{memchr, memchr_iter, memchr2, memchr3, memrchr2};

use crate::dump::{Error, limits};

/// One line, without its end.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a [u8],
    pub number: u64,
    /// The input ends here without a newline, so the last value may be cut short.
    pub is_cut: bool,
}

/// Bytes of which a line must hold one to be worth reading. It lets bulk data pass at search speed.
pub type Filter = [u8; 3];

pub struct Lines<R> {
    input: R,
    buffer: Vec<u8>,
    /// The unread bytes are `start..filled`, and those before `whole` form whole lines.
    start: usize,
    whole: usize,
    filled: usize,
    number: u64,
    cleaned: Vec<u8>,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            buffer: vec![0; 128 << 10],
            start: 0,
            whole: 0,
            filled: 0,
            number: 1,
            cleaned: Vec::new(),
        }
    }

    /// The next line that is not empty and passes `filter`.
    #[inline]
    pub fn next(&mut self, filter: Option<Filter>) -> Result<Option<Line<'_>>, Error> {
        loop {
            if self.start == self.whole && !self.refill()? {
                return Ok(None);
            }
            match (self.buffer[self.start], filter) {
                (end @ (b'\n' | b'\r'), _) => {
                    self.number += u64::from(end == b'\n');
                    self.start += 1;
                }
                (_, Some(filter)) if !self.skip_to(filter) => {}
                _ => return Ok(Some(self.take_line())),
            }
        }
    }

    /// The whole lines that are buffered and unread, colour codes and all.
    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.start..self.whole]
    }

    /// Passes over some whole lines of [`ahead`](Self::ahead).
    pub fn advance(&mut self, bytes: usize, newlines: u64) {
        self.start += bytes;
        self.number += newlines;
    }

    /// Moves to the next buffered line that passes `filter`, and says whether there is one.
    fn skip_to(&mut self, [one, two, three]: Filter) -> bool {
        let unread = &self.buffer[self.start..self.whole];
        let hit = memchr3(one, two, three, unread);
        let skipped = hit.map_or(unread.len(), |hit| {
            memrchr2(b'\n', b'\r', &unread[..hit]).map_or(0, |end| end + 1)
        });
        self.advance(skipped, newlines(&unread[..skipped]));
        hit.is_some()
    }

    #[inline]
    fn take_line(&mut self) -> Line<'_> {
        let unread = &self.buffer[self.start..self.whole];
        let mut length = memchr3(b'\n', b'\r', b'[', unread).unwrap_or(unread.len());
        let mut text = &unread[..length];
        if unread.get(length) == Some(&b'[') {
            length += memchr2(b'\n', b'\r', &unread[length..]).unwrap_or(unread.len() - length);
            remove_colours(&unread[..length], &mut self.cleaned);
            text = &self.cleaned;
        }
        self.start += length;
        Line { text, number: self.number, is_cut: length == unread.len() }
    }

    /// Reads until there is a whole line, and says whether there is any input left.
    fn refill(&mut self) -> Result<bool, Error> {
        self.buffer.copy_within(self.start..self.filled, 0);
        (self.filled, self.start, self.whole) = (self.filled - self.start, 0, 0);
        while self.whole == 0 {
            if self.filled > limits::LINE_BYTES {
                return Err(
                    Error::limit("bytes in one line", limits::LINE_BYTES).at(Some(self.number))
                );
            }
            if self.filled == self.buffer.len() {
                self.buffer.resize((2 * self.filled).min(limits::LINE_BYTES + 1), 0);
            }
            let unfilled = &mut self.buffer[self.filled..];
            match self.input.read(unfilled) {
                Ok(0) => {
                    self.whole = self.filled;
                    break;
                }
                Ok(count) => {
                    self.whole = memrchr2(b'\n', b'\r', &unfilled[..count])
                        .map_or(0, |end| self.filled + end + 1);
                    self.filled += count;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(self.whole > 0)
    }
}

pub fn newlines(text: &[u8]) -> u64 {
    // Summing in bytes lets the compiler count sixteen at once, with no set-up to pay on short runs.
    let count = |block: &[u8]| block.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
    if text.len() < 256 { count(text).into() } else { memchr_iter(b'\n', text).count() as u64 }
}

/// Copies `line` without codes such as `[32;1m`, and whatever a paste has left of their ESC.
fn remove_colours(mut line: &[u8], cleaned: &mut Vec<u8>) {
    const ESCAPES: [&str; 10] =
        ["\x1b", "^[", "\\033", "#033", "\\x1b", "\\u001b", "\\e", "ESC", "\u{241b}", "\u{fffd}"];

    cleaned.clear();
    while let Some(bracket) = memchr(b'[', line) {
        let after = &line[bracket + 1..];
        let digits = after.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b';')).count();
        // A bare `[m` is a code too, unless it starts a word such as `[mode]`.
        let is_code = matches!(after.get(digits), Some(b'm' | b'M' | b'K'))
            && (digits > 0
                || !after.get(1).is_some_and(u8::is_ascii_alphabetic)
                || line[..bracket].ends_with(b"\x1b"));
        if is_code {
            cleaned.extend_from_slice(&line[..bracket]);
            let escape = ESCAPES.iter().find(|escape| cleaned.ends_with(escape.as_bytes()));
            cleaned.truncate(cleaned.len() - escape.map_or(0, |escape| escape.len()));
            line = &after[digits + 1..];
        } else {
            cleaned.extend_from_slice(&line[..=bracket]);
            line = after;
        }
    }
    cleaned.extend_from_slice(line);
}
