//! Small pieces of text that the reports share.

use std::fmt::{self, Display, Write};
use std::{format, string::String, string::ToString};

use crate::dump::{Format, Notes};
use crate::text::joined;

impl Notes {
    /// What the input has many of.
    pub(super) fn noun(&self) -> &'static str {
        if self.formats == [Format::Capture] { "record" } else { "wave" }
    }

    /// A sentence for each way in which the input falls short of all waves.
    pub fn losses(&self) -> impl Iterator<Item = String> + use<> {
        let sentences = [
            (self.dropped, "record", "dropped for lack of room; give the recorder a longer buffer"),
            (
                self.half_written,
                "record",
                "half written: the kernel was killed, or was still running",
            ),
            (self.suppressed, "line", "suppressed by the kernel's rate limit"),
            (self.idle_slots, "slot", "without a wave"),
        ];
        sentences
            .into_iter()
            .filter(|(count, ..)| *count > 0)
            .map(|(count, noun, what)| format!("{} {what}.", counted(count, noun)))
    }
}

/// The formats and the processor, as in `umr, gfx11`.
pub fn origin(notes: &Notes) -> String {
    let processor =
        notes.processor.map_or(notes.families.to_string(), |processor| processor.to_string());
    format!("{}, {processor}", joined(&notes.formats, " and "))
}

/// `text` with whatever a terminal would obey, or XML refuse, written as an escape.
pub fn printable(text: &str) -> impl Display {
    let reorders = |c| matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|c| match c {
            _ if c.is_control() || reorders(c) || matches!(c, '\u{fffe}' | '\u{ffff}') => {
                c.escape_unicode().fmt(f)
            }
            _ => f.write_char(c),
        })
    })
}

/// As in `1 wave` and `2 waves`.
pub fn counted(count: u64, noun: &str) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{count} {noun}{}", if count == 1 { "" } else { "s" }))
}

/// `style` if colour is wanted, and otherwise the style that writes nothing.
pub fn styled(colour: bool, style: anstyle::Style) -> anstyle::Style {
    if colour { style } else { anstyle::Style::new() }
}

/// A number that is written in hexadecimal, with at least this many digits. In JSON it is a string.
#[derive(Clone, Copy)]
pub struct Hex(pub u64, pub usize);

impl Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.spell(&mut [0; 18]))
    }
}

impl Hex {
    fn spell(self, buffer: &mut [u8; 18]) -> &str {
        let digits = (self.0.max(1).ilog(16) as usize + 1).max(self.1);
        buffer[..2].copy_from_slice(b"0x");
        for (index, slot) in buffer[2..2 + digits].iter_mut().rev().enumerate() {
            *slot = b"0123456789abcdef"[(self.0 >> (4 * index)) as usize & 15];
        }
        crate::text::from_utf8(&buffer[..2 + digits])
    }
}

impl serde::Serialize for Hex {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.spell(&mut [0; 18]))
    }
}
