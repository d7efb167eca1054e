//! Remembers the text around one wave's cells. umr prints it alike for every wave, so comparing
//! with it finds the next wave's values several times faster than reading each name again.

use std::{vec, vec::Vec};

use super::scan::{self, Scanner};
use super::umr::listed_cell;
use crate::dump::Wave;

/// No list of cells is longer, even with quoting before each line.
const MOST_BYTES: usize = 2048;

pub struct Shape {
    text: Vec<u8>,
    /// Zero over the digits, which may differ.
    mask: Vec<u8>,
    /// Where each value starts, and the index of its cell.
    values: Vec<(usize, usize)>,
    cells: u64,
    pub newlines: u64,
}

impl Shape {
    /// The shape of the lines at the start of `ahead`, if they hold the cells `expected` and nothing
    /// else that the parser would heed.
    pub fn learn(ahead: &[u8], cells: u64) -> Option<Self> {
        let mut expected = cells;
        let ahead = &ahead[..ahead.len().min(MOST_BYTES)];
        let mut values = Vec::new();
        for colon in memchr::memchr_iter(b':', ahead) {
            let Some(cell) = listed_cell(&ahead[..colon]) else { continue };
            expected = expected.checked_sub(cell.bit()).filter(|_| expected & cell.bit() != 0)?;
            Scanner(&ahead[colon + 1..]).eat(" ")?.word32()?;
            values.push((colon + 2, cell.index()));
            if expected == 0 {
                break;
            }
        }
        let last = values.last().filter(|_| expected == 0)?.0;
        let text = &ahead[..=last + memchr::memchr2(b'\n', b'\r', &ahead[last..])?];
        // Every other mark that the parser knows needs a byte outside these, or a colon more.
        let is_plain =
            text.iter().all(|&byte| scan::is_word_byte(byte) || b" \t\r\n|:>".contains(&byte));
        let has_only_cells = memchr::memchr_iter(b':', text).count() <= values.len() + 1;

        let mut mask = vec![0xff; text.len()];
        values.iter().for_each(|&(start, _)| mask[start..start + 8].fill(0));
        let newlines = memchr::memchr_iter(b'\n', text).count() as u64;
        (is_plain && has_only_cells).then(|| Self {
            text: text.to_vec(),
            mask,
            values,
            cells,
            newlines,
        })
    }

    /// If `ahead` starts with this shape, puts its values into `wave` and gives its length.
    #[inline]
    pub fn read(&self, ahead: &[u8], wave: &mut Wave) -> Option<usize> {
        let text = ahead.get(..self.text.len())?;
        let differences = text
            .iter()
            .zip(&self.text)
            .zip(&self.mask)
            .fold(0, |all, ((new, old), mask)| all | (new ^ old) & mask);
        if differences != 0 {
            return None;
        }
        let mut words = [0; _];
        for &(start, index) in &self.values {
            words[index] = scan::hex8(*text[start..].first_chunk()?)?;
        }
        (wave.present, wave.values) = (self.cells, words);
        Some(text.len())
    }
}
