//! Floats as decimal digits, in fixed or scientific notation.

use std::fmt::Write;
use std::iter::repeat_n;

use num_traits::Float;

use super::outcome::{Failure, Outcome};

/// No float has a digit other than 0 beyond this many places.
const EXACT_PLACES: usize = 1100;
/// `repr` turns to scientific notation above this many digits before the point.
const REPR_DIGITS: i64 = 16;

#[derive(Clone, Copy)]
pub enum Notation {
    /// The fewest digits that read back as the same float.
    Shortest,
    /// This many places after the point.
    Fixed(usize),
    Scientific(usize),
    /// This many significant digits, in whichever notation suits the size.
    General(usize),
}

impl Notation {
    /// For the type `e`, `f` or `g`, in either case.
    pub fn of(kind: char, precision: Option<usize>) -> Self {
        let precision = precision.unwrap_or(6);
        match kind.to_ascii_lowercase() {
            'e' => Self::Scientific(precision),
            'f' => Self::Fixed(precision),
            _ => Self::General(precision),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Style {
    pub notation: Notation,
    /// Keep the point, and the trailing zeros of [`Notation::General`].
    pub alternate: bool,
    /// Write `1.0` rather than `1`.
    pub mark_float: bool,
    pub uppercase: bool,
}

impl Style {
    pub const REPR: Self =
        Self { notation: Notation::Shortest, alternate: false, mark_float: true, uppercase: false };

    /// The value without its sign.
    pub fn magnitude(self, value: f64) -> Outcome<String> {
        let mut text = match value.abs() {
            value if value.is_nan() => "nan".into(),
            f64::INFINITY => "inf".into(),
            value => self.finite(value)?,
        };
        if self.uppercase {
            text.make_ascii_uppercase();
        }
        Ok(text)
    }

    fn finite(self, value: f64) -> Outcome<String> {
        match self.notation {
            Notation::Fixed(places) => {
                let shown = places.min(EXACT_PLACES);
                let mut text =
                    short_fixed(value, shown).unwrap_or_else(|| format!("{value:.shown$}"));
                push_zeros(&mut text, places - shown)?;
                text.extend((places == 0 && self.alternate).then_some('.'));
                Ok(text)
            }
            Notation::Scientific(places) => {
                Ok(self.scientific(Digits::rounded(value, places + 1).padded(places + 1)?))
            }
            Notation::Shortest => {
                Ok(self
                    .general(Digits::parse(ryu::Buffer::new().format_finite(value)), REPR_DIGITS))
            }
            Notation::General(count) => {
                let count = count.max(1);
                let digits = Digits::rounded(value, count);
                let digits = if self.alternate { digits.padded(count)? } else { digits };
                Ok(self.general(digits, count as i64 - i64::from(self.mark_float)))
            }
        }
    }

    fn general(self, digits: Digits, most_before_point: i64) -> String {
        if digits.point <= -4 || digits.point > most_before_point {
            return self.scientific(digits);
        }
        let (mut text, point) = (digits.text, digits.point);
        if point <= 0 {
            text.insert_str(0, &"0.000"[..2 + point.unsigned_abs() as usize]);
        } else if let Some(zeros) = (point as usize).checked_sub(text.len()) {
            text.extend(repeat_n('0', zeros));
            text.extend((self.mark_float || self.alternate).then_some('.'));
            text.extend(self.mark_float.then_some('0'));
        } else {
            text.insert(point as usize, '.');
        }
        text
    }

    fn scientific(self, Digits { mut text, point }: Digits) -> String {
        if text.len() > 1 || self.alternate {
            text.insert(1, '.');
        }
        text + &format!("e{:+03}", point - 1)
    }
}

/// Fixed notation where 128 bits hold it exactly, which is several times quicker than in general.
fn short_fixed(value: f64, places: usize) -> Option<String> {
    let (mantissa, exponent, _) = value.integer_decode();
    let shift = u32::try_from(-exponent).ok().filter(|shift| (1..127).contains(shift))?;
    let scaled = u128::from(mantissa) * u128::from(10u64.checked_pow(places as u32)?);
    let is_odd = scaled >> shift & 1;
    let rounded = u64::try_from((scaled + (1 << (shift - 1)) - 1 + is_odd) >> shift).ok()?;
    let mut text = String::with_capacity(32);
    write!(text, "{rounded:0digits$}", digits = places + 1).ok()?;
    if places > 0 {
        text.insert(text.len() - places, '.');
    }
    Some(text)
}

/// At least one digit. The number is `0.text` times ten to the power of `point`.
struct Digits {
    text: String,
    point: i64,
}

impl Digits {
    fn rounded(value: f64, count: usize) -> Self {
        Self::parse(&format!("{value:.*e}", (count - 1).min(EXACT_PLACES)))
    }

    /// Takes the significant digits from a numeral in any notation.
    fn parse(numeral: &str) -> Self {
        let (mantissa, exponent) = numeral.split_once('e').unwrap_or((numeral, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let mut text = [whole, fraction].concat();
        let Some(leading) = text.find(|digit| digit != '0') else {
            return Self { text: "0".into(), point: 1 };
        };
        text.truncate(text.trim_end_matches('0').len());
        text.drain(..leading);
        Self { text, point: whole.len() as i64 - leading as i64 + exponent.parse().unwrap_or(0) }
    }

    fn padded(mut self, count: usize) -> Outcome<Self> {
        let missing = count - self.text.len();
        push_zeros(&mut self.text, missing)?;
        Ok(self)
    }
}

pub fn push_zeros(text: &mut String, count: usize) -> Outcome<()> {
    text.try_reserve(count).map_err(|_| Failure::Memory)?;
    text.extend(repeat_n('0', count));
    Ok(())
}

/// Whether the float is written with a minus sign, which NaN never is.
pub fn is_negative(value: f64) -> bool {
    value.is_sign_negative() && !value.is_nan()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repr_changes_notation_where_python_does() {
        let texts = [1e15, 1e16, 1e-4, 1e-5, 0.0, 5e-324, 0.1 + 0.2, 2f64.powi(49) + 0.25]
            .map(|value| Style::REPR.magnitude(value).unwrap());
        let expected = "1000000000000000.0 1e+16 0.0001 1e-05 0.0 5e-324 0.30000000000000004 \
                        562949953421312.2";
        assert_eq!(texts.join(" "), expected);
    }

    #[test]
    fn any_precision_is_exact() {
        let style = Style { notation: Notation::Fixed(70_000), ..Style::REPR };
        let text = style.magnitude(0.375).unwrap();
        assert_eq!((text.len(), text.trim_end_matches('0')), (70_002, "0.375"));
    }
}
