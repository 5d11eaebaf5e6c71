//! Changing the case of text, with Unicode's full mappings.

use super::outcome::{Text, letter};
use super::unicode::{CASE_IGNORABLE, Case, Minor, case_of, is_assigned};
use crate::{Context, Fallible};

const IOTA_SUBSCRIPT: char = '\u{345}';

pub fn upper(_: &Context, text: &[u32], minor: Minor) -> Fallible<Text> {
    Ok(convert(text, minor, Converter::upper))
}

pub fn lower(_: &Context, text: &[u32], minor: Minor) -> Fallible<Text> {
    Ok(convert(text, minor, Converter::lower))
}

pub fn fold(_: &Context, text: &[u32], minor: Minor) -> Fallible<Text> {
    Ok(convert(text, minor, Converter::fold))
}

pub fn capitalize(_: &Context, text: &[u32], minor: Minor) -> Fallible<Text> {
    Ok(convert(text, minor, |out, at| if at == 0 { out.title(at) } else { out.lower(at) }))
}

pub fn title(_: &Context, text: &[u32], minor: Minor) -> Fallible<Text> {
    let in_word = |at: usize| at > 0 && case_of(text[at - 1], minor).is_some();
    Ok(convert(text, minor, |out, at| if in_word(at) { out.lower(at) } else { out.title(at) }))
}

pub fn swap(_: &Context, text: &[u32], minor: Minor) -> Fallible<Text> {
    Ok(convert(text, minor, |out, at| match case_of(text[at], minor) {
        Some(Case::Upper) => out.lower(at),
        Some(Case::Lower) => out.upper(at),
        _ => out.result.push(text[at]),
    }))
}

fn convert<'a>(text: &'a [u32], minor: Minor, step: impl Fn(&mut Converter<'a>, usize)) -> Text {
    let mut converter = Converter { text, minor, result: Text::with_capacity(text.len()) };
    (0..text.len()).for_each(|at| step(&mut converter, at));
    converter.result
}

struct Converter<'a> {
    text: &'a [u32],
    minor: Minor,
    result: Text,
}

impl Converter<'_> {
    /// Appends a mapping of one character, unless the host's Unicode is too old to have it.
    fn put(&mut self, at: usize, mapped: impl IntoIterator<Item = char>) {
        let (original, start) = (self.text[at], self.result.len());
        self.result.extend(mapped.into_iter().map(u32::from));
        let known = |&code: &u32| is_assigned(code, self.minor);
        if original >= 128 && !(known(&original) && self.result[start..].iter().all(known)) {
            self.result.truncate(start);
            self.result.push(original);
        }
    }

    fn upper(&mut self, at: usize) {
        self.put(at, letter(self.text[at]).to_uppercase());
    }

    fn lower(&mut self, at: usize) {
        match letter(self.text[at]) {
            'Σ' if self.ends_word(at) => self.put(at, ['ς']),
            other => self.put(at, other.to_lowercase()),
        }
    }

    fn ends_word(&self, at: usize) -> bool {
        let counts = |code: &&u32| !CASE_IGNORABLE.has(**code, self.minor);
        let is_cased = |&code: &u32| case_of(code, self.minor).is_some();
        self.text[..at].iter().rfind(counts).is_some_and(is_cased)
            && !self.text[at + 1..].iter().find(counts).is_some_and(is_cased)
    }

    fn fold(&mut self, at: usize) {
        match letter(self.text[at]) {
            'ı' => self.put(at, ['ı']),
            // Cherokee had capitals first, and folding may never change.
            '\u{13A0}'..='\u{13FD}' | '\u{AB70}'..='\u{ABBF}' => self.upper(at),
            other => {
                let capitals = other.to_lowercase().flat_map(char::to_uppercase);
                self.put(at, capitals.flat_map(char::to_lowercase));
            }
        }
    }

    fn title(&mut self, at: usize) {
        let code = self.text[at];
        match letter(code) {
            // Digraphs come in threes: upper, title and lower case.
            'Ǆ'..='ǌ' => self.result.push(code - (code - u32::from('Ǆ')) % 3 + 1),
            'Ǳ'..='ǳ' => self.put(at, ['ǲ']),
            'ŉ' => self.upper(at),
            // Georgian has no title case.
            '\u{10D0}'..='\u{10FF}' => self.result.push(code),
            // Greek keeps its iota subscript, which upper case spells out.
            '\u{1F80}'..='\u{1FAF}' => self.result.push(code | 8),
            'ᾳ' | 'ῃ' | 'ῳ' | 'ᾼ' | 'ῌ' | 'ῼ' => self.result.push(code & !0xf | 0xc),
            accented @ ('ᾲ' | 'ᾴ' | 'ᾷ' | 'ῂ' | 'ῄ' | 'ῇ' | 'ῲ' | 'ῴ' | 'ῷ') => {
                let capitals = accented.to_uppercase();
                self.put(at, capitals.map(|part| if part == 'Ι' { IOTA_SUBSCRIPT } else { part }));
            }
            other => {
                let mut capitals = other.to_uppercase();
                let first = capitals.next();
                self.put(at, first.into_iter().chain(capitals.flat_map(char::to_lowercase)));
            }
        }
    }
}
