//! umr's old table: one heading, then a row per wave of five decimal ids and hexadecimal words.

use std::vec::Vec;

use super::lines::Line;
use super::scan::{self, Scanner};
use super::umr::{BEFORE_WGPS, OLD_FORMS, WITH_WGPS};
use crate::dump::collector::{Collector, Sink};
use crate::dump::{Cell, Error, Format, Wave};

#[derive(Default)]
pub struct Table {
    has_wgps: bool,
    /// The columns after `WAVE#`; `None` for one that is not known.
    columns: Vec<Option<Cell>>,
}

/// Reads `SE SH CU SIMD WAVE# WAVE_STATUS ...`, given the text around the first "WAVE".
pub fn heading(before: &[u8], mut after: Scanner<'_>) -> Option<Table> {
    let columns = after.eat("#")?.tokens().map(Cell::from_name).collect::<Vec<_>>();
    let [.., unit, simd] = Scanner(before).tokens().collect::<Vec<_>>()[..] else { return None };
    let has_wgps = unit.eq_ignore_ascii_case(b"wgp");
    (simd.eq_ignore_ascii_case(b"simd") && (has_wgps || unit.eq_ignore_ascii_case(b"cu")))
        .then_some(Table { has_wgps, columns })
}

/// The value of a token of one or two decimal digits.
fn id(token: &[u8]) -> Option<u64> {
    let mut rest = Scanner(token);
    rest.decimal().filter(|_| token.len() <= 2 && rest.0.is_empty())
}

impl Table {
    /// Delivers the line's wave, and says whether it has one.
    pub fn row(
        &self,
        line: Line<'_>,
        collector: &mut Collector<'_, impl Sink>,
    ) -> Result<bool, Error> {
        // A row is found by its shape, whatever comes before it: five ids, then a word.
        let mut tokens = Scanner(line.text).tokens().peekable();
        let mut ids = [None; 5];
        let word = |token: &[u8]| Scanner(token).word32();
        while let Some(token) = tokens.next_if(|token| ids.contains(&None) || word(token).is_none())
        {
            ids.rotate_left(1);
            // Quoting may touch the first id, as in `>0 0 6 0 3`.
            ids[4] = id(&token[token.iter().take_while(|byte| b">|`".contains(byte)).count()..]);
            if line.is_cut
                && tokens.peek().is_some_and(|next| next.len() > 2)
                && !ids.contains(&None)
            {
                break;
            }
        }
        if ids.contains(&None) {
            return Ok(false);
        }

        let [se, sa, unit, simd, slot] = ids;
        let (families, wgp, cu) = if self.has_wgps {
            (WITH_WGPS & OLD_FORMS, unit, None)
        } else {
            (BEFORE_WGPS, None, unit)
        };
        let mut wave = Wave::new(Format::UmrTable, families, Some(line.number));
        wave.stated_place = scan::place([se, sa, wgp, cu, simd, slot])?;
        let mut count = 0;
        for (column, word) in self.columns.iter().zip(tokens.map_while(word)) {
            column.inspect(|&cell| wave.set(cell, word));
            count += 1;
        }
        if count == 0 && !line.is_cut {
            return Ok(false);
        }
        wave.is_partial = count < self.columns.len();
        collector.deliver(&mut wave).map(|()| true)
    }
}
