"""`str`."""

from typing import Any

from .intrinsics import (
    PYTHON,
    call_host,
    call_method,
    check,
    forget,
    has_method,
    identity,
    is_instance,
    is_word,
    keyword_items,
    machine_ints,
    name_of,
    native,
    safety_check,
    str_at,
    str_length,
    type_error,
    unsigned_less,
    unsupported,
)
from .numerals import checked
from .percent import interpolate
from .sequences import defer_to, is_count
from .substrings import (
    CharacterIterator,
    character,
    concatenate,
    join,
    pad,
    part,
    partition_at,
    plain,
    split_at,
    split_at_backwards,
    split_at_spaces,
    split_at_spaces_backwards,
    split_lines,
    stepped_part,
    strip,
    text_argument,
)
from .support import WORD_MAX, clamped_index, index, slice_span
from .templates import fill

MIRRORS = "builtins"


@machine_ints
class str:
    def __new__(cls, object: Any = "") -> Any:
        if cls is not str:
            unsupported("compiled code cannot create instances of a subclass of `str`")
        text = call_method(forget(object), "__str__")
        if not is_instance(text, str):
            type_error("__str__ returned non-string (type {})", text)
        return text

    def __init__(self, object: Any = "") -> None:
        pass

    def __str__(self) -> Any:
        return plain(self)

    def __repr__(self) -> Any:
        return native.str_quote(plain(self), PYTHON[1])

    def __format__(self, format_spec: Any, /) -> Any:
        if format_spec == "":
            return plain(self)
        return checked(native.format_str(plain(self), format_spec, name_of(type(self)), PYTHON[1]))

    # Comparing

    def __hash__(self) -> Any:
        return native.str_hash(plain(self))

    def __eq__(self, other: Any, /) -> Any:
        return _equal(plain(self), plain(other)) if is_instance(other, str) else NotImplemented

    def __ne__(self, other: Any, /) -> Any:
        return not _equal(plain(self), plain(other)) if is_instance(other, str) else NotImplemented

    def __lt__(self, other: Any, /) -> Any:
        return _order(self, other) < 0 if is_instance(other, str) else NotImplemented

    def __le__(self, other: Any, /) -> Any:
        return _order(self, other) <= 0 if is_instance(other, str) else NotImplemented

    def __gt__(self, other: Any, /) -> Any:
        return _order(self, other) > 0 if is_instance(other, str) else NotImplemented

    def __ge__(self, other: Any, /) -> Any:
        return _order(self, other) >= 0 if is_instance(other, str) else NotImplemented

    # As a sequence

    def __len__(self) -> int:
        return str_length(plain(self))

    def __getitem__(self, key: Any, /) -> Any:
        text = plain(self)
        length = str_length(text)
        if is_instance(key, slice):
            start, stride, count = slice_span(key, length)
            if stride == 1:
                return part(forget(text), forget(start), forget(start + count))
            return stepped_part(forget(text), forget(start), forget(stride), forget(count))
        if not is_word(key):
            if not has_method(key, "__index__"):
                type_error("string indices must be integers, not '{}'", key)
            key = index(key, IndexError)
        if key < 0:
            key += length
        safety_check(unsigned_less(key, length), IndexError, "string index out of range")
        return character(str_at(text, key))

    def __iter__(self) -> Any:
        return CharacterIterator(forget(plain(self)))

    def __contains__(self, key: Any, /) -> Any:
        needle = text_argument(key, "'in <string>' requires string as left operand, not {}")
        return native.str_find(plain(self), needle, 0, WORD_MAX) >= 0

    def __add__(self, other: Any, /) -> Any:
        if is_instance(other, str):
            return concatenate(forget(plain(self)), forget(plain(other)))
        return defer_to(other, "__radd__", self, 'can only concatenate str (not "{}") to str')

    def __mul__(self, count: Any, /) -> Any:
        if is_count(count):
            return native.str_repeat(plain(self), index(count))
        return defer_to(count, "__rmul__", self, "can't multiply sequence by non-int of type '{}'")

    def __rmul__(self, count: Any, /) -> Any:
        if not is_count(count):
            type_error("can't multiply sequence by non-int of type '{}'", count)
        return native.str_repeat(plain(self), index(count))

    # Formatting

    def __mod__(self, values: Any, /) -> Any:
        return interpolate(forget(plain(self)), values)

    def format(self, /, *args: Any, **kwargs: Any) -> Any:
        """A field may name attributes and items only if the template is a literal."""
        pairs = keyword_items(kwargs)
        return fill(plain(self), args, pairs if is_instance(pairs, tuple) else dict(pairs))

    def format_map(self, mapping: Any, /) -> Any:
        """A field may name attributes and items only if the template is a literal."""
        return fill(plain(self), (), mapping)

    def ljust(self, width: Any, fillchar: Any = " ", /) -> Any:
        return pad(forget(plain(self)), forget(0), _shortfall(self, width), fillchar)

    def rjust(self, width: Any, fillchar: Any = " ", /) -> Any:
        return pad(forget(plain(self)), _shortfall(self, width), forget(0), fillchar)

    def center(self, width: Any, fillchar: Any = " ", /) -> Any:
        missing = _shortfall(self, width)
        before = missing // 2 + (missing & index(width) & 1)
        return pad(forget(plain(self)), before, missing - before, fillchar)

    def zfill(self, width: Any, /) -> Any:
        text = forget(plain(self))
        digits = 1 if text.startswith(("+", "-")) else 0
        return text[:digits] + "0" * _shortfall(text, width) + text[digits:]

    def expandtabs(self, tabsize: Any = 8) -> Any:
        return native.str_expand_tabs(plain(self), index(tabsize))

    # Searching

    def find(self, sub: Any, start: Any = None, end: Any = None, /) -> Any:
        return native.str_find(plain(self), text_argument(sub), _start(start), _end(end))

    def rfind(self, sub: Any, start: Any = None, end: Any = None, /) -> Any:
        return native.str_find_last(plain(self), text_argument(sub), _start(start), _end(end))

    def index(self, sub: Any, start: Any = None, end: Any = None, /) -> Any:
        return _found(self.find(sub, start, end))

    def rindex(self, sub: Any, start: Any = None, end: Any = None, /) -> Any:
        return _found(self.rfind(sub, start, end))

    def count(self, sub: Any, start: Any = None, end: Any = None, /) -> Any:
        return native.str_count(plain(self), text_argument(sub), _start(start), _end(end))

    def startswith(self, prefix: Any, start: Any = None, end: Any = None, /) -> Any:
        if is_instance(prefix, tuple):
            return any(self.startswith(each, start, end) for each in prefix)
        prefix = text_argument(prefix, "startswith first arg must be str or a tuple of str, not {}")
        return native.str_starts_with(plain(self), prefix, _start(start), _end(end))

    def endswith(self, suffix: Any, start: Any = None, end: Any = None, /) -> Any:
        if is_instance(suffix, tuple):
            return any(self.endswith(each, start, end) for each in suffix)
        suffix = text_argument(suffix, "endswith first arg must be str or a tuple of str, not {}")
        return native.str_ends_with(plain(self), suffix, _start(start), _end(end))

    # Editing

    def replace(self, old: Any, new: Any, /, count: Any = -1) -> Any:
        old = text_argument(old, "replace() argument 1 must be str, not {}")
        new = text_argument(new, "replace() argument 2 must be str, not {}")
        return native.str_replace(plain(self), old, new, index(count))

    def strip(self, chars: Any = None, /) -> Any:
        return strip(forget(plain(self)), forget(chars), True, True)

    def lstrip(self, chars: Any = None, /) -> Any:
        return strip(forget(plain(self)), forget(chars), True, False)

    def rstrip(self, chars: Any = None, /) -> Any:
        return strip(forget(plain(self)), forget(chars), False, True)

    def removeprefix(self, prefix: Any, /) -> Any:
        prefix = text_argument(prefix, "removeprefix() argument must be str, not {}")
        return self[len(prefix) :] if self.startswith(prefix) else plain(self)

    def removesuffix(self, suffix: Any, /) -> Any:
        suffix = text_argument(suffix, "removesuffix() argument must be str, not {}")
        return self[: len(self) - len(suffix)] if self.endswith(suffix) else plain(self)

    @staticmethod
    def maketrans(x: Any, y: Any = None, z: Any = None, /) -> Any:
        table: Any = {}
        if y is None:
            for key, value in x.items():
                if is_instance(key, str):
                    message = "string keys in translate table must be of length 1"
                    check(len(key) == 1, ValueError, message)
                    key = ord(key)
                table[key] = value
            return table
        message = "the first two maketrans arguments must have equal length"
        check(len(x) == len(y), ValueError, message)
        for old, new in zip(x, y, strict=False):
            table[ord(old)] = ord(new)
        if z is not None:
            for old in z:
                table[ord(old)] = None
        return table

    def encode(self, encoding: Any = "utf-8", errors: Any = "strict") -> Any:
        text = forget(plain(self))
        return call_host("nothing", bytes(1), "builtins.bytes", text, encoding, errors)

    def translate(self, table: Any, /) -> Any:
        return "".join([_translate(letter, table) for letter in self])

    # Splitting and joining

    def join(self, iterable: Any, /) -> Any:
        items = iterable if type(iterable) is list else list(iterable)
        return join(forget(plain(self)), items)

    def split(self, sep: Any = None, maxsplit: Any = -1) -> Any:
        text, limit = forget(plain(self)), _limit(maxsplit)
        if sep is None:
            return split_at_spaces(text, limit)
        return split_at(text, text_argument(sep, "must be str or None, not {}"), limit)

    def rsplit(self, sep: Any = None, maxsplit: Any = -1) -> Any:
        text, limit = forget(plain(self)), _limit(maxsplit)
        if sep is None:
            return split_at_spaces_backwards(text, limit)
        return split_at_backwards(text, text_argument(sep, "must be str or None, not {}"), limit)

    def splitlines(self, keepends: Any = False) -> Any:
        return split_lines(forget(plain(self)), forget(bool(keepends)))

    def partition(self, sep: Any, /) -> Any:
        text, separator = forget(plain(self)), _separator(sep)
        at = text.find(separator)
        return (text, "", "") if at < 0 else partition_at(text, separator, at)

    def rpartition(self, sep: Any, /) -> Any:
        text, separator = forget(plain(self)), _separator(sep)
        at = text.rfind(separator)
        return ("", "", text) if at < 0 else partition_at(text, separator, at)

    # Case and classes of characters

    def lower(self) -> Any:
        return native.str_lower(plain(self), PYTHON[1])

    def upper(self) -> Any:
        return native.str_upper(plain(self), PYTHON[1])

    def casefold(self) -> Any:
        return native.str_casefold(plain(self), PYTHON[1])

    def capitalize(self) -> Any:
        return native.str_capitalize(plain(self), PYTHON[1])

    def title(self) -> Any:
        return native.str_title(plain(self), PYTHON[1])

    def swapcase(self) -> Any:
        return native.str_swap_case(plain(self), PYTHON[1])

    def isalpha(self) -> Any:
        return native.str_is_alpha(plain(self), PYTHON[1])

    def isalnum(self) -> Any:
        return native.str_is_alphanumeric(plain(self), PYTHON[1])

    def isdecimal(self) -> Any:
        return native.str_is_decimal(plain(self), PYTHON[1])

    def isdigit(self) -> Any:
        return native.str_is_digit(plain(self), PYTHON[1])

    def isnumeric(self) -> Any:
        return native.str_is_numeric(plain(self), PYTHON[1])

    def isprintable(self) -> Any:
        return native.str_is_printable(plain(self), PYTHON[1])

    def islower(self) -> Any:
        return native.str_is_lower(plain(self), PYTHON[1])

    def isupper(self) -> Any:
        return native.str_is_upper(plain(self), PYTHON[1])

    def istitle(self) -> Any:
        return native.str_is_title(plain(self), PYTHON[1])

    def isidentifier(self) -> Any:
        return native.str_is_identifier(plain(self), PYTHON[1])

    def isspace(self) -> Any:
        return native.str_is_space(plain(self))

    def isascii(self) -> Any:
        return native.str_is_ascii(plain(self))


def _equal(left: Any, right: Any) -> Any:
    """States and keys mostly are one object, or differ in their length or their first letter."""
    length = str_length(left)
    if length != str_length(right):
        return False
    if length == 0:
        return True
    if str_at(left, 0) != str_at(right, 0):
        return False
    return length == 1 or identity(left) == identity(right) or native.str_equal(left, right)


def _order(left: Any, right: Any) -> Any:
    return native.str_compare(plain(left), plain(right))


def _start(bound: Any) -> Any:
    return 0 if bound is None else clamped_index(bound)


def _end(bound: Any) -> Any:
    return WORD_MAX if bound is None else clamped_index(bound)


def _found(position: int) -> int:
    check(position >= 0, ValueError, "substring not found")
    return position


def _limit(count: Any) -> Any:
    limit = index(count)
    return forget(limit if limit >= 0 else -1)


def _separator(value: Any) -> Any:
    separator = text_argument(value)
    check(str_length(separator) != 0, ValueError, "empty separator")
    return separator


@machine_ints
def _shortfall(text: Any, width: Any) -> Any:
    wanted, length = index(width), len(text)
    return forget(wanted - length if wanted > length else 0)


def _translate(letter: Any, table: Any) -> Any:
    if type(table) is dict:
        new = table.get(ord(letter), letter)
    else:
        try:
            new = table[ord(letter)]
        except LookupError:
            return letter
    if new is None:
        return ""
    if is_instance(new, int):
        check(0 <= new < 0x11_0000, ValueError, "character mapping must be in range(0x110000)")
        return chr(new)
    return text_argument(new, "character mapping must return integer, None or str")
