//! The macros that give a place in a kernel a name.

/// Times an expression, and gives its value. Regions nest.
///
/// ```
/// use amdgcn_hwreg::capture::{Capture, Recorder, words_for_regions};
/// use amdgcn_hwreg::{mock::Mock, region};
///
/// let mut buffer = vec![0; words_for_regions(1, 10)];
/// let recorder = Recorder::new(&mut buffer);
/// Mock::default().run(|| {
///     let mut timer = recorder.timer();
///     let sum = region!(timer, "mainloop", {
///         (0..3).map(|turn| region!(timer, "step", turn * turn)).sum::<u32>()
///     });
///     assert_eq!(sum, 5);
/// });
/// assert_eq!(Capture::from_words(&buffer).unwrap().regions().count(), 4);
/// ```
///
/// The work of the expression stays between the two clock reads, whether it gives its results
/// as a value or assigns them to variables. What the compiler does only once, because it is the same
/// in each turn of a loop or in another region, is no longer this region's work.
///
/// Where an earlier loop or `if` may leave a variable a constant, the compiler can start on it before
/// the region. Name such variables as `inputs`. `docs/timing.md` has this and the other cases.
///
/// ```
/// # let mut timer = amdgcn_hwreg::capture::Recorder::new(&mut []).timer();
/// # let row = [1.0_f32, 2.0];
/// let sum: f32 = row.iter().sum();
/// let scaled = amdgcn_hwreg::region!(timer, "epilogue", inputs = [sum], sum * 1.5 + 0.25);
/// assert_eq!(scaled, 4.75);
/// ```
///
/// A jump out of a region, by `return`, `?`, `break` or `continue`, would leave it without an end,
/// and does not compile. Let the region give a value, and jump after it.
///
/// ```compile_fail,E0597
/// # let mut timer = amdgcn_hwreg::capture::Recorder::new(&mut []).timer();
/// amdgcn_hwreg::region!(timer, "guard", if amdgcn_hwreg::lane_id() > 5 { return });
/// ```
#[macro_export]
macro_rules! region {
    ($timer:expr, $name:expr, inputs = [$($input:expr),* $(,)?], $body:expr $(,)?) => {{
        $crate::__if_recording! {{
            $($crate::TimedInput::hold(&$input);)*
        } else {
            if false {
                $($crate::TimedInput::hold(&$input);)*
            }
        }}
        $crate::region!($timer, $name, $body)
    }};
    ($timer:expr, $name:expr, $body:expr $(,)?) => {
        $crate::__if_recording! {{
            // Declared in this order, they pass the borrow checker only where the first is forgotten.
            let no_exit;
            let a_region_cannot_be_left_by_return_or_break = ();
            no_exit = $crate::capture::NoExit(&a_region_cannot_be_left_by_return_or_break);

            let site = $crate::__site!(Region, $name, $body);
            let (mut fence, region) = $timer.open(site);
            $crate::__fenced!(fence, $body, $timer.steps_in(region));
            ::core::mem::forget(no_exit);
            let timer = $timer.reborrow();
            // SAFETY: the fence has been started and ended.
            unsafe { timer.close(site, fence, region) }
        } else {
            $timer.reborrow();
            $body
        }}
    };
}

/// Appends a timed record with a name, and with a `u32` of yours if you give one.
///
/// The first active lane writes it, with its own value.
///
/// ```
/// use amdgcn_hwreg::capture::{Capture, Mark, Recorder, words_for};
///
/// let mut buffer = [0; words_for(10)];
/// amdgcn_hwreg::record!(Recorder::new(&mut buffer), "rows left", 12);
///
/// let capture = Capture::from_words(&buffer).unwrap();
/// let record = capture.records().next().unwrap().unwrap();
/// let Mark::Site(id) = record.mark() else { unreachable!() };
/// assert_eq!((capture.site(id).unwrap().name, record.tag()), ("rows left", 12));
/// ```
#[macro_export]
macro_rules! record {
    ($recorder:expr, $name:expr $(,)?) => {
        $crate::record!($recorder, $name, 0)
    };
    ($recorder:expr, $name:expr, $value:expr $(,)?) => {
        $crate::__fire!($recorder, Record, $name, true, $value)
    };
}

/// Tells the host of the lanes in which a condition does not hold. The kernel goes on.
///
/// The host gets the text, the file and line, the wave, the lanes, and the `u32` value of the first
/// of them. Without a text it gets the condition as written. With recording off, neither the
/// condition nor the value is evaluated.
///
/// ```
/// use amdgcn_hwreg::capture::{Capture, Recorder, words_for};
/// use amdgcn_hwreg::{launch::Launch, mock::Mock, wave_assert, workitem_id};
///
/// let mut buffer = [0; words_for(100)];
/// let recorder = Recorder::new(&mut buffer);
/// Mock::default().launch(Launch::new([64, 1, 1], [64, 1, 1]).unwrap(), || {
///     let row = workitem_id()[0];
///     wave_assert!(recorder, row < 100);
///     wave_assert!(recorder, row < 60, "row in range", row);
/// });
///
/// let capture = Capture::from_words(&buffer).unwrap();
/// let [(id, record)] = capture.failed_asserts().collect::<Vec<_>>()[..] else { panic!() };
/// assert_eq!(capture.site(id).unwrap().name, "row in range");
/// assert_eq!((record.tag(), record.exec().bits()), (60, 0xf << 60));
/// ```
#[macro_export]
macro_rules! wave_assert {
    ($recorder:expr, $condition:expr $(,)?) => {
        $crate::wave_assert!($recorder, $condition, ::core::stringify!($condition), 0)
    };
    ($recorder:expr, $condition:expr, $text:expr $(,)?) => {
        $crate::wave_assert!($recorder, $condition, $text, 0)
    };
    ($recorder:expr, $condition:expr, $text:expr, $value:expr $(,)?) => {
        $crate::__fire!(
            $recorder,
            Assert,
            $text,
            !::core::convert::identity::<bool>($condition),
            $value
        )
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __fire {
    ($recorder:expr, $kind:ident, $name:expr, $fires:expr, $value:expr) => {
        $crate::__if_recording! {{
            $recorder.record_site($crate::__site!($kind, $name, $fires, $value), $fires, $value)
        } else {
            if false {
                let _: (_, bool, u32) = (&$recorder, $fires, $value);
            }
        }}
    };
}

/// A `&'static Site` for the place of the user's macro. In a code object it also leaves its text.
#[doc(hidden)]
#[macro_export]
macro_rules! __site {
    ($kind:ident, $name:expr, $($code:expr),+) => {{
        const __SITE: $crate::capture::Site<'static> = $crate::capture::Site::new(
            $crate::capture::SiteKind::$kind,
            $name,
            (::core::module_path!(), ::core::stringify!($($code),+)),
            (::core::file!(), ::core::line!(), ::core::column!()),
        );
        #[cfg(target_arch = "amdgpu")]
        #[used]
        #[unsafe(link_section = ".note.hwreg")]
        static __NOTE: $crate::capture::SiteNote<{ __SITE.encoded_len() }> = __SITE.note();
        &__SITE
    }};
}

// The choice is made where this crate is built, so that a kernel needs no cfg of its own.
#[cfg(recording)]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_recording {
    ({ $($on:tt)* } else { $($off:tt)* }) => {{ $($on)* }};
}

#[cfg(not(recording))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_recording {
    ({ $($on:tt)* } else { $($off:tt)* }) => {{ $($off)* }};
}

/// Needs its borrow when it is dropped.
#[derive(Debug)]
pub struct NoExit<'a>(pub &'a ());

impl Drop for NoExit<'_> {
    #[inline(always)]
    fn drop(&mut self) {}
}
