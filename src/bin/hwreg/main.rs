//! `hwreg`: connects the library's dump reader and reports to files and the terminal.

mod arguments;
mod files;

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::{fs, path::Path, process::ExitCode};

use amdgcn_hwreg::dump::{self, ErrorKind, Notes, Sink};
use amdgcn_hwreg::report::{
    Catalogue, Decoding, Map, Summary, Trace, UsageError, WaveList, printable,
};
use clap::{CommandFactory, Parser};

use crate::arguments::{Arguments, Command, Dump};
use crate::files::{Input, write_whole};

enum Failure {
    /// Whoever read the output has stopped, which is no error.
    ClosedPipe,
    Usage(UsageError),
    Other(String),
}

impl Failure {
    fn about(path: &Path, error: impl Display) -> Self {
        let name = if path == "-" { "standard input".into() } else { path.to_string_lossy() };
        Self::Other(format!("{name}: {error}"))
    }

    fn of_dump(dump: &Dump, error: &dump::Error) -> Self {
        match error.kind() {
            ErrorKind::Output(error) => io::Error::new(error.kind(), error.to_string()).into(),
            _ => Self::about(&dump.file, error),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Other(format!("cannot write the output: {error}")),
        }
    }
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let mut output = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let result = run(command, &mut output);
    let (message, code) = match result.and(output.flush().map_err(Failure::from)) {
        Ok(()) | Err(Failure::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Failure::Usage(error)) => (error.to_string(), 2),
        Err(Failure::Other(message)) => (message, 1),
    };
    remark(message);
    ExitCode::from(code)
}

/// Writes to standard error, which may be closed too.
fn remark(message: impl Display) {
    let _ = writeln!(io::stderr(), "hwreg: {}", printable(&message.to_string()));
}

fn has_colour() -> bool {
    io::stdout().is_terminal()
        && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Streams the dump into `sink`. A progress bar would garble a listing on the same terminal.
fn read(dump: &Dump, sink: &mut impl Sink, prints_as_it_goes: bool) -> Result<Notes, Failure> {
    let input = Input::open(&dump.file, !(prints_as_it_goes && io::stdout().is_terminal()));
    let input = input.map_err(|error| Failure::about(&dump.file, error))?;
    dump::read(input, dump.processor, sink).map_err(|error| Failure::of_dump(dump, &error))
}

fn write_file(
    path: &Path,
    dump: &Dump,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
) -> Result<(), Failure> {
    if fs::canonicalize(path).is_ok_and(|path| {
        path.is_file() && fs::canonicalize(&dump.file).is_ok_and(|input| input == path)
    }) {
        return Err(Failure::about(path, "this is the input; choose another name for the output"));
    }
    write_whole(path, fill).map_err(|error| Failure::about(path, error))?
}

fn run(command: Command, output: &mut impl Write) -> Result<(), Failure> {
    match command {
        Command::Decode { processor, words, json } => {
            let decoding = Decoding::new(processor, words).map_err(Failure::Usage)?;
            if json { decoding.write_json(output) } else { decoding.write_text(output) }?;
        }
        Command::List { processor, names, json } => {
            let catalogue = Catalogue::new(processor, names).map_err(Failure::Usage)?;
            if json { catalogue.write_json(output) } else { catalogue.write_text(output) }?;
        }
        Command::Summary { dump, json } => {
            let mut summary = Summary::default();
            let notes = read(&dump, &mut summary, false)?;
            if json {
                summary.write_json(&notes, output)
            } else {
                summary.write_text(&notes, has_colour(), output)
            }?;
        }
        Command::Waves { dump, json } => {
            let mut list =
                if json { WaveList::json(&mut *output) } else { WaveList::text(&mut *output) };
            let notes = read(&dump, &mut list, true)?;
            let advice = list.unsettled().advice(&notes);
            output.flush()?;
            notes.losses().for_each(remark);
            advice.inspect(|advice| remark(advice));
        }
        Command::Map { dump, svg } => {
            let mut map = Map::default();
            let notes = read(&dump, &mut map, false)?;
            let failure = |error| Failure::of_dump(&dump, &error);
            match svg {
                Some(path) if path == Path::new("-") => {
                    return map.write_svg(&notes, output).map_err(failure);
                }
                Some(path) => {
                    write_file(&path, &dump, |file| map.write_svg(&notes, file).map_err(failure))?
                }
                None => {}
            }
            map.write_text(&notes, has_colour(), output).map_err(failure)?;
        }
        Command::Trace { dump, output: path, clock_khz } => {
            let path = path.filter(|path| path != Path::new("-"));
            let write = |to: &mut dyn Write| {
                let mut trace = Trace::new(to, clock_khz);
                let notes = read(&dump, &mut trace, path.is_none())?;
                if let untimed @ 1.. =
                    trace.finish().map_err(|error| Failure::of_dump(&dump, &error))?
                {
                    remark(format_args!("Records left out for having no time: {untimed}."));
                }
                notes.losses().for_each(remark);
                Ok(())
            };
            path.as_ref().map_or_else(|| write(output), |path| write_file(path, &dump, write))?;
        }
        Command::Completions { shell } => {
            // The generator panics if a write fails, so it gets a buffer.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "hwreg", &mut script);
            output.write_all(&script)?;
        }
    }
    Ok(())
}
