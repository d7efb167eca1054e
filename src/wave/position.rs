//! The running lane's position in its wave and its launch.

use crate::launch::{Launch, WaveIndex, Workgroup};
use crate::{WaveSize, source};

/// The width of this wave. In a kernel it folds to a constant.
#[inline(always)]
pub fn wave_size() -> WaveSize {
    source::wave_size()
}

/// This lane's index in its wave.
#[inline(always)]
pub fn lane_id() -> u32 {
    source::lane_id()
}

/// This work-item's id in its workgroup, in x, y and z.
#[inline(always)]
pub fn workitem_id() -> [u32; 3] {
    source::workitem_id()
}

/// This workgroup's id in the grid, in x, y and z.
#[inline(always)]
pub fn workgroup_id() -> [u32; 3] {
    source::workgroup_id()
}

/// The grid and workgroup sizes of the running launch.
#[inline(always)]
pub fn current_launch() -> Launch {
    source::launch()
}

/// The shape of this workgroup, which at the grid's edge may be cut short.
#[inline(always)]
pub fn workgroup() -> Workgroup {
    current_launch().shape_of_member(workgroup_id())
}

/// Which wave of its workgroup this is.
///
/// ```
/// use amdgcn_hwreg::{Processor, launch::Launch, mock::Mock, wave_index, workitem_id};
///
/// let launch = Launch::of_groups([1, 1, 1], [16, 16, 1]).unwrap();
/// Mock::new(Processor::Gfx1100).launch(launch, || {
///     assert_eq!(wave_index().0, workitem_id()[1] / 2);
/// });
/// ```
#[inline(always)]
pub fn wave_index() -> WaveIndex {
    match source::given_wave_index() {
        Some(index) => index,
        None => workgroup().wave_of_member(workitem_id(), wave_size()),
    }
}
