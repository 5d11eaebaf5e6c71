"""`float`.

The compiler implements most operators itself. The methods serve explicit calls and subclasses,
whose instances become plain floats through `__float__`.
"""

from typing import Any

from . import floats
from .floats import as_float, to_int
from .integers import check_divisor
from .intrinsics import (
    PYTHON,
    check,
    float_abs,
    float_ceil,
    float_floor,
    float_round_even,
    has_method,
    is_instance,
    native,
    type_error,
    unsupported,
)
from .numerals import format_float, repr_float
from .powers import float_power
from .support import as_integer, clamped_index

MIRRORS = "builtins"


def _is_real(value: Any) -> Any:
    return is_instance(value, (int, float))


def _exact(value: Any) -> Any:
    """A plain number. An integer stays one, since comparisons do not round it."""
    return as_integer(value) if is_instance(value, int) else as_float(value)


def _floor_divide(x: Any, y: Any) -> Any:
    check_divisor(y != 0.0, "float floor division by zero")
    return floats.floor_divide(x, y)


def _modulo(x: Any, y: Any) -> Any:
    check_divisor(y != 0.0, "float modulo by zero" if PYTHON >= (3, 13) else "float modulo")
    return floats.modulo(x, y)


def _divide(x: Any, y: Any) -> Any:
    check_divisor(y != 0.0, "float divmod()")
    return floats.floor_divide(x, y), floats.modulo(x, y)


def _power(base: Any, exponent: Any, modulus: Any) -> Any:
    if modulus is not None:
        type_error("pow() 3rd argument not allowed unless all arguments are integers")
    if not _is_real(base) or not _is_real(exponent):
        return NotImplemented
    return float_power(_exact(base), _exact(exponent))


class float:
    def __new__(cls, value: Any = 0.0, /) -> Any:
        if cls is not float:
            unsupported("compiled code cannot create an instance of a subclass of float")
        if is_instance(value, str):
            return floats.parse(value)
        if has_method(value, "__float__") or has_method(value, "__index__"):
            return as_float(value)
        type_error("float() argument must be a string or a real number, not '{}'", value)

    @classmethod
    def from_number(cls, number: Any, /) -> Any:
        return cls(as_float(number))

    @classmethod
    def fromhex(cls, string: str, /) -> Any:
        check(
            native.is_hex_literal(string), ValueError, "invalid hexadecimal floating-point string"
        )
        x = native.parse_hex(string)
        is_spelled_out = native.is_float_literal(string) and x == native.parse_float(string)
        message = "hexadecimal value too large to represent as a float"
        check(is_spelled_out or not floats.is_infinite(x), OverflowError, message)
        return cls(x)

    def hex(self) -> Any:
        return native.float_to_hex(as_float(self))

    def __float__(self) -> Any:
        return self

    def __pos__(self) -> Any:
        return as_float(self)

    conjugate = __pos__

    def __int__(self) -> Any:
        return to_int(as_float(self))

    __trunc__ = __int__

    def __floor__(self) -> Any:
        return to_int(float_floor(as_float(self)))

    def __ceil__(self) -> Any:
        return to_int(float_ceil(as_float(self)))

    def __round__(self, ndigits: Any = None, /) -> Any:
        x = as_float(self)
        if ndigits is None:
            return to_int(float_round_even(x))
        rounded = native.float_round(x, clamped_index(ndigits))
        fits = not floats.is_infinite(rounded) or rounded == x
        check(fits, OverflowError, "rounded value too large to represent")
        return rounded

    def __bool__(self) -> Any:
        return as_float(self) != 0.0

    def __hash__(self) -> Any:
        return native.float_hash(as_float(self))

    def __repr__(self) -> Any:
        return repr_float(as_float(self))

    def __format__(self, format_spec: str, /) -> Any:
        return str(self) if format_spec == "" else format_float(as_float(self), format_spec)

    @property
    def real(self) -> Any:
        return as_float(self)

    @property
    def imag(self) -> Any:
        return 0.0

    def as_integer_ratio(self) -> Any:
        return floats.to_ratio(as_float(self))

    def is_integer(self) -> Any:
        x = as_float(self)
        return x - float_floor(x) == 0.0

    def __abs__(self) -> Any:
        return float_abs(as_float(self))

    def __neg__(self) -> Any:
        return -as_float(self)

    def __pow__(self, other: Any, mod: Any = None, /) -> Any:
        """Raises if the result is complex, unless the base is a negative constant."""
        return _power(self, other, mod)

    def __rpow__(self, other: Any, mod: Any = None, /) -> Any:
        return _power(other, self, mod)

    def __divmod__(self, other: Any, /) -> Any:
        return _divide(as_float(self), as_float(other)) if _is_real(other) else NotImplemented

    def __rdivmod__(self, other: Any, /) -> Any:
        return _divide(as_float(other), as_float(self)) if _is_real(other) else NotImplemented

    def __floordiv__(self, other: Any, /) -> Any:
        return _floor_divide(as_float(self), as_float(other)) if _is_real(other) else NotImplemented

    def __rfloordiv__(self, other: Any, /) -> Any:
        return _floor_divide(as_float(other), as_float(self)) if _is_real(other) else NotImplemented

    def __mod__(self, other: Any, /) -> Any:
        return _modulo(as_float(self), as_float(other)) if _is_real(other) else NotImplemented

    def __rmod__(self, other: Any, /) -> Any:
        return _modulo(as_float(other), as_float(self)) if _is_real(other) else NotImplemented

    def __add__(self, other: Any, /) -> Any:
        return as_float(self) + as_float(other) if _is_real(other) else NotImplemented

    def __radd__(self, other: Any, /) -> Any:
        return as_float(other) + as_float(self) if _is_real(other) else NotImplemented

    def __sub__(self, other: Any, /) -> Any:
        return as_float(self) - as_float(other) if _is_real(other) else NotImplemented

    def __rsub__(self, other: Any, /) -> Any:
        return as_float(other) - as_float(self) if _is_real(other) else NotImplemented

    def __mul__(self, other: Any, /) -> Any:
        return as_float(self) * as_float(other) if _is_real(other) else NotImplemented

    def __rmul__(self, other: Any, /) -> Any:
        return as_float(other) * as_float(self) if _is_real(other) else NotImplemented

    def __truediv__(self, other: Any, /) -> Any:
        return as_float(self) / as_float(other) if _is_real(other) else NotImplemented

    def __rtruediv__(self, other: Any, /) -> Any:
        return as_float(other) / as_float(self) if _is_real(other) else NotImplemented

    def __eq__(self, other: Any, /) -> Any:
        return _exact(self) == _exact(other) if _is_real(other) else NotImplemented

    def __ne__(self, other: Any, /) -> Any:
        return _exact(self) != _exact(other) if _is_real(other) else NotImplemented

    def __lt__(self, other: Any, /) -> Any:
        return _exact(self) < _exact(other) if _is_real(other) else NotImplemented

    def __le__(self, other: Any, /) -> Any:
        return _exact(self) <= _exact(other) if _is_real(other) else NotImplemented

    def __gt__(self, other: Any, /) -> Any:
        return _exact(self) > _exact(other) if _is_real(other) else NotImplemented

    def __ge__(self, other: Any, /) -> Any:
        return _exact(self) >= _exact(other) if _is_real(other) else NotImplemented
