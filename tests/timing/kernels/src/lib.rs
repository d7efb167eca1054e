//! Kernels that `tests/timing` executes.

#![no_std]
#![feature(abi_gpu_kernel, stdarch_amdgpu)]

/// Declares kernels that take a capture's buffer, a word for each work-item, and a count. A text
/// before them is added to their names.
macro_rules! kernels {
    ($suffix:literal $($(#[$attribute:meta])* fn $name:ident($recorder:pat, $data:pat, $count:pat) $body:block)+) => {$(
        $(#[$attribute])*
        #[unsafe(export_name = concat!(stringify!($name), $suffix))]
        unsafe extern "gpu-kernel" fn $name(buffer: *mut u32, words: u32, data: *mut u32, count: u32) {
            // SAFETY: the tests pass a zeroed buffer of this length.
            let $recorder = unsafe { amdgcn_hwreg::capture::Recorder::from_raw(buffer, words) };
            let ($data, $count) = (crate::word::Word::of_this_item(data), count);
            $body
        }
    )+};
    ($($kernels:tt)+) => {
        kernels! { "" $($kernels)+ }
    };
}

mod behaviour;
mod cost;
mod movement;
mod word;

/// The work in a region: one multiplication, which the tests look for, and one more instruction.
#[inline(always)]
fn step(x: u32) -> u32 {
    x.wrapping_mul(x) ^ 5
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
