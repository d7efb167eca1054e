//! Remembers the text around one wave's cells. umr prints it alike for every wave, so comparing
//! with it finds the next wave's values several times faster than reading each name again.

use std::{io::Read, vec, vec::Vec};

use super::lines::{self, Lines};
use super::scan::{self, Scanner};
use super::umr::listed_cell;
use crate::dump::Wave;

/// No list of cells is longer, even with quoting before each line.
const MOST_BYTES: usize = 2048;

/// Bytes compared at once.
const BLOCK: usize = 128;
const MOST_SHAPES: usize = 4;

#[derive(Default)]
pub struct Shapes {
    known: Vec<Shape>,
    misses: u64,
}

impl Shapes {
    /// Fills the empty `wave` from the lines ahead if they have a known shape, and says whether they do.
    /// `cells` are those of the last whole wave.
    #[inline]
    pub fn read(&mut self, lines: &mut Lines<impl Read>, wave: &mut Wave, cells: u64) -> bool {
        if let Some((bytes, newlines)) =
            self.known.iter_mut().find_map(|shape| shape.read(lines.ahead(), wave))
        {
            lines.advance(bytes, newlines);
            return true;
        }
        self.misses += 1;
        // Where timestamps make every wave differ, trying to learn each time would only cost.
        if self.misses.is_power_of_two()
            && let Some(shape) = Shape::learn(lines.ahead(), cells)
        {
            if self.known.len() == MOST_SHAPES {
                self.known.remove(0);
            }
            self.known.push(shape);
        }
        false
    }
}

struct Value {
    start: usize,
    cell_index: usize,
    /// The last digits that stood here, and their word. Half of a wave's cells are as in the one before.
    last: ([u8; 8], u32),
}

struct Shape {
    text: Vec<u8>,
    /// Zero over the digits, which may differ.
    mask: Vec<u8>,
    values: Vec<Value>,
    cells: u64,
    newlines: u64,
}

impl Shape {
    /// The shape of the lines at the start of `ahead`, if they hold the cells `expected` and nothing
    /// else that the parser would heed.
    fn learn(ahead: &[u8], cells: u64) -> Option<Self> {
        let mut expected = cells;
        let ahead = &ahead[..ahead.len().min(MOST_BYTES)];
        let mut values = Vec::new();
        for colon in memchr::memchr_iter(b':', ahead) {
            let Some(cell) = listed_cell(&ahead[..colon]) else { continue };
            expected = expected.checked_sub(cell.bit()).filter(|_| expected & cell.bit() != 0)?;
            Scanner(&ahead[colon + 1..]).eat(" ")?.word32()?;
            values.push(Value {
                start: colon + 2,
                cell_index: cell.index(),
                last: (*b"00000000", 0),
            });
            if expected == 0 {
                break;
            }
        }
        let last = values.last().filter(|_| expected == 0)?.start;
        let end = last + memchr::memchr2(b'\n', b'\r', &ahead[last..])?;
        // The rule before the next location line belongs to the shape too.
        let rule = Scanner(&ahead[end..]).take_while(|byte| b"-\r\n".contains(&byte));
        let text = &ahead[..=end + memchr::memrchr2(b'\n', b'\r', rule)?];
        // Every other mark that the parser knows needs a byte outside these, or a colon more.
        let is_plain =
            text.iter().all(|&byte| scan::is_word_byte(byte) || b" \t\r\n|:>-".contains(&byte));
        let has_only_cells = memchr::memchr_iter(b':', text).count() <= values.len() + 1;

        let mut mask = vec![0xff; text.len()];
        values.iter().for_each(|&Value { start, .. }| mask[start..start + 8].fill(0));
        let newlines = lines::newlines(text);
        (is_plain && has_only_cells).then(|| Self {
            text: text.to_vec(),
            mask,
            values,
            cells,
            newlines,
        })
    }

    /// If `ahead` starts with this shape, puts its values into `wave` and gives its bytes and newlines.
    #[inline]
    fn read(&mut self, ahead: &[u8], wave: &mut Wave) -> Option<(usize, u64)> {
        let text = ahead.get(..self.text.len())?;
        let differences = |start: usize| {
            let [new, old, mask] =
                [text, &self.text, &self.mask].map(|bytes| &bytes[start..start + BLOCK]);
            (0..BLOCK).fold(0, |all, index| all | (new[index] ^ old[index]) & mask[index])
        };
        // The last block overlaps the one before, which spares a slow loop over the remainder.
        let last = text.len().checked_sub(BLOCK)?;
        if (0..last).step_by(BLOCK).any(|start| differences(start) != 0) || differences(last) != 0 {
            return None;
        }
        for Value { start, cell_index, last } in &mut self.values {
            let digits = *text[*start..].first_chunk()?;
            if digits != last.0 {
                let Some(word) = scan::hex8(digits) else {
                    wave.values.fill(0);
                    return None;
                };
                *last = (digits, word);
            }
            wave.values[*cell_index] = last.1;
        }
        wave.present = self.cells;
        Some((text.len(), self.newlines))
    }
}
