//! String handling that works in `const`, and lists for error messages.

use core::fmt;

/// `name` without the `r#` of a raw identifier.
pub const fn unraw(name: &str) -> &str {
    match name.as_bytes() {
        [b'r', b'#', ..] => name.split_at(2).1,
        _ => name,
    }
}

/// `text` without `prefix`, whatever their case; unchanged if it starts otherwise.
#[inline(always)]
pub const fn without_prefix<'a>(text: &'a [u8], prefix: &str) -> &'a [u8] {
    match text.split_at_checked(prefix.len()) {
        Some((head, tail)) if head.eq_ignore_ascii_case(prefix.as_bytes()) => tail,
        _ => text,
    }
}

/// The upper-case bytes of `text`, which is `LENGTH` long.
pub const fn upper_case<const LENGTH: usize>(text: &str) -> [u8; LENGTH] {
    let mut bytes = [0; LENGTH];
    bytes.copy_from_slice(text.as_bytes());
    bytes.make_ascii_uppercase();
    bytes
}

/// The text in `bytes`, which must be UTF-8.
pub const fn from_utf8(bytes: &[u8]) -> &str {
    match str::from_utf8(bytes) {
        Ok(text) => text,
        Err(_) => panic!("not UTF-8"),
    }
}

/// Panics with the joined `parts`, which in `const` is a compile error: `format!` is not `const`.
#[cfg(readable)]
#[track_caller]
pub const fn fail(mut parts: &[&str]) -> ! {
    let mut buffer = [0; 512];
    let mut length = 0;
    while let [part, rest @ ..] = parts {
        if let Some((slot, _)) = buffer.split_at_mut(length).1.split_at_mut_checked(part.len()) {
            slot.copy_from_slice(part.as_bytes());
            length += part.len();
        }
        parts = rest;
    }
    panic!("{}", from_utf8(buffer.split_at(length).0))
}

/// Displays `items` with `separator` between them.
pub fn joined<I>(items: I, separator: &str) -> impl fmt::Display
where
    I: IntoIterator<Item: fmt::Display> + Clone,
{
    fmt::from_fn(move |f| {
        for (index, item) in items.clone().into_iter().enumerate() {
            write!(f, "{}{item}", if index == 0 { "" } else { separator })?;
        }
        Ok(())
    })
}

/// Implements `Display` for a type with a `name()`.
macro_rules! display_by_name {
    ($type:ty) => {
        impl core::fmt::Display for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
pub(crate) use display_by_name;

/// Declares an enum whose variants each have a name, which `Display` and serde use.
macro_rules! named_enum {
    (
        $(#[$attribute:meta])*
        pub enum $type:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)+ }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$doc])* #[cfg_attr(feature = "serde", serde(rename = $name))] $variant,)+
        }

        impl $type {
            /// Every variant, in order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The name that is displayed and serialised.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            /// The variant with this [`name`](Self::name), whatever its case.
            pub const fn from_name(name: &str) -> Option<Self> {
                let mut rest = Self::ALL;
                while let [first, tail @ ..] = rest {
                    if first.name().eq_ignore_ascii_case(name) {
                        return Some(*first);
                    }
                    rest = tail;
                }
                None
            }
        }

        $crate::text::display_by_name!($type);
    };
}
pub(crate) use named_enum;
