//! Reading and allocating strings and big integers, in the layouts of [`crate::abi`].

use std::slice;

use num_bigint::{BigInt, Sign};

use crate::abi::{BIG_HEADER, STR_HEADER};
use crate::{Context, Fallible};

/// The code points of a string, which may include lone surrogates.
///
/// # Safety
/// `text` points to a string that lives for `'a`.
pub unsafe fn read_str<'a>(text: *const u8) -> &'a [u32] {
    // SAFETY: the header counts the code points that follow it.
    unsafe { slice::from_raw_parts(text.add(STR_HEADER).cast(), text.cast::<usize>().read()) }
}

/// A big integer where it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limbs<'a> {
    pub negative: bool,
    /// The least significant first. The last is not zero.
    pub magnitude: &'a [u64],
}

/// # Safety
/// `big` points to a big integer that lives for `'a`.
pub unsafe fn read_limbs<'a>(big: *const u8) -> Limbs<'a> {
    // SAFETY: the header counts the limbs that follow it.
    unsafe {
        let count = big.cast::<isize>().read();
        let magnitude = slice::from_raw_parts(big.add(BIG_HEADER).cast(), count.unsigned_abs());
        Limbs { negative: count < 0, magnitude }
    }
}

/// # Safety
/// `big` points to a big integer.
pub unsafe fn read_big(big: *const u8) -> BigInt {
    // SAFETY: the caller vouches for `big`.
    unsafe { read_limbs(big) }.into()
}

impl From<Limbs<'_>> for BigInt {
    fn from(Limbs { negative, magnitude }: Limbs) -> Self {
        const { assert!(cfg!(target_endian = "little")) };
        // SAFETY: each limb is two halves, the lower first.
        let halves =
            unsafe { slice::from_raw_parts(magnitude.as_ptr().cast(), 2 * magnitude.len()) };
        Self::from_slice(if negative { Sign::Minus } else { Sign::Plus }, halves)
    }
}

/// A big integer that a native has allocated as its result.
pub(crate) struct NewBig(pub *mut u8);

impl Context {
    pub fn new_str(&self, code_points: &[u32]) -> Fallible<*mut u8> {
        self.new_str_with(code_points.len(), |slots| slots.copy_from_slice(code_points))
    }

    pub fn new_str_from_utf8(&self, text: &str) -> Fallible<*mut u8> {
        self.new_str_with(text.chars().count(), |slots| {
            slots.iter_mut().zip(text.chars()).for_each(|(slot, letter)| *slot = letter.into());
        })
    }

    /// A string of `length` code points, which `fill` writes in place.
    pub fn new_str_with(&self, length: usize, fill: impl FnOnce(&mut [u32])) -> Fallible<*mut u8> {
        let text = self.allocate(length.saturating_mul(4).saturating_add(STR_HEADER), false)?;
        // SAFETY: the new block is aligned and zeroed, and has room for the header and the slots.
        unsafe {
            text.cast::<usize>().write(length);
            fill(slice::from_raw_parts_mut(text.add(STR_HEADER).cast(), length));
        }
        Ok(text)
    }

    /// A big integer. Compiled code must see it as an `int` only if it does not fit a word.
    pub fn new_big(&self, value: &BigInt) -> Fallible<*mut u8> {
        let limbs = value.iter_u64_digits();
        let big = self.new_big_with(value.sign() == Sign::Minus, limbs.len(), |slots| {
            slots.iter_mut().zip(limbs).for_each(|(slot, limb)| *slot = limb);
        })?;
        Ok(big.0)
    }

    /// A big integer of at most `room` limbs, which are zero until `fill` writes them.
    pub(crate) fn new_big_with(
        &self,
        negative: bool,
        room: usize,
        fill: impl FnOnce(&mut [u64]),
    ) -> Fallible<NewBig> {
        let big = self.allocate(BIG_HEADER + 8 * room, false)?;
        // SAFETY: the new block is aligned and zeroed, and has room for the header and the limbs.
        let (header, limbs) = unsafe {
            (&mut *big.cast::<isize>(), slice::from_raw_parts_mut(big.add(BIG_HEADER).cast(), room))
        };
        fill(limbs);
        let count = limbs.iter().rposition(|&limb| limb != 0).map_or(0, |top| top as isize + 1);
        *header = if negative { -count } else { count };
        Ok(NewBig(big))
    }
}
