//! The summary on one screen.

use std::io::{self, Write};
use std::{collections::BTreeMap, format, string::String, string::ToString, vec::Vec};

use anstyle::{AnsiColor, Style};

use super::{Summary, lanes::LaneUse, pcs::AtPc};
use crate::dump::{Format, Notes};
use crate::report::occupancy::{Unit, distinct_cus, grouped};
use crate::report::wording::{Hex, counted, origin, printable, styled};
use crate::text::joined;

/// How many rows a list may take.
const ODD_PCS: usize = 7;
const COMMON_PCS: usize = 3;
const STATES: usize = 5;
const TAGS: usize = 8;
/// How many entries a line may take.
const PER_LINE: usize = 8;
const SYMBOL_CHARACTERS: usize = 100;

struct Screen<'a, W> {
    summary: &'a Summary,
    units: BTreeMap<Unit, u64>,
    output: W,
    heading: Style,
    alarm: Style,
    /// "wave", or "record" for a capture.
    noun: &'static str,
}

impl Summary {
    /// Writes the summary for people. Long lists are cut to fit a screen.
    ///
    /// # Errors
    /// If `output` fails.
    pub fn write_text(&self, notes: &Notes, colour: bool, output: impl Write) -> io::Result<()> {
        let mut screen = Screen {
            summary: self,
            units: self.occupancy.units(),
            output,
            heading: styled(colour, Style::new().bold()),
            alarm: styled(colour, AnsiColor::Red.on_default()),
            noun: notes.noun(),
        };
        screen.headline(notes)?;
        screen.pcs()?;
        screen.states()?;
        screen.places()?;
        screen.lanes()?;
        let caveats = self.caveats(notes, &screen.units);
        if !caveats.is_empty() {
            screen.section("Notes")?;
        }
        caveats.iter().try_for_each(|caveat| writeln!(screen.output, "  {caveat}"))
    }

    fn caveats(&self, notes: &Notes, units: &BTreeMap<Unit, u64>) -> Vec<String> {
        let may_have_xccs = notes.families.iter().any(|family| family.has_xccs());
        let are_merged = self.waves > 1
            && units.keys().any(|unit| unit.se.is_none() || may_have_xccs && unit.xcc.is_none());
        let own = [
            (self.torn > 0).then(|| format!("{} torn: ended while being read. Use umr -O halt_waves.", counted(self.torn, "wave"))),
            (self.partial > 0).then(|| format!("{} partial: the dump breaks off inside.", counted(self.partial, "wave"))),
            notes.formats.contains(&Format::KernelLog).then(|| "The kernel log is rate-limited, so counts are lower bounds.".to_string()),
            notes.formats.contains(&Format::AgentV1).then(|| "This debug agent shows the state of only the first wave at each PC.".to_string()),
            are_merged.then(|| "The dump does not name the XCC or SE; on a part with several, like CUs count as one.".to_string()),
        ];
        let advice = self.unsettled.advice(notes).map(|advice| advice.to_string());
        own.into_iter().flatten().chain(notes.losses()).chain(advice).collect()
    }
}

impl<W: Write> Screen<'_, W> {
    fn section(&mut self, title: &str) -> io::Result<()> {
        writeln!(self.output, "\n{0}{title}{0:#}", self.heading)
    }

    fn headline(&mut self, notes: &Notes) -> io::Result<()> {
        let Summary { waves, pcs, .. } = self.summary;
        let at = if pcs.len() > 0 {
            format!(" at {}", counted(pcs.len() as u64, "PC"))
        } else {
            String::new()
        };
        let on = distinct_cus(&self.units)
            .map(|units| format!(" on {}", counted(units as u64, "CU")))
            .unwrap_or_default();
        writeln!(
            self.output,
            "{0}{1}{at}{on}{0:#} ({2})",
            self.heading,
            counted(*waves, self.noun),
            origin(notes)
        )
    }

    fn pcs(&mut self) -> io::Result<()> {
        let pcs = &self.summary.pcs;
        if pcs.len() == 0 {
            return Ok(());
        }
        // One pass keeps both ends of the ranking, however many PCs lie between them.
        let mut shown = BTreeMap::new();
        let (mut last_odd, mut first_common) = (None, None);
        for (rank, entry) in pcs.ranked() {
            if last_odd.is_some_and(|odd| rank > odd)
                && first_common.is_some_and(|common| rank < common)
            {
                continue;
            }
            shown.insert(rank, entry);
            if shown.len() > ODD_PCS + COMMON_PCS {
                let ranks: Vec<_> = shown.keys().copied().collect();
                shown.remove(&ranks[ODD_PCS]);
                (last_odd, first_common) = (Some(ranks[ODD_PCS - 1]), Some(ranks[ODD_PCS + 1]));
            }
        }

        self.section("By PC, odd ones first")?;
        for (index, (&(.., pc), entry)) in shown.iter().enumerate() {
            if index == ODD_PCS && pcs.len() > shown.len() {
                writeln!(
                    self.output,
                    "{:>8}  {} more; --json lists all",
                    "...",
                    pcs.len() - shown.len()
                )?;
            }
            self.pc_row(pc, entry)?;
        }
        Ok(())
    }

    fn pc_row(&mut self, pc: u64, entry: &AtPc) -> io::Result<()> {
        let pcs = &self.summary.pcs;
        let is_failure = pcs.cause(entry).is_failure();
        let style = if is_failure { self.alarm } else { Style::new() };
        let one = if entry.is_mixed { "e.g. " } else { "" };
        write!(
            self.output,
            "{:>8}  {:14}  {one}{style}{}{style:#}",
            entry.waves,
            Hex(pc, 1),
            pcs.cause(entry)
        )?;
        let place = entry.place().to_string();
        if !place.is_empty() && (entry.waves == 1 || is_failure) {
            write!(self.output, " ({}{place})", if entry.waves == 1 { "" } else { "first at " })?;
        }
        if let Some(symbol) = pcs.symbol(entry) {
            let end =
                symbol.char_indices().nth(SYMBOL_CHARACTERS).map_or(symbol.len(), |(end, _)| end);
            write!(
                self.output,
                "\n{:10}in {}{}",
                "",
                printable(&symbol[..end]),
                if end < symbol.len() { "..." } else { "" }
            )?;
        }
        writeln!(self.output)
    }

    fn states(&mut self) -> io::Result<()> {
        let causes = self.summary.pcs.causes();
        if causes.is_empty() {
            return Ok(());
        }
        self.section("By state")?;
        let (shown, rest) = causes.split_at(causes.len().min(STATES));
        for (words, waves) in shown {
            writeln!(self.output, "{waves:>8}  {words}")?;
        }
        if !rest.is_empty() {
            let waves: u64 = rest.iter().map(|(_, waves)| waves).sum();
            writeln!(
                self.output,
                "{waves:>8}  in {}; --json lists all",
                counted(rest.len() as u64, "other state")
            )?;
        }
        Ok(())
    }

    fn places(&mut self) -> io::Result<()> {
        if self.units.is_empty() {
            return Ok(());
        }
        self.section("By place")?;
        let units = &self.units;
        let levels = [
            ("XCC", grouped(units, Unit::die)),
            ("SE", grouped(units, Unit::engine)),
            ("CU", grouped(units, Unit::whole)),
        ];
        let has_several_gpus =
            units.keys().any(|unit| Some(unit.gpu) != units.keys().next().map(|first| first.gpu));
        for (level, counts) in levels.into_iter().filter(|(_, counts)| !counts.is_empty()) {
            let name = |unit: &Unit| match unit.gpu.filter(|_| has_several_gpus) {
                Some(gpu) => format!("{gpu} {}", unit.place()),
                None => unit.place().to_string(),
            };
            write!(self.output, "{level:>8}  ")?;
            match counts
                .iter()
                .min_by_key(|(_, waves)| **waves)
                .zip(counts.iter().max_by_key(|(_, waves)| **waves))
            {
                Some(((_, fewest), (_, most))) if counts.len() > PER_LINE && fewest == most => {
                    writeln!(self.output, "{most} on each of {}", counts.len())?;
                }
                Some(((idlest, fewest), (busiest, most))) if counts.len() > PER_LINE => {
                    let (idlest, busiest) = (name(idlest), name(busiest));
                    writeln!(
                        self.output,
                        "{} in use, from {fewest} on {idlest} to {most} on {busiest}",
                        counts.len()
                    )?;
                }
                _ => writeln!(
                    self.output,
                    "{}",
                    joined(
                        counts.iter().map(|(unit, waves)| format!("{}: {waves}", name(unit))),
                        ", "
                    )
                )?,
            }
        }
        Ok(())
    }

    fn lanes(&mut self) -> io::Result<()> {
        let Summary { tags, lanes, .. } = self.summary;
        let all = tags.total(lanes);
        if all.waves() == 0 {
            return Ok(());
        }
        self.section("Active lanes")?;
        self.lane_row("all", &all)?;
        for (tag, lanes) in tags.each().take(TAGS) {
            self.lane_row(&format!("tag {tag}"), &lanes)?;
        }
        if let more @ 1.. = tags.len().saturating_sub(TAGS) {
            writeln!(self.output, "{:>8}  {more} more; --json lists all", "...")?;
        }
        Ok(())
    }

    fn lane_row(&mut self, name: &str, lanes: &LaneUse) -> io::Result<()> {
        // Too many distinct counts are shown in ranges of eight.
        let step = if lanes.histogram().count() > PER_LINE { 8 } else { 1 };
        let mut bins: BTreeMap<u32, u64> = BTreeMap::new();
        lanes.histogram().for_each(|(active, waves)| {
            *bins.entry(active.next_multiple_of(step)).or_default() += waves
        });
        let bin = |(&top, waves): (&u32, _)| match step.min(top) {
            0 | 1 => format!("{waves} with {top}"),
            _ => format!("{waves} with {}-{top}", top - step + 1),
        };
        let percent = 100.0 * lanes.mean_use().unwrap_or(0.0);
        writeln!(
            self.output,
            "{name:>8}  {percent:.1}% in use: {}",
            joined(bins.iter().map(bin), ", ")
        )
    }
}
