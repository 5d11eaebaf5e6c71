"""The builtins that turn values into text, and characters into numbers."""

from typing import Any

from .intrinsics import (
    call_method,
    check,
    forget,
    is_instance,
    native,
    str_at,
    str_length,
    type_error,
)
from .numerals import format_int
from .substrings import character, plain, text_argument
from .support import as_integer, index

MIRRORS = "builtins"


def repr(obj: Any, /) -> Any:
    text = call_method(forget(obj), "__repr__")
    return text_argument(text, "__repr__ returned non-string (type {})")


def ascii(obj: Any, /) -> Any:
    return native.str_escape_beyond_ascii(repr(obj))


def format(value: Any, format_spec: Any = "", /) -> Any:
    if not is_instance(format_spec, str):
        type_error("format() argument 2 must be str, not {}", format_spec)
    # An empty specification stays known, since it is common and spares most of the work.
    spec = "" if format_spec == "" else forget(plain(format_spec))
    text = call_method(forget(value), "__format__", spec)
    return text_argument(text, "__format__ must return a str, not {}")


def chr(i: Any, /) -> Any:
    code_point = index(i)
    check(0 <= code_point < 0x11_0000, ValueError, "chr() arg not in range(0x110000)")
    return character(code_point)


def ord(c: Any, /) -> int:
    if not is_instance(c, str):
        type_error("ord() expected string of length 1, but {} found", c)
    length = str_length(plain(c))
    message = "ord() expected a character, but string of length {} found"
    check(length == 1, TypeError, message, length)
    return str_at(plain(c), 0)


def bin(number: Any, /) -> Any:
    return format_int(forget(as_integer(number)), forget("#b"))


def oct(number: Any, /) -> Any:
    return format_int(forget(as_integer(number)), forget("#o"))


def hex(number: Any, /) -> Any:
    return format_int(forget(as_integer(number)), forget("#x"))
