//! Generated dumps.

use std::io::{self, Write};

use amdgcn_hwreg::capture::{self, Recorder};
use amdgcn_hwreg::{Processor, Register, mock::Mock};

use crate::formats::Sample;

/// Waves like those of a busy GPU: spread over the chip, at `pcs` PCs, with varying masks and counters.
pub fn waves(processor: Processor, pcs: u32) -> impl Iterator<Item = Sample> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut sample = Sample::new(processor, [0; 5], &[0x0001_0040]);
    (0_u32..).map(move |index| {
        sample.ids = [4, 2, 8, 4, 10].map(|count| random.u32(..count));
        let place = if pcs == u32::MAX { index } else { random.u32(..pcs) };
        for (name, word) in [
            ("STATUS", 0x0001_0040 | random.u32(..) & 0x1401),
            ("PC_LO", place.wrapping_mul(4)),
            ("PC_HI", 0x7f00),
            ("EXEC_LO", if random.bool() { !0 } else { random.u32(..) }),
            ("EXEC_HI", if sample.has_wgps() { 0 } else { !0 }),
            (
                "INST_DW0",
                if place.is_multiple_of(2) { 0xbf8c_0070 | (place % 8) } else { 0x7e00_0280 },
            ),
            ("HW_ID", random.u32(..) & 0xffff_7fff),
            ("HW_ID1", random.u32(..) & 0x200d_1f07),
            ("GPR_ALLOC", 0x0102_7000 + random.u32(..64)),
            ("IB_STS", random.u32(..) & 0x0c37),
            ("IB_STS2", 0x203),
            ("M0", random.u32(..)),
            ("MODE", 0x3f0),
        ] {
            sample.set(name, word);
        }
        sample.clone()
    })
}

/// Writes `texts` until there are `bytes` bytes.
pub fn write_text(
    mut output: impl Write,
    bytes: usize,
    texts: impl Iterator<Item = String>,
) -> io::Result<()> {
    let mut written = 0;
    for text in texts {
        output.write_all(text.as_bytes())?;
        written += text.len();
        if written >= bytes {
            break;
        }
    }
    output.flush()
}

/// Writes a capture of an eight-XCC part, with four tags and random places and masks.
pub fn write_capture(mut output: impl Write, records: usize) -> io::Result<()> {
    const DISTINCT: usize = 100_000;

    let mut random = fastrand::Rng::with_seed(8);
    let mut buffer = vec![0; capture::words_for(DISTINCT)];
    let recorder = Recorder::new(&mut buffer);
    for _ in 0..DISTINCT {
        let gpu = Mock::new(Processor::Gfx942)
            .set(Register::HwId, random.u32(..) & 0x6777)
            .set(Register::XccId, random.u32(..8));
        gpu.exec(if random.bool() { !0 } else { random.u64(1..) })
            .run(|| recorder.record_timed(random.u32(..4)));
    }
    let header = [
        &buffer[..3],
        &[capture::words_for(records) as u32, 0, 0, (records * capture::RECORD_WORDS) as u32, 0],
    ]
    .concat();
    output.write_all(capture::as_bytes(&header))?;
    for start in (0..records).step_by(DISTINCT) {
        let end = capture::words_for(DISTINCT.min(records - start));
        output.write_all(capture::as_bytes(&buffer[capture::HEADER_WORDS..end]))?;
    }
    output.flush()
}
