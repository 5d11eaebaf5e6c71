"""Numbers on their way to C and back. A format is one that `load` takes."""

from typing import Any

from ..intrinsics import has_method, is_big, join_words, low_word, narrow


def is_floating(format: str) -> bool:
    return format == "f64" or format == "f32"


def is_real(value: Any) -> bool:
    """Whether C code that wants a `double` accepts it."""
    return has_method(value, "__float__") or has_method(value, "__index__")


def wrapped(format: str, number: int) -> Any:
    """An integer of any size, cut down to the format."""
    return narrow(format, low_word(number & 0xFFFF_FFFF_FFFF_FFFF if is_big(number) else number))


def from_c(format: str, raw: Any) -> Any:
    if format == "bool":
        return bool(raw)
    if format == "u64" and raw < 0:
        return join_words(0, raw)
    return raw
