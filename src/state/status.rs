//! The status flags that every generation has.

use super::{Words, some};
use crate::Family;
use crate::processor::find;

macro_rules! status {
    ($($(#[$doc:meta])+ $name:ident: $type:ident by $get:ident = $($register:ident.$field:ident)|+;)+) => {
        /// The status flags that every generation has: STATUS, with STATE_PRIV joined in on gfx12.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize))]
        pub struct Status {
            $($name: $type,)+
        }

        impl Status {
            /// The flags in `words`, or `None` if they lack STATUS, or STATE_PRIV on gfx12.
            #[inline(always)]
            pub const fn decode(family: Family, words: &Words) -> Option<Self> {
                Some(Self { $($name: some!(words.$get(find!(family, $($register.$field)|+))),)+ })
            }

            $(
                $(#[$doc])+
                #[inline(always)]
                pub const fn $name(&self) -> $type {
                    self.$name
                }
            )+
        }
    };
}

status! {
    /// The scalar condition code. In a kernel it is whatever the compiler last left there.
    scc: bool by flag = Status.SCC | StatePriv.SCC;
    /// The priority given at launch, 0 to 3: SPI_PRIO or SYS_PRIO.
    sys_prio: u32 by value = Status.SPI_PRIO | StatePriv.SYS_PRIO;
    /// The priority set by `s_setprio`, 0 to 3.
    user_prio: u32 by value = Status.USER_PRIO | Status.WAVE_PRIO | StatePriv.USER_PRIO;
    /// Whether the wave runs in the trap handler.
    privileged: bool by flag = Status.PRIV;
    /// Whether a trap handler is installed.
    trap_en: bool by flag = Status.TRAP_EN;
    /// Whether thread trace records this wave.
    ttrace_en: bool by flag = Status.TTRACE_EN | StatePriv.TTRACE_EN;
    /// Whether no lane is active. To learn about lanes in a kernel, read EXEC instead.
    execz: bool by flag = Status.EXECZ;
    /// Whether VCC is zero. In a kernel it is whatever the compiler last left there.
    vccz: bool by flag = Status.VCCZ;
    /// Whether the workgroup has more than one wave: IN_TG or IN_WG.
    in_workgroup: bool by flag = Status.IN_TG | Status.IN_WG;
    /// Whether the wave is halted, or is about to be.
    halt: bool by flag = Status.HALT | StatePriv.HALT;
    /// Whether the wave is about to enter the trap handler.
    trap: bool by flag = Status.TRAP;
    /// Whether the slot holds a live wave.
    valid: bool by flag = Status.VALID;
    /// Whether performance counters count this wave.
    perf_en: bool by flag = Status.PERF_EN | StatePriv.PERF_EN;
}
