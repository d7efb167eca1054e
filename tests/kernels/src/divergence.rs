//! EXEC read in divergent code. Where arms are alike, the compiler is tempted to merge them.

#![allow(clippy::if_same_then_else)]

use amdgcn_hwreg::capture::Recorder;
use amdgcn_hwreg::{exec, workitem_id};

#[inline(always)]
fn x() -> u32 {
    workitem_id()[0]
}

#[inline(always)]
fn inlined_helper() -> u64 {
    exec().bits()
}

fn plain_helper() -> u64 {
    exec().bits()
}

#[inline]
fn counting_helper() -> u32 {
    exec().count()
}

#[track_caller]
fn large_helper() -> u32 {
    exec().lanes().fold(amdgcn_hwreg::cu_key(), |hash, lane| hash.rotate_left(5) ^ lane)
}

kernels! {
    exec_if(out, limit) {
        if x() < limit {
            out.put(2 * x(), exec().bits());
        }
    }
    exec_unlike_arms(out, limit) {
        out.put(2 * x(), if x() < limit { exec().bits() } else { !exec().bits() });
    }
    exec_like_arms(out, limit) {
        out.put(2 * x(), if x() < limit { exec().bits() } else { exec().bits() });
    }
    exec_like_arms_whole(out, limit) {
        let mask = if x() < limit { exec() } else { exec() };
        out.put(2 * x(), mask.bits());
    }
    exec_inlined_helper(out, limit) {
        out.put(2 * x(), if x() < limit { inlined_helper() } else { inlined_helper() });
    }
    exec_plain_helper(out, limit) {
        out.put(2 * x(), if x() < limit { plain_helper() } else { plain_helper() });
    }
    exec_counting_helper(out, limit) {
        out.put(x(), if x() < limit { counting_helper() } else { counting_helper() });
    }
    exec_large_helper(out, limit) {
        out.put(x(), if x() < limit { large_helper() } else { large_helper() });
    }
    exec_match(out) {
        let bits = match x() % 3 {
            0 => exec().bits(),
            1 => exec().bits(),
            _ => exec().bits(),
        };
        out.put(2 * x(), bits);
    }
    exec_before_and_inside(out, limit) {
        let before = exec().bits();
        if x() < limit {
            out.put(4 * x(), [before, exec().bits()]);
        }
    }
    exec_loop(out) {
        let (mut sum, mut left) = (0, x());
        while left != 0 {
            sum += exec().count();
            left >>= 1;
        }
        out.put(x(), sum);
    }
    record_in_arms(out, words) {
        // SAFETY: these kernels are only compiled, never run.
        let recorder = unsafe { Recorder::from_raw(out.0, words) };
        if x() < 5 { recorder.record(1) } else { recorder.record(2) }
    }
}
