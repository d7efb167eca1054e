//! The raw words that the decoders start from.

use core::{fmt, hash};

use super::some;
use crate::{Register, Slice};

/// Raw register words of one wave. Any of them may be absent.
///
/// ```
/// use amdgcn_hwreg::{Location, Processor, Register, Words};
///
/// const WORDS: Words = Words::new().with(Register::HwId1, 0x200c_0e01);
/// const HERE: Location = Location::decode(Processor::Gfx1100.family(), &WORDS).unwrap();
/// assert_eq!((HERE.se(), HERE.wgp(), HERE.simd()), (3, Some(3), 2));
/// ```
#[derive(Clone, Copy, Default)]
pub struct Words {
    present: u32,
    words: [u32; Register::ALL.len()],
}

impl Words {
    /// No words.
    #[inline(always)]
    pub const fn new() -> Self {
        Self { present: 0, words: [0; Register::ALL.len()] }
    }

    /// The `words` whose bits are set in `present`, both in the order of [`Register::ALL`].
    #[cfg(dump)]
    #[inline(always)]
    pub(crate) const fn from_parts(present: u32, words: [u32; Register::ALL.len()]) -> Self {
        Self { present, words }
    }

    /// These words, with `register` holding `word`.
    #[inline(always)]
    #[must_use]
    pub const fn with(mut self, register: Register, word: u32) -> Self {
        self.set(register, Some(word));
        self
    }

    /// Sets or removes the word of `register`.
    #[inline(always)]
    pub const fn set(&mut self, register: Register, word: Option<u32>) {
        let index = register as usize;
        self.present = self.present & !(1 << index) | (word.is_some() as u32) << index;
        self.words[index] = super::or_zero(word);
    }

    /// The word of `register`.
    #[inline(always)]
    pub const fn get(&self, register: Register) -> Option<u32> {
        match self.present >> register as usize & 1 {
            0 => None,
            _ => Some(self.words[register as usize]),
        }
    }

    /// Each word that is present, with its register.
    pub fn iter(&self) -> impl Iterator<Item = (Register, u32)> + Clone {
        Register::ALL.iter().filter_map(|&register| Some((register, self.get(register)?)))
    }

    /// The value of a field, if the processor has it and its register is present.
    #[inline(always)]
    pub(crate) const fn value(&self, field: Option<Slice>) -> Option<u32> {
        let field = some!(field);
        Some(field.bits.get(some!(self.get(field.register))))
    }

    /// Whether a one-bit field is set.
    #[inline(always)]
    pub(crate) const fn flag(&self, field: Option<Slice>) -> Option<bool> {
        Some(some!(self.value(field)) != 0)
    }

    /// Sets a field, if the processor has it.
    #[cfg(mock)]
    pub(crate) fn put(&mut self, field: Option<Slice>, value: u32) {
        if let Some(Slice { register, bits }) = field {
            self.set(register, Some(bits.put(self.get(register).unwrap_or(0), value)));
        }
    }
}

impl PartialEq for Words {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Words {}

impl hash::Hash for Words {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        Register::ALL.iter().for_each(|&register| self.get(register).hash(state));
    }
}

impl fmt::Debug for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut output = f.debug_struct("Words");
        for (register, word) in self.iter() {
            output.field(register.name(), &format_args!("{word:#010x}"));
        }
        output.finish()
    }
}
