//! How many lanes were active.

use crate::WaveSize;

/// A histogram of active lanes.
#[derive(Clone, Debug)]
pub struct LaneUse {
    /// The waves with each number of active lanes.
    waves: [u64; 65],
    /// The sum of their widths.
    width: u64,
}

impl Default for LaneUse {
    fn default() -> Self {
        Self { waves: [0; 65], width: 0 }
    }
}

impl LaneUse {
    #[inline]
    pub fn add(&mut self, wave_size: WaveSize, active: u32, waves: u64) {
        self.waves[active as usize] += waves;
        self.width += waves * u64::from(wave_size.lanes());
    }

    pub fn waves(&self) -> u64 {
        self.waves.iter().sum()
    }

    /// Each number of active lanes that occurs, with its waves.
    pub fn histogram(&self) -> impl Iterator<Item = (u32, u64)> + Clone {
        (0..).zip(self.waves).filter(|&(_, waves)| waves > 0)
    }

    fn active(&self) -> f64 {
        self.histogram().map(|(active, waves)| f64::from(active) * waves as f64).sum()
    }

    /// The mean number of active lanes.
    pub fn mean_lanes(&self) -> Option<f64> {
        (self.width > 0).then(|| self.active() / self.waves() as f64)
    }

    /// The share of all lanes that were active, 0 to 1.
    pub fn mean_use(&self) -> Option<f64> {
        (self.width > 0).then(|| self.active() / self.width as f64)
    }
}
