"""`%` formatting. The runtime reads the template, and says what it wants of each value."""

from math import inf
from typing import Any

from .floats import as_float
from .integers import to_big
from .intrinsics import (
    PYTHON,
    check,
    each_type,
    forget,
    has_method,
    is_instance,
    is_packed,
    items_of,
    load_private,
    name_of,
    native,
)
from .numerals import checked, digit_limit
from .substrings import plain
from .support import as_integer, index

# The fields of the runtime's cursor.
_WANTED = 0
_KEY_START = 8
_KEY_END = 16
# What is wanted, other than a conversion character.
_FINISHED = -1
_STAR = -2

_C_INT = 0x8000_0000
_TOO_FEW = "not enough arguments for format string"


def interpolate(template: str, values: Any) -> Any:
    cursor = native.percent_start()
    text = checked(native.percent_advance(cursor, template))
    if is_instance(values, tuple):
        text += _feed_all(cursor, template, items_of(values) if is_packed(values) else values)
    elif is_instance(values, dict):
        text += _feed_mapping(cursor, template, values)
    elif _wanted(cursor) != _FINISHED or is_instance(values, str) or not _is_mapping(values):
        text += each_type(_feed_positional, cursor, template, forget(values))
    check(
        _wanted(cursor) == _FINISHED or not _has_key(cursor), TypeError, "format requires a mapping"
    )
    check(_wanted(cursor) == _FINISHED, TypeError, _TOO_FEW)
    return text


def _is_mapping(value: Any) -> bool:
    """A value that can be subscripted may go unused."""
    return has_method(value, "__getitem__")


def _wanted(cursor: Any) -> Any:
    return load_private("i64", cursor, _WANTED)


def _has_key(cursor: Any) -> Any:
    return load_private("i64", cursor, _KEY_START) != 0


def _feed_all(cursor: Any, template: str, values: Any) -> Any:
    if not is_packed(values):
        return "".join([each_type(_feed_positional, cursor, template, each) for each in values])
    if len(values) == 0:
        return ""
    text = each_type(_feed_positional, cursor, template, forget(values[0]))
    return text + _feed_all(cursor, template, values[1:])


def _feed_mapping(cursor: Any, template: str, mapping: Any) -> Any:
    text = forget("")
    if _wanted(cursor) != _FINISHED and not _has_key(cursor):
        text = _feed(cursor, template, mapping)
    while _has_key(cursor):
        start, end = load_private("i64", cursor, _KEY_START), load_private("i64", cursor, _KEY_END)
        text += each_type(_feed, cursor, template, mapping[template[start:end]])
        check(load_private("i64", cursor, _KEY_START) != start, TypeError, _TOO_FEW)
    return text


def _feed_positional(cursor: Any, template: str, value: Any) -> Any:
    message = "not all arguments converted during string formatting"
    check(_wanted(cursor) != _FINISHED, TypeError, message)
    if _is_mapping(value) and not is_instance(value, (str, list, tuple)):
        check(not _has_key(cursor), NotImplementedError, "in compiled code, `%(key)` needs a dict")
    check(not _has_key(cursor), TypeError, "format requires a mapping")
    return _feed(cursor, template, value)


def _feed(cursor: Any, template: str, value: Any) -> Any:
    """The value's text, and the plain text that follows it."""
    wanted = _wanted(cursor)
    if wanted != _STAR:
        text = checked(_convert(cursor, chr(wanted), value))
        return text + checked(native.percent_advance(cursor, template))
    if not is_instance(value, int):
        raise TypeError("* wants int")
    check(-_C_INT <= value < _C_INT, OverflowError, "Python int too large to convert to C int")
    native.percent_star(cursor, index(value))
    return ""


def _convert(cursor: Any, conversion: str, value: Any) -> Any:
    if is_instance(value, float) and conversion in "diu" and abs(value) < inf:
        return native.percent_truncated(cursor, as_float(value))
    if conversion in "diuoxX":
        number = _as_int(conversion, value)
        return native.percent_int(cursor, to_big(number), digit_limit(number))
    if conversion in "eEfFgG":
        if not has_method(value, "__float__") and not has_method(value, "__index__"):
            raise TypeError("must be real number, not " + name_of(type(value)))
        return native.percent_float(cursor, as_float(value))
    if conversion == "s":
        text = str(value)
    elif conversion == "c":
        text = _as_character(value)
    elif conversion in "ra":
        text = repr(value)
        if conversion == "a":
            text = native.str_escape_beyond_ascii(text)
    else:
        text = ""
    return native.percent_str(cursor, text)


def _as_int(conversion: str, value: Any) -> Any:
    if has_method(value, "__index__") and (is_instance(value, int) or conversion in "oxX"):
        return as_integer(value)
    if conversion in "oxX":
        raise TypeError(f"%{conversion} format: an integer is required, not {name_of(type(value))}")
    if has_method(value, "__int__") or has_method(value, "__index__"):
        return int(value)
    raise TypeError(f"%{conversion} format: a real number is required, not {name_of(type(value))}")


def _as_character(value: Any) -> Any:
    if is_instance(value, str) and len(value) == 1:
        return plain(value)
    if not has_method(value, "__index__"):
        if PYTHON < (3, 14):
            raise TypeError("%c requires int or char")
        found = name_of(type(value))
        if is_instance(value, str):
            found = f"a string of length {len(value)}"
        raise TypeError("%c requires an int or a unicode character, not " + found)
    code = as_integer(value)
    check(0 <= code < 0x11_0000, OverflowError, "%c arg not in range(0x110000)")
    return chr(code)
