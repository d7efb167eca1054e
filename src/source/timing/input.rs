//! Keeps LLVM from starting on a region's work before the region.
//!
//! Where a variable may be a constant, LLVM moves a step on it up to where it is not, but only if that
//! step is the variable's one use. So a second use holds the step, and all that follows from it.

use super::hidden_long;

/// A number, or an array of such, that [`region!`](crate::region) or
/// [`cycles_around!`](crate::cycles_around) can be told that it reads.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be one of a region's inputs",
    note = "name numbers of up to 64 bits and arrays of them, such as the fields of a struct"
)]
pub trait TimedInput {
    #[doc(hidden)]
    fn hold(&self);
}

macro_rules! numbers {
    ($($type:ty),+ => |$value:ident| $bits:expr) => {$(
        impl TimedInput for $type {
            #[inline(always)]
            fn hold(&self) {
                let $value = *self;
                hidden_long($bits as u64);
            }
        }
    )+};
}

numbers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize => |value| value);
numbers!(f32, f64 => |value| value.to_bits());

impl<T: TimedInput, const COUNT: usize> TimedInput for [T; COUNT] {
    #[inline(always)]
    fn hold(&self) {
        const { assert!(COUNT <= 256, "an array among a region's inputs has at most 256 elements") }

        // A loop would be unrolled too late, and keep the array in memory until then.
        macro_rules! elements {
            ($index:expr;) => {
                if const { $index < COUNT } {
                    self[$index].hold();
                }
            };
            ($index:expr; $step:literal $($steps:literal)*) => {
                elements!($index; $($steps)*);
                elements!($index + $step; $($steps)*);
            };
        }
        elements!(0; 128 64 32 16 8 4 2 1);
    }
}

impl<T: TimedInput> TimedInput for &T {
    #[inline(always)]
    fn hold(&self) {
        T::hold(self);
    }
}

impl<T: TimedInput> TimedInput for &mut T {
    #[inline(always)]
    fn hold(&self) {
        T::hold(self);
    }
}
