//! Typed decoding, beside the same shifts and masks by hand.

use std::hint::black_box;

use amdgcn_hwreg::{Family, Location, Register, Words, gfx11};

use crate::{compare, is_wanted};

/// Folds the ids of each word into a number, so that none can be skipped.
#[inline(never)]
fn digest(words: &[u32], ids: impl Fn(u32) -> [u32; 5]) {
    let fold =
        |word| ids(word).into_iter().fold(0_u32, |sum, id| sum.wrapping_mul(31).wrapping_add(id));
    black_box(black_box(words).iter().map(|&word| fold(word)).fold(0, u32::wrapping_add));
}

pub fn run() {
    let mut random = fastrand::Rng::with_seed(9);
    let words: Vec<u32> = (0..1_000_000).map(|_| random.u32(..)).collect();
    let by_hand =
        |word: u32| [word >> 18 & 7, word >> 16 & 1, word >> 10 & 15, word >> 8 & 3, word & 31];
    let by_bitfield = |word| {
        let id = gfx11::HwId1::from_bits(word);
        [id.se_id(), id.sa_id(), id.wgp_id(), id.simd_id(), id.wave_id()].map(u32::from)
    };
    let by_location = |word| {
        let here =
            Location::decode(Family::Gfx11, &Words::new().with(Register::HwId1, word)).unwrap();
        [here.se(), here.sa(), here.wgp().unwrap(), here.simd(), here.wave()]
    };
    assert!(
        words
            .iter()
            .all(|&word| by_hand(word) == by_bitfield(word) && by_hand(word) == by_location(word))
    );

    if is_wanted("library") {
        compare(
            "library, a million words by bitfield",
            "by hand",
            501,
            || digest(&words, by_bitfield),
            || digest(&words, by_hand),
        );
        compare(
            "library, a million words by `Location`",
            "by hand",
            501,
            || digest(&words, by_location),
            || digest(&words, by_hand),
        );
    }
}
