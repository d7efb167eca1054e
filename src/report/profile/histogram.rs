//! Percentiles of any number of durations, in little memory.

use std::{hint::cold_path, vec::Vec};

/// Each bucket spans at most one part in 2^7 of its values.
const PRECISION: u32 = 7;

/// For each bucket, how many values it has and the largest, so that a percentile is one that occurred.
#[derive(Clone, Debug, Default)]
pub struct Histogram(Vec<(u64, u64)>);

impl Histogram {
    #[inline(always)]
    fn bucket(value: u64) -> usize {
        let shift = (value | 1 << PRECISION).ilog2() - PRECISION;
        ((shift as usize) << PRECISION) + (value >> shift) as usize
    }

    #[inline]
    pub fn reserve(&mut self, value: u64) {
        if self.0.len() <= Self::bucket(value) {
            self.0.resize(Self::bucket(value) + 1, (0, 0));
        }
    }

    /// Adds `value`, unless it takes more than has been reserved.
    #[inline(always)]
    pub fn try_add(&mut self, value: u64) -> Option<()> {
        let (count, largest) = self.0.get_mut(Self::bucket(value))?;
        *count += 1;
        if value > *largest {
            cold_path();
            *largest = value;
        }
        Some(())
    }

    #[inline]
    pub fn add(&mut self, value: u64) {
        self.reserve(value);
        self.try_add(value);
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|bucket| bucket.0).sum()
    }

    /// A value that `percent` of all do not exceed. It is the least such below 256, and less than
    /// 0.8% above it otherwise. The 100th is the maximum.
    pub fn percentile(&self, percent: u64) -> u64 {
        let mut left = (self.count() * percent).div_ceil(100);
        let is_last = |bucket: &&(u64, u64)| {
            left = left.saturating_sub(bucket.0);
            left == 0
        };
        self.0.iter().find(is_last).map_or(0, |bucket| bucket.1)
    }
}
