//! The summary as one line of JSON.

use std::io::{self, Write};
use std::{collections::BTreeMap, string::String, string::ToString, vec::Vec};

use serde::Serialize;
use serde_json::{Value, json};

use super::{Summary, lanes::LaneUse};
use crate::dump::Notes;
use crate::report::occupancy::{Unit, grouped};
use crate::report::wording::{Hex, List, Object, json_line};

#[derive(Serialize)]
struct Pc {
    pc: Hex,
    waves: u64,
}

#[derive(Serialize)]
struct Lanes {
    waves: u64,
    mean_lanes: Option<f64>,
    mean_lane_use: Option<f64>,
    histogram: BTreeMap<u32, u64>,
}

impl From<&LaneUse> for Lanes {
    fn from(lanes: &LaneUse) -> Self {
        Self {
            waves: lanes.waves(),
            mean_lanes: lanes.mean_lanes(),
            mean_lane_use: lanes.mean_use(),
            histogram: lanes.histogram().collect(),
        }
    }
}

/// One object with the keys of both values.
#[derive(Serialize)]
struct Both<A, B> {
    #[serde(flatten)]
    first: A,
    #[serde(flatten)]
    second: B,
}

fn counts(units: BTreeMap<Unit, u64>) -> Vec<Both<Unit, Value>> {
    units
        .into_iter()
        .map(|(unit, waves)| Both { first: unit, second: json!({"waves": waves}) })
        .collect()
}

impl Summary {
    /// Writes the summary as one line of JSON, with nothing left out for length.
    ///
    /// # Errors
    /// If `output` fails.
    pub fn write_json(&self, notes: &Notes, output: impl Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Document<'a, Faults, Pcs, Tags> {
            waves: u64,
            torn: u64,
            partial: u64,
            units: Option<usize>,
            #[serde(flatten)]
            notes: &'a Notes,
            needs_processor: Vec<&'static str>,
            faults: Faults,
            by_state: Vec<Value>,
            by_pc: Pcs,
            symbols: BTreeMap<String, &'a str>,
            by_xcc: Vec<Both<Unit, Value>>,
            by_se: Vec<Both<Unit, Value>>,
            by_cu: Vec<Both<Unit, Value>>,
            lanes: Lanes,
            by_tag: Tags,
        }

        let units = self.occupancy.units();
        let symbols =
            self.pcs.ranked().filter_map(|((.., pc), entry)| Some((self.pcs.symbol(entry)?, pc)));
        let tag = |(tag, lanes): (u32, LaneUse)| Both {
            first: json!({"tag": tag}),
            second: Lanes::from(&lanes),
        };
        let document = Document {
            waves: self.waves,
            torn: self.torn,
            partial: self.partial,
            units: self.units(),
            notes,
            needs_processor: self.unsettled.topics(notes).collect(),
            faults: Object(|| self.pcs.faults()),
            by_state: self
                .pcs
                .causes()
                .into_iter()
                .map(|(state, waves)| json!({"state": state, "waves": waves}))
                .collect(),
            by_pc: List(|| self.by_pc().map(|(pc, waves)| Pc { pc: Hex(pc, 1), waves })),
            symbols: symbols.map(|(symbol, pc)| (Hex(pc, 1).to_string(), symbol)).collect(),
            by_xcc: counts(grouped(&units, Unit::die)),
            by_se: counts(grouped(&units, Unit::engine)),
            by_cu: counts(grouped(&units, |unit| unit.cu.and(Some(unit)))),
            lanes: Lanes::from(&self.tags.total(&self.lanes)),
            by_tag: List(|| self.tags.each().map(tag)),
        };
        json_line(output, &document)
    }
}
