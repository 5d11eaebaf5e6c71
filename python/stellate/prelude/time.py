"""The clocks of `time`."""

from typing import Any

from .floats import as_float
from .intrinsics import check, float_ceil, float_to_word, native

MIRRORS = "time"

# A sleep is cut into naps of this many nanoseconds, so that Ctrl-C gets in between them.
_LONGEST_NAP = 50_000_000


def time_ns() -> Any:
    return native.clock_wall()


def monotonic_ns() -> Any:
    return native.clock_monotonic()


def perf_counter_ns() -> Any:
    return native.clock_monotonic()


def process_time_ns() -> Any:
    return native.clock_process()


def time() -> Any:
    return time_ns() / 1e9


def monotonic() -> Any:
    return monotonic_ns() / 1e9


def perf_counter() -> Any:
    return perf_counter_ns() / 1e9


def process_time() -> Any:
    return process_time_ns() / 1e9


def sleep(seconds: Any, /) -> None:
    length = as_float(seconds) * 1e9
    check(length == length, ValueError, "Invalid value NaN (not a number)")
    check(abs(length) < 9.2e18, OverflowError, "timestamp out of range for platform time_t")
    check(length >= 0.0, ValueError, "sleep length must be non-negative")
    start, total = monotonic_ns(), float_to_word(float_ceil(length))
    while (left := total - (monotonic_ns() - start)) > 0:
        native.clock_sleep(min(left, _LONGEST_NAP))
