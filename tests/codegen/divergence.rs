//! EXEC is read where the source reads it.

use crate::Built;
use crate::assembly::Line;

fn is_exec(operand: &str) -> bool {
    operand.starts_with("exec")
}

fn writes_exec(line: &Line) -> bool {
    let opcode = line.opcode();
    opcode.contains("saveexec")
        || opcode.starts_with("v_cmpx")
        || line.operands().first().is_some_and(|to| is_exec(to))
}

/// The numbers of the scalar registers that an operand such as `s4` or `s[4:5]` names.
fn scalars(operand: &str) -> Vec<u32> {
    let numbers = operand.strip_prefix('s').unwrap_or_default().split(['[', ':', ']']);
    numbers.filter_map(|number| number.parse().ok()).collect()
}

/// Whether the line copies EXEC as a value, and not as a mask to restore after a branch.
fn reads_exec_as_data(line: &Line, later: &[Line]) -> bool {
    let operands = line.operands();
    if writes_exec(line) || !operands.iter().any(|operand| is_exec(operand)) {
        return false;
    }
    let copies = scalars(operands[0]);
    let mentions_copy = |line: &&Line| {
        line.operands().into_iter().flat_map(scalars).any(|number| copies.contains(&number))
    };
    let is_data_use = |user: &Line| {
        let operands = user.operands();
        let is_source = operands[1..]
            .iter()
            .flat_map(|operand| scalars(operand))
            .any(|number| copies.contains(&number));
        let handles_masks =
            user.text.starts_with("s_") && operands.iter().any(|operand| is_exec(operand));
        is_source
            && !writes_exec(user)
            && !handles_masks
            && !user.text.contains("_load")
            && !user.text.contains("_store")
    };
    line.text.starts_with("v_") || later.iter().find(mentions_copy).is_some_and(is_data_use)
}

/// The kernel as `W` for each change of EXEC and `R` for each read, with repeats dropped.
fn shape(lines: &[Line]) -> String {
    let event = |(index, line)| match () {
        () if writes_exec(line) => Some('W'),
        () if reads_exec_as_data(line, &lines[index + 1..]) => Some('R'),
        () => None,
    };
    let mut events: Vec<char> = lines.iter().enumerate().filter_map(event).collect();
    events.dedup();
    events.into_iter().collect()
}

pub fn check(built: &Built) {
    // rustc 1.95 merges two like calls of a plain function. The docs of `exec` say so.
    let plain_helper = if built.has_asm { "WRWRW" } else { "R" };
    for (kernel, expected) in [
        ("exec_if", "WR"),
        ("exec_unlike_arms", "WRWRW"),
        ("exec_like_arms", "WRWRW"),
        ("exec_like_arms_whole", "WRWRW"),
        ("exec_inlined_helper", "WRWRW"),
        ("exec_counting_helper", "WRWRW"),
        ("exec_large_helper", "WRWRW"),
        ("exec_plain_helper", plain_helper),
        ("exec_match", "WRWRWRW"),
        ("exec_before_and_inside", "RWR"),
        ("exec_loop", "WRW"),
    ] {
        let lines = built.assembly.kernel(kernel);
        assert_eq!(
            shape(lines),
            expected,
            "in {kernel}: {:#?}",
            lines.iter().map(|line| &line.text).collect::<Vec<_>>()
        );

        let names_high_half = |line: &Line| {
            line.operands().iter().any(|operand| ["exec", "exec_hi"].contains(operand))
        };
        assert_eq!(lines.iter().any(names_high_half), built.target.lanes == 64, "in {kernel}");
    }

    let lines = built.assembly.kernel("exec_loop");
    let back = lines.iter().position(|line| line.opcode() == "s_cbranch_execnz").unwrap();
    let top = lines
        .iter()
        .position(|line| line.text.strip_suffix(':') == Some(lines[back].operands()[0]))
        .unwrap();
    assert_eq!(shape(&lines[top..back]), "RW", "each turn of the loop reads EXEC anew");
}
