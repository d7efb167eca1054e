//! The profile as one line of JSON. Times are ticks of the steady clock.

use std::{io::Write, vec::Vec};

use serde_json::{Value, json};

use super::findings::{Findings, Tail};
use super::{Profile, sites::Totals, slowest::SlowWave};
use crate::dump::{Error, Notes};
use crate::report::asserts::{site_json, wave_json};
use crate::report::json::{json_line, merged};

impl Profile {
    /// Writes the profile as one line of JSON, with every region, die and compute unit.
    ///
    /// # Errors
    /// As [`write_text`](Self::write_text).
    pub fn write_json(&self, notes: &Notes, output: impl Write) -> Result<(), Error> {
        let findings = Findings::new(self, notes)?;
        let dies = self.busy.dies().map(|die| {
            let spells = &die.spells;
            json!({"xcc": die.xcc, "waves": spells.waves, "busy_ticks": spells.ticks(), "span_ticks": spells.span()})
        });
        let units = self.busy.units().into_iter().map(|(unit, spells)| {
            merged(json!(unit), json!({"waves": spells.waves, "busy_ticks": spells.ticks()}))
        });
        let tail = findings.tail().map(|Tail { die, ticks }| {
            json!({
                "xcc": die.xcc,
                "span_ticks": die.spells.span(),
                "tail_ticks": ticks,
                "alone_ticks": die.alone(),
                "last_wave": wave_json(die.last.wave()),
                "words": findings.tail_in_words().join(" "),
            })
        });
        let document = json!({
            "finding": findings.headline(),
            "processor": notes.processor,
            "clock_khz": findings.clock.khz,
            "waves": self.waves,
            "median_wave_ticks": (self.lives.count() > 0).then(|| self.lives.percentile(50)),
            "regions": findings.regions.iter().map(|totals| region(&findings, totals)).collect::<Vec<_>>(),
            "slowest_waves": self.slowest.waves.iter().map(|wave| slow_wave(&findings, wave)).collect::<Vec<_>>(),
            "by_xcc": dies.collect::<Vec<_>>(),
            "by_cu": units.collect::<Vec<_>>(),
            "tail": tail,
            "failed_asserts": self.asserts.json(&notes.names),
            "dropped": notes.dropped + notes.unlogged,
            "half_written": notes.half_written,
            "lost_timers": notes.lost_timers,
            "unfinished": notes.unfinished,
            "notes": findings.sentences(),
        });
        json_line(output, &document).map_err(Error::output)
    }
}

/// No real total comes near 2^64 ticks, and JSON's readers take no more.
fn narrowed(ticks: u128) -> Option<u64> {
    ticks.try_into().ok()
}

fn region(findings: &Findings<'_>, totals: &Totals) -> Value {
    let numbers = json!({
        "count": totals.durations.count(),
        "total_ticks": narrowed(totals.ticks),
        "self_ticks": findings.self_ticks(totals).and_then(narrowed),
        "median_ticks": totals.durations.percentile(50),
        "p99_ticks": totals.durations.percentile(99),
        "max_ticks": totals.durations.percentile(100),
        "lane_use": totals.lane_use(),
    });
    merged(site_json(&findings.notes.names, totals.id), numbers)
}

fn slow_wave(findings: &Findings<'_>, wave: &SlowWave) -> Value {
    let excess = findings.excess(wave);
    let times = json!({
        "ticks": wave.timeline.ticks(),
        "slow_in": excess.map(|(totals, _)| findings.notes.names.name(totals.id)),
        "slow_in_ticks": excess.and_then(|(_, ticks)| narrowed(ticks)),
    });
    merged(wave_json(wave.timeline.wave()), times)
}
