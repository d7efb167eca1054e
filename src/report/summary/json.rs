//! The summary as one line of JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::{string::ToString, vec::Vec};

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use super::{Summary, lanes::LaneUse};
use crate::dump::Notes;
use crate::report::json::{List, Object, entries, json_line};
use crate::report::occupancy::{Unit, distinct_cus, grouped};
use crate::report::wording::Hex;

impl Summary {
    /// Writes the summary as one line of JSON, with nothing left out for length.
    ///
    /// # Errors
    /// If `output` fails.
    pub fn write_json(&self, notes: &Notes, output: impl Write) -> io::Result<()> {
        json_line(output, &Document(self, notes))
    }
}

struct Document<'a>(&'a Summary, &'a Notes);

#[derive(serde::Serialize)]
struct AtPc {
    pc: Hex,
    waves: u64,
}

fn lane_use(lanes: &LaneUse) -> Value {
    let histogram: BTreeMap<u32, u64> = lanes.histogram().collect();
    json!({"waves": lanes.waves(), "mean_lanes": lanes.mean_lanes(), "mean_lane_use": lanes.mean_use(), "histogram": histogram})
}

/// `object` with one more key.
fn with(mut object: Value, key: &str, number: u64) -> Value {
    object[key] = number.into();
    object
}

impl Serialize for Document<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(summary, notes) = self;
        let Summary { pcs, tags, .. } = summary;
        let units = summary.occupancy.units();
        let by_place = |group| {
            grouped(&units, group)
                .into_iter()
                .map(|(unit, waves)| with(json!(unit), "waves", waves))
                .collect::<Vec<_>>()
        };

        let mut map = serializer.serialize_map(None)?;
        entries!(map, {
            waves: summary.waves,
            torn: summary.torn,
            partial: summary.partial,
            units: distinct_cus(&units),
            formats: notes.formats,
            processor: notes.processor,
            families: notes.families,
            needs_processor: List(|| summary.unsettled.topics(notes)),
            dropped: notes.dropped,
            half_written: notes.half_written,
            suppressed: notes.suppressed,
            idle_slots: notes.idle_slots,
            faults: Object(|| pcs.faults()),
            by_state: List(|| pcs.causes().into_iter().map(|(state, waves)| json!({"state": state, "waves": waves}))),
            by_pc: List(|| summary.by_pc().map(|(pc, waves)| AtPc { pc: Hex(pc, 1), waves })),
            symbols: pcs.symbols().map(|(pc, symbol)| (Hex(pc, 1).to_string(), symbol)).collect::<BTreeMap<_, _>>(),
            by_xcc: by_place(Unit::die),
            by_se: by_place(Unit::engine),
            by_cu: by_place(Unit::whole),
            lanes: lane_use(&tags.total(&summary.lanes)),
            by_tag: List(|| tags.each().map(|(tag, lanes)| with(lane_use(&lanes), "tag", tag.into()))),
        });
        map.end()
    }
}
