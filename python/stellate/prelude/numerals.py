"""Numbers as text, on top of the runtime."""

from typing import Any

from .integers import to_big
from .intrinsics import (
    PYTHON,
    call_host,
    forget,
    is_big,
    is_instance,
    is_word,
    native,
    str_at,
    str_length,
)

# A native reports a failure as one of these codes, which no character has, and then the message.
_VALUE_ERROR = 0x11_0000
_OVERFLOW_ERROR = 0x11_0001
# No limit on the digits of an `int` can be as low as this many bits give.
_ALWAYS_SHORT = 2000


def checked(text: Any) -> Any:
    """The text that a formatting native gave, unless it describes a failure."""
    if str_length(text) != 0 and str_at(text, 0) >= _VALUE_ERROR:
        _fail(text)
    return text


def _fail(text: Any) -> None:
    if str_at(text, 0) == _OVERFLOW_ERROR:
        raise OverflowError(text[1:])
    raise ValueError(text[1:])


def digit_limit(value: Any) -> Any:
    """How many decimal digits this `int` may have as text, or 0 for any number."""
    if is_big(value) and value.bit_length() > _ALWAYS_SHORT:
        return call_host("nothing", forget(0), "sys.get_int_max_str_digits")
    return 0


def repr_int(value: Any) -> Any:
    if is_word(value):
        return native.repr_word(value)
    return format_int(value, "")


def repr_float(value: float) -> Any:
    return native.repr_float(value)


def repr_complex(real: float, imag: float) -> Any:
    return native.format_complex(real, imag, "", "complex", PYTHON[1])


def format_int(value: Any, spec: str) -> Any:
    if is_word(value):
        return checked(native.format_word(value, spec, "int", PYTHON[1]))
    if is_instance(value, bool):
        return checked(native.format_word(int(value), spec, "bool", PYTHON[1]))
    return checked(native.format_big(to_big(value), digit_limit(value), spec, "int", PYTHON[1]))


def format_float(value: float, spec: str) -> Any:
    return checked(native.format_float(value, spec, "float", PYTHON[1]))


def format_complex(real: float, imag: float, spec: str) -> Any:
    return checked(native.format_complex(real, imag, spec, "complex", PYTHON[1]))
