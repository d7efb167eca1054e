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
    /// The same after a loop and an `if` that stand in no region.
    fn with_inputs(recorder, data, turns) {
        let mut timer = recorder.timer();
        let (mut sums, mut long) = ([0; 3], 0);
        for turn in 0..turns {
            sums = [1, 2, 3].map(|index| sums[index - 1] ^ data.load() << (turn % 32));
            long ^= u64::from(data.load()) << (turn % 64);
        }
        let [a, b, c] = region!(timer, "array", inputs = [sums], sums.map(step));
        let d = region!(timer, "long", inputs = [long], step(long as u32));
        let float = if data.get() < turns { f32::from_bits(data.load()) } else { 0.0 };
        let e = region!(timer, "float", inputs = [float], step(float.to_bits()));
        data.set(a ^ b ^ c ^ d ^ e);
    }
    /// Its array is too long for LLVM to unroll a loop over it in time.
    fn with_long_input(recorder, data, limit) {
        let mut timer = recorder.timer();
        let mut row = [[0; 40]];
        if data.get() < limit {
            (row[0][0], row[0][39]) = (data.load(), data.load());
        }
        data.set(region!(timer, "ends", inputs = [row], step(row[0][0]) ^ step(row[0][39])));
    }
    fn cycles_with_inputs(_, data, limit) {
        let x = if data.get() < limit { data.load() } else { 0 };
        let (y, cycles) = cycles_around!(inputs = [x], step(step(x)));
        data.set(y ^ cycles as u32);
    }
    fn cycles_used_late(_, data, limit) {
        let mut x = step(data.get());
        let (y, cycles) = cycles_around!({ x = step(x); step(x) });
        if data.get() < limit {
            data.set(step(x ^ y) ^ cycles as u32);
        }
    }
}
