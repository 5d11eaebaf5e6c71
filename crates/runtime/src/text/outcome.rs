//! How formatting reports a bad request.
//!
//! A native returns one value, so a failure travels as a string too: a code that no character
//! has, then the message. The prelude's `numerals.checked` raises it.

use crate::{Context, Fallible};

pub type Text = Vec<u32>;
pub type Outcome<T = Text> = Result<T, Failure>;

const VALUE_ERROR: u32 = 0x11_0000;
const OVERFLOW_ERROR: u32 = 0x11_0001;

#[derive(Debug, PartialEq, Eq)]
pub enum Failure {
    Value(String),
    Overflow(&'static str),
    Memory,
}

pub fn invalid<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Failure::Value(message.into()))
}

pub fn deliver(context: &Context, outcome: Outcome) -> Fallible<Text> {
    let marked = |code, message: &str| Ok([code].into_iter().chain(widen(message)).collect());
    match outcome {
        Ok(text) => Ok(text),
        Err(Failure::Value(message)) => marked(VALUE_ERROR, &message),
        Err(Failure::Overflow(message)) => marked(OVERFLOW_ERROR, message),
        Err(Failure::Memory) => Err(context.out_of_memory()),
    }
}

/// Empty text with room for a length that the user chose, which may be absurd.
pub fn with_room(length: usize) -> Outcome {
    let mut text = Text::new();
    text.try_reserve_exact(length).map_err(|_| Failure::Memory)?;
    Ok(text)
}

pub fn widen(text: &str) -> impl DoubleEndedIterator<Item = u32> {
    text.chars().map(u32::from)
}

/// A code point as a `char`, for matching against syntax. Lone surrogates match nothing.
pub fn letter(code_point: u32) -> char {
    char::from_u32(code_point).unwrap_or(char::REPLACEMENT_CHARACTER)
}
