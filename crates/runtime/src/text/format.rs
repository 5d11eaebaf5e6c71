//! `repr` and `format` of numbers, and `format` of strings.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::decimal::{Notation, Style, is_negative};
use super::outcome::{Failure, Outcome, Text, deliver, invalid, widen};
use super::spec::{Align, Spec, Subject, split_digits};
use super::unicode::Minor;
use crate::{Context, Fallible};

pub fn repr_word(_: &Context, value: i64) -> Fallible<String> {
    Ok(value.to_string())
}

pub fn repr_float(_: &Context, value: f64) -> Fallible<String> {
    Ok(float_repr(value))
}

pub fn float_repr(value: f64) -> String {
    // Only a precision that the user chose can fail.
    let magnitude = Style::REPR.magnitude(value).unwrap_or_default();
    if is_negative(value) { format!("-{magnitude}") } else { magnitude }
}

pub fn word(
    context: &Context,
    value: i64,
    spec: &[u32],
    type_name: &[u32],
    minor: Minor,
) -> Fallible<Text> {
    big(context, value.into(), 0, spec, type_name, minor)
}

/// `digit_limit` is that of `sys.set_int_max_str_digits`.
pub fn big(
    context: &Context,
    value: BigInt,
    digit_limit: i64,
    spec: &[u32],
    type_name: &[u32],
    minor: Minor,
) -> Fallible<Text> {
    let subject = Subject { type_name, default_kind: Some('d'), minor };
    deliver(context, format_int(&value, digit_limit, spec, subject))
}

pub fn float(
    context: &Context,
    value: f64,
    spec: &[u32],
    type_name: &[u32],
    minor: Minor,
) -> Fallible<Text> {
    let subject = Subject { type_name, default_kind: None, minor };
    deliver(context, Spec::parse(spec, subject).and_then(|spec| format_float(value, spec, subject)))
}

pub fn complex(
    context: &Context,
    real: f64,
    imaginary: f64,
    spec: &[u32],
    type_name: &[u32],
    minor: Minor,
) -> Fallible<Text> {
    let subject = Subject { type_name, default_kind: None, minor };
    deliver(context, format_complex(real, imaginary, spec, subject))
}

pub fn string(
    context: &Context,
    text: &[u32],
    spec: &[u32],
    type_name: &[u32],
    minor: Minor,
) -> Fallible<Text> {
    deliver(
        context,
        format_string(text, spec, Subject { type_name, default_kind: Some('s'), minor }),
    )
}

fn format_int(value: &BigInt, digit_limit: i64, spec: &[u32], subject: Subject) -> Outcome {
    let spec = Spec::parse(spec, subject)?;
    let kind = spec.kind.unwrap_or('d');
    if matches!(kind, 'e'..='g' | 'E'..='G' | '%') {
        let real = value.to_f64().filter(|real| real.is_finite());
        let real = real.ok_or(Failure::Overflow("int too large to convert to float"))?;
        return format_float(real, spec, subject);
    }
    if !matches!(kind, 'b'..='d' | 'n' | 'o' | 'x' | 'X') {
        return subject.unknown_kind(kind);
    }
    if spec.precision.is_some() {
        return invalid("Precision not allowed in integer format specifier");
    }
    if spec.no_negative_zero {
        return invalid("Negative zero coercion (z) not allowed in integer format specifier");
    }
    if kind == 'c' {
        return format_character(value, spec);
    }
    let lead = [spec.sign_for(value.is_negative()), radix_prefix(kind, spec.alternate)].concat();
    spec.lay_out(&lead, &int_digits(value, kind, digit_limit)?, "")
}

fn format_character(value: &BigInt, spec: Spec) -> Outcome {
    if spec.sign.is_some() {
        return invalid("Sign not allowed with integer format specifier 'c'");
    }
    if spec.alternate {
        return invalid("Alternate form (#) not allowed with integer format specifier 'c'");
    }
    match value.to_i64() {
        Some(code @ 0..0x11_0000) => spec.pad_text(&[code as u32]),
        Some(_) => Err(Failure::Overflow("%c arg not in range(0x110000)")),
        None => Err(Failure::Overflow("Python int too large to convert to C long")),
    }
}

pub fn radix_prefix(kind: char, alternate: bool) -> &'static str {
    match kind {
        'b' if alternate => "0b",
        'o' if alternate => "0o",
        'x' if alternate => "0x",
        'X' if alternate => "0X",
        _ => "",
    }
}

/// The magnitude in the radix of a format type. A `digit_limit` of 0 means none.
pub fn int_digits(value: &BigInt, kind: char, digit_limit: i64) -> Outcome<String> {
    let magnitude = value.magnitude();
    Ok(match kind {
        'b' => magnitude.to_str_radix(2),
        'o' => magnitude.to_str_radix(8),
        'x' => magnitude.to_str_radix(16),
        'X' => magnitude.to_str_radix(16).to_ascii_uppercase(),
        _ if let Some(word) = magnitude.to_u64() => word.to_string(),
        _ => {
            let fits = |digits: u64| digit_limit == 0 || digits <= digit_limit as u64;
            // A digit takes fewer than 4 bits, so a hopeless conversion is never started.
            let digits = fits(magnitude.bits() / 4).then(|| magnitude.to_str_radix(10));
            match digits.filter(|digits| fits(digits.len() as u64)) {
                Some(digits) => digits,
                None => invalid(format!(
                    "Exceeds the limit ({digit_limit} digits) for integer string conversion; \
                     use sys.set_int_max_str_digits() to increase the limit"
                ))?,
            }
        }
    })
}

fn float_style(spec: &Spec, subject: Subject) -> Outcome<Style> {
    let kind = spec.kind.filter(|&kind| kind != '\0');
    let notation = match kind {
        None => spec.precision.map_or(Notation::Shortest, Notation::General),
        Some('%') => Notation::of('f', spec.precision),
        Some(kind @ ('e'..='g' | 'E'..='G' | 'n')) => Notation::of(kind, spec.precision),
        Some(kind) => return subject.unknown_kind(kind),
    };
    if spec.precision.is_some_and(|precision| precision > i32::MAX as usize) {
        return invalid("precision too big");
    }
    let uppercase = kind.is_some_and(|kind| kind.is_ascii_uppercase());
    Ok(Style { notation, alternate: spec.alternate, mark_float: kind.is_none(), uppercase })
}

fn format_float(value: f64, spec: Spec, subject: Subject) -> Outcome {
    lay_out_float(value, spec, float_style(&spec, subject)?)
}

pub fn lay_out_float(value: f64, spec: Spec, style: Style) -> Outcome {
    let text = match spec.kind {
        Some('%') => style.magnitude(value * 100.0)? + "%",
        _ => style.magnitude(value)?,
    };
    let shows_zero = || !text.contains(|letter| matches!(letter, '1'..='9' | 'i' | 'I'));
    let negative = is_negative(value) && !(spec.no_negative_zero && shows_zero());
    let (digits, rest) = split_digits(&text);
    spec.lay_out(spec.sign_for(negative), digits, rest)
}

fn format_complex(real: f64, imaginary: f64, spec: &[u32], subject: Subject) -> Outcome {
    let spec = Spec::parse(spec, subject)?;
    if spec.kind == Some('%') {
        return subject.unknown_kind('%');
    }
    let style = float_style(&spec, subject)?;
    if spec.fill == Some('0'.into()) {
        return invalid("Zero padding is not allowed in complex format specifier");
    }
    if spec.align == Align::AfterSign {
        return invalid("'=' alignment flag is not allowed in complex format specifier");
    }
    let like_repr = style.mark_float;
    let part = |value, sign| {
        lay_out_float(value, Spec { width: 0, sign, ..spec }, Style { mark_float: false, ..style })
    };
    let unit = widen("j").collect();
    let text = if like_repr && real.to_bits() == 0 {
        [part(imaginary, spec.sign)?, unit].concat()
    } else {
        let sum = [part(real, spec.sign)?, part(imaginary, Some('+'))?, unit].concat();
        if like_repr { widen("(").chain(sum).chain(widen(")")).collect() } else { sum }
    };
    spec.pad_text(&text)
}

fn format_string(text: &[u32], spec: &[u32], subject: Subject) -> Outcome {
    let spec = Spec::parse(spec, subject)?;
    let forbidden = match spec {
        Spec { kind: Some(kind), .. } if kind != 's' => return subject.unknown_kind(kind),
        Spec { sign: Some(' '), .. } => "Space",
        Spec { sign: Some(_), .. } => "Sign",
        Spec { no_negative_zero: true, .. } => "Negative zero coercion (z)",
        Spec { alternate: true, .. } => "Alternate form (#)",
        Spec { align: Align::AfterSign, .. } => "'=' alignment",
        _ => return truncate_and_pad(text, spec),
    };
    invalid(format!("{forbidden} not allowed in string format specifier"))
}

pub fn truncate_and_pad(text: &[u32], spec: Spec) -> Outcome {
    spec.pad_text(&text[..text.len().min(spec.precision.unwrap_or(usize::MAX))])
}

#[cfg(test)]
mod tests {
    use super::super::outcome::letter;
    use super::*;

    fn int(value: i64, spec: &str) -> Outcome<String> {
        let subject = Subject { type_name: &[], default_kind: Some('d'), minor: 14 };
        let text = format_int(&value.into(), 0, &widen(spec).collect::<Text>(), subject)?;
        Ok(text.into_iter().map(letter).collect())
    }

    #[test]
    fn zero_padding_is_grouped_and_never_starts_with_a_separator() {
        assert_eq!(int(1234, "08,").unwrap(), "0,001,234");
        assert_eq!(int(-255, "#012_x").unwrap(), "-0x0000_00ff");
        assert_eq!(int(1234, "012,.4_f").unwrap(), "01,234.000_0");
    }

    #[test]
    fn an_absurd_width_is_out_of_memory() {
        assert_eq!(int(1, "9223372036854775807"), Err(Failure::Memory));
        assert_eq!(int(1, "09223372036854775807,"), Err(Failure::Memory));
    }
}
