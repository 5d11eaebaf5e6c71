//! Classes of characters, in the version of Unicode that the host's Python has.

use std::sync::OnceLock;

use regex_syntax::hir::{Class as Parsed, ClassUnicodeRange, HirKind};

/// The minor version of the host's Python 3.
pub type Minor = i64;

/// A set of characters, written as the inside of a regular expression's brackets. It is only
/// built when text outside ASCII turns up.
pub struct Class {
    ascii: fn(&u8) -> bool,
    pattern: &'static str,
    ranges: OnceLock<Vec<ClassUnicodeRange>>,
}

impl Class {
    const fn new(ascii: fn(&u8) -> bool, pattern: &'static str) -> Self {
        Self { ascii, pattern, ranges: OnceLock::new() }
    }

    pub fn has(&self, code_point: u32, minor: Minor) -> bool {
        match u8::try_from(code_point) {
            Ok(byte) if byte.is_ascii() => (self.ascii)(&byte),
            _ => self.range_of(code_point).is_some() && is_assigned(code_point, minor),
        }
    }

    fn range_of(&self, code_point: u32) -> Option<&ClassUnicodeRange> {
        let ranges = self.ranges.get_or_init(|| {
            match regex_syntax::parse(&format!("[{}]", self.pattern)).map(|hir| hir.into_kind()) {
                Ok(HirKind::Class(Parsed::Unicode(class))) => class.ranges().to_vec(),
                other => unreachable!("{} is not a class: {other:?}", self.pattern),
            }
        });
        let letter = char::from_u32(code_point)?;
        let range = ranges.get(ranges.partition_point(|range| range.end() < letter))?;
        (range.start() <= letter).then_some(range)
    }
}

static AGES: [Class; 4] = [
    Class::new(u8::is_ascii, r"\p{Age=14.0}"),
    Class::new(u8::is_ascii, r"\p{Age=15.0}"),
    Class::new(u8::is_ascii, r"\p{Age=15.1}"),
    Class::new(u8::is_ascii, r"\p{Age=16.0}"),
];
static LETTER: Class = Class::new(u8::is_ascii_alphabetic, r"\p{L}");
static DECIMAL: Class = Class::new(u8::is_ascii_digit, r"\p{Nd}");
static DIGIT: Class = Class::new(
    u8::is_ascii_digit,
    "\\p{Nd}²³¹\u{1369}-\u{1371}\u{19DA}⁰⁴-⁹₀-₉①-⑨⑴-⑼⒈-⒐⓪⓵-⓽⓿❶-❾➀-➈➊-➒\
     \u{10A40}-\u{10A43}\u{10E60}-\u{10E68}\u{11052}-\u{1105A}\u{1F100}-\u{1F10A}",
);
static NUMERIC: Class = Class::new(
    u8::is_ascii_digit,
    "\\p{N}㐅㒃㠪㭍一七万三九二五亖亿什仟仨伍佰億兆兩八六十千卄卅卌叁参參叄四壱壹幺廾廿弌弍弎弐\
     拾捌柒漆玖百肆萬貮貳贰阡陆陌陸零\u{F96B}\u{F973}\u{F978}\u{F9B2}\u{F9D1}\u{F9D3}\u{F9FD}\
     \u{20001}\u{20064}\u{200E2}\u{20121}\u{2092A}\u{20983}\u{2098C}\u{2099C}\u{20AEA}\u{20AFD}\
     \u{20B19}\u{22390}\u{22998}\u{23B1B}\u{2626D}\u{2F890}",
);
static NUMERIC_SINCE_15_1: Class = Class::new(|_| false, "两京俩倆拐洞皕秭鈎钩");
static LOWERCASE: Class = Class::new(u8::is_ascii_lowercase, r"\p{Lowercase}");
static LOWERCASE_SINCE_15: Class = Class::new(|_| false, "\u{10FC}\u{A7F2}-\u{A7F4}\u{AB69}");
static UPPERCASE: Class = Class::new(u8::is_ascii_uppercase, r"\p{Uppercase}");
static TITLECASE: Class = Class::new(|_| false, r"\p{Lt}");
static IDENTIFIER_START: Class =
    Class::new(|&byte| byte.is_ascii_alphabetic() || byte == b'_', r"\p{XID_Start}");
static IDENTIFIER_PART: Class =
    Class::new(|&byte| byte.is_ascii_alphanumeric() || byte == b'_', r"\p{XID_Continue}");
static IDENTIFIER_PART_SINCE_15_1: Class =
    Class::new(|_| false, "\u{200C}\u{200D}\u{30FB}\u{FF65}");
pub static PRINTABLE: Class =
    Class::new(|byte| !byte.is_ascii_control(), r"\p{L}\p{M}\p{N}\p{P}\p{S}");
pub static CASE_IGNORABLE: Class =
    Class::new(|byte| b"'.:^`".contains(byte), r"\p{Case_Ignorable}");

pub fn is_assigned(code_point: u32, minor: Minor) -> bool {
    AGES[(minor.clamp(11, 14) - 11) as usize].range_of(code_point).is_some()
}

/// The value of a decimal digit of any script.
pub fn decimal_value(code_point: u32) -> Option<u32> {
    if code_point < 128 {
        return char::from_u32(code_point)?.to_digit(10);
    }
    // Unicode keeps each script's digits together and in order, from zero.
    DECIMAL.range_of(code_point).map(|range| (code_point - u32::from(range.start())) % 10)
}

pub fn is_space(code_point: u32) -> bool {
    (0x1c..=0x1f).contains(&code_point)
        || char::from_u32(code_point).is_some_and(char::is_whitespace)
}

fn is_lowercase(code_point: u32, minor: Minor) -> bool {
    LOWERCASE.has(code_point, minor) && (minor >= 12 || !LOWERCASE_SINCE_15.has(code_point, minor))
}

fn is_numeric(code_point: u32, minor: Minor) -> bool {
    NUMERIC.has(code_point, minor) || (minor >= 13 && NUMERIC_SINCE_15_1.has(code_point, minor))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Case {
    Lower,
    Upper,
    Title,
}

pub fn case_of(code_point: u32, minor: Minor) -> Option<Case> {
    if is_lowercase(code_point, minor) {
        Some(Case::Lower)
    } else if UPPERCASE.has(code_point, minor) {
        Some(Case::Upper)
    } else {
        TITLECASE.has(code_point, minor).then_some(Case::Title)
    }
}

fn consists_of(text: &[u32], test: impl Fn(u32) -> bool) -> bool {
    !text.is_empty() && text.iter().copied().all(test)
}

pub fn all_space(text: &[u32]) -> bool {
    consists_of(text, is_space)
}

pub fn all_alphabetic(text: &[u32], minor: Minor) -> bool {
    consists_of(text, |code| LETTER.has(code, minor))
}

pub fn all_alphanumeric(text: &[u32], minor: Minor) -> bool {
    consists_of(text, |code| LETTER.has(code, minor) || is_numeric(code, minor))
}

pub fn all_decimal(text: &[u32], minor: Minor) -> bool {
    consists_of(text, |code| DECIMAL.has(code, minor))
}

pub fn all_digits(text: &[u32], minor: Minor) -> bool {
    consists_of(text, |code| DIGIT.has(code, minor))
}

pub fn all_numeric(text: &[u32], minor: Minor) -> bool {
    consists_of(text, |code| is_numeric(code, minor))
}

pub fn all_printable(text: &[u32], minor: Minor) -> bool {
    text.iter().all(|&code| PRINTABLE.has(code, minor))
}

pub fn all_ascii(text: &[u32]) -> bool {
    text.iter().all(|&code| code < 128)
}

pub fn all_lowercase(text: &[u32], minor: Minor) -> bool {
    has_only_case(text, Case::Lower, minor)
}

pub fn all_uppercase(text: &[u32], minor: Minor) -> bool {
    has_only_case(text, Case::Upper, minor)
}

fn has_only_case(text: &[u32], wanted: Case, minor: Minor) -> bool {
    let mut cases = text.iter().filter_map(|&code| case_of(code, minor)).peekable();
    cases.peek().is_some() && cases.all(|case| case == wanted)
}

pub fn is_titled(text: &[u32], minor: Minor) -> bool {
    let (mut in_word, mut has_word) = (false, false);
    for &code in text {
        let case = case_of(code, minor);
        if case.is_some_and(|case| (case == Case::Lower) != in_word) {
            return false;
        }
        in_word = case.is_some();
        has_word |= in_word;
    }
    has_word
}

pub fn is_identifier(text: &[u32], minor: Minor) -> bool {
    let continues = |&code: &u32| {
        IDENTIFIER_PART.has(code, minor)
            && (minor >= 13 || !IDENTIFIER_PART_SINCE_15_1.has(code, minor))
    };
    text.split_first().is_some_and(|(&first, rest)| {
        IDENTIFIER_START.has(first, minor) && rest.iter().all(continues)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_of_other_scripts_have_values() {
        let values = ['7', '٣', '𝟡', '²', 'x'].map(|letter| decimal_value(letter.into()));
        assert_eq!(values, [Some(7), Some(3), Some(9), None, None]);
    }

    #[test]
    fn a_character_is_unknown_to_older_hosts() {
        let shaking_face = 0x1FAE8;
        assert!(!PRINTABLE.has(shaking_face, 11));
        assert!(PRINTABLE.has(shaking_face, 12));
    }

    #[test]
    fn lone_surrogates_are_in_no_class() {
        assert!(!all_alphanumeric(&[0xD800], 13));
        assert!(!all_printable(&[0xDFFF], 13));
    }
}
