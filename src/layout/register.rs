//! The registers' names and ids.

use core::{fmt, str::FromStr};

use crate::text::{from_utf8, joined, named_enum, without_prefix};

macro_rules! registers {
    ($($variant:ident $name:literal $id:expr, $purpose:literal;)+) => {
        named_enum! {
            /// A wave register, whatever its layout.
            ///
            /// ```
            /// use amdgcn_hwreg::Register;
            ///
            /// assert_eq!("ixSQ_WAVE_HW_ID1".parse(), Ok(Register::HwId1));
            /// assert_eq!(Register::HwId1.id(), Some(23));
            /// ```
            pub enum Register { $(#[doc = $purpose] $variant = $name,)+ }
        }

        impl Register {
            /// The id that `s_getreg_b32` takes. The one message has none.
            ///
            /// On a processor that lacks this register, the id reads something else.
            pub const fn id(self) -> Option<u8> {
                match self {
                    $(Self::$variant => $id,)+
                }
            }

            /// What the register holds, in a line.
            pub const fn purpose(self) -> &'static str {
                match self {
                    $(Self::$variant => $purpose,)+
                }
            }
        }
    };
}

registers! {
    HwId "HW_ID" Some(4), "Where the wave runs, and for which queue";
    HwId1 "HW_ID1" Some(23), "Where the wave runs";
    HwId2 "HW_ID2" Some(24), "The queue and address space that the wave runs for";
    XccId "XCC_ID" Some(20), "The compute die that the wave runs on";
    SeMessage "MSG_RTN_0x87" None, "The shader engine, as `s_sendmsg_rtn_b32` 0x87 returns it";
    Status "STATUS" Some(2), "The wave's status flags";
    StatePriv "STATE_PRIV" Some(4), "The status flags that a trap handler may write";
    Mode "MODE" Some(1), "Floating-point and debug modes";
    Trapsts "TRAPSTS" Some(3), "Exceptions and traps that have occurred";
    ExcpFlagPriv "EXCP_FLAG_PRIV" Some(17), "Faults and traps that have occurred";
    ExcpFlagUser "EXCP_FLAG_USER" Some(18), "Arithmetic exceptions that have occurred";
    TrapCtrl "TRAP_CTRL" Some(19), "Which exceptions enter the trap handler";
    GprAlloc "GPR_ALLOC" Some(5), "The wave's share of the register files";
    LdsAlloc "LDS_ALLOC" Some(6), "The workgroup's share of local memory";
    IbSts "IB_STS" Some(7), "Operations that the wave has outstanding";
    IbSts2 "IB_STS2" Some(28), "Instruction-issue settings and further counters";
}

/// `name` without the prefixes that the kernel's headers, umr and LLVM put before a register.
#[inline]
pub(crate) const fn bare_name(name: &[u8]) -> &[u8] {
    let name = without_prefix(without_prefix(name, "ix"), "HW_REG_");
    without_prefix(without_prefix(name, "SQ_"), "WAVE_")
}

impl FromStr for Register {
    type Err = UnknownRegister;

    /// Ignores case and the prefixes `ix`, `SQ_WAVE_` and `HW_REG_`.
    fn from_str(name: &str) -> Result<Self, UnknownRegister> {
        Self::from_name(from_utf8(bare_name(name.as_bytes()))).ok_or(UnknownRegister)
    }
}

/// A name that is no [`Register`]. Its message lists the choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownRegister;

impl fmt::Display for UnknownRegister {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown register; choose from {}", joined(Register::ALL, ", "))
    }
}

impl core::error::Error for UnknownRegister {}
