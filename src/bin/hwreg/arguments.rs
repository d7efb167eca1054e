//! The command line.

use std::{io, num::NonZero, path::PathBuf};

use amdgcn_hwreg::{Processor, report::Trace};
use clap::{Args, Parser, Subcommand, ValueHint};

/// Decodes AMD GPU wave registers, and explains wave dumps
#[derive(Parser)]
#[command(name = "hwreg", version)]
#[command(
    after_help = "Examples:\n  hwreg decode -p gfx1100 HW_ID1=0x200c0e01\n  sudo umr -O halt_waves -wa gfx_0.0.0 | hwreg summary"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print each field of some words, with its bits, value and meaning
    #[command(
        after_help = "Examples:\n  hwreg decode -p gfx1100 HW_ID1=0x200c0e01 STATUS=00010c20\n  hwreg decode -p mi25 INST_DW0=0xbf8c0071 IB_STS=2\n  hwreg decode -p gfx900 s_waitcnt=0x0f70"
    )]
    Decode {
        /// The processor or product, such as gfx90a:xnack- or mi300x
        #[arg(short, long)]
        processor: Processor,
        /// A register or a wait instruction, and its word in hex
        #[arg(value_name = "NAME=WORD", required = true)]
        words: Vec<String>,
        /// Print a line of JSON for each word
        #[arg(long)]
        json: bool,
    },
    /// Show processors and registers, or the layouts of those named
    #[command(after_help = "Examples:\n  hwreg list\n  hwreg list -p gfx942\n  hwreg list HW_ID")]
    List {
        /// Show this processor's layouts
        #[arg(short, long)]
        processor: Option<Processor>,
        /// A register, a processor, or one of each
        names: Vec<String>,
        /// Print a line of JSON for each processor or layout
        #[arg(long)]
        json: bool,
    },
    /// Say where a dump's waves are, why they stopped, and which are odd
    #[command(
        after_help = "Examples:\n  hwreg summary hang.txt\n  sudo dmesg | hwreg summary -p mi250x"
    )]
    Summary {
        #[command(flatten)]
        dump: Dump,
        /// Print one line of JSON, with nothing left out
        #[arg(long)]
        json: bool,
    },
    /// List each wave of a dump
    #[command(
        after_help = "Examples:\n  hwreg waves hang.txt\n  hwreg waves --json hang.txt | jq 'select(.halted) | .pc'"
    )]
    Waves {
        #[command(flatten)]
        dump: Dump,
        /// Print a line of JSON for each wave
        #[arg(long)]
        json: bool,
    },
    /// Draw the chip as a heat map of waves per compute unit
    #[command(
        after_help = "Examples:\n  hwreg map launch.hwreg\n  hwreg map launch.hwreg --svg launch.svg"
    )]
    Map {
        #[command(flatten)]
        dump: Dump,
        /// Also write the map as a picture
        #[arg(long, value_name = "OUT", value_hint = ValueHint::FilePath)]
        svg: Option<PathBuf>,
    },
    /// Write a timed capture in the Trace Event format that Perfetto opens
    #[command(after_help = "Example:\n  hwreg trace launch.hwreg -o launch.json")]
    Trace {
        #[command(flatten)]
        dump: Dump,
        /// Write to this file, not to standard output
        #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
        output: Option<PathBuf>,
        /// The rate of the GPU's steady clock, as hipDeviceAttributeWallClockRate gives it
        #[arg(long, value_name = "KHZ", default_value_t = Trace::<io::Sink>::USUAL_CLOCK_KHZ)]
        clock_khz: NonZero<u32>,
    },
    /// Print a script that completes this command in a shell
    #[command(after_help = "Example:\n  source <(hwreg completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Dump {
    /// A capture, or the output of umr, the ROCr debug agent, dmesg or your own log; - is standard input
    #[arg(default_value = "-", value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    /// The processor or product. Without it, only what the dump settles is decoded
    #[arg(short, long)]
    pub processor: Option<Processor>,
}
