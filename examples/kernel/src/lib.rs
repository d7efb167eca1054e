//! Kernels that build for any AMD GPU, and run on the mock on a host.

#![cfg_attr(target_arch = "amdgpu", no_std, feature(abi_gpu_kernel))]

use amdgcn_hwreg::capture::Recorder;
use amdgcn_hwreg::{cu_key, exec, hw_id, status, workgroup_id, workitem_id};

/// The tag of the record that every wave writes.
pub const ENTRY: u32 = 1;
/// The tag of the record that every third lane writes.
pub const EVERY_THIRD: u32 = 2;

/// Declares a kernel: an entry point on the GPU, a plain function on a host.
macro_rules! kernel {
    ($(#[$doc:meta])* fn $name:ident $parameters:tt $body:block) => {
        $(#[$doc])*
        #[cfg(target_arch = "amdgpu")]
        #[unsafe(no_mangle)]
        pub unsafe extern "gpu-kernel" fn $name $parameters $body

        $(#[$doc])*
        #[cfg(not(target_arch = "amdgpu"))]
        pub unsafe fn $name $parameters $body
    };
}

/// The shader engine, compute unit, its key, the priority and the number of active lanes.
#[inline(always)]
pub fn describe() -> [u32; 5] {
    let id = hw_id();
    [id.se(), id.cu(), cu_key(), status().user_prio(), exec().count()]
}

kernel! {
    /// Stores [`describe`] of the launch's first work-item.
    ///
    /// # Safety
    /// `out` is valid for writing.
    fn where_am_i(out: *mut [u32; 5]) {
        let description = describe();
        if let ([0, 0, 0], [0, 0, 0]) = (workgroup_id(), workitem_id()) {
            // SAFETY: the caller's promise, and only one work-item gets here.
            unsafe { out.write(description) };
        }
    }
}

kernel! {
    /// Records each wave on entry, and again in the lanes whose x is a multiple of 3.
    ///
    /// # Safety
    /// `buffer` points to `words` zeroed words, which only this launch touches.
    fn wave_map(buffer: *mut u32, words: u32) {
        // SAFETY: the caller's promise.
        let recorder = unsafe { Recorder::from_raw(buffer, words) };
        recorder.record(ENTRY);
        if workitem_id()[0].is_multiple_of(3) {
            recorder.record(EVERY_THIRD);
        }
    }
}

#[cfg(target_arch = "amdgpu")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

#[cfg(test)]
mod tests {
    use amdgcn_hwreg::capture::{Capture, words_for};
    use amdgcn_hwreg::{Processor, Register, launch::Launch, mock::Mock};

    use super::*;

    #[test]
    fn describes_a_wave_of_a_real_gfx1100() {
        let mut gpu = Mock::new(Processor::Gfx1100).set(Register::HwId1, 0x200c_0e01).exec(0xff);
        let [se, cu, _, _, lanes] = gpu.run(describe);
        assert_eq!((se, cu, lanes), (3, 6, 8));
    }

    #[test]
    fn records_the_lanes_that_take_the_branch() {
        let mut buffer = [0; words_for(4)];
        let launch = Launch::new([40, 1, 1], [64, 1, 1]).unwrap();
        // SAFETY: the buffer is zeroed and this long.
        Mock::new(Processor::Gfx1201)
            .launch(launch, || unsafe { wave_map(buffer.as_mut_ptr(), buffer.len() as u32) });

        let records = Capture::from_words(&buffer).unwrap().records().map(Result::unwrap);
        let seen: Vec<_> = records.map(|record| (record.tag(), record.exec().bits())).collect();
        assert_eq!(
            seen,
            [(ENTRY, 0xffff_ffff), (EVERY_THIRD, 0x4924_9249), (ENTRY, 0xff), (EVERY_THIRD, 0x92)]
        );
    }
}
