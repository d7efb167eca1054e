//! Cycle counts that hold the work between their two reads.

use crate::Cycles;
use crate::source::{self, timing::Fence};

/// Evaluates an expression between two readings of [`cycles`](crate::cycles), and gives its value
/// and the cycles that it took.
///
/// Nothing ties arithmetic to a clock, so the compiler moves it out from between two plain calls of
/// `cycles()`. Here it stays. It takes `inputs = [..]` first, as [`region!`](crate::region) does.
///
/// ```
/// let (square, cycles) = amdgcn_hwreg::cycles_around!(7 * 7);
/// assert_eq!(square, 49);
/// assert!(cycles > 0);
/// ```
#[macro_export]
macro_rules! cycles_around {
    (inputs = [$($input:expr),* $(,)?], $work:expr $(,)?) => {{
        $($crate::TimedInput::hold(&$input);)*
        $crate::cycles_around!($work)
    }};
    ($work:expr $(,)?) => {{
        let mut fence = $crate::Fence::with_cycles();
        $crate::__fenced!(fence, $work, ());
        // SAFETY: the fence has been started and ended.
        unsafe { fence.into_value_and_cycles() }
    }};
}

impl<T> Fence<T> {
    /// # Safety
    /// The fence has been started and ended.
    #[inline(always)]
    pub unsafe fn into_value_and_cycles(self) -> (T, u64) {
        let family = source::processor().family();
        // SAFETY: the caller's promise.
        let ([start, end], value) = unsafe { (self.times(), self.into_value()) };
        (value, Cycles::new(family, end).since(Cycles::new(family, start)))
    }
}
