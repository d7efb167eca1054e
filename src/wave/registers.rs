//! Reads of one register, or one field.

use core::marker::PhantomData;

use crate::layout::{Bitfield, Layout};
use crate::processor::{PerFamily, per_family};
use crate::source::{self, Selection};
use crate::{Family, Processor, Register, Slice, TARGET, text};

/// What a user asks to read.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Request {
    register: Register,
    /// Set for a typed read, which only processors with this layout can serve.
    layout: Option<&'static Layout>,
    field: Option<&'static str>,
}

impl Request {
    pub const fn typed(layout: &'static Layout, field: Option<&'static str>) -> Self {
        Self { register: layout.register(), layout: Some(layout), field }
    }

    pub const fn named(register: &str, field: Option<&'static str>) -> Self {
        match Register::from_name(register) {
            Some(register) => Self { register, layout: None, field },
            None => text::fail(&["no processor has a register ", register]),
        }
    }

    const fn slice(self, family: Family) -> Option<Slice> {
        match (family.layout(self.register), self.layout, self.field) {
            (Some(own), Some(asked), _) if !own.name().eq_ignore_ascii_case(asked.name()) => None,
            (_, _, Some(field)) => family.field(self.register, field),
            (_, _, None) => family.whole(self.register),
        }
    }

    /// Says why `processor` cannot serve the request.
    #[track_caller]
    const fn refuse(self, processor: Processor) -> ! {
        let (name, register) = (processor.name(), self.register.name());
        match (processor.family().layout(self.register), self.layout, self.field) {
            (Some(own), Some(asked), _) => text::fail(&[
                name,
                " lays out ",
                register,
                " as ",
                own.name(),
                ", not as ",
                asked.name(),
            ]),
            (Some(_), None, Some(field)) => {
                text::fail(&[name, " has no field ", register, ".", field])
            }
            _ => text::fail(&[name, " has no register ", register]),
        }
    }

    /// Fails unless the target can serve the request; on a host, unless some processor can.
    const fn check(self, mut slices: &[Option<Slice>]) {
        if let Some(target) = TARGET
            && slices[target.family() as usize].is_none()
        {
            self.refuse(target);
        }
        while let [None, rest @ ..] = slices {
            slices = rest;
        }
        if let ([], Some(field)) = (slices, self.field) {
            text::fail(&["no processor has a field ", self.register.name(), ".", field]);
        }
    }
}

/// A [`Request`] as a type, which the macros declare.
#[doc(hidden)]
pub trait Requested {
    const REQUEST: Request;
}

struct Resolved<R>(PhantomData<R>);

impl<R: Requested> Selection for Resolved<R> {
    const SLICES: PerFamily<Option<Slice>> = per_family!(|family| R::REQUEST.slice(family));
}

struct Whole<T>(PhantomData<T>);

impl<T: Bitfield> Requested for Whole<T> {
    const REQUEST: Request = Request::typed(T::LAYOUT, None);
}

/// The value that `R` asks for, and its offset in the register.
#[doc(hidden)]
#[inline(always)]
#[cfg_attr(mock, track_caller)]
pub fn read_requested<R: Requested>() -> (u32, u32) {
    const { R::REQUEST.check(&Resolved::<R>::SLICES) };
    let processor = source::processor();
    let slice = Resolved::<R>::SLICES[processor.family() as usize];
    let (Some(Slice { bits, .. }), Some(value)) = (slice, source::read::<Resolved<R>>()) else {
        R::REQUEST.refuse(processor)
    };
    // SAFETY: a read gives no more bits than it asks for. Saying so spares a mask.
    unsafe { core::hint::assert_unchecked(value <= bits.max()) };
    (value, bits.offset())
}

/// Reads a whole register as its bitfield type.
///
/// On a GPU that lacks the register, or lays it out otherwise, this is a compile error.
///
/// ```
/// use amdgcn_hwreg::{gfx942, read};
///
/// let mode: gfx942::Mode = read();
/// assert!(!mode.ieee());
/// ```
///
/// # Panics
/// On a mock of such a processor.
#[inline(always)]
#[cfg_attr(mock, track_caller)]
pub fn read<T: Bitfield>() -> T {
    T::from(read_requested::<Whole<T>>().0)
}

/// As [`read`], but gives `None` on a processor without this layout, and emits nothing there.
///
/// ```
/// use amdgcn_hwreg::{gfx11, gfx942, try_read};
///
/// assert!(try_read::<gfx942::XccId>().is_some()); // the default mock is a gfx942
/// assert!(try_read::<gfx11::HwId1>().is_none());
/// ```
#[inline(always)]
pub fn try_read<T: Bitfield>() -> Option<T> {
    source::read::<Resolved<Whole<T>>>().map(T::from)
}

#[doc(hidden)]
#[macro_export]
macro_rules! __read {
    ($request:expr) => {{
        struct Asked;
        impl $crate::Requested for Asked {
            const REQUEST: $crate::Request = $request;
        }
        $crate::read_requested::<Asked>()
    }};
}

/// Reads one field alone, in one instruction.
///
/// `read_field!(MODE.FP_ROUND)` gives a `u32` on every processor that has a field of that name.
/// `read_field!(gfx942::Mode, ieee)` gives what that accessor gives, on processors with that layout.
/// On any other GPU it is a compile error, and on any other mock a panic.
///
/// ```
/// use amdgcn_hwreg::{gfx942, read_field};
///
/// assert_eq!(read_field!(STATUS.VALID), 1);
/// assert!(read_field!(gfx942::Status, valid));
/// ```
///
/// A name that no processor has fails on a host too:
///
/// ```compile_fail,E0080
/// amdgcn_hwreg::read_field!(STATUS.VAILD);
/// ```
#[macro_export]
macro_rules! read_field {
    ($register:ident . $field:ident) => {
        $crate::__read!($crate::Request::named(stringify!($register), Some(stringify!($field)))).0
    };
    ($type:ty, $field:ident) => {{
        let (value, offset) = $crate::__read!($crate::Request::typed(
            <$type as $crate::layout::Bitfield>::LAYOUT,
            Some(stringify!($field))
        ));
        <$type>::from_bits(value << offset).$field()
    }};
}

/// Reads a register as a raw `u32`, whatever its layout, for a host to decode.
///
/// On a GPU that lacks the register it is a compile error, and on such a mock a panic.
///
/// ```
/// assert_eq!(amdgcn_hwreg::read_word!(STATUS), 0x0001_0000);
/// ```
#[macro_export]
macro_rules! read_word {
    ($register:ident) => {
        $crate::__read!($crate::Request::named(stringify!($register), None)).0
    };
}
