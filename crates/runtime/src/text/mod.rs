//! Strings, and numbers as text.
//!
//! Results and messages are CPython's. Where they depend on its version, a native takes the minor
//! number of that.

mod case;
mod decimal;
mod edit;
mod format;
mod nesting;
mod outcome;
mod percent;
mod search;
mod spec;
mod template;
mod unicode;

pub use self::search::hash as str_hash;

pub(crate) use format::float_repr;
use num_bigint::BigInt;
use outcome::Text;
pub(crate) use unicode::{decimal_value, is_space};

type Str<'a> = &'a [u32];

crate::natives::natives! {
    Reads str_equal(left: Str, right: Str) -> bool = search::equal;
    Reads str_compare(left: Str, right: Str) -> i64 = search::compare;
    Reads str_hash(text: Str) -> i64 = search::hash;
    Reads str_find(text: Str, needle: Str, start: i64, end: i64) -> i64 = search::find;
    Reads str_find_last(text: Str, needle: Str, start: i64, end: i64) -> i64 = search::find_last;
    Reads str_count(text: Str, needle: Str, start: i64, end: i64) -> i64 = search::count;
    Reads str_starts_with(text: Str, part: Str, start: i64, end: i64) -> bool = search::starts_with;
    Reads str_ends_with(text: Str, part: Str, start: i64, end: i64) -> bool = search::ends_with;
    Reads str_run_end(text: Str, start: i64, space: bool) -> i64 = search::run_end;
    Reads str_run_start(text: Str, end: i64, space: bool) -> i64 = search::run_start;
    Reads str_count_leading(text: Str, members: Str) -> i64 = search::count_leading;
    Reads str_count_trailing(text: Str, members: Str) -> i64 = search::count_trailing;
    Reads str_line_end(text: Str, start: i64) -> i64 = search::line_end;

    Reads str_is_space(text: Str) -> bool = unicode::all_space;
    Reads str_is_ascii(text: Str) -> bool = unicode::all_ascii;
    Reads str_is_alpha(text: Str, minor: i64) -> bool = unicode::all_alphabetic;
    Reads str_is_alphanumeric(text: Str, minor: i64) -> bool = unicode::all_alphanumeric;
    Reads str_is_decimal(text: Str, minor: i64) -> bool = unicode::all_decimal;
    Reads str_is_digit(text: Str, minor: i64) -> bool = unicode::all_digits;
    Reads str_is_numeric(text: Str, minor: i64) -> bool = unicode::all_numeric;
    Reads str_is_printable(text: Str, minor: i64) -> bool = unicode::all_printable;
    Reads str_is_lower(text: Str, minor: i64) -> bool = unicode::all_lowercase;
    Reads str_is_upper(text: Str, minor: i64) -> bool = unicode::all_uppercase;
    Reads str_is_title(text: Str, minor: i64) -> bool = unicode::is_titled;
    Reads str_is_identifier(text: Str, minor: i64) -> bool = unicode::is_identifier;

    Allocates str_upper(text: Str, minor: i64) -> Text = case::upper;
    Allocates str_lower(text: Str, minor: i64) -> Text = case::lower;
    Allocates str_casefold(text: Str, minor: i64) -> Text = case::fold;
    Allocates str_capitalize(text: Str, minor: i64) -> Text = case::capitalize;
    Allocates str_title(text: Str, minor: i64) -> Text = case::title;
    Allocates str_swap_case(text: Str, minor: i64) -> Text = case::swap;

    Writes str_copy(target: *mut u8, at: i64, source: Str, start: i64, count: i64) = edit::copy;
    Allocates str_append(left: Str, right: Str, owned: bool) -> edit::Stored = edit::append;
    Allocates str_repeat(text: Str, times: i64) -> Text = edit::repeat;
    Allocates str_replace(text: Str, old: Str, new: Str, limit: i64) -> Text = edit::replace;
    Allocates str_expand_tabs(text: Str, size: i64) -> Text = edit::expand_tabs;
    Allocates str_quote(text: Str, minor: i64) -> Text = edit::quote;
    Allocates str_escape_beyond_ascii(text: Str) -> Text = edit::escape_beyond_ascii;

    Writes repr_enter(identity: i64) -> bool = nesting::enter;
    Writes repr_leave() = nesting::leave;
    Allocates repr_word(value: i64) -> String = format::repr_word;
    Allocates repr_float(value: f64) -> String = format::repr_float;
    Allocates format_word(value: i64, spec: Str, name: Str, minor: i64) -> Text = format::word;
    Allocates format_big(value: BigInt, limit: i64, spec: Str, name: Str, minor: i64) -> Text
        = format::big;
    Allocates format_float(value: f64, spec: Str, name: Str, minor: i64) -> Text = format::float;
    Allocates format_complex(real: f64, imag: f64, spec: Str, name: Str, minor: i64) -> Text
        = format::complex;
    Allocates format_str(text: Str, spec: Str, name: Str, minor: i64) -> Text = format::string;

    Allocates percent_start() -> *mut u8 = percent::start;
    Allocates percent_advance(cursor: *mut u8, template: Str) -> Text = percent::advance;
    Writes percent_star(cursor: *mut u8, value: i64) = percent::star;
    Allocates percent_str(cursor: *mut u8, text: Str) -> Text = percent::string;
    Allocates percent_int(cursor: *mut u8, value: BigInt, limit: i64) -> Text = percent::int;
    Allocates percent_float(cursor: *mut u8, value: f64) -> Text = percent::float;
    Allocates percent_truncated(cursor: *mut u8, value: f64) -> Text = percent::truncated;

    Allocates template_steps(template: Str) -> *mut u8 = template::parse;
    Allocates template_failure(template: Str) -> Text = template::failure;
}
