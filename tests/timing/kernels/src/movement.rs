//! Work that the compiler would like to move.

use amdgcn_hwreg::{cycles_around, region};

use crate::step;

kernels! {
    /// Three multiplications outside, and one, two and three inside, whose result few lanes use.
    fn used_late(recorder, data, limit) {
        let mut timer = recorder.timer();
        let (mut x, mut y) = (step(data.get()), data.get() + 1);
        region!(timer, "one", x = step(x));
        let z = region!(timer, "two", step(step(y)));
        y = step(y ^ z);
        region!(timer, "three", { x = step(step(x)); y = step(y) });
        if data.get() < limit {
            data.set(step(x ^ y));
        }
    }
    /// Where a value may be a constant, the compiler would like to work on it sooner.
    fn from_a_constant(recorder, data, turns) {
        let mut timer = recorder.timer();
        let mut sum = 0;
        region!(timer, "sum", for turn in 0..turns { sum ^= data.get() << (turn % 32) });
        let row = region!(timer, "next", { let x = step(sum); [x; 70] });
        data.set(step(row[69]));
    }
    fn cycles_used_late(_, data, limit) {
        let mut x = step(data.get());
        let (y, cycles) = cycles_around!({ x = step(x); step(x) });
        if data.get() < limit {
            data.set(step(x ^ y) ^ cycles as u32);
        }
    }
}
