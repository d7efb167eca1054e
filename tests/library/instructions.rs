//! Waits and the other recognised instructions. `llvm_mc` checks every immediate.

use amdgcn_hwreg::Family::{self, *};
use amdgcn_hwreg::instruction::{Delay, EncodeError, Instruction, Opcode, Wait};
use amdgcn_hwreg::{Counter, Counts};

#[test]
fn words_are_spelled_as_llvm_spells_them() {
    for (family, word, expected) in [
        (Gfx8, 0xbf8c_0f70, "s_waitcnt vmcnt(0)"),
        (Gfx9, 0xbf8c_0071, "s_waitcnt vmcnt(1) lgkmcnt(0)"),
        (Gfx6, 0xbf8c_ffff, "s_waitcnt vmcnt(15) expcnt(7) lgkmcnt(15)"),
        (Gfx10_1, 0xbbfd_0003, "s_waitcnt_vscnt null, 0x3"),
        (Gfx10_1, 0xbfa3_fffe, "s_waitcnt_depctr 0xfffe"),
        (Gfx11, 0xbf87_0180, "s_delay_alu instid1(VALU_DEP_3)"),
        (Gfx11, 0xbfbd_0000, "s_barrier"),
        (Gfx12, 0xbf88_ff9e, "s_wait_alu depctr_sa_sdst(0)"),
        (Gfx12, 0xbfc8_0102, "s_wait_loadcnt_dscnt 0x102"),
        (Gfx12_5, 0xbfb0_0000, "s_endpgm"),
        (Gfx942, 0xbf92_0002, "s_trap 2"),
        (Gfx942, 0xbf8e_0003, "s_sleep 3"),
    ] {
        let instruction = Instruction::decode(family, word).unwrap();
        assert_eq!((instruction.to_string().as_str(), instruction.word()), (expected, word));
    }
}

#[test]
fn other_words_are_not_recognised() {
    // An export, gfx9's s_waitcnt on gfx11, gfx11's on gfx12.5, and a wait that adds a register.
    for (family, word) in
        [(Gfx9, 0xc400_08cf), (Gfx11, 0xbf8c_0000), (Gfx12_5, 0xbf89_0000), (Gfx10_3, 0xbb80_0000)]
    {
        assert_eq!(Instruction::decode(family, word), None);
    }
}

#[test]
fn a_counter_that_is_not_waited_for_is_absent() {
    let wait = |family, opcode, immediate| {
        Instruction::new(family, opcode, immediate).unwrap().wait().unwrap()
    };
    assert_eq!(wait(Gfx9, Opcode::Waitcnt, 0xcf7f), Wait::NONE);
    assert_eq!(wait(Gfx9, Opcode::Waitcnt, 0x0f7f).to_string(), "vmcnt(15)");
    assert_eq!(wait(Gfx12, Opcode::WaitStorecntDscnt, 0x3f02).to_string(), "dscnt(2)");
    assert_eq!(wait(Gfx12, Opcode::WaitLoadcntDscnt, 0x0102).to_string(), "loadcnt(1) dscnt(2)");
    assert_eq!(wait(Gfx12, Opcode::WaitcntDepctr, 0xfffe).to_string(), "depctr_sa_sdst(0)");
}

#[test]
fn two_waits_combine_into_the_stricter() {
    let one = Wait::NONE.with(Counter::Vm, 3).with(Counter::Exp, 1);
    let other = Wait::NONE.with(Counter::Vm, 5).with(Counter::Lgkm, 0);
    assert_eq!(one.stricter(&other).to_string(), "vmcnt(3) expcnt(1) lgkmcnt(0)");
    assert_eq!(other.stricter(&one), one.stricter(&other));
}

#[test]
fn what_cannot_be_encoded_is_an_error() {
    let encode = |family, opcode, counter, count| {
        Instruction::waiting(family, opcode, &Wait::NONE.with(counter, count))
            .map(Instruction::immediate)
    };
    assert_eq!(encode(Gfx9, Opcode::Waitcnt, Counter::Vm, 16), Ok(0x4f70));
    assert_eq!(
        encode(Gfx8, Opcode::Waitcnt, Counter::Vm, 16),
        Err(EncodeError::TooLarge { counter: Counter::Vm, count: 16, max: 15 })
    );
    assert_eq!(
        encode(Gfx11, Opcode::Waitcnt, Counter::Vs, 0),
        Err(EncodeError::NoSuchCounter(Opcode::Waitcnt, Counter::Vs))
    );
    assert_eq!(
        encode(Gfx12_5, Opcode::Waitcnt, Counter::Vm, 0),
        Err(EncodeError::NoSuchInstruction(Gfx12_5, Opcode::Waitcnt))
    );
    assert_eq!(
        encode(Gfx9, Opcode::Sleep, Counter::Vm, 0),
        Err(EncodeError::NotAWait(Opcode::Sleep))
    );
    assert_eq!(Delay { skip: 6, ..Delay::default() }.encode(), Err(EncodeError::SkipTooLarge(6)));
}

#[test]
fn encoding_inverts_decoding() {
    for (&family, &opcode) in
        Family::ALL.iter().flat_map(|family| Opcode::ALL.iter().map(move |opcode| (family, opcode)))
    {
        for instruction in (0..=u16::MAX)
            .step_by(251)
            .filter_map(|immediate| Instruction::new(family, opcode, immediate))
        {
            if let Some(wait) = instruction.wait() {
                assert_eq!(Instruction::waiting(family, opcode, &wait).unwrap().wait(), Some(wait));
            }
            if let Some(delay) = instruction.delay() {
                assert_eq!(delay.encode(), Ok(instruction.immediate() & 0x7ff));
            }
        }
    }
}

#[test]
fn a_wait_is_judged_only_by_counts_that_are_known() {
    let wait = Wait::NONE.with(Counter::Vm, 1).with(Counter::Lgkm, 0);
    let judge = |vm, lgkm| {
        let mut counts = Counts::NONE;
        counts.set(Counter::Vm, vm);
        counts.set(Counter::Lgkm, lgkm);
        (wait.is_satisfied_by(&counts), wait.explain(&counts).to_string())
    };
    assert_eq!(
        judge(Some(2), None),
        (Some(false), "waits for vmcnt(1), 2 outstanding; lgkmcnt(0)".into())
    );
    assert_eq!(
        judge(Some(1), Some(0)),
        (Some(true), "waits for vmcnt(1), satisfied; lgkmcnt(0), satisfied".into())
    );
    assert_eq!(judge(Some(1), None).0, None);
}
