//! Strings, and numbers as text.

crate::natives::natives! {}
