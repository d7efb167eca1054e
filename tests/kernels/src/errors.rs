//! Kernels that must not compile for gfx1100.

kernels! {
    #[cfg(feature = "absent-register")]
    absent_register(out) { out.put(0, amdgcn_hwreg::read::<amdgcn_hwreg::gfx942::XccId>()) }
    #[cfg(feature = "other-layout")]
    other_layout(out) { out.put(0, amdgcn_hwreg::read::<amdgcn_hwreg::gfx942::Mode>()) }
    #[cfg(feature = "absent-field")]
    absent_field(out) { out.put(0, amdgcn_hwreg::read_field!(MODE.VSKIP)) }
}

#[cfg(feature = "failed-user-check")]
const _: () = assert!(
    amdgcn_hwreg::TARGET.unwrap().has(amdgcn_hwreg::Register::XccId),
    "the user's own check"
);
