"""Cutting strings apart and putting them together."""

from typing import Any

from .intrinsics import (
    check,
    done,
    forget,
    has_method,
    is_instance,
    machine_ints,
    native,
    new_str,
    str_at,
    str_length,
    str_put,
    type_error,
)
from .support import WORD_MAX, Iterator

_CARRIAGE_RETURN = 13
_LINE_FEED = 10


def plain(text: Any) -> Any:
    """The characters of a `str`, or of a member of an enumeration that derives from `str`."""
    if has_method(text, "%content"):
        return text._content()
    return text


def text_argument(value: Any, message: str = "must be str, not {}") -> Any:
    """An argument that has to be a string, no longer known."""
    if not is_instance(value, str):
        type_error(message, value)
    return forget(plain(value))


def character(code_point: int) -> Any:
    text = new_str(1)
    str_put(text, 0, code_point)
    return text


@machine_ints
def part(text: str, start: int, end: int) -> Any:
    """`text[start:end]`, for ordered bounds inside the text."""
    result = new_str(end - start)
    native.str_copy(result, 0, text, start, end - start)
    return result


@machine_ints
def stepped_part(text: str, start: int, stride: int, count: int) -> Any:
    result = new_str(count)
    for at in range(count):
        str_put(result, at, str_at(text, start + at * stride))
    return result


@machine_ints
def put(target: str, at: int, text: str) -> int:
    """Copy into a string that is being filled, and return the position after the copy."""
    length = str_length(text)
    if length == 1:
        str_put(target, at, str_at(text, 0))
    elif length != 0:
        native.str_copy(target, at, text, 0, length)
    return at + length


@machine_ints
def concatenate(left: str, right: str) -> Any:
    result = new_str(str_length(left) + str_length(right))
    put(result, put(result, 0, left), right)
    return result


@machine_ints
def join(separator: str, items: Any) -> Any:
    """The items are a list."""
    length = 0
    for position, item in enumerate(items):
        if not is_instance(item, str):
            kind = type(item).__name__
            raise TypeError(f"sequence item {position}: expected str instance, {kind} found")
        length += str_length(plain(item)) + (str_length(separator) if position else 0)
    result = new_str(length)
    at = 0
    for position, item in enumerate(items):
        if is_instance(item, str):
            at = put(result, put(result, at, separator) if position else at, plain(item))
    return result


@machine_ints
def strip(text: str, members: Any, left: bool, right: bool) -> Any:
    start, end = 0, str_length(text)
    if members is None:
        if left:
            start = native.str_run_end(text, 0, True)
        if right:
            end = native.str_run_start(text, end, True)
    else:
        members = text_argument(members, "strip arg must be None or str")
        if left:
            start = native.str_count_leading(text, members)
        if right:
            end -= native.str_count_trailing(text, members)
    return part(text, start, end if end > start else start)


@machine_ints
def pad(text: str, before: int, after: int, filler: Any) -> Any:
    fill = text_argument(filler, "The fill character must be a unicode character, not {}")
    check(len(fill) == 1, TypeError, "The fill character must be exactly one character long")
    return fill * before + text + fill * after


# Splitting. A limit of -1 never counts down to zero.


@machine_ints
def split_at_spaces(text: str, limit: int) -> Any:
    parts = []
    length = str_length(text)
    start = native.str_run_end(text, 0, True)
    while start < length:
        end = length if limit == 0 else native.str_run_end(text, start, False)
        parts.append(part(text, start, end))
        start = native.str_run_end(text, end, True)
        limit -= 1
    return parts


@machine_ints
def split_at_spaces_backwards(text: str, limit: int) -> Any:
    parts = []
    end = native.str_run_start(text, str_length(text), True)
    while end > 0:
        start = 0 if limit == 0 else native.str_run_start(text, end, False)
        parts.append(part(text, start, end))
        end = native.str_run_start(text, start, True)
        limit -= 1
    parts.reverse()
    return parts


@machine_ints
def split_at(text: str, separator: str, limit: int) -> Any:
    check(str_length(separator) != 0, ValueError, "empty separator")
    parts = []
    start = 0
    while limit != 0 and (end := native.str_find(text, separator, start, WORD_MAX)) >= 0:
        parts.append(part(text, start, end))
        start = end + str_length(separator)
        limit -= 1
    parts.append(part(text, start, str_length(text)))
    return parts


@machine_ints
def split_at_backwards(text: str, separator: str, limit: int) -> Any:
    check(str_length(separator) != 0, ValueError, "empty separator")
    parts = []
    end = str_length(text)
    while limit != 0 and (at := native.str_find_last(text, separator, 0, end)) >= 0:
        parts.append(part(text, at + str_length(separator), end))
        end = at
        limit -= 1
    parts.append(part(text, 0, end))
    parts.reverse()
    return parts


@machine_ints
def split_lines(text: str, keep_ends: bool) -> Any:
    lines = []
    start, length = 0, str_length(text)
    while start < length:
        end = native.str_line_end(text, start)
        after = end + 1 if end < length else length
        if after < length and str_at(text, end) == _CARRIAGE_RETURN:
            after += str_at(text, after) == _LINE_FEED
        lines.append(part(text, start, after if keep_ends else end))
        start = after
    return lines


@machine_ints
def partition_at(text: str, separator: str, at: int) -> tuple[Any, Any, Any]:
    return part(text, 0, at), separator, part(text, at + str_length(separator), str_length(text))


@machine_ints
class CharacterIterator(Iterator):
    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0

    def _step(self) -> Any:
        position = self._position
        if position >= str_length(self._text):
            return done()
        self._position = position + 1
        return character(str_at(self._text, position))
