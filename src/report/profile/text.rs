//! The profile on one screen.

use std::io::{self, Write};
use std::{format, string::String, string::ToString, vec::Vec};

use anstyle::{AnsiColor, Style};

use super::{Profile, findings::Findings};
use crate::dump::{Error, Notes};
use crate::report::asserts::wave_in_words;
use crate::report::wording::{counted, origin, shortened, styled};
use crate::text::joined;

const REGIONS: usize = 16;
const WAVES: usize = 3;

impl Profile {
    /// Writes the profile for people. Long lists are cut to fit a screen.
    ///
    /// # Errors
    /// If the capture has no timer, the code object does not match it, or `output` fails.
    pub fn write_text(&self, notes: &Notes, colour: bool, output: impl Write) -> Result<(), Error> {
        let findings = Findings::new(self, notes)?;
        let (heading, alarm) =
            (styled(colour, Style::new().bold()), styled(colour, AnsiColor::Red.on_default()));
        Screen { findings, output, heading }.write(alarm).map_err(Error::output)
    }
}

struct Screen<'a, W> {
    findings: Findings<'a>,
    output: W,
    heading: Style,
}

impl<W: Write> Screen<'_, W> {
    fn write(mut self, alarm: Style) -> io::Result<()> {
        let Findings { profile, notes, .. } = self.findings;
        if let Some(headline) = self.findings.headline() {
            writeln!(self.output, "{0}{alarm}{headline}{0:#}", self.heading)?;
        }
        let regions = self.findings.regions.iter().map(|totals| totals.durations.count()).sum();
        // Only the waves that finished are counted by CU.
        let units = match notes.unfinished {
            0 => format!(" on {}", counted(profile.busy.units().len() as u64, "CU")),
            _ => String::new(),
        };
        writeln!(
            self.output,
            "{0}{1} in {2}{units}{0:#} ({3})",
            self.heading,
            counted(regions, "region"),
            counted(profile.waves, "wave"),
            origin(notes)
        )?;
        if let Some(shortfall) = self.findings.shortfall() {
            writeln!(self.output, "{alarm}{shortfall}{alarm:#}")?;
        }
        if !profile.asserts.is_empty() {
            writeln!(self.output, "\n{0}Failed asserts{0:#}", self.heading)?;
            profile.asserts.write_text(&notes.names, &mut self.output)?;
        }
        self.regions()?;
        let median = self.findings.clock.time(profile.lives.percentile(50));
        let title = if profile.lives.count() > 0 {
            format!("Slowest waves (the median took {median})")
        } else {
            "Waves".into()
        };
        self.section(&title, self.slowest())?;
        self.section("Busy time", self.busy())?;
        self.section("Tail", self.findings.tail_in_words())?;
        self.section("Notes", self.findings.sentences())
    }

    fn section(&mut self, title: &str, lines: Vec<String>) -> io::Result<()> {
        if !lines.is_empty() {
            writeln!(self.output, "\n{0}{title}{0:#}", self.heading)?;
        }
        lines.iter().try_for_each(|line| writeln!(self.output, "  {line}"))
    }

    fn regions(&mut self) -> io::Result<()> {
        let Findings { clock, regions, notes, .. } = &self.findings;
        if regions.is_empty() {
            return Ok(());
        }
        let rows = regions.iter().take(REGIONS).map(|totals| {
            let [median, high, most] =
                [50, 99, 100].map(|percent| clock.time(totals.durations.percentile(percent)));
            let site = notes.names.get(totals.id);
            [
                shortened(&notes.names.name(totals.id), 32),
                totals.durations.count().to_string(),
                clock.time(totals.ticks),
                self.findings.self_ticks(totals).map_or("?".into(), |ticks| clock.time(ticks)),
                median,
                high,
                most,
                format!("{:.1}%", 100.0 * totals.lane_use()),
                site.map_or_else(String::new, |site| {
                    format!(
                        "{}:{}",
                        shortened(site.file.rsplit(['/', '\\']).next().unwrap_or_default(), 32),
                        site.line
                    )
                }),
            ]
        });
        let titles = ["Region", "Count", "Total", "Self", "Median", "99%", "Max", "Lanes", "At"]
            .map(String::from);
        let rows: Vec<_> = [titles].into_iter().chain(rows).collect();
        let width =
            |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        writeln!(self.output)?;
        for (index, [name, numbers @ .., place]) in rows.iter().enumerate() {
            let numbers =
                (1..).zip(numbers).map(|(column, text)| format!("{text:>0$}", width(column)));
            let line = format!("{name:0$}  {1}  {place}", width(0), joined(numbers, "  "));
            let style = if index == 0 { self.heading } else { Style::new() };
            writeln!(self.output, "{style}{}{style:#}", line.trim_end())?;
        }
        match regions.len().saturating_sub(REGIONS) {
            0 => Ok(()),
            more => writeln!(self.output, "... {more} more; --json lists all"),
        }
    }

    fn slowest(&self) -> Vec<String> {
        let row = |wave: &super::slowest::SlowWave| {
            let time = wave
                .timeline
                .ticks()
                .map_or("unfinished".into(), |ticks| self.findings.clock.time(ticks));
            format!(
                "{time:>8}  {}{}",
                wave_in_words(wave.timeline.wave()),
                self.findings.excess_in_words(wave)
            )
        };
        self.findings.profile.slowest.waves.iter().take(WAVES).map(row).collect()
    }

    fn busy(&self) -> Vec<String> {
        let Findings { clock, profile, .. } = &self.findings;
        let dies = profile
            .busy
            .dies()
            .filter_map(|die| Some(format!("{}: {}", die.xcc?, clock.time(die.spells.ticks()))));
        let dies: Vec<_> = dies.collect();
        let mut lines: Vec<_> =
            dies.chunks(4).map(|dies| format!("XCC  {}", joined(dies, ", "))).collect();

        let mut units: Vec<_> = profile
            .busy
            .units()
            .into_iter()
            .map(|(unit, spells)| (spells.ticks(), unit.place()))
            .collect();
        units.sort_unstable();
        if let [(ticks, unit)] = &units[..] {
            lines.push(format!("CU   {} on {unit}", clock.time(*ticks)));
        } else if let [(least, idlest), .., (most, busiest)] = &units[..] {
            let [least, median, most] =
                [*least, units[(units.len() - 1) / 2].0, *most].map(|ticks| clock.time(ticks));
            lines.push(format!(
                "CU   from {least} on {idlest} to {most} on {busiest}; the median is {median}"
            ));
        }
        lines
    }
}
