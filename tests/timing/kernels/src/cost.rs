//! The same work with regions and without.

use amdgcn_hwreg::{record, wave_assert, workitem_id};

use crate::step;

/// A value that differs between lanes, and that takes no load.
#[inline(always)]
fn seed(count: u32) -> u32 {
    workitem_id()[0] ^ count
}

/// Declares each kernel twice: as written, and without timing, with `_untimed` after its name.
macro_rules! twins {
    ($($(#[$attribute:meta])* fn $name:ident($timer:ident, $data:pat, $count:pat) $body:block)+) => {
        mod timed {
            use amdgcn_hwreg::region;

            use super::{seed, step, workitem_id};

            kernels! {$(
                fn $name(recorder, $data, $count) {
                    let mut $timer = recorder.timer();
                    $body
                }
            )+}
        }

        mod untimed {
            use super::{no_region as region, seed, step, workitem_id};

            kernels! { "_untimed" $(
                fn $name(mut $timer, $data, $count) $body
            )+}
        }
    };
}

macro_rules! no_region {
    ($timer:ident, $name:expr, $work:expr) => {{
        let _ = &mut $timer;
        $work
    }};
}
use no_region;

/// Runs each `$step` for eight names, so that no two regions are one site.
macro_rules! eight {
    ($name:ident, $($step:expr),+) => {
        $(eight!(@ $name, $step, "a" "b" "c" "d" "e" "f" "g" "h");)+
    };
    (@ $name:ident, $step:expr, $($text:literal)+) => {$({
        #[allow(dead_code)]
        const $name: &str = concat!($text, stringify!($step));
        $step;
    })+};
}

/// Like a region, this keeps a loop from being unrolled. It takes no instruction.
macro_rules! keep_rolled {
    () => {
        core::arch::amdgpu::wave_barrier()
    };
}

/// Runs `$body` `$turns` times, at least once, on an `$x` that comes from and goes to `$data`.
macro_rules! in_loop {
    ($data:ident, $turns:ident, $x:ident = $start:expr, $body:expr) => {
        let (mut $x, mut left) = ($start, $turns);
        loop {
            keep_rolled!();
            $body;
            left -= 1;
            if left == 0 {
                break;
            }
        }
        $data.set($x);
    };
    ($data:ident, $turns:ident, $x:ident, $body:expr) => {
        in_loop!($data, $turns, $x = seed($turns), $body);
    };
}

/// The same as a `for` over a range.
macro_rules! in_for {
    ($data:ident, $turns:ident, $x:ident, $body:expr) => {
        let mut $x = seed($turns);
        for _ in 0..$turns {
            keep_rolled!();
            $body;
        }
        $data.set($x);
    };
}

/// Runs `$body` for each `$index` below 48, without a loop, so that an array can stay in registers.
macro_rules! each {
    ($index:ident, $body:expr) => {{
        let mut $index = 48;
        each!(@ { $index -= 1; $body }, { $index -= 1; $body });
    }};
    (@ $one:expr, $other:expr) => {
        eight!(UNUSED, $one, $other, $one, $other, $one, $other)
    };
}

/// A loop that keeps 48 `$values` in vector registers. With many more it would spill on gfx8 and
/// gfx9, where a kernel for any workgroup size has 64 registers.
macro_rules! in_crowd {
    ($data:ident, $turns:ident, $values:ident, $body:expr) => {
        let (mut $values, mut sum) = ([$data.get(); 48], 0);
        each!(index, $values[index] ^= index as u32);
        for _ in 0..$turns {
            keep_rolled!();
            $body;
        }
        each!(index, sum ^= $values[index]);
        $data.set(sum);
    };
}

twins! {
    fn one_in_loop(timer, data, turns) {
        in_loop!(data, turns, x, x = region!(timer, "step", step(x)));
    }
    fn one_in_for(timer, data, turns) {
        in_for!(data, turns, x, x = region!(timer, "step", step(x)));
    }
    fn one_assigning(timer, data, turns) {
        in_for!(data, turns, x, region!(timer, "step", x = step(x)));
    }
    fn one_loading(timer, data, turns) {
        in_for!(data, turns, x, x ^= region!(timer, "load", data.load()));
    }
    fn one_after_load(timer, data, turns) {
        in_loop!(data, turns, x = data.get(), x = region!(timer, "step", step(x)));
    }
    fn one_in_a_region(timer, data, turns) {
        region!(timer, "all", { in_for!(data, turns, x, x = region!(timer, "step", step(x))); });
    }
    /// All lanes take the first arm.
    fn one_of_two_arms(timer, data, turns) {
        in_for!(data, turns, x, if workitem_id()[0] < 100 * turns {
            x ^= region!(timer, "load", data.load());
        } else {
            region!(timer, "store", data.set(x));
        });
    }
    fn two_nested(timer, data, turns) {
        in_for!(data, turns, x, x = region!(timer, "outer", step(region!(timer, "inner", step(x)))));
    }
    fn three_nested(timer, data, turns) {
        in_for!(data, turns, x, region!(timer, "outer", {
            x = region!(timer, "one", step(x));
            x = region!(timer, "other", step(x));
        }));
    }
    fn three_phases(timer, data, turns) {
        in_for!(data, turns, x, {
            let loaded = region!(timer, "load", data.load());
            x = region!(timer, "step", step(x ^ loaded));
            region!(timer, "store", data.set(x));
        });
    }
    fn eight_regions(timer, data, turns) {
        in_loop!(data, turns, x, { eight!(NAME, x = region!(timer, NAME, step(x))); });
    }
    fn eight_assigning(timer, data, turns) {
        in_loop!(data, turns, x, { eight!(NAME, region!(timer, NAME, x = step(x))); });
    }
    fn eight_after_load(timer, data, turns) {
        in_loop!(data, turns, x = data.get(), { eight!(NAME, x = region!(timer, NAME, step(x))); });
    }
    fn sixteen_after_load(timer, data, turns) {
        in_loop!(data, turns, x = data.get(), {
            eight!(NAME, x = region!(timer, NAME, step(x)), region!(timer, NAME, x = step(x)));
        });
    }
    fn sixteen_regions(timer, data, turns) {
        in_loop!(data, turns, x, {
            eight!(NAME, x = region!(timer, NAME, step(x)), region!(timer, NAME, x = step(x)));
        });
    }
    fn eight_in_a_row(timer, data, count) {
        let mut x = seed(count);
        eight!(NAME, x = region!(timer, NAME, step(x)));
        data.set(x);
    }
    fn sixteen_in_a_row(timer, data, count) {
        let mut x = seed(count);
        eight!(NAME, x = region!(timer, NAME, step(x)), region!(timer, NAME, x = step(x)));
        data.set(x);
    }
    fn sixteen_nested(timer, data, count) {
        let mut x = seed(count);
        eight!(NAME, x = region!(timer, NAME, step(region!(timer, NAME, step(x)))));
        data.set(x);
    }
    fn eight_in_a_row_after_load(timer, data, _) {
        let mut x = data.get();
        eight!(NAME, x = region!(timer, NAME, step(x)));
        data.set(x);
    }
    fn sixteen_in_a_row_after_load(timer, data, _) {
        let mut x = data.get();
        eight!(NAME, x = region!(timer, NAME, step(x)), region!(timer, NAME, x = step(x)));
        data.set(x);
    }
    fn crowded(timer, data, turns) {
        in_crowd!(data, turns, values, region!(timer, "step", each!(index, values[index] = step(values[index]))));
    }
    fn crowded_with_sixteen(timer, data, turns) {
        in_crowd!(data, turns, values, {
            each!(index, values[index] = step(values[index]));
            eight!(NAME, region!(timer, NAME, values[0] = step(values[0])), region!(timer, NAME, values[1] = step(values[1])));
        });
    }
}

kernels! {
    fn one_without_drop(recorder, data, turns) {
        let mut timer = core::mem::ManuallyDrop::new(recorder.timer());
        in_loop!(data, turns, x, x = amdgcn_hwreg::region!(timer, "step", step(x)));
    }
    /// With recording off, this is `one_in_loop_untimed`.
    fn one_with_everything(recorder, data, turns) {
        let mut timer = recorder.timer();
        recorder.record_timed(1);
        amdgcn_hwreg::region!(timer, "all", {
            in_loop!(data, turns, x, {
                wave_assert!(recorder, x != 77, "lucky", x);
                x = amdgcn_hwreg::region!(timer, "step", inputs = [x], step(x));
                record!(recorder, "result", x);
            });
        });
    }
}
