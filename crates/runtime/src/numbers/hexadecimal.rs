//! `float.hex` and `float.fromhex`.

use super::decompose;
use super::parsing::{plain_float, split_sign};
use super::rounding::nearest_float;
use crate::{Context, Fallible};

pub fn format(_: &Context, value: f64) -> Fallible<String> {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    Ok(if value.is_nan() {
        "nan".to_owned()
    } else if value.is_infinite() {
        format!("{sign}inf")
    } else if value == 0.0 {
        format!("{sign}0x0.0p+0")
    } else {
        let (mantissa, exponent) = decompose(value);
        format!("{sign}0x{}.{:013x}p{:+}", mantissa >> 52, mantissa % (1 << 52), exponent + 52)
    })
}

pub fn is_literal(text: &[u32]) -> bool {
    read(text).is_some()
}

/// Infinite if the number is too large, and NaN unless the text [`is_literal`].
pub fn parse(text: &[u32]) -> f64 {
    read(text).unwrap_or(f64::NAN)
}

fn read(text: &[u32]) -> Option<f64> {
    let plain = |&code_point| match u8::try_from(code_point).ok()? {
        0x0B => Some(b' '),
        byte => Some(byte.to_ascii_lowercase()),
    };
    let text = text.iter().map(plain).collect::<Option<Vec<u8>>>()?;
    let (negative, unsigned) = split_sign(text.trim_ascii());
    if let [b'i' | b'n', ..] = unsigned {
        return plain_float(text.trim_ascii());
    }
    let unsigned = str::from_utf8(unsigned.strip_prefix(b"0x").unwrap_or(unsigned)).ok()?;
    let (digits, exponent) = unsigned.split_once('p').unwrap_or((unsigned, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = read_exponent(exponent.as_bytes())? - 4 * fraction.len() as i64;
    let mut mantissa = 0u128;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        if mantissa >> 64 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            mantissa |= u128::from(digit != 0);
            exponent += 4;
        }
    }
    let magnitude = nearest_float(mantissa, exponent);
    Some(if negative { -magnitude } else { magnitude })
}

/// Stops growing where the digits of no string could make up for it.
fn read_exponent(text: &[u8]) -> Option<i64> {
    let (negative, digits) = split_sign(text);
    let append = |value: i64, &digit: &u8| {
        Some((10 * value + i64::from(char::from(digit).to_digit(10)?)).min(1 << 56))
    };
    let magnitude = digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())?;
    Some(if negative { -magnitude } else { magnitude })
}
