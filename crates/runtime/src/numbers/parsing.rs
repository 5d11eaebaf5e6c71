//! Reading numbers as `int`, `float` and `complex` do.

use num_bigint::{BigInt, Sign};
use smallvec::SmallVec;

use crate::text::{decimal_value, is_space};
use crate::{Context, Fallible};

type Ascii = SmallVec<[u8; 32]>;

/// The text in lower case, with the digits and spaces of all scripts made plain.
fn to_ascii(text: &[u32]) -> Ascii {
    let plain = |&code_point: &u32| match code_point {
        0x0B => b' ',
        0..0x80 => (code_point as u8).to_ascii_lowercase(),
        _ if is_space(code_point) => b' ',
        _ => decimal_value(code_point).map_or(b'?', |digit| b'0' + digit as u8),
    };
    text.iter().map(plain).collect()
}

/// Removes the underscores, each of which must stand between two digits.
fn without_underscores(text: &[u8], radix: u32) -> Option<Ascii> {
    let is_digit = |at: usize| text.get(at).is_some_and(|&byte| char::from(byte).is_digit(radix));
    let is_stray =
        |at: usize| text[at] == b'_' && !(at > 0 && is_digit(at - 1) && is_digit(at + 1));
    let digits = text.iter().copied().filter(|&byte| byte != b'_');
    (!(0..text.len()).any(is_stray)).then(|| digits.collect())
}

/// Whether there was a minus, and what follows the sign.
pub fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] | rest => (false, rest),
    }
}

struct IntLiteral {
    negative: bool,
    radix: u32,
    /// Their values, the most significant first.
    digits: Ascii,
}

impl IntLiteral {
    /// The base is in `2..=36`, or 0 to follow the rules of source code.
    fn read(text: &[u32], base: i64) -> Option<Self> {
        let text = to_ascii(text);
        let (negative, text) = split_sign(text.trim_ascii());
        let prefixed = match text {
            [b'0', b'b', rest @ ..] => Some((2, rest)),
            [b'0', b'o', rest @ ..] => Some((8, rest)),
            [b'0', b'x', rest @ ..] => Some((16, rest)),
            _ => None,
        };
        let (radix, text) = match prefixed {
            Some((radix, rest)) if base == 0 || base == i64::from(radix) => {
                (radix, rest.strip_prefix(b"_").unwrap_or(rest))
            }
            // Source code allows a leading zero only in zero itself.
            _ if base == 0 && text.starts_with(b"0") && text.iter().any(|c| !b"0_".contains(c)) => {
                return None;
            }
            _ => (if base == 0 { 10 } else { base as u32 }, text),
        };
        let mut digits = without_underscores(text, radix)?;
        for digit in &mut digits {
            *digit = char::from(*digit).to_digit(radix)? as u8;
        }
        (!digits.is_empty()).then_some(Self { negative, radix, digits })
    }

    fn to_word(&self) -> Option<i64> {
        let append = |value: i64, &digit: &u8| {
            value.checked_mul(self.radix.into())?.checked_add(digit.into())
        };
        let magnitude = self.digits.iter().try_fold(0, append)?;
        Some(if self.negative { -magnitude } else { magnitude })
    }
}

/// The least word unless the text is an integer greater than that, and fits a word.
pub fn word(text: &[u32], base: i64) -> i64 {
    IntLiteral::read(text, base).and_then(|literal| literal.to_word()).unwrap_or(i64::MIN)
}

pub fn is_int(text: &[u32], base: i64) -> bool {
    IntLiteral::read(text, base).is_some()
}

/// The digits that count towards `sys.get_int_max_str_digits`.
pub fn limited_digits(text: &[u32], base: i64) -> i64 {
    let literal = IntLiteral::read(text, base).filter(|literal| !literal.radix.is_power_of_two());
    literal.map_or(0, |literal| literal.digits.len() as i64)
}

/// For a text that [`is_int`].
pub fn big(_: &Context, text: &[u32], base: i64) -> Fallible<BigInt> {
    let value = IntLiteral::read(text, base).and_then(|literal| {
        let sign = if literal.negative { Sign::Minus } else { Sign::Plus };
        BigInt::from_radix_be(sign, &literal.digits, literal.radix)
    });
    Ok(value.unwrap_or_default())
}

/// Rust's grammar of floats is Python's, once the spaces and underscores are gone.
pub fn plain_float(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.parse().ok()
}

fn read_float(text: &[u32]) -> Option<f64> {
    plain_float(without_underscores(&to_ascii(text), 10)?.trim_ascii())
}

pub fn is_float(text: &[u32]) -> bool {
    read_float(text).is_some()
}

/// NaN unless the text [`is_float`].
pub fn float(text: &[u32]) -> f64 {
    read_float(text).unwrap_or(f64::NAN)
}

pub fn has_stray_underscore(text: &[u32]) -> bool {
    without_underscores(&to_ascii(text), 10).is_none()
}

fn read_complex(text: &[u32]) -> Option<[f64; 2]> {
    let text = without_underscores(&to_ascii(text), 10)?;
    let text = match text.trim_ascii() {
        [b'(', inner @ .., b')'] => inner.trim_ascii(),
        text => text,
    };
    let Some(text) = text.strip_suffix(b"j") else { return Some([plain_float(text)?, 0.0]) };
    let starts_term = |&at: &usize| b"+-".contains(&text[at]) && text[at - 1] != b'e';
    let (real, imaginary) = text.split_at((1..text.len()).rfind(starts_term).unwrap_or(0));
    let imaginary = match imaginary {
        b"" | b"+" => 1.0,
        b"-" => -1.0,
        number => plain_float(number)?,
    };
    Some([if real.is_empty() { 0.0 } else { plain_float(real)? }, imaginary])
}

pub fn is_complex(text: &[u32]) -> bool {
    read_complex(text).is_some()
}

pub fn complex_part(text: &[u32], imaginary: bool) -> f64 {
    read_complex(text).map_or(f64::NAN, |parts| parts[usize::from(imaginary)])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numbers::code_points;

    #[test]
    fn integers() {
        let read = |text, base| IntLiteral::read(&code_points(text), base)?.to_word();
        assert_eq!(read("\u{2003}-1_0\u{663} ", 10), Some(-103));
        assert_eq!(read("0X_fF", 0), Some(255));
        assert_eq!(read("0b1", 16), Some(0xB1));
        assert_eq!(read("0_0", 0), Some(0));
        for malformed in ["", "-", "_1", "1_", "1__0", "01", "0x", "0x__1", "- 1", "1.0"] {
            assert_eq!(read(malformed, 0), None, "{malformed}");
        }
    }

    #[test]
    fn complex_numbers() {
        let read = |text| read_complex(&code_points(text));
        assert_eq!(read(" ( 1e+2-3.5E-1J ) "), Some([100.0, -0.35]));
        assert_eq!(read("-j"), Some([0.0, -1.0]));
        assert_eq!(read("Infinity+1_0j"), Some([f64::INFINITY, 10.0]));
        for malformed in ["", "1+2", "1 + 2j", "(1", "1j+2", "1+-2j", "1_e3"] {
            assert_eq!(read(malformed), None, "{malformed}");
        }
    }
}
