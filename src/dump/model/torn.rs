//! Finds words that were read after their wave had ended.

use super::{Cell, Families, Plain, Wave, cell_set};

/// What the hardware returns where nothing is behind a register.
const POISON: u32 = 0xbebe_beef;

/// A masked match proves something only with this many bits set. With fewer it can be healthy:
/// gfx11's IB_STS2 masks the poison to 0xe03, which is also a wave64 with forward progress.
const PROVING_BITS: u32 = 12;

/// Cells that healthy waves can lack.
const MAY_BE_POISON: u64 = cell_set![; DvgprAllocLo, DvgprAllocHi];

/// Whether `word` is the poison, less bits that `cell` lacks.
fn matches_poison(families: Families, cell: Cell, word: u32) -> bool {
    let fills = |mask: u32| word & mask == POISON & mask;
    word & !POISON == 0
        && word != 0
        && cell.bit() & MAY_BE_POISON == 0
        && match cell {
            Cell::Register(register) => {
                let layouts = families.iter().filter_map(|family| family.layout(register));
                layouts.map(|layout| layout.known_bits()).any(fills)
            }
            Cell::Plain(Plain::PcHi) => fills(0xff),
            Cell::Plain(Plain::PcLo) => fills(!3),
            Cell::Plain(_) => word == POISON,
        }
}

impl Wave {
    /// Marks the poisoned words, which takes them out of what the decoders see.
    #[inline]
    pub(crate) fn set_aside_torn_words(&mut self) {
        // Nearly every wave fails the first test, which takes all words at once, and the second.
        let could_prove = |word: u32| (word & !POISON == 0) & (word >> PROVING_BITS != 0);
        let proves = |word: u32| could_prove(word) && word.count_ones() >= PROVING_BITS;
        if self.values.iter().fold(false, |any, &word| any | could_prove(word))
            && self.values.iter().any(|&word| proves(word))
        {
            let poisoned =
                self.cells().filter(|&(cell, word)| matches_poison(self.families, cell, word));
            if poisoned.clone().any(|(_, word)| proves(word)) {
                self.torn_cells = poisoned.fold(0, |set, (cell, _)| set | cell.bit());
            }
        }
    }
}
