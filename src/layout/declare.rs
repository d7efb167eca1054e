//! The macros that turn one declaration into a type, a field table and compile-time checks.

/// Says once what each field of a register means, for all of its layouts in this module.
macro_rules! meanings {
    ($($field:ident $meaning:literal)+) => {
        macro_rules! meaning {
            $(($field) => { $meaning };)+
        }

        #[allow(non_upper_case_globals)]
        mod amd_name {
            use $crate::text::{from_utf8, unraw, upper_case};
            $(pub const $field: &str = {
                const NAME: &str = unraw(stringify!($field));
                from_utf8(&upper_case::<{ NAME.len() }>(NAME))
            };)+
        }
    };
}

/// Declares layouts of a register. A field is `name: type @ offset + width`, and `gap N` stands
/// for bits that have no name. Widths and gaps place the accessors, offsets place the table, and
/// the build fails unless the two agree.
macro_rules! layouts {
    ($register:ident: $(
        $(#[$doc:meta])*
        $name:ident $(gap $first_gap:tt)? {
            $($field:ident: $type:ident @ $offset:tt + $width:tt $(gap $gap:tt)?,)+
        }
    )+) => {$(
        $(#[$doc])*
        #[bitfield_struct::bitfield(u32, new = false, default = false, debug = false)]
        #[derive(Default, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
        pub struct $name {
            $(#[bits($first_gap)] __: u32,)?
            $(
                #[doc = meaning!($field)]
                #[inline]
                #[bits($width, access = RO)]
                pub $field: $type,
                $(#[bits($gap)] __: u32,)?
            )+
        }

        impl super::Bitfield for $name {
            const LAYOUT: &'static super::Layout = &super::Layout::new(
                stringify!($name),
                super::Register::$register,
                &[$(super::Field {
                    name: amd_name::$field,
                    bits: super::Bits::new($offset, $width),
                    meaning: meaning!($field),
                }),+],
            );
        }

        impl $name {
            /// The set bits that belong to no field.
            #[inline]
            pub const fn unknown_bits(&self) -> u32 {
                self.0 & !const { <Self as super::Bitfield>::LAYOUT.known_bits() }
            }
        }

        impl core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                <Self as super::Bitfield>::LAYOUT.decode(self.0).fmt(f)
            }
        }

        static_assertions::assert_eq_size!($name, u32);
        // Overlapping fields would cover fewer bits than their widths add up to.
        static_assertions::const_assert_eq!(
            <$name as super::Bitfield>::LAYOUT.known_bits().count_ones(),
            0 $(+ $width)+
        );
        const _: () = {$(
            if $name(u32::MAX >> (32 - $width) << $offset).$field() as u32 != u32::MAX >> (32 - $width) {
                panic!(concat!(stringify!($name), ".", stringify!($field), " is not at its offset"));
            }
        )+};
    )+};
}

pub(super) use {layouts, meanings};
