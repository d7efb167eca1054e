//! The ROCr debug agent, version 2: `wave_N: pc=0x... (stopped, reason: ...)`, then `name: hex` cells.

use std::vec::Vec;

use super::lines::{Filter, Line};
use super::scan::{self, Scanner};
use crate::dump::collector::{Collector, Sink};
use crate::dump::{Cell, Error, Families, Format, Plain, StopReasons, Wave, cell_set};
use crate::instruction::Opcode;
use crate::{Family, WaveSize};

const FAMILIES: Families = Families::since(Family::Gfx9);
const WHOLE: u64 = cell_set![Status; PcLo, ExecLo];

/// All that is read of a wave, up to gfx11 and on gfx12.
const ALL_CELLS: [u64; 2] = [
    WHOLE | cell_set![Mode, Trapsts; M0],
    WHOLE | cell_set![Mode, StatePriv, TrapCtrl, ExcpFlagPriv, ExcpFlagUser; M0],
];

/// Each heading, of a section or a wave, has an `r`. EXEC and the marked instruction have an `x`.
const IN_NUMBERED_REGISTERS: Filter = *b"rRx";
/// Only the marked instruction (`=`) and the next wave (`w`) are left.
const AFTER_REGISTERS: Filter = *b"=wW";

#[derive(Default)]
pub struct Agent {
    wave: Option<Wave>,
    /// Set in sections that hold nothing of interest.
    filter: Option<Filter>,
    has_sections: bool,
    /// The cells of the last whole wave.
    expected: u64,
}

/// Reads `wave_N: pc=0x...`, given the text around "wave".
pub fn heading(before: &[u8], mut after: Scanner<'_>, line: Line<'_>) -> Option<Wave> {
    after.eat("_")?.decimal().filter(|_| scan::last_word(before).is_empty())?;
    let pc = after.eat(":")?.blanks().eat("pc=")?.prefixed_hex();
    // Someone's own log may start its lines so too, and go on with pairs.
    if !after.blanks().0.is_empty() && after.eat("(").is_none() {
        return None;
    }
    let mut wave = Wave::new(Format::AgentV2, FAMILIES, Some(line.number));
    if let Some(pc) = pc.filter(|_| !line.is_cut || line.text.contains(&b'(')) {
        wave.set_pc(pc);
    }
    Some(wave)
}

/// Reads the `(running)` or `(stopped, reason: A|B)` that ends a heading, and gives the text before it.
fn state(text: &[u8]) -> Option<(&[u8], StopReasons)> {
    memchr::memrchr_iter(b'(', text).find_map(|start| {
        let mut rest = Scanner(&text[start + 1..]);
        if rest.eat("running)").is_some() {
            return Some((&text[..start], StopReasons::default()));
        }
        let names = rest
            .eat("stopped,")?
            .blanks()
            .eat("reason:")?
            .take_while(|byte| byte != b')' && byte != b'(');
        let names = names.split(|&byte| byte == b'|').map(|name| Scanner(name).blanks().word());
        rest.eat(")")
            .and(Some((&text[..start], names.fold(StopReasons::default(), StopReasons::with))))
    })
}

/// The symbol in `... (kernel_code_entry=0x... <symbol>, kernargs=0x...)`. It may hold any bracket.
fn symbol(text: &[u8]) -> Option<&[u8]> {
    let mut rest = Scanner::after(text, "kernel_code_entry=")?;
    rest.prefixed_hex()?;
    let rest = rest.blanks().eat("<")?.0;
    Some(&rest[..memchr::memrchr(b'>', rest)?])
}

/// Reads ` => 0x7fd4f100d0e8 <+232>:    s_trap 2`, and gives the address and the instruction.
fn marked_instruction(text: &[u8]) -> Option<(u64, &[u8])> {
    let mut rest = Scanner::after(text, "=>")?;
    let address = rest.blanks().prefixed_hex()?;
    rest.take_while(|byte| byte != b':');
    let code = rest.eat(":")?.blanks().take_while(|byte| byte != b'#');
    Opcode::from_name(str::from_utf8(Scanner(code).word()).ok()?).and(Some((address, code)))
}

impl Agent {
    pub fn open(&mut self, wave: Wave, line: Line<'_>) {
        (self.wave, self.filter, self.has_sections) = (Some(wave), None, false);
        self.take_state(line);
    }

    pub fn filter(&self) -> Option<Filter> {
        self.filter
    }

    /// A long heading may have been wrapped, so its end is looked for in later lines too.
    fn take_state(&mut self, line: Line<'_>) {
        if let Some(wave) =
            self.wave.as_mut().filter(|wave| wave.stop_reasons.is_none() && !self.has_sections)
            && let Some((before, reasons)) = state(line.text)
        {
            wave.stop_reasons = Some(reasons);
            wave.stated_faults = reasons.faults();
            wave.symbol = symbol(before).map(scan::tidy);
        }
    }

    pub fn body(&mut self, line: Line<'_>) {
        self.take_state(line);
        let Some(wave) = &mut self.wave else { return };
        if let Some((address, code)) = marked_instruction(line.text) {
            if Some(address) == wave.pc() {
                wave.disassembly =
                    Some(scan::tidy(&code.iter().map(u8::to_ascii_lowercase).collect::<Vec<_>>()));
            }
            return;
        }
        // A long name touches the value before it, so each name is sought after the last value.
        let mut rest = Scanner(line.text);
        while let Some(colon) = memchr::memchr(b':', rest.0) {
            let (before, name) = (&rest.0[..colon], scan::last_word(&rest.0[..colon]));
            rest.0 = &rest.0[colon + 1..];
            if name.eq_ignore_ascii_case(b"registers") {
                let class =
                    Scanner(&before[..colon - name.len()]).tokens().last().map(scan::last_word);
                let is_numbered = |class: &&[u8]| {
                    class.eq_ignore_ascii_case(b"vector") || class.eq_ignore_ascii_case(b"scalar")
                };
                self.filter = class.filter(is_numbered).and(Some(IN_NUMBERED_REGISTERS));
                self.has_sections = true;
            } else if name.eq_ignore_ascii_case(b"content") {
                self.filter = Some(AFTER_REGISTERS);
            } else if !matches!(name, [.., b'0'..=b'9'] | []) || name.eq_ignore_ascii_case(b"m0") {
                take_cell(wave, name, rest.blanks(), line);
            }
        }
        if ALL_CELLS.iter().any(|&cells| wave.has_all(cells)) {
            self.filter = Some(AFTER_REGISTERS);
        }
    }

    pub fn close(&mut self, collector: &mut Collector<'_, impl Sink>) -> Result<(), Error> {
        let Some(mut wave) = self.wave.take() else { return Ok(()) };
        // Only a wave64 has EXEC_HI, and only a stopped wave has registers.
        let like_others =
            if wave.is_halted() == Some(true) { self.expected & !cell_set![; ExecHi] } else { 0 };
        wave.is_partial = wave.stop_reasons.is_none()
            || self.has_sections && !wave.has_all(WHOLE)
            || !wave.has_all(like_others);
        if wave.has_all(WHOLE) && !wave.is_partial {
            self.expected = wave.present;
        }
        collector.deliver(&mut wave)
    }
}

fn take_cell(wave: &mut Wave, name: &[u8], value: &mut Scanner<'_>, line: Line<'_>) {
    if name.eq_ignore_ascii_case(b"exec") {
        // The width shows in the number of digits.
        let digits = value.hex_digits();
        let wave_size = match (digits.len(), scan::hex(digits)) {
            (16, Some(bits)) => {
                wave.set_exec(bits);
                WaveSize::Wave64
            }
            (8, Some(bits)) if !(line.is_cut && value.0.is_empty()) => {
                wave.set(Plain::ExecLo, bits as u32);
                WaveSize::Wave32
            }
            _ => return,
        };
        wave.stated_wave_size = Some(wave_size);
        wave.families = wave.families & Families::with_wave_size(wave_size);
    } else if let Some(cell @ (Cell::Register(_) | Cell::Plain(Plain::M0))) = Cell::from_name(name)
        && let Some((&digits, rest)) = value.0.split_first_chunk()
        && let Some(word) = scan::hex8(digits)
        && wave.raw(cell).is_none()
    {
        wave.set(cell, word);
        value.0 = rest;
    }
}
