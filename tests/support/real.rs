//! Words from real GPUs, as their owners published them.

#![allow(dead_code)]

use amdgcn_hwreg::Processor;

use crate::formats::Sample;

const POISON: u32 = 0xbebe_beef;

/// From umr's manual: at `s_waitcnt vmcnt(1) lgkmcnt(0)` with two outstanding.
pub fn gfx9() -> Sample {
    let words = [
        0x0801_0100,
        0x0020_2128,
        0x8000,
        0xa5ca_57c8,
        0x8553_82fa,
        0x1030_0200,
        0xbf8c_0071,
        0x0a0a_0217,
        0x0106_0203,
        0,
        0x2000_0000,
        2,
        0x0800_0b06,
        0xe491_0000,
        0x1c0,
    ];
    Sample::new(Processor::Gfx900, [0, 0, 2, 0, 0], &words)
}

/// From github.com/geohot/7900xtx, docs/MEC.md: a healthy wave, and one that ended while it was read.
pub fn gfx1100() -> [Sample; 2] {
    let healthy = [
        0x1_0c20,
        0x13e5_630c,
        0x7616,
        !0,
        0,
        0x200c_0e01,
        0x0900_0102,
        0x2_702a,
        0,
        0,
        0x6000,
        0x203,
        0,
        0xc442_2177,
        0x3f0,
    ];
    let torn = [
        0x2001_0c20,
        0xfebd_d2e8,
        0x7615,
        0xb99c_af90,
        0,
        0x200c_0e02,
        0x0901_0102,
        0,
        POISON,
        0x101e_bcef,
        0xbc00_bee7,
        POISON,
        POISON,
        POISON,
        POISON,
    ];
    [
        Sample::new(Processor::Gfx1100, [3, 0, 3, 2, 1], &healthy),
        Sample::new(Processor::Gfx1100, [3, 0, 3, 2, 2], &torn),
    ]
}

/// From umr's manual: a healthy halted wave.
pub fn gfx1201() -> Sample {
    let words = [
        0x1001_0040,
        0xa8ff_9a08,
        0x7fb2,
        1,
        0,
        0x2009_0800,
        0x0900_0102,
        0x1000,
        0,
        0,
        0x7000_0000,
        0x0100_0000,
        0x8000_0000,
        0xf0,
        0x4200,
        0,
        0,
        0,
        0,
        1,
        POISON,
        POISON,
        0,
    ];
    Sample::new(Processor::Gfx1201, [2, 1, 2, 0, 0], &words)
}
