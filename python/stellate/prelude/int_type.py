"""`int` and `bool`.

The compiler implements most operators itself. The methods serve explicit calls and subclasses,
whose instances become plain integers through `__index__`.
"""

from typing import Any

from . import integers
from .intrinsics import (
    PYTHON,
    call_method,
    has_method,
    is_instance,
    low_word,
    native,
    type_error,
    unsupported,
)
from .numerals import format_int, repr_int
from .powers import int_power, modular_power
from .support import Missing, as_integer, clamped_index

MIRRORS = "builtins"


def _is_int(value: Any) -> Any:
    return is_instance(value, int)


def _divide(left: Any, right: Any) -> Any:
    integers.check_divisor(right != 0, "integer division or modulo by zero")
    return left // right, left % right


def _power(base: Any, exponent: Any, modulus: Any) -> Any:
    if not is_instance(base, int) or not is_instance(exponent, int):
        return NotImplemented
    if modulus is None:
        return int_power(as_integer(base), as_integer(exponent))
    if not is_instance(modulus, int):
        return NotImplemented
    return modular_power(as_integer(base), as_integer(exponent), as_integer(modulus))


class int:
    """Has 64 bits unless `bigint=True`. Has no `to_bytes` or `from_bytes`."""

    def __new__(cls, value: Any = 0, /, base: Any = Missing) -> Any:
        if cls is not int:
            unsupported("compiled code cannot create an instance of a subclass of int")
        if is_instance(value, str):
            return integers.parse(value, 10 if base is Missing else clamped_index(base))
        if base is not Missing:
            type_error("int() can't convert non-string with explicit base")
        if has_method(value, "__int__"):
            return as_integer(call_method(value, "__int__"))
        if has_method(value, "__index__"):
            return as_integer(value)
        if PYTHON < (3, 14) and has_method(value, "__trunc__"):
            return as_integer(call_method(value, "__trunc__"))
        message = "int() argument must be a string, a bytes-like object or a real number, not '{}'"
        type_error(message, value)

    def __index__(self) -> Any:
        return self

    def __int__(self) -> Any:
        return as_integer(self)

    __pos__ = __int__
    __trunc__ = __int__
    __floor__ = __int__
    __ceil__ = __int__
    conjugate = __int__

    def __float__(self) -> Any:
        return integers.to_float(as_integer(self))

    def __bool__(self) -> Any:
        return as_integer(self) != 0

    def __hash__(self) -> Any:
        return integers.hash_of(as_integer(self))

    def __repr__(self) -> Any:
        return repr_int(as_integer(self))

    def __format__(self, format_spec: str, /) -> Any:
        if format_spec == "":
            return str(self)
        return format_int(self if is_instance(self, bool) else as_integer(self), format_spec)

    def __round__(self, ndigits: Any = None, /) -> Any:
        value = as_integer(self)
        if ndigits is None or as_integer(ndigits) >= 0:
            return value
        return integers.from_big(native.big_round(integers.to_big(value), clamped_index(-ndigits)))

    @property
    def real(self) -> Any:
        return as_integer(self)

    @property
    def imag(self) -> Any:
        return 0

    @property
    def numerator(self) -> Any:
        return as_integer(self)

    @property
    def denominator(self) -> Any:
        return 1

    def as_integer_ratio(self) -> Any:
        return as_integer(self), 1

    def is_integer(self) -> Any:
        return True

    def bit_length(self) -> Any:
        return integers.bit_length(as_integer(self))

    def bit_count(self) -> Any:
        return integers.bit_count(as_integer(self))

    def __abs__(self) -> Any:
        return integers.absolute(as_integer(self))

    def __neg__(self) -> Any:
        return -as_integer(self)

    def __invert__(self) -> Any:
        return ~as_integer(self)

    def __pow__(self, other: Any, mod: Any = None, /) -> Any:
        return _power(self, other, mod)

    def __rpow__(self, other: Any, mod: Any = None, /) -> Any:
        return _power(other, self, mod)

    def __divmod__(self, other: Any, /) -> Any:
        return _divide(as_integer(self), as_integer(other)) if _is_int(other) else NotImplemented

    def __rdivmod__(self, other: Any, /) -> Any:
        return _divide(as_integer(other), as_integer(self)) if _is_int(other) else NotImplemented

    def __add__(self, other: Any, /) -> Any:
        return as_integer(self) + as_integer(other) if _is_int(other) else NotImplemented

    def __radd__(self, other: Any, /) -> Any:
        return as_integer(other) + as_integer(self) if _is_int(other) else NotImplemented

    def __sub__(self, other: Any, /) -> Any:
        return as_integer(self) - as_integer(other) if _is_int(other) else NotImplemented

    def __rsub__(self, other: Any, /) -> Any:
        return as_integer(other) - as_integer(self) if _is_int(other) else NotImplemented

    def __mul__(self, other: Any, /) -> Any:
        return as_integer(self) * as_integer(other) if _is_int(other) else NotImplemented

    def __rmul__(self, other: Any, /) -> Any:
        return as_integer(other) * as_integer(self) if _is_int(other) else NotImplemented

    def __truediv__(self, other: Any, /) -> Any:
        return as_integer(self) / as_integer(other) if _is_int(other) else NotImplemented

    def __rtruediv__(self, other: Any, /) -> Any:
        return as_integer(other) / as_integer(self) if _is_int(other) else NotImplemented

    def __floordiv__(self, other: Any, /) -> Any:
        return as_integer(self) // as_integer(other) if _is_int(other) else NotImplemented

    def __rfloordiv__(self, other: Any, /) -> Any:
        return as_integer(other) // as_integer(self) if _is_int(other) else NotImplemented

    def __mod__(self, other: Any, /) -> Any:
        return as_integer(self) % as_integer(other) if _is_int(other) else NotImplemented

    def __rmod__(self, other: Any, /) -> Any:
        return as_integer(other) % as_integer(self) if _is_int(other) else NotImplemented

    def __lshift__(self, other: Any, /) -> Any:
        return as_integer(self) << as_integer(other) if _is_int(other) else NotImplemented

    def __rlshift__(self, other: Any, /) -> Any:
        return as_integer(other) << as_integer(self) if _is_int(other) else NotImplemented

    def __rshift__(self, other: Any, /) -> Any:
        return as_integer(self) >> as_integer(other) if _is_int(other) else NotImplemented

    def __rrshift__(self, other: Any, /) -> Any:
        return as_integer(other) >> as_integer(self) if _is_int(other) else NotImplemented

    def __and__(self, other: Any, /) -> Any:
        return as_integer(self) & as_integer(other) if _is_int(other) else NotImplemented

    def __rand__(self, other: Any, /) -> Any:
        return as_integer(other) & as_integer(self) if _is_int(other) else NotImplemented

    def __or__(self, other: Any, /) -> Any:
        return as_integer(self) | as_integer(other) if _is_int(other) else NotImplemented

    def __ror__(self, other: Any, /) -> Any:
        return as_integer(other) | as_integer(self) if _is_int(other) else NotImplemented

    def __xor__(self, other: Any, /) -> Any:
        return as_integer(self) ^ as_integer(other) if _is_int(other) else NotImplemented

    def __rxor__(self, other: Any, /) -> Any:
        return as_integer(other) ^ as_integer(self) if _is_int(other) else NotImplemented

    def __eq__(self, other: Any, /) -> Any:
        return as_integer(self) == as_integer(other) if _is_int(other) else NotImplemented

    def __ne__(self, other: Any, /) -> Any:
        return as_integer(self) != as_integer(other) if _is_int(other) else NotImplemented

    def __lt__(self, other: Any, /) -> Any:
        return as_integer(self) < as_integer(other) if _is_int(other) else NotImplemented

    def __le__(self, other: Any, /) -> Any:
        return as_integer(self) <= as_integer(other) if _is_int(other) else NotImplemented

    def __gt__(self, other: Any, /) -> Any:
        return as_integer(self) > as_integer(other) if _is_int(other) else NotImplemented

    def __ge__(self, other: Any, /) -> Any:
        return as_integer(self) >= as_integer(other) if _is_int(other) else NotImplemented


class bool(int):
    def __new__(cls, value: Any = False, /) -> Any:
        return True if value else False

    def __index__(self: Any) -> Any:
        return low_word(self)

    def __repr__(self) -> Any:
        return "True" if self else "False"

    def __and__(self: Any, other: Any, /) -> Any:
        return self & other if is_instance(other, bool) else int.__and__(self, other)

    def __or__(self: Any, other: Any, /) -> Any:
        return self | other if is_instance(other, bool) else int.__or__(self, other)

    def __xor__(self: Any, other: Any, /) -> Any:
        return self ^ other if is_instance(other, bool) else int.__xor__(self, other)

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__
