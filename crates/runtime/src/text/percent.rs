//! `%` formatting. The prelude feeds the values one by one to a [`Cursor`] over the template.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed};

use super::decimal::{Notation, Style, push_zeros};
use super::format::{int_digits, lay_out_float, radix_prefix, truncate_and_pad};
use super::outcome::{Outcome, Text, deliver, invalid, letter};
use super::spec::{Align, Reader, Spec};
use crate::{Context, Fallible};

/// What [`Cursor::wanted`] holds besides conversion characters.
const FINISHED: i64 = -1;
const STAR: i64 = -2;

/// The prelude reads the first three fields.
#[repr(C)]
#[derive(Default)]
struct Cursor {
    /// What the next value is for.
    wanted: i64,
    /// The directive's `(key)`. It is 0 if there is none.
    key_start: i64,
    key_end: i64,
    position: usize,
    conversion: u32,
    star_width: bool,
    star_precision: bool,
    left: bool,
    zeros: bool,
    spec: Spec,
}

pub fn start(context: &Context) -> Fallible<*mut u8> {
    let memory = context.allocate(size_of::<Cursor>(), false)?;
    // SAFETY: the block is new, aligned and large enough.
    unsafe { memory.cast::<Cursor>().write(Cursor::default()) };
    Ok(memory)
}

/// # Safety
/// `address` came from [`start`]. The same holds for the natives below.
unsafe fn cursor_at<'a>(address: *mut u8) -> &'a mut Cursor {
    // SAFETY: as above; natives do not nest, so this is the only reference.
    unsafe { &mut *address.cast() }
}

/// The plain text up to the next directive, which is then read.
pub unsafe fn advance(context: &Context, cursor: *mut u8, template: &[u32]) -> Fallible<Text> {
    // SAFETY: see `cursor_at`.
    deliver(context, unsafe { cursor_at(cursor) }.advance(template))
}

/// Takes the value of a `*`.
pub unsafe fn star(cursor: *mut u8, value: i64) {
    // SAFETY: see `cursor_at`.
    let cursor = unsafe { cursor_at(cursor) };
    if std::mem::take(&mut cursor.star_width) {
        cursor.left |= value < 0;
        cursor.spec.width = value.unsigned_abs() as usize;
    } else {
        cursor.star_precision = false;
        cursor.spec.precision = Some(value.max(0) as usize);
    }
    cursor.announce();
}

pub unsafe fn string(context: &Context, cursor: *mut u8, text: &[u32]) -> Fallible<Text> {
    // SAFETY: see `cursor_at`.
    deliver(context, unsafe { cursor_at(cursor) }.string(text))
}

pub unsafe fn int(context: &Context, cursor: *mut u8, value: BigInt, limit: i64) -> Fallible<Text> {
    // SAFETY: see `cursor_at`.
    deliver(context, unsafe { cursor_at(cursor) }.int(&value, limit))
}

/// `%d` of a finite float, which may be far beyond a word.
pub unsafe fn truncated(context: &Context, cursor: *mut u8, value: f64) -> Fallible<Text> {
    // SAFETY: see `cursor_at`.
    unsafe { int(context, cursor, BigInt::from_f64(value).unwrap_or_default(), 0) }
}

pub unsafe fn float(context: &Context, cursor: *mut u8, value: f64) -> Fallible<Text> {
    // SAFETY: see `cursor_at`.
    deliver(context, unsafe { cursor_at(cursor) }.float(value))
}

impl Cursor {
    fn advance(&mut self, template: &[u32]) -> Outcome {
        let mut rest = Reader(template.get(self.position..).unwrap_or_default());
        let mut text = Text::new();
        *self = Self { wanted: FINISHED, ..Self::default() };
        while let Some((&code, after)) = rest.0.split_first() {
            rest.0 = after;
            if letter(code) == '%' && rest.take("%").is_none() {
                self.read_directive(&mut rest, template.len())?;
                break;
            }
            text.push(code);
        }
        self.position = template.len() - rest.0.len();
        Ok(text)
    }

    fn read_directive(&mut self, rest: &mut Reader, length: usize) -> Outcome<()> {
        if rest.take("(").is_some() {
            let mut depth = 1;
            let closes = |&code: &u32| {
                depth += i64::from(letter(code) == '(') - i64::from(letter(code) == ')');
                depth == 0
            };
            let Some(size) = rest.0.iter().position(closes) else {
                return invalid("incomplete format key");
            };
            self.key_start = (length - rest.0.len()) as i64;
            self.key_end = self.key_start + size as i64;
            rest.0 = &rest.0[size + 1..];
        }
        while let Some(flag) = rest.take("-+ #0") {
            match flag {
                '-' => self.left = true,
                '#' => self.spec.alternate = true,
                '0' => self.zeros = true,
                // A plus sign wins over a space.
                _ => self.spec.sign = self.spec.sign.max(Some(flag)),
            }
        }
        self.star_width = rest.take("*").is_some();
        if !self.star_width {
            self.spec.width = read_number(rest, i64::MAX, "width too big")?;
        }
        if rest.take(".").is_some() {
            self.star_precision = rest.take("*").is_some();
            if !self.star_precision {
                self.spec.precision =
                    Some(read_number(rest, i32::MAX.into(), "precision too big")?);
            }
        }
        rest.take("hlL");
        let Some((&conversion, after)) = rest.0.split_first() else {
            return invalid("incomplete format");
        };
        (self.conversion, rest.0) = (conversion, after);
        self.announce();
        Ok(())
    }

    fn announce(&mut self) {
        let star = self.star_width || self.star_precision;
        self.wanted = if star { STAR } else { self.conversion.into() };
    }

    fn layout(&self, is_number: bool) -> Spec {
        match (self.left, self.zeros && is_number) {
            (true, _) => Spec { align: Align::Left, ..self.spec },
            (_, true) => Spec { align: Align::AfterSign, fill: Some('0'.into()), ..self.spec },
            _ => self.spec,
        }
    }

    /// Every conversion that is not numeric ends here, so this reports the unknown ones.
    fn string(&self, text: &[u32]) -> Outcome {
        match letter(self.conversion) {
            's' | 'r' | 'a' => truncate_and_pad(text, self.layout(false)),
            'c' => self.layout(false).pad_text(text),
            other => invalid(format!(
                "unsupported format character '{}' ({:#x}) at index {}",
                if ('\x1f'..='~').contains(&other) { other } else { '?' },
                self.conversion,
                self.position - 1
            )),
        }
    }

    fn int(&self, value: &BigInt, digit_limit: i64) -> Outcome {
        let (kind, spec) = (letter(self.conversion), self.layout(true));
        let digits = int_digits(value, kind, digit_limit)?;
        let mut padded = String::new();
        push_zeros(&mut padded, spec.precision.unwrap_or(0).saturating_sub(digits.len()))?;
        let lead =
            [spec.sign_for(value.is_negative()), radix_prefix(kind, spec.alternate)].concat();
        spec.lay_out(&lead, &(padded + &digits), "")
    }

    fn float(&self, value: f64) -> Outcome {
        let (kind, spec) = (letter(self.conversion), self.layout(true));
        let style = Style {
            notation: Notation::of(kind, spec.precision),
            alternate: spec.alternate,
            mark_float: false,
            uppercase: kind.is_ascii_uppercase(),
        };
        lay_out_float(value, spec, style)
    }
}

/// Unlike in a format specification, only ASCII digits count.
fn read_number(rest: &mut Reader, most: i64, excess: &str) -> Outcome<usize> {
    let mut number: i128 = 0;
    while let Some(digit) = rest.take("0123456789").and_then(|digit| digit.to_digit(10)) {
        number = 10 * number + i128::from(digit);
        if number > most.into() {
            return invalid(excess);
        }
    }
    Ok(number as usize)
}
