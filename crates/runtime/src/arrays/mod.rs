//! Bulk work on arrays.

crate::natives::natives! {}
