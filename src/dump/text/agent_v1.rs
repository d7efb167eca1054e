//! The ROCr debug agent, version 1: `N wavefront(s) found in @PC: 0x...`, then the first one's registers.

use super::lines::Line;
use super::scan::{self, Scanner};
use crate::dump::collector::{Collector, Sink};
use crate::dump::{Cell, Error, Families, Format, Plain, Wave, cell_set, limits};
use crate::{Family, Fault, Processor, Register};

/// It was retired before ROCm ran on anything later.
const FAMILIES: Families = Families::between(Family::Gfx7, Family::Gfx950);
const WHOLE: u64 = cell_set![Status, Trapsts; PcLo, ExecLo, M0];

#[derive(Default)]
pub struct Agent {
    /// The first wave, and one with what the heading says of all.
    waves: Option<(Wave, Wave)>,
    count: u64,
}

/// Reads a heading, given the text around "wave": one of its waves, and how many there are.
pub fn heading(
    before: &[u8],
    mut after: Scanner<'_>,
    line: Line<'_>,
) -> Result<Option<(Wave, u64)>, Error> {
    let is_heading = after.eat("front(s)").and_then(|rest| rest.blanks().eat("found")).is_some();
    let count = is_heading
        .then(|| Scanner(before).tokens().last())
        .flatten()
        .and_then(|token| Scanner(scan::last_word(token)).decimal());
    let Some(count @ 1..) = count else { return Ok(None) };
    if count > limits::WAVES_PER_HEADING {
        return Err(Error::limit("waves under one heading", limits::WAVES_PER_HEADING as usize));
    }

    let mut wave = Wave::new(Format::AgentV1, FAMILIES, Some(line.number));
    if Scanner::after(after.0, "xnack").is_some() {
        wave.stated_faults = Fault::XnackError.into();
    }
    if let Some(pc) = Scanner::after(after.0, "@pc:").and_then(|value| padded(value, 16, line)) {
        wave.set_pc(pc);
    }
    Ok(Some((wave, count)))
}

/// Reads `Memory access fault by GPU agent: AMD gfx900`.
pub fn named_processor(line: Line<'_>) -> Option<Processor> {
    let name = Scanner::after(line.text, "gent:")?.blanks().eat("amd")?.blanks().word();
    str::from_utf8(name).ok()?.parse().ok()
}

/// A `0x` number, unless it is shorter than the agent writes it because the input ends.
fn padded(mut value: Scanner<'_>, width: usize, line: Line<'_>) -> Option<u64> {
    let digits = value.blanks().eat("0x")?.hex_digits();
    scan::hex(digits).filter(|_| digits.len() == width || digits.len() < width && !line.is_cut)
}

impl Agent {
    pub fn open(&mut self, wave: Wave, count: u64) {
        (self.waves, self.count) = (Some((wave.clone(), wave)), count);
    }

    /// Takes the line's registers, and says whether it has any.
    pub fn body(&mut self, line: Line<'_>) -> bool {
        let Some((first, _)) = self.waves.as_mut().filter(|(first, _)| !first.has_all(WHOLE))
        else {
            return false;
        };
        let before = first.present;
        for colon in memchr::memchr_iter(b':', line.text) {
            let (name, value) =
                (scan::last_word(&line.text[..colon]), Scanner(&line.text[colon + 1..]));
            if name.eq_ignore_ascii_case(b"exec") {
                padded(value, 16, line).inspect(|&bits| first.set_exec(bits));
            } else if let Some(
                cell @ (Cell::Register(Register::Status | Register::Trapsts)
                | Cell::Plain(Plain::M0)),
            ) = Cell::from_name(name)
            {
                padded(value, 8, line).inspect(|&word| first.set(cell, word as u32));
            }
        }
        first.present != before
    }

    pub fn close(&mut self, collector: &mut Collector<'_, impl Sink>) -> Result<(), Error> {
        let Some((mut first, mut other)) = self.waves.take() else { return Ok(()) };
        first.is_partial = !first.has_all(WHOLE);
        collector.deliver(&mut first)?;
        (1..self.count).try_for_each(|_| collector.deliver(&mut other))
    }
}
