//! Kernels that run on the mock too.

use amdgcn_hwreg::capture::Timer;
use amdgcn_hwreg::{record, region, wave_assert, workitem_id};

#[inline(always)]
fn item() -> u32 {
    workitem_id()[0]
}

#[inline(always)]
fn helper(timer: &mut Timer<'_>, x: u32) -> u32 {
    region!(timer, "helper", x.wrapping_mul(x))
}

kernels! {
    fn nested(recorder, data, turns) {
        let mut timer = recorder.timer();
        let mut x = region!(timer, "load", data.load());
        region!(timer, "mainloop", for _ in 0..turns {
            x = region!(timer, "turn", helper(&mut timer, x + 1));
        });
        region!(timer, "store", inputs = [x], data.set(x));
    }
    fn arms(recorder, data, limit) {
        let mut timer = recorder.timer();
        region!(timer, "outer", if item() < limit {
            region!(timer, "then", data.set(1));
        } else {
            region!(timer, "else", data.set(region!(timer, "inner", item())));
        });
        region!(timer, "after", data.set(data.get() + 1));
    }
    fn leaving_one_by_one(recorder, data, _) {
        let mut timer = recorder.timer();
        let mut left = item() % 4 + 1;
        while left > 0 {
            left = region!(timer, "turn", inputs = [left], left - 1);
        }
        region!(timer, "after", data.set(7));
    }
    /// The first lanes leave first, and the very first keeps the log.
    fn returning(recorder, data, limit) {
        let mut timer = recorder.timer();
        if region!(timer, "guard", item() < limit) {
            return;
        }
        region!(timer, "rest", data.set(data.get() + 1));
    }
    fn sized(recorder, data, room) {
        let mut timer = recorder.timer_for(room);
        for turn in 0..10 {
            region!(timer, "whole", data.set(turn));
            if item().is_multiple_of(2) {
                region!(timer, "even", data.set(turn + 1));
            }
        }
    }
    fn named(recorder, _, limit) {
        wave_assert!(recorder, item() < 1024);
        wave_assert!(recorder, item() < limit, "item in range", item() * 2);
        if item() >= limit {
            record!(recorder, "beyond", limit);
        }
    }
}
