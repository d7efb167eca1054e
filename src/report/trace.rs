//! A timed capture in the Trace Event format, which Perfetto and chrome://tracing open.

use std::io::{self, Write};
use std::{num::NonZero, string::ToString};

use foldhash::HashSet;
use serde_json::json;

use super::occupancy::Unit;
use crate::capture::Record;
use crate::dump::{Error, ErrorKind, Sink, Wave};

const NEEDS_TIMES: &str =
    "a trace needs a capture with timed records: call `record_timed` in the kernel";

/// Writes an instant event for each timed record, on a track for each compute unit.
#[derive(Debug)]
pub struct Trace<W> {
    output: W,
    ticks_per_microsecond: f64,
    /// The shader engines, as `(process, None)`, and units that have been given a name.
    named: HashSet<(u32, Option<u32>)>,
    untimed: u64,
}

impl<W: Write> Trace<W> {
    /// The usual rate of the steady clock.
    pub const USUAL_CLOCK_KHZ: NonZero<u32> = NonZero::new(100_000).unwrap();

    /// A trace of a steady clock that ticks at `clock_khz`. `output` should be buffered.
    pub fn new(output: W, clock_khz: NonZero<u32>) -> Self {
        Self {
            output,
            ticks_per_microsecond: f64::from(clock_khz.get()) / 1000.0,
            named: HashSet::default(),
            untimed: 0,
        }
    }

    /// Ends the trace, and gives the number of records that were left out for having no time.
    ///
    /// # Errors
    /// If no record had a time, or the output fails.
    pub fn finish(mut self) -> Result<u64, Error> {
        if self.named.is_empty() {
            return Err(ErrorKind::Unsuited(NEEDS_TIMES).into());
        }
        self.output.write_all(b"\n]}\n").map_err(Error::output)?;
        Ok(self.untimed)
    }

    fn write(&mut self, record: &Record, time: u64) -> io::Result<()> {
        let (location, first) = (record.location(), self.named.is_empty());
        self.output.write_all(if first {
            b"{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
        } else {
            b",\n"
        })?;

        // Viewers treat id 0 as special, and want thread ids to differ from process ids.
        let (process, thread) = (1 + location.xcc() * 16 + location.se(), 1000 + record.cu_key());
        let unit = Unit::new(None, location.place());
        for (kind, id, place) in [
            ("process_name", None, Unit { sa: None, cu: None, ..unit }),
            ("thread_name", Some(thread), unit),
        ] {
            if self.named.insert((process, id)) {
                let name = json!({"ph": "M", "name": kind, "pid": process, "tid": thread, "args": {"name": place.place().to_string()}});
                writeln!(self.output, "{name},")?;
            }
        }

        let [x, y, z] = record.workgroup_id();
        let microseconds = time as f64 / self.ticks_per_microsecond;
        write!(
            self.output,
            r#"{{"ph":"i","s":"t","name":"tag {tag}","ts":{microseconds},"pid":{process},"tid":{thread},"args":{{"tag":{tag},"workgroup_id":[{x},{y},{z}],"wave_index":{},"simd":{},"wave":{},"exec":"{}","lanes":{}}}}}"#,
            record.wave_index().0,
            location.simd(),
            location.wave(),
            record.exec(),
            record.exec().count(),
            tag = record.tag(),
        )
    }
}

impl<W: Write> Sink for Trace<W> {
    fn wave(&mut self, wave: &Wave) -> Result<(), Error> {
        let record = wave.record().ok_or(ErrorKind::Unsuited(NEEDS_TIMES))?;
        match record.time() {
            Some(time) => self.write(record, time).map_err(Error::output)?,
            None => self.untimed += 1,
        }
        Ok(())
    }
}
