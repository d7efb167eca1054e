//! A hash that keeps neighbouring PCs in neighbouring buckets.
//!
//! Code is dense, and a table of millions of PCs is far larger than the processor's caches.

use std::hash::{BuildHasher, Hasher};

#[derive(Clone, Debug, Default)]
pub struct PcHash {
    /// Seeded at random, so that no dump can be made to collide.
    blocks: foldhash::fast::RandomState,
    hash: u64,
}

impl BuildHasher for PcHash {
    type Hasher = Self;

    fn build_hasher(&self) -> Self {
        self.clone()
    }
}

impl Hasher for PcHash {
    fn write_u64(&mut self, pc: u64) {
        const WITHIN_BLOCK: u64 = 15 << 2;

        // The table takes the bucket from the low bits, and tells entries apart by the high ones.
        let index = (pc & WITHIN_BLOCK) >> 2;
        self.hash = self.blocks.hash_one(pc & !WITHIN_BLOCK) ^ index ^ index << 60;
    }

    fn write(&mut self, bytes: &[u8]) {
        self.hash = self.blocks.hash_one((self.hash, bytes));
    }

    fn finish(&self) -> u64 {
        self.hash
    }
}
