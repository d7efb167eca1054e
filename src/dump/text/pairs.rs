//! Anyone's own log of `NAME=0x...` or `NAME: 0x...`. A repeated name starts the next wave.

use std::{format, string::String, vec::Vec};

use super::lines::Line;
use super::scan::{self, Scanner};
use crate::dump::collector::{Collector, Sink};
use crate::dump::{Cell, Error, ErrorKind, Families, Format, Wave, cell_set};
use crate::{Register, gfx9};

/// Names that any log may use for something else.
const COMMON_WORDS: u64 = cell_set![Status, Mode; PcLo, PcHi, M0, Active];

/// So many waves of common words alone are a dump, whatever else follows.
const MOST_HELD: usize = 1024;

#[derive(Clone, Copy)]
enum Name {
    Cell(Cell),
    Pc,
    Exec,
}

impl Name {
    fn of(word: &[u8]) -> Option<Self> {
        match word {
            _ if word.eq_ignore_ascii_case(b"pc") => Some(Self::Pc),
            _ if word.eq_ignore_ascii_case(b"exec") => Some(Self::Exec),
            _ => Cell::from_name(word).map(Self::Cell),
        }
    }

    fn cells(self) -> u64 {
        match self {
            Self::Cell(cell) => cell.bit(),
            Self::Pc => cell_set![; PcLo, PcHi],
            Self::Exec => cell_set![; ExecLo, ExecHi],
        }
    }
}

#[derive(Default)]
pub struct Pairs {
    wave: Option<Wave>,
    /// Waves of common words alone. They count only if no other format turns up.
    held: Vec<Wave>,
    /// An error that, likewise, counts only if this is a log of pairs.
    held_error: Option<Error>,
    /// The cells of the wave before.
    expected: u64,
    /// For each name, by its first cell, the digits that it was last written with.
    widths: Vec<(u64, usize)>,
}

/// The value of `text`, or why it has none.
fn value(name: Name, text: &[u8]) -> Result<u64, &'static str> {
    let mut rest = Scanner(text);
    let has_prefix = rest.eat("0x").is_some();
    if let (true, Ok(digits)) = (has_prefix, rest.0.try_into())
        && let Some(word) = scan::hex8(digits)
    {
        return Ok(word.into());
    }
    let digits: Vec<u8> = rest.0.iter().copied().filter(|&byte| byte != b'_').collect();
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_hexdigit) {
        return Err("is not a hexadecimal number");
    }
    if !has_prefix && digits.len() > 1 && digits[0] != b'0' && digits.iter().all(u8::is_ascii_digit)
    {
        return Err("could be decimal or hexadecimal; write it with 0x");
    }
    let zeros = digits[..digits.len() - 1].iter().take_while(|&&digit| digit == b'0').count();
    match (name, scan::hex(&digits[zeros..])) {
        (Name::Cell(_), Some(value)) if value > u32::MAX.into() => Err("has more than 32 bits"),
        (_, Some(value)) => Ok(value),
        (_, None) => Err("has more than 64 bits"),
    }
}

/// Each known name in `text` with what is written after it, and whether the text ends there.
fn candidates(text: &[u8]) -> impl Iterator<Item = (&[u8], Name, &[u8], bool)> {
    let is_filler =
        |byte: u8| matches!(byte, b'"' | b'\'' | b' ' | b'\t' | b'*' | b'`') || !byte.is_ascii();
    memchr::memchr2_iter(b'=', b':', text).filter_map(move |sign| {
        let filler = text[..sign].iter().rev().take_while(|&&byte| is_filler(byte)).count();
        let word = scan::last_word(&text[..sign - filler]);
        let name = Name::of(word)?;
        let mut rest = Scanner(&text[sign + 1..]);
        rest.take_while(is_filler);
        let written = rest.word();
        let is_last = rest.0.is_empty();
        let has_prefix = Scanner(written).eat("0x").is_some();
        // Without 0x, words such as `failed` are prose, and `00000001 |` is a field cell of umr's.
        let is_number = has_prefix
            || written.iter().all(u8::is_ascii_hexdigit)
                && (written.iter().any(u8::is_ascii_digit) || written.len() >= 8)
                && !(text[sign] == b':' && written.len() == 8 && rest.blanks().eat("|").is_some());
        is_number.then_some((word, name, written, is_last))
    })
}

/// Whether a pair shows its line to be about a wave. Logs are full of "exit status: 1", "mode=0x3"
/// and "xcc_id: 0".
fn is_telling(word: &[u8], name: Name, written: &[u8], is_in_wave: bool) -> bool {
    let is_word = written.len() >= 8 || Scanner(written).eat("0x").is_some();
    let is_amds = match name {
        Name::Cell(Cell::Register(Register::Status)) => {
            // VALID is the same bit on every generation.
            value(name, written).is_ok_and(|status| gfx9::Status::from_bits(status as u32).valid())
        }
        Name::Cell(_) => false,
        Name::Pc | Name::Exec => true,
    };
    let is_capitals = !word.iter().any(u8::is_ascii_lowercase);
    match name.cells() & !COMMON_WORDS {
        0 => is_word && (is_in_wave || is_capitals || is_amds),
        _ => is_word || is_in_wave || is_capitals,
    }
}

impl Pairs {
    pub fn line(
        &mut self,
        line: Line<'_>,
        collector: &mut Collector<'_, impl Sink>,
    ) -> Result<(), Error> {
        let is_open = self.wave.is_some();
        if !candidates(line.text)
            .any(|(word, name, written, _)| is_telling(word, name, written, is_open))
        {
            return Ok(());
        }
        for (word, name, written, is_last) in candidates(line.text) {
            if self.wave.as_ref().is_some_and(|wave| wave.present & name.cells() != 0) {
                self.close(collector)?;
            }
            let is_cut = self.note_width(name, written.len()) && line.is_cut && is_last;
            let wave = self
                .wave
                .get_or_insert_with(|| Wave::new(Format::Pairs, Families::ALL, Some(line.number)));
            match (name, value(name, written)) {
                _ if is_cut || line.is_cut && is_last && written.eq_ignore_ascii_case(b"0x") => {
                    wave.is_partial = true
                }
                (Name::Cell(cell), Ok(word)) => wave.set(cell, word as u32),
                (Name::Pc, Ok(pc)) => wave.set_pc(pc),
                (Name::Exec, Ok(bits)) => wave.set_exec(bits),
                (_, Err(why)) => {
                    let [word, written] = [word, written]
                        .map(|text| String::from_utf8_lossy(&text[..text.len().min(40)]));
                    let error =
                        Error::from(ErrorKind::Malformed(format!("{word}={written} {why}")))
                            .at(Some(line.number));
                    if collector.notes.formats.contains(&Format::Pairs) {
                        return Err(error);
                    }
                    self.held_error.get_or_insert(error);
                }
            }
        }
        Ok(())
    }

    /// Whether this value is shorter than all earlier ones of its name, which had one length.
    fn note_width(&mut self, name: Name, width: usize) -> bool {
        let Some((_, usual)) = self.widths.iter_mut().find(|(cells, _)| *cells == name.cells())
        else {
            self.widths.push((name.cells(), width));
            return false;
        };
        let is_shorter = width < *usual && *usual >= "0x00000000".len();
        if width != *usual {
            *usual = 0;
        }
        is_shorter
    }

    fn close(&mut self, collector: &mut Collector<'_, impl Sink>) -> Result<(), Error> {
        let Some(wave) = self.wave.take() else { return Ok(()) };
        self.expected = wave.present;
        let is_dump =
            wave.present & !COMMON_WORDS != 0 || collector.notes.formats.contains(&Format::Pairs);
        self.held.push(wave);
        if is_dump || self.held.len() >= MOST_HELD && collector.notes.formats.is_empty() {
            self.release(collector)?;
        } else if !collector.notes.formats.is_empty() {
            self.held.clear();
        }
        Ok(())
    }

    fn release(&mut self, collector: &mut Collector<'_, impl Sink>) -> Result<(), Error> {
        self.held_error.take().map_or(Ok(()), Err)?;
        self.held.drain(..).try_for_each(|mut wave| collector.deliver(&mut wave))
    }

    /// Another format starts. A wave that could not be read was the tail of one of its waves.
    pub fn interrupt(&mut self, collector: &mut Collector<'_, impl Sink>) -> Result<(), Error> {
        if self.held_error.take().is_some()
            && let Some(wave) = &mut self.wave
        {
            wave.is_partial = true;
        }
        self.close(collector)?;
        self.held.clear();
        Ok(())
    }

    pub fn finish(&mut self, collector: &mut Collector<'_, impl Sink>) -> Result<(), Error> {
        if let Some(wave) = &mut self.wave {
            wave.is_partial |= wave.falls_short_of(self.expected);
        }
        self.close(collector)?;
        if collector.notes.formats.is_empty() { self.release(collector) } else { Ok(()) }
    }
}
