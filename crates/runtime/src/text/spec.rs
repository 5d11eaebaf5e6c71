//! The format specification mini-language: its parser, its padding and its grouping.

use std::ffi::{CStr, c_char};

use super::outcome::{Outcome, Text, invalid, letter, widen, with_room};
use super::unicode::{Minor, decimal_value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    Left,
    #[default]
    Right,
    Centre,
    AfterSign,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Spec {
    /// A space if absent.
    pub fill: Option<u32>,
    pub align: Align,
    pub sign: Option<char>,
    pub no_negative_zero: bool,
    pub alternate: bool,
    pub width: usize,
    pub grouping: Option<char>,
    pub precision: Option<usize>,
    pub fraction_grouping: Option<char>,
    pub kind: Option<char>,
}

/// What is being formatted.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub type_name: &'a [u32],
    pub default_kind: Option<char>,
    pub minor: Minor,
}

impl Subject<'_> {
    pub fn unknown_kind<T>(self, kind: char) -> Outcome<T> {
        let (kind, name) = (show(kind), narrow(self.type_name));
        invalid(format!("Unknown format code '{kind}' for object of type '{name}'"))
    }
}

impl Spec {
    pub fn parse(text: &[u32], subject: Subject) -> Outcome<Self> {
        let mut rest = Reader(text);
        let mut spec = Self::default();
        let is_text = subject.default_kind == Some('s');
        let mut align = text.get(1).and_then(|&code| alignment(code));
        if align.is_some() {
            spec.fill = Some(text[0]);
            rest.0 = &text[2..];
        } else {
            align = rest.take("<>^=").and_then(|mark| alignment(mark.into()));
        }
        spec.sign = rest.take("+- ");
        spec.no_negative_zero = rest.take("z").is_some();
        spec.alternate = rest.take("#").is_some();
        if spec.fill.is_none() && rest.take("0").is_some() {
            spec.fill = Some('0'.into());
            align = align.or((!is_text).then_some(Align::AfterSign));
        }
        spec.align = align.unwrap_or(if is_text { Align::Left } else { Align::Right });
        spec.width = rest.number()?.unwrap_or(0);
        spec.grouping = rest.separator()?;
        if rest.take(".").is_some() {
            spec.precision = rest.number()?;
            if subject.minor >= 14 {
                spec.fraction_grouping = rest.separator()?;
            }
            if spec.precision.is_none() && spec.fraction_grouping.is_none() {
                return invalid("Format specifier missing precision");
            }
        }
        spec.kind = match *rest.0 {
            [] => subject.default_kind,
            [kind] => Some(letter(kind)),
            _ => {
                let (text, name) = (narrow(text), narrow(subject.type_name));
                return invalid(format!(
                    "Invalid format specifier '{text}' for object of type '{name}'"
                ));
            }
        };
        spec.check_grouping()?;
        Ok(spec)
    }

    fn check_grouping(&self) -> Outcome<()> {
        match (self.grouping, self.fraction_grouping, self.kind) {
            (_, _, None | Some('\0' | 'd' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%'))
            | (Some('_'), _, Some('b' | 'o' | 'x' | 'X')) => Ok(()),
            (Some(mark), _, Some(kind)) | (_, Some(mark), Some(kind @ 'n')) => {
                invalid(format!("Cannot specify '{mark}' with '{}'.", show(kind)))
            }
            _ => Ok(()),
        }
    }

    pub fn sign_for(&self, negative: bool) -> &'static str {
        match self.sign {
            _ if negative => "-",
            Some('+') => "+",
            Some(' ') => " ",
            _ => "",
        }
    }

    pub fn pad_text(&self, body: &[u32]) -> Outcome {
        self.pad("", body.len(), |text| text.extend_from_slice(body))
    }

    /// Fills out a body of `length` to the width. `lead` is the sign and the prefix of a number.
    fn pad(&self, lead: &str, length: usize, write_body: impl FnOnce(&mut Text)) -> Outcome {
        let length = lead.len() + length;
        let missing = self.width.saturating_sub(length);
        let (before, between) = match self.align {
            Align::Left => (0, 0),
            Align::Right => (missing, 0),
            Align::Centre => (missing / 2, 0),
            Align::AfterSign => (0, missing),
        };
        let fill = self.fill.unwrap_or(' '.into());
        let mut text = with_room(length + missing)?;
        text.resize(before, fill);
        text.extend(widen(lead));
        text.resize(text.len() + between, fill);
        write_body(&mut text);
        text.resize(length + missing, fill);
        Ok(text)
    }

    /// Groups and pads a number: its whole `digits`, then a `rest` such as `.5e+03`.
    pub fn lay_out(&self, lead: &str, digits: &str, rest: &str) -> Outcome {
        if self.grouping.or(self.fraction_grouping).is_none() && self.kind != Some('n') {
            return self.pad(lead, digits.len() + rest.len(), |text| {
                text.extend(digits.bytes().chain(rest.bytes()).map(u32::from));
            });
        }
        let marks = Marks::of(self);
        let mut tail = Text::new();
        if let Some(rest) = rest.strip_prefix('.') {
            let (fraction, exponent) = split_digits(rest);
            tail.extend(&marks.point);
            for (index, digit) in widen(fraction).enumerate() {
                tail.extend(
                    self.fraction_grouping.filter(|_| index > 0 && index % 3 == 0).map(u32::from),
                );
                tail.push(digit);
            }
            tail.extend(widen(exponent));
        } else {
            tail.extend(widen(rest));
        }
        // Padding with zeros is grouped like the digits themselves.
        let zeros = self.fill == Some('0'.into()) && self.align == Align::AfterSign;
        let least = if zeros { self.width.saturating_sub(lead.len() + tail.len()) } else { 0 };
        let mut body = if digits.is_empty() { Text::new() } else { marks.group(digits, least)? };
        body.extend(tail);
        self.pad(lead, body.len(), |text| text.extend_from_slice(&body))
    }
}

/// The leading digits, and what follows them.
pub fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len()))
}

/// The punctuation of a number.
struct Marks {
    point: Text,
    separator: Text,
    /// The sizes of the groups from the right. The last one repeats.
    sizes: Vec<usize>,
}

impl Marks {
    fn of(spec: &Spec) -> Self {
        let size = match spec.kind {
            Some('n') => return Self::of_locale(),
            Some('b' | 'o' | 'x' | 'X') => 4,
            _ => 3,
        };
        let separator = spec.grouping.map(u32::from).into_iter().collect();
        Self { point: widen(".").collect(), separator, sizes: vec![size] }
    }

    fn of_locale() -> Self {
        // SAFETY: `localeconv` returns a valid record of C strings, which are copied at once.
        unsafe {
            let locale = &*libc::localeconv();
            let read = |text| widen(&CStr::from_ptr(text).to_string_lossy()).collect();
            let size =
                |&byte: &u8| if byte == c_char::MAX as u8 { usize::MAX } else { byte.into() };
            Self {
                point: read(locale.decimal_point),
                separator: read(locale.thousands_sep),
                sizes: CStr::from_ptr(locale.grouping).to_bytes().iter().map(size).collect(),
            }
        }
    }

    /// The digits in groups, extended with zeros to at least `least` characters.
    fn group(&self, digits: &str, least: usize) -> Outcome {
        let mut reversed = with_room(least.max(digits.len()).saturating_add(self.separator.len()))?;
        let mut digits = widen(digits).rev().peekable();
        let mut sizes = self.sizes.iter().copied();
        let mut size = sizes.next().unwrap_or(usize::MAX);
        let mut in_group = 0;
        while digits.peek().is_some() || reversed.len() < least {
            if in_group == size {
                reversed.extend(self.separator.iter().rev());
                (in_group, size) = (0, sizes.next().unwrap_or(size));
            }
            reversed.push(digits.next().unwrap_or('0'.into()));
            in_group += 1;
        }
        reversed.reverse();
        Ok(reversed)
    }
}

/// The part of some syntax that is still to be read.
pub struct Reader<'a>(pub &'a [u32]);

impl Reader<'_> {
    /// Consumes the next character if it is one of `choices`, which are ASCII.
    #[inline]
    pub fn take(&mut self, choices: &str) -> Option<char> {
        let (&next, rest) = self.0.split_first()?;
        let choice = choices.bytes().find(|&choice| u32::from(choice) == next)?;
        self.0 = rest;
        Some(choice.into())
    }

    pub fn number(&mut self) -> Outcome<Option<usize>> {
        let mut number: Option<i64> = None;
        while let Some(digit) = self.0.first().and_then(|&code| decimal_value(code)) {
            number = number.unwrap_or(0).checked_mul(10).and_then(|n| n.checked_add(digit.into()));
            if number.is_none() {
                return invalid("Too many decimal digits in format string");
            }
            self.0 = &self.0[1..];
        }
        Ok(number.map(|number| number as usize))
    }

    fn separator(&mut self) -> Outcome<Option<char>> {
        let separator = self.take(",_");
        if separator.is_some_and(|first| self.take(if first == ',' { "_" } else { "," }).is_some())
        {
            return invalid("Cannot specify both ',' and '_'.");
        }
        Ok(separator)
    }
}

fn alignment(code: u32) -> Option<Align> {
    match letter(code) {
        '<' => Some(Align::Left),
        '>' => Some(Align::Right),
        '^' => Some(Align::Centre),
        '=' => Some(Align::AfterSign),
        _ => None,
    }
}

/// A character as CPython's messages show it.
pub fn show(letter: char) -> String {
    match letter {
        '!'..='\x7f' => letter.into(),
        _ => format!(r"\x{:x}", u32::from(letter)),
    }
}

fn narrow(text: &[u32]) -> String {
    text.iter().copied().map(letter).collect()
}
