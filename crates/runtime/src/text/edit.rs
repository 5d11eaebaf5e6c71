//! Making strings out of other strings.

use super::outcome::{Text, deliver, letter, widen, with_room};
use super::search::occurrences;
use super::unicode::{Minor, PRINTABLE};
use crate::abi::STR_HEADER;
use crate::natives::Kind;
use crate::natives::declare::Output;
use crate::{Context, Fallible};

/// Copies `source[start..start + count]` into a string that is being filled.
///
/// # Safety
/// `target` is another string, with room for `count` code points from `at`. The range lies in
/// `source`.
pub unsafe fn copy(target: *mut u8, at: i64, source: &[u32], start: i64, count: i64) {
    // SAFETY: the caller vouches for both ranges.
    unsafe {
        let slots = target.add(STR_HEADER).cast::<u32>().add(at as usize);
        slots.copy_from_nonoverlapping(source.as_ptr().add(start as usize), count as usize);
    }
}

/// A string that is on the heap already.
pub struct Stored(*mut u8);

impl Output for Stored {
    const KIND: Option<Kind> = Some(Kind::Str);
    type Raw = *mut u8;

    fn store(self, _: &Context) -> Fallible<*mut u8> {
        Ok(self.0)
    }
}

/// `left + right`, in place if `left` is `owned` and its block has room. It then gets spare room.
///
/// # Safety
/// If `owned`, the old value of `left` is never used again, and `right` is another string.
pub unsafe fn append(
    context: &Context,
    left: &[u32],
    right: &[u32],
    owned: bool,
) -> Fallible<Stored> {
    let length = left.len() + right.len();
    let size = STR_HEADER + size_of::<u32>() * length;
    let header = left.as_ptr().cast::<u8>().wrapping_sub(STR_HEADER);
    let roomy =
        owned.then(|| context.block_of(header)).flatten().filter(|block| block.size >= size);
    // SAFETY: either block has room for the header and both parts.
    unsafe {
        let text = match roomy {
            Some(block) => block.start,
            None => {
                let text = context.allocate(if owned { 2 * size } else { size }, false)?;
                copy(text, 0, left, 0, left.len() as i64);
                text
            }
        };
        copy(text, left.len() as i64, right, 0, right.len() as i64);
        text.cast::<usize>().write(length);
        Ok(Stored(text))
    }
}

pub fn repeat(context: &Context, text: &[u32], times: i64) -> Fallible<Text> {
    let length = text.len().saturating_mul(times.max(0) as usize);
    let repeated = with_room(length).map(|mut result| {
        result.extend(text.iter().cycle().take(length));
        result
    });
    deliver(context, repeated)
}

/// A negative `limit` replaces every occurrence.
pub fn replace(
    context: &Context,
    text: &[u32],
    old: &[u32],
    new: &[u32],
    limit: i64,
) -> Fallible<Text> {
    let places = || occurrences(text, old).take(limit as usize);
    let growth = new.len().saturating_sub(old.len());
    let added = if growth == 0 { 0 } else { growth.saturating_mul(places().count()) };
    let replaced = with_room(text.len().saturating_add(added)).map(|mut result| {
        let mut done = 0;
        for at in places() {
            result.extend_from_slice(&text[done..at]);
            result.extend_from_slice(new);
            done = at + old.len();
        }
        result.extend_from_slice(&text[done..]);
        result
    });
    deliver(context, replaced)
}

pub fn expand_tabs(context: &Context, text: &[u32], size: i64) -> Fallible<Text> {
    let size = size.max(0) as usize;
    let tabs = text.iter().filter(|&&code| letter(code) == '\t').count();
    let expanded =
        with_room(tabs.saturating_mul(size).saturating_add(text.len())).map(|mut out| {
            let mut line_start = 0;
            for &code in text {
                match letter(code) {
                    '\t' if size == 0 => {}
                    '\t' => {
                        out.resize(out.len() + size - (out.len() - line_start) % size, ' '.into())
                    }
                    '\n' | '\r' => {
                        out.push(code);
                        line_start = out.len();
                    }
                    _ => out.push(code),
                }
            }
            out
        });
    deliver(context, expanded)
}

/// `repr`
pub fn quote(_: &Context, text: &[u32], minor: Minor) -> Fallible<Text> {
    let has = |mark: char| text.contains(&mark.into());
    let mark = if has('\'') && !has('"') { '"' } else { '\'' };
    let mut result = Text::with_capacity(text.len() + 2);
    result.push(mark.into());
    for &code in text {
        match letter(code) {
            '\t' => result.extend(widen(r"\t")),
            '\n' => result.extend(widen(r"\n")),
            '\r' => result.extend(widen(r"\r")),
            special if special == mark || special == '\\' => result.extend(['\\'.into(), code]),
            _ if PRINTABLE.has(code, minor) => result.push(code),
            _ => push_escape(&mut result, code),
        }
    }
    result.push(mark.into());
    Ok(result)
}

/// What `ascii` does to a `repr`.
pub fn escape_beyond_ascii(_: &Context, text: &[u32]) -> Fallible<Text> {
    let mut result = Text::with_capacity(text.len());
    for &code in text {
        if code < 128 { result.push(code) } else { push_escape(&mut result, code) }
    }
    Ok(result)
}

fn push_escape(text: &mut Text, code: u32) {
    text.extend(widen(&match code {
        ..=0xff => format!(r"\x{code:02x}"),
        0x100..=0xffff => format!(r"\u{code:04x}"),
        _ => format!(r"\U{code:08x}"),
    }));
}
