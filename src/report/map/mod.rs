//! The chip as a heat map of waves per compute unit.

mod svg;
mod terminal;

use std::collections::{BTreeMap, BTreeSet};
use std::{format, string::String, string::ToString, vec::Vec};

use super::occupancy::{Occupancy, Unit};
use super::wording::{counted, origin};
use crate::capture::Record;
use crate::dump::{Error, ErrorKind, Notes, Sink, Wave};
use crate::text::joined;

/// Counts the waves on each compute unit, to draw them.
#[derive(Clone, Debug, Default)]
pub struct Map {
    occupancy: Occupancy,
    waves: u64,
}

impl Sink for Map {
    fn wave(&mut self, wave: &Wave) -> Result<(), Error> {
        self.waves += 1;
        self.occupancy.add(wave, wave.place())
    }

    fn records(&mut self, records: &[Record]) -> Result<(), Error> {
        self.waves += records.len() as u64;
        self.occupancy.add_records(records);
        Ok(())
    }
}

/// What both drawings show: a panel for each die, a row for each shader array, a column for each CU.
struct Chart {
    title: String,
    footnotes: Vec<String>,
    panels: Vec<Unit>,
    /// The `(se, sa)` of each row.
    rows: Vec<(Option<u8>, Option<u8>)>,
    columns: u8,
    units: BTreeMap<Unit, u64>,
    most: u64,
}

impl Chart {
    fn new(map: &Map, notes: &Notes) -> Result<Self, Error> {
        let mut units = map.occupancy.units();
        units.retain(|unit, _| unit.cu.is_some());
        let (Some(&most), Some(last_cu)) =
            (units.values().max(), units.keys().filter_map(|unit| unit.cu).max())
        else {
            return Err(ErrorKind::Unsuited(
                "this dump does not say which compute units its waves are on",
            )
            .into());
        };

        // Ids count up from zero, so those below the highest exist, or have been harvested.
        let up_to = |id: fn(&Unit) -> Option<u8>| -> BTreeSet<Option<u8>> {
            let below =
                units.keys().filter_map(id).max().into_iter().flat_map(|last| (0..=last).map(Some));
            units.keys().map(id).chain(below).collect()
        };
        let (dies, engines, arrays) =
            (up_to(|unit| unit.xcc), up_to(|unit| unit.se), up_to(|unit| unit.sa));
        let gpus: BTreeSet<_> = units.keys().map(|unit| unit.gpu).collect();
        let panels = gpus
            .into_iter()
            .flat_map(|gpu| dies.iter().map(move |&xcc| Unit { gpu, xcc, ..Unit::default() }));
        let rows = engines.iter().flat_map(|&se| arrays.iter().map(move |&sa| (se, sa)));

        let (placed, noun) = (units.values().sum(), notes.noun());
        let unplaced = (map.waves > placed).then(|| {
            format!("{} not drawn: the dump gives no CU.", counted(map.waves - placed, noun))
        });
        let legend =
            format!("Each cell is a CU, with its {noun}s. An empty one is idle or absent.");
        Ok(Self {
            title: format!(
                "{} on {} ({})",
                counted(placed, noun),
                counted(units.len() as u64, "CU"),
                origin(notes)
            ),
            footnotes: [legend].into_iter().chain(unplaced).chain(notes.losses()).collect(),
            panels: panels.collect(),
            rows: rows.collect(),
            columns: last_cu + 1,
            units,
            most,
        })
    }

    fn waves(&self, panel: Unit, (se, sa): (Option<u8>, Option<u8>), cu: u8) -> Option<u64> {
        self.units.get(&Unit { se, sa, cu: Some(cu), ..panel }).copied()
    }

    /// The colour of a cell, from pale yellow to dark red, and whether text on it must be light.
    fn shade(&self, waves: u64) -> ([u8; 3], bool) {
        const RAMP: [[f64; 3]; 3] =
            [[255.0, 243.0, 196.0], [245.0, 150.0, 70.0], [150.0, 25.0, 40.0]];

        let heat = 2.0 * waves as f64 / self.most as f64;
        let (from, to, part) =
            if heat < 1.0 { (RAMP[0], RAMP[1], heat) } else { (RAMP[1], RAMP[2], heat - 1.0) };
        (
            std::array::from_fn(|channel| {
                (from[channel] + (to[channel] - from[channel]) * part) as u8
            }),
            heat > 1.35,
        )
    }

    fn digits(&self) -> usize {
        self.most.to_string().len().max(2)
    }
}

fn panel_name(panel: Unit) -> String {
    let parts = [panel.gpu.map(|gpu| gpu.to_string()), panel.xcc.map(|xcc| format!("XCC {xcc}"))];
    joined(parts.iter().flatten(), " ").to_string()
}

fn row_name((se, sa): (Option<u8>, Option<u8>)) -> String {
    let id = |id: Option<u8>| id.map_or("?".to_string(), |id| id.to_string());
    format!("SE{} SA{}", id(se), id(sa))
}
