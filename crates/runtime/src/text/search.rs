//! Comparing, hashing and searching strings.

use std::ops::Range;

use super::unicode::is_space;

/// Needles up to this length are compared at each place; longer ones use a rolling hash.
const SHORT_NEEDLE: usize = 8;

pub fn equal(left: &[u32], right: &[u32]) -> bool {
    left == right
}

pub fn compare(left: &[u32], right: &[u32]) -> i64 {
    left.cmp(right) as i64
}

/// Never negative, and 0 for the empty string as in CPython.
pub fn hash(text: &[u32]) -> i64 {
    let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
    // One folded multiplication takes in four code points. The constants are digits of pi.
    let absorb = |state: u64, &[a, b, c, d]: &[u32; 4]| {
        let product = u128::from(pair(a, b) ^ 0x243f_6a88_85a3_08d3)
            * u128::from(pair(c, d) ^ 0x1319_8a2e_0370_7344 ^ state);
        product as u64 ^ (product >> 64) as u64
    };
    let last = match *text {
        [] => return 0,
        [.., a, b, c, d] => [a, b, c, d],
        [first, ..] => [first, text[text.len() / 2], text[text.len() - 1], 0],
    };
    let state = text[..text.len() - 1].as_chunks().0.iter().fold(text.len() as u64, absorb);
    (absorb(state, &last) >> 1) as i64
}

/// The range that the `start` and `end` arguments of a method select, unless it is inverted.
fn window(text: &[u32], start: i64, end: i64) -> Option<Range<usize>> {
    let resolve = |index: i64| if index < 0 { (index + text.len() as i64).max(0) } else { index };
    let (start, end) = (resolve(start) as usize, (resolve(end) as usize).min(text.len()));
    (start <= end).then_some(start..end)
}

pub fn position(text: &[u32], needle: &[u32]) -> Option<usize> {
    match *needle {
        [] => Some(0),
        [only] => text.iter().position(|&code| code == only),
        [first, ..] if needle.len() <= SHORT_NEEDLE => {
            text.windows(needle.len()).position(|part| part[0] == first && part == needle)
        }
        _ => rolling_position(text, needle),
    }
}

/// Rabin and Karp's search, which stays linear on repetitive text.
fn rolling_position(text: &[u32], needle: &[u32]) -> Option<usize> {
    const BASE: u64 = 0x100_0000_01b3;
    let roll = |hash: u64, &code: &u32| hash.wrapping_mul(BASE).wrapping_add(code.into());
    let wanted = needle.iter().fold(0, roll);
    let oldest_weight = needle[1..].iter().fold(1, |weight: u64, _| weight.wrapping_mul(BASE));
    let mut hash = text.get(..needle.len() - 1)?.iter().fold(0, roll);
    text.windows(needle.len()).position(|part| {
        hash = roll(hash, &part[part.len() - 1]);
        let found = hash == wanted && part == needle;
        hash = hash.wrapping_sub(oldest_weight.wrapping_mul(part[0].into()));
        found
    })
}

/// Where the needle occurs, from the left and without overlap.
pub fn occurrences<'a>(text: &'a [u32], needle: &'a [u32]) -> impl Iterator<Item = usize> + 'a {
    let mut from = 0;
    std::iter::from_fn(move || {
        let at = from + position(text.get(from..)?, needle)?;
        from = at + needle.len().max(1);
        Some(at)
    })
}

pub fn find(text: &[u32], needle: &[u32], start: i64, end: i64) -> i64 {
    window(text, start, end)
        .and_then(|range| Some(range.start + position(&text[range], needle)?))
        .map_or(-1, |at| at as i64)
}

pub fn find_last(text: &[u32], needle: &[u32], start: i64, end: i64) -> i64 {
    window(text, start, end)
        .and_then(|range| {
            let last = range.end.checked_sub(needle.len())?;
            (range.start..=last).rfind(|&at| text[at..].starts_with(needle))
        })
        .map_or(-1, |at| at as i64)
}

pub fn count(text: &[u32], needle: &[u32], start: i64, end: i64) -> i64 {
    window(text, start, end).map_or(0, |range| match *needle {
        [only] => text[range].iter().filter(|&&code| code == only).count() as i64,
        _ => occurrences(&text[range], needle).count() as i64,
    })
}

pub fn starts_with(text: &[u32], prefix: &[u32], start: i64, end: i64) -> bool {
    window(text, start, end).is_some_and(|range| text[range].starts_with(prefix))
}

pub fn ends_with(text: &[u32], suffix: &[u32], start: i64, end: i64) -> bool {
    window(text, start, end).is_some_and(|range| text[range].ends_with(suffix))
}

/// The end of the run of white space, or of other characters, that begins at `start`.
pub fn run_end(text: &[u32], start: i64, space: bool) -> i64 {
    let rest = text.iter().skip(start as usize);
    start + rest.take_while(|&&code| is_space(code) == space).count() as i64
}

/// The start of the run of white space, or of other characters, that stops at `end`.
pub fn run_start(text: &[u32], end: i64, space: bool) -> i64 {
    let before = text.iter().take(end as usize).rev();
    end - before.take_while(|&&code| is_space(code) == space).count() as i64
}

pub fn count_leading(text: &[u32], members: &[u32]) -> i64 {
    text.iter().take_while(|code| members.contains(code)).count() as i64
}

pub fn count_trailing(text: &[u32], members: &[u32]) -> i64 {
    text.iter().rev().take_while(|code| members.contains(code)).count() as i64
}

/// Where the line that begins at `start` stops, before its line break.
pub fn line_end(text: &[u32], start: i64) -> i64 {
    let breaks = |code: u32| matches!(code, 0xa..=0xd | 0x1c..=0x1e | 0x85 | 0x2028 | 0x2029);
    start + text.iter().skip(start as usize).take_while(|&&code| !breaks(code)).count() as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_needle_is_found_where_it_first_occurs() {
        let text: Vec<u32> = (0..200u32).map(|index| index.count_ones() % 2).collect();
        for length in 1..40 {
            for needle in text.windows(length) {
                let first = text.windows(length).position(|part| part == needle);
                assert_eq!(position(&text, needle), first);
            }
        }
        assert_eq!(position(&text[..5], &text[..20]), None);
    }

    #[test]
    fn an_empty_needle_lies_between_all_characters_but_not_past_the_end() {
        assert_eq!(count(&[1, 2], &[], 0, i64::MAX), 3);
        assert_eq!(find(&[1, 2], &[], 2, i64::MAX), 2);
        assert_eq!(find(&[1, 2], &[], 3, i64::MAX), -1);
        assert_eq!(find_last(&[1, 2], &[], i64::MIN, -1), 1);
    }
}
