//! Reading captures.

use amdgcn_hwreg::capture::{self, Capture, CaptureError, Header, Record, Recorder};
use amdgcn_hwreg::{Processor, Register, WaveSize, mock::Mock};

/// Format version 1, laid out from its documentation. Every later release must open it unchanged.
const VERSION_1: &[u8] = include_bytes!("../data/capture_v1.hwreg");

fn with_word(index: usize, word: u32) -> Vec<u8> {
    let mut bytes = VERSION_1.to_vec();
    bytes[4 * index..][..4].copy_from_slice(&word.to_le_bytes());
    bytes
}

#[test]
fn version_1_opens_whole() {
    let capture = Capture::from_bytes(VERSION_1).unwrap();
    let header = capture.header();
    assert_eq!(
        (header.processor(), header.wave_size(), header.stored(), header.dropped()),
        (Processor::Gfx942, WaveSize::Wave64, 4, 2)
    );
    let describe = |it: Record| {
        format!(
            "{} {} {:#x} {} {:?} {} {:x?}",
            it.tag(),
            it.location(),
            it.status(),
            it.exec(),
            it.workgroup_id(),
            it.wave_index().0,
            it.time()
        )
    };
    assert_eq!(
        capture
            .records()
            .map(|record| record.map_or("half written".into(), describe))
            .collect::<Vec<_>>(),
        [
            "1 xcc5.se7.sa0.cu9.simd1.wave1 0x80010041 0xffffffffffffffff [3, 2, 1] 2 None",
            "2 xcc7.se2.sa0.cu2.simd1.wave3 0x80010c41 0x9249249249249249 [70000, 0, 0] 15 Some(123489abcdef)",
            "half written",
            "4294967295 xcc0.se0.sa0.cu0.simd0.wave0 0x80810041 0x8000000000000000 [0, 0, 0] 0 None",
        ]
    );
}

#[test]
fn the_recorder_writes_version_1() {
    let mut buffer = [0; capture::words_for(1)];
    let gpu = Mock::new(Processor::Gfx1201)
        .set(Register::HwId1, 0x2009_0800)
        .set(Register::SeMessage, 0x102);
    gpu.exec(0xf0)
        .script_steady_clock([0x5_0000_0006])
        .run(|| Recorder::new(&mut buffer).record_timed(9));
    let count =
        if buffer.as_ptr().cast::<u64>().is_aligned() { [0, 0, 12, 0] } else { [4, 12, 0, 0] };
    assert_eq!(buffer[..8], [[0x5257_4889, 1, 0x20_004e, 20], count].concat());
    assert_eq!(buffer[8..], [9, 0x2009_0800, 0x102, 0x1_0000, 0xf0, 0, 0, 0, 0, 6, 5, 0x5ea1_0100]);
}

#[test]
fn bytes_need_no_alignment() {
    let shifted = [&[0], VERSION_1].concat();
    assert!(
        Capture::from_bytes(&shifted[1..])
            .unwrap()
            .records()
            .eq(Capture::from_bytes(VERSION_1).unwrap().records())
    );
}

#[test]
fn any_part_missing_makes_a_record_half_written() {
    for missing in 1..8 {
        let mut bytes: [u8; Record::BYTES] = *VERSION_1[Header::BYTES..].first_chunk().unwrap();
        for part in (0..3).filter(|part| missing >> part & 1 == 1) {
            bytes[16 * part..][..16].fill(0);
        }
        assert!(Record::parse(Processor::Gfx942, &bytes).is_err(), "parts {missing:03b}");
    }
}

#[test]
fn each_way_of_being_wrong_has_its_error() {
    let error = |bytes: &[u8]| Capture::from_bytes(bytes).unwrap_err();
    assert_eq!([error(&[]), error(&[0; 400])], [CaptureError::Empty; 2]);
    assert_eq!(error(b"se0.sh0.cu2.simd0.wave0"), CaptureError::Foreign);
    assert_eq!(error(&[&[0; 20], &VERSION_1[20..]].concat()), CaptureError::HeaderMissing);
    assert_eq!(error(&with_word(1, 2)), CaptureError::Newer { version: 2 });
    assert_eq!(error(&with_word(2, 0x40_00ee)), CaptureError::UnknownProcessor { machine: 0xee });
    assert_eq!(
        error(&with_word(3, u32::MAX)),
        CaptureError::Truncated { expected: 4 * u64::from(u32::MAX), found: 236 }
    );
    for (index, word, part) in [
        (1, 0, "format version"),
        (2, 0x4c, "wave size"),
        (3, 7, "length"),
        (4, 1, "position of the count"),
        (6, 13, "count"),
    ] {
        assert_eq!(error(&with_word(index, word)), CaptureError::Damaged(part));
    }
    for length in 1..VERSION_1.len() {
        assert!(
            matches!(error(&VERSION_1[..length]), CaptureError::Truncated { found, .. } if found == length as u64)
        );
    }
}
