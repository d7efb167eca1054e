//! umr's wave listing: a location line, then cells such as `ixSQ_WAVE_STATUS: 00010c20 |`.
//!
//! The old verbose form has cells such as `pc_hi: 00000001 |`, and gives the other registers in
//! headings such as `HW_ID[08702700]:`. In both, the field cells under a heading are not read.

use std::io::Read;

use memchr::{memchr, memchr_iter};

use super::lines::{Filter, Line, Lines};
use super::scan::{self, Scanner};
use super::umr_shape::Shapes;
use crate::Family::*;
use crate::dump::collector::{Collector, Sink};
use crate::dump::{Cell, Error, Families, Format, Plain, Wave, cell_set};
use crate::{Place, Register};

pub const BEFORE_WGPS: Families = Families::between(Gfx6, Gfx950);
pub const WITH_WGPS: Families = Families::since(Gfx10_1);
/// umr had dropped its old forms when it learnt gfx12.
pub const OLD_FORMS: Families = Families::between(Gfx6, Gfx11);

const ALWAYS: u64 = cell_set![Status, GprAlloc, LdsAlloc, IbSts; PcLo, PcHi, ExecLo, ExecHi, M0];
const GCN: u64 = ALWAYS | cell_set![HwId, Trapsts; InstDw0, InstDw1, IbDbg0];
const RDNA: u64 = ALWAYS | cell_set![HwId1, HwId2, IbSts2; IbDbg1];
const MODE: u64 = cell_set![Mode;];

/// The cells that a whole wave has, MODE apart, and the families that list just these.
const LISTS: [(u64, Families); 5] = [
    (GCN | cell_set![; TbaLo, TbaHi, TmaLo, TmaHi], Families::between(Gfx6, Gfx8)),
    (GCN, Families::between(Gfx9, Gfx950)),
    (RDNA | cell_set![Trapsts; InstDw0], Families::between(Gfx10_1, Gfx10_3)),
    (RDNA | cell_set![Trapsts;], Families::between(Gfx11, Gfx11)),
    (RDNA | cell_set![StatePriv, ExcpFlagPriv, ExcpFlagUser, TrapCtrl;], Families::since(Gfx12)),
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    /// The location line has just come.
    #[default]
    Heading,
    /// No cell has come yet.
    Start,
    Cells,
    /// Fields, registers and code after the cells of the current form.
    Rest,
    OldCells,
    OldHeadings,
}

#[derive(Default)]
pub struct Umr {
    wave: Option<Wave>,
    section: Section,
    has_broken_cell: bool,
    /// The cells of the last whole wave.
    expected: u64,
    shapes: Shapes,
}

/// Reads `se0.sh0.cu2.simd0.wave0`, given the text around "wave".
#[inline(always)]
pub fn heading(
    before: &[u8],
    mut after: Scanner<'_>,
    line: Line<'_>,
) -> Result<Option<Place>, Error> {
    let mut ids = || {
        let wave = after.decimal()?;
        // From the right, because anything may come before it.
        let mut rest = before;
        let mut part = || {
            let word = scan::last_word(rest.strip_suffix(b".")?);
            rest = &rest[..rest.len() - word.len() - 1];
            Some(Scanner(word))
        };
        let simd = part()?.eat("simd")?.decimal()?;
        let (mut unit, mut array) = (part()?, part()?);
        let (wgp, cu) = if unit.eat("wgp").is_some() {
            (Some(unit.decimal()?), None)
        } else {
            (None, Some(unit.eat("cu")?.decimal()?))
        };
        let sa = if array.eat("sa").is_some() {
            array.decimal()?
        } else {
            array.eat("sh")?.decimal()?
        };
        // Cut off here, `wave12` would read as `wave1`.
        let wave = Some(wave).filter(|_| !(line.is_cut && after.0.is_empty()));
        Some([Some(part()?.eat("se")?.decimal()?), Some(sa), wgp, cu, Some(simd), wave])
    };
    ids().map(scan::place).transpose()
}

/// Whether this "wave" is in a cell, as when a paste starts below the location line.
pub fn has_cells(before: &[u8], mut after: Scanner<'_>) -> bool {
    after.word();
    scan::last_word(before).eq_ignore_ascii_case(b"ixsq_")
        && after.eat(":").and_then(|value| value.blanks().word32()).is_some()
}

/// Whether this "wave" is in "No active waves".
pub fn says_idle(before: &[u8]) -> bool {
    scan::last_word(before.trim_ascii_end()).eq_ignore_ascii_case(b"active")
}

/// The cell whose name in the current form `text` ends with.
#[inline]
pub fn listed_cell(text: &[u8]) -> Option<Cell> {
    Cell::from_name(Scanner(scan::last_word(text)).eat("ixsq_wave_")?.0)
}

impl Umr {
    #[inline]
    pub fn open(&mut self, place: Place, line: Line<'_>) {
        let families = match place {
            Place { wgp: Some(_), .. } => WITH_WGPS,
            Place { cu: Some(_), .. } => BEFORE_WGPS,
            _ => Families::ALL,
        };
        self.wave.insert(Wave::new(Format::Umr, families, Some(line.number))).stated_place = place;
        (self.section, self.has_broken_cell) = (Section::Heading, false);
    }

    /// After the cells, only the next location (`.`), the marked instruction (`*`) and other
    /// formats (`w`) matter.
    #[inline]
    pub fn filter(&self) -> Option<Filter> {
        (self.section == Section::Rest).then_some(*b".*w")
    }

    /// Straight after a location line, takes all cells at once if they look like an earlier wave's.
    #[inline]
    pub fn read_ahead(&mut self, lines: &mut Lines<impl Read>) {
        if let (Section::Heading, Some(wave)) = (self.section, &mut self.wave) {
            self.section = if self.shapes.read(lines, wave, self.expected) {
                Section::Cells
            } else {
                Section::Start
            };
        }
    }

    /// Takes the line's cells, and says whether it has any.
    #[inline]
    pub fn body(
        &mut self,
        line: Line<'_>,
        collector: &mut Collector<'_, impl Sink>,
    ) -> Result<bool, Error> {
        let mut has_cells = false;
        for colon in memchr_iter(b':', line.text) {
            let (name, mut value) = (&line.text[..colon], Scanner(&line.text[colon + 1..]));
            let (cell, word) = if let Some(cell) = listed_cell(name) {
                // The list starts with STATUS, so a wave whose location line is lost does too.
                let must_be_absent = if cell == Register::Status.into() { !0 } else { cell.bit() };
                if self.wave.as_ref().is_some_and(|wave| wave.present & must_be_absent != 0) {
                    self.close(true, collector)?;
                    self.open(Place::default(), line);
                }
                self.section = Section::Cells;
                (cell, value.blanks().word32())
            } else if let Some(old) = self.old_cell(name, value) {
                old
            } else {
                continue;
            };
            match (&mut self.wave, word) {
                (Some(wave), Some(word)) => wave.set(cell, word),
                _ => self.has_broken_cell = true,
            }
            has_cells = true;
        }
        Ok(has_cells)
    }

    fn old_cell(&mut self, name: &[u8], mut value: Scanner<'_>) -> Option<(Cell, Option<u32>)> {
        if let Section::Cells | Section::Rest = self.section {
            return None;
        }
        if let [name @ .., b'[', a, b, c, d, e, f, g, h, b']'] = name {
            let cell = Cell::from_name(scan::last_word(name))?;
            self.section = Section::OldHeadings;
            return Some((cell, scan::hex8([*a, *b, *c, *d, *e, *f, *g, *h])));
        }
        let cell =
            Cell::from_name(scan::last_word(name)).filter(|cell| matches!(cell, Cell::Plain(_)))?;
        (self.section != Section::OldHeadings).then(|| {
            self.section = Section::OldCells;
            (cell, value.blanks().word32())
        })
    }

    /// Takes any other line of the wave.
    pub fn remark(&mut self, line: Line<'_>) {
        let Some(wave) = &mut self.wave else { return };
        match self.section {
            Section::Start => {
                wave.is_tainted |= Scanner::after(line.text, "possibly")
                    .is_some_and(|mut rest| rest.blanks().eat("tainted").is_some())
            }
            // Without location lines, the filter would not find the next wave.
            Section::Cells if wave.present == self.expected && wave.stated_place.se.is_some() => {
                self.section = Section::Rest
            }
            _ => {}
        }
        if memchr(b'*', line.text).is_some()
            && let Some((address, word)) = listed_instruction(line.text)
            && Some(address) == wave.pc()
        {
            wave.listed_word = Some(word);
        }
    }

    /// Delivers the wave. `is_followed` says that another comes after it.
    pub fn close(
        &mut self,
        is_followed: bool,
        collector: &mut Collector<'_, impl Sink>,
    ) -> Result<(), Error> {
        let Some(wave) = &mut self.wave else { return Ok(()) };
        let is_current = matches!(self.section, Section::Cells | Section::Rest);
        let list = LISTS.iter().find(|(cells, _)| wave.has_all(*cells));
        // Old kernels give no MODE, which is otherwise the last cell before gfx12.
        let may_lack_mode = is_followed || !is_current || self.expected != 0;
        let ends_early = !wave.has_all(MODE) && !may_lack_mode
            || wave.raw(Register::StatePriv).is_some() && wave.raw(Plain::SchedMode).is_none();
        wave.is_partial = list.is_none()
            || ends_early
            || self.has_broken_cell
            || wave.falls_short_of(self.expected);

        if !wave.is_partial {
            self.expected = wave.present;
        }
        let implied = match (self.section, list) {
            (Section::OldCells | Section::OldHeadings, _) => OLD_FORMS,
            (_, Some(&(_, families))) if !wave.is_partial => families,
            _ => Families::ALL,
        };
        wave.families = wave.families & implied;
        collector.deliver(wave)
    }
}

/// Reads `pgm[6@0x800000200900 + 0xdc ] = 0xc40008cf`, or the old `pgm[7@100040a30] = bf8c0f70`.
fn listed_instruction(text: &[u8]) -> Option<(u64, u32)> {
    fn number(rest: &mut Scanner<'_>) -> Option<u64> {
        rest.blanks().eat("0x");
        scan::hex(rest.hex_digits())
    }

    let mut rest = Scanner::after(text, "pgm[")?;
    rest.decimal()?;
    let base = number(rest.eat("@")?)?;
    let offset = if rest.blanks().eat("+").is_some() { number(&mut rest)? } else { 0 };
    rest.blanks().eat("]")?.blanks().eat("=")?.blanks().eat("0x");
    Some((base.wrapping_add(offset), rest.word32()?))
}
