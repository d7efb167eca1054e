//! What waves give with and without a processor, and when they are torn.

use amdgcn_hwreg::Processor::*;
use amdgcn_hwreg::{Allocation, Counts, Faults, WaveSize};

use crate::{error, only_wave, real, waves};

#[test]
fn a_real_gfx9_wave_waits_for_its_loads() {
    let wave = only_wave(real::gfx9().umr(), None);
    let wait = wave.instruction().unwrap().wait().unwrap();
    assert_eq!(
        wait.explain(&wave.outstanding()).to_string(),
        "waits for vmcnt(1), 2 outstanding; lgkmcnt(0), satisfied"
    );
    assert_eq!(
        (wave.place().to_string().as_str(), wave.faults()),
        ("se0.sa0.cu2.simd0.wave0", Some(Faults::NONE))
    );
    // gfx90a moved VGPR_SIZE, so the count needs the processor. The SGPRs do not.
    assert_eq!((wave.allocation().vgprs, wave.allocation().sgprs), (None, Some(32)));
    assert_eq!(only_wave(real::gfx9().umr(), Some(Gfx900)).allocation().vgprs, Some(12));
}

#[test]
fn a_torn_wave_gives_nothing_from_its_torn_words() {
    let [healthy, torn] =
        waves(real::gfx1100().map(|sample| sample.umr()).concat(), None).try_into().unwrap();
    assert!(!healthy.is_torn() && torn.is_torn());
    assert_eq!(
        (torn.faults(), torn.allocation(), torn.outstanding()),
        (None, Allocation::default(), Counts::NONE)
    );
    assert_eq!((torn.pc(), torn.wave_size()), (Some(0x7615_febd_d2e8), Some(WaveSize::Wave32)));
    assert_eq!(only_wave(real::gfx1100()[1].umr(), None).wave_size(), None);
}

#[test]
fn poison_is_found_whole_or_masked() {
    for (name, word, has_pc) in [
        ("PC_LO", 0xbebe_beef, false),
        ("PC_HI", 0xbeef, false),
        ("TRAPSTS", 0x101e_bcef, true),
        ("GPR_ALLOC", 0xe_b0ef, true),
    ] {
        let [mut sample, _] = real::gfx1100();
        sample.set(name, word);
        let wave = only_wave(sample.umr(), None);
        assert_eq!((wave.is_torn(), wave.pc().is_some()), (true, has_pc), "{name}");
    }
}

#[test]
fn healthy_waves_are_not_torn() {
    let wave = only_wave(real::gfx1201().umr(), None);
    assert_eq!(
        (wave.is_torn(), wave.is_halted(), wave.exec().unwrap().to_string().as_str()),
        (false, Some(true), "0x00000001")
    );

    // A wave64 with forward progress has the very bits of the masked poison.
    let [mut sample, _] = real::gfx1100();
    sample.set("IB_STS2", 0xe03);
    let wave = only_wave(sample.umr(), None);
    assert_eq!((wave.is_torn(), wave.wave_size()), (false, Some(WaveSize::Wave64)));
}

#[test]
fn only_what_all_processors_agree_on_is_decoded() {
    let line = "STATUS=0x00818019 PC=0x20000004c IB_STS=0 TRAPSTS=0x50000100";
    assert_eq!(only_wave(line, None).faults(), None);
    assert_eq!(
        only_wave(line, Some(Gfx1010)).faults().unwrap().to_string(),
        "memory violation, fatal halt, xnack error"
    );
    assert_eq!(only_wave("HW_ID=0xe300", None).place().to_string(), "sa0.cu3.simd0.wave0");
    assert_eq!(only_wave("HW_ID=0x2300", None).place().se, Some(1));
    assert_eq!(only_wave("HW_ID1=0x200c0e01", Some(Gfx1250)).place().se, None);
}

#[test]
fn a_processor_that_contradicts_the_dump_is_refused() {
    let [gfx11, _] = real::gfx1100();
    assert_eq!(
        error(gfx11.umr(), Some(Gfx1030)),
        "line 3: -p gfx1030 contradicts the dump, whose wave is from gfx11"
    );
    assert!(error(real::gfx9().umr(), Some(Gfx803)).contains("gfx9 to gfx950"));
    assert!(
        error(real::gfx9().umr().replace("se0", "se5"), Some(Gfx900)).contains("gfx908 to gfx950")
    );
    assert!(
        error(real::gfx9().umr() + &gfx11.umr(), None)
            .starts_with("line 13: this wave is from gfx11")
    );
    assert!(error("HW_ID=0x1 HW_ID1=0x1", None).contains("no processor has all"));
    assert!(
        error(include_bytes!("../data/capture_v1.hwreg"), Some(Gfx950)).contains("from gfx942")
    );
}
