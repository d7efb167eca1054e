//! The `Processor` type, made from `list.rs`.

use super::Family;
use crate::text::named_enum;

macro_rules! processors {
    ($($variant:ident $name:literal $machine:literal $family:ident $($alias:literal)* $(| $($product:literal)+)?;)+) => {
        named_enum! {
            /// An amdgcn processor, as `-Ctarget-cpu` names it.
            ///
            /// ```
            /// use amdgcn_hwreg::{Processor, Register};
            ///
            /// assert_eq!("MI300X".parse(), Ok(Processor::Gfx942));
            /// assert_eq!("gfx90a:xnack-".parse(), Ok(Processor::Gfx90a));
            /// const _: () = assert!(Processor::Gfx942.has(Register::XccId));
            /// ```
            pub enum Processor { $(#[doc = $name] $variant = $name,)+ }
        }

        impl Processor {
            /// The processors that share this one's layouts and units.
            #[inline(always)]
            pub const fn family(self) -> Family {
                match self {
                    $(Self::$variant => Family::$family,)+
                }
            }

            /// Its `EF_AMDGPU_MACH` number, which code objects and captures carry.
            #[inline(always)]
            pub const fn elf_machine(self) -> u8 {
                match self {
                    $(Self::$variant => $machine,)+
                }
            }

            /// Other names that `-Ctarget-cpu` takes for it.
            pub const fn aliases(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &[$($alias),*],)+
                }
            }

            /// Common products that contain it.
            pub const fn products(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &[$($($product),+)?],)+
                }
            }
        }
    };
}

include!("list.rs");
