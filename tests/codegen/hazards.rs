//! Reads come with the waits that the hardware needs, also from an asm block.

use amdgcn_hwreg::Family::*;

use crate::assembly::Line;
use crate::{Built, reads};

fn position(built: &Built, lines: &[Line], id: u32) -> usize {
    lines
        .iter()
        .position(|line| reads::operand(built, line).is_some_and(|[read, ..]| read == id))
        .unwrap()
}

/// The wait states between the kernel's last `s_setreg` and its read of `id`, which must follow it.
fn wait_states(built: &Built, kernel: &str, id: u32) -> u32 {
    let lines = built.assembly.kernel(kernel);
    let write = lines.iter().rposition(|line| line.text.starts_with("s_setreg")).unwrap();
    let read = position(built, lines, id);
    assert!(write < read, "{kernel} reads before it writes");
    let states = |line: &Line| {
        line.text.strip_prefix("s_nop ").map_or(1, |count| count.parse::<u32>().unwrap() + 1)
    };
    lines[write + 1..read].iter().map(states).sum()
}

pub fn check(built: &Built) {
    let family = built.target.processor().family();
    let needed = if family < Gfx10_1 { 2 } else { 0 };
    assert!(wait_states(built, "mode_after_write", 1) >= needed);
    assert!(wait_states(built, "status_after_write", 2) >= needed);
    if family < Gfx12 {
        assert!(wait_states(built, "trapsts_after_write", 3) >= needed);
    }

    if family == Gfx12_5 {
        let lines = built.assembly.kernel("every_register");
        for id in [2, 4, 17, 18] {
            let before = &lines[position(built, lines, id) - 1].text;
            let is_full = before == "s_wait_alu 0" || before.matches("(0)").count() == 7;
            assert!(is_full, "`{before}` comes before the read of id {id}");
        }
    }

    // LLVM's own waits around its intrinsic, in the same code, say which ones are needed.
    let waits = |kernel| {
        let lines = built.assembly.kernel(kernel);
        let first = position(built, lines, 5);
        let last = lines.iter().rposition(|line| line.opcode() == "s_getreg_b32").unwrap();
        let has = |lines: &[Line], wait| lines.iter().any(|line| line.text.contains(wait));
        [has(&lines[..last], "depctr_vm_vsrc(0)"), has(&lines[first..], "depctr_sa_sdst(0)")]
    };
    let expected =
        [family == Gfx10_1, family == Gfx12 || family == Gfx11 && built.target.lanes == 64];
    assert_eq!(waits("reused_scalars_by_llvm"), expected);
    assert_eq!(waits("reused_scalars"), expected);
}
