"""`complex`."""

from typing import Any

from . import complexes
from .complexes import parts_of
from .intrinsics import (
    PYTHON,
    check,
    has_method,
    is_instance,
    items_of,
    native,
    pack,
    type_error,
    unsupported,
    value_class,
    wrapping_add,
    wrapping_mul,
)
from .numerals import format_complex, repr_complex
from .support import Missing, Unordered, as_integer

MIRRORS = "builtins"

_IMAGINARY_HASH_FACTOR = 1_000_003


def _is_number(value: Any) -> Any:
    return is_instance(value, (int, float, complex))


def _is_real_like(value: Any) -> bool:
    return has_method(value, "__float__") or has_method(value, "__index__")


def _from_one(value: Any) -> Any:
    if is_instance(value, str):
        return complexes.parse(value)
    if has_method(value, "__complex__") or _is_real_like(value):
        return complexes.from_parts(parts_of(value))
    if PYTHON >= (3, 14):
        type_error("complex() argument must be a string or a number, not {}", value)
    type_error("complex() first argument must be a string or a number, not '{}'", value)


def _from_two(real: Any, imag: Any) -> Any:
    if not has_method(real, "__complex__") and not _is_real_like(real):
        if PYTHON >= (3, 14):
            type_error("complex() argument 'real' must be a real number, not {}", real)
        if is_instance(real, str):
            type_error("complex() can't take second arg if first is a string")
        type_error("complex() first argument must be a string or a number, not '{}'", real)
    if not is_instance(imag, complex) and not _is_real_like(imag):
        if PYTHON >= (3, 14):
            type_error("complex() argument 'imag' must be a real number, not {}", imag)
        if is_instance(imag, str):
            type_error("complex() second arg can't be a string")
        type_error("complex() second argument must be a number, not '{}'", imag)
    (a, b), (c, d) = parts_of(real), parts_of(imag)
    x = a - d if is_instance(imag, complex) else a
    return pack(complex, x, c + b if has_method(real, "__complex__") else c)


def _power(base: Any, exponent: Any, modulus: Any) -> Any:
    if not _is_number(base) or not _is_number(exponent):
        return NotImplemented
    check(modulus is None, ValueError, "complex modulo")
    (a, b), (c, d) = parts_of(base), parts_of(exponent)
    return complexes.complex_power(a, b, c, d)


@value_class
class complex(Unordered):
    def __new__(cls, real: Any = 0.0, imag: Any = Missing) -> Any:
        if cls is not complex:
            unsupported("compiled code cannot create an instance of a subclass of complex")
        return _from_one(real) if imag is Missing else _from_two(real, imag)

    @classmethod
    def from_number(cls, number: Any, /) -> Any:
        return cls(complexes.from_parts(parts_of(number)))

    @property
    def real(self) -> Any:
        return items_of(self)[0]

    @property
    def imag(self) -> Any:
        return items_of(self)[1]

    def conjugate(self) -> Any:
        x, y = items_of(self)
        return pack(complex, x, -y)

    def __complex__(self) -> Any:
        return complexes.from_parts(items_of(self))

    __pos__ = __complex__

    def __neg__(self) -> Any:
        x, y = items_of(self)
        return pack(complex, -x, -y)

    def __abs__(self) -> Any:
        x, y = items_of(self)
        return complexes.magnitude(x, y, "absolute value too large")

    def __bool__(self) -> Any:
        x, y = items_of(self)
        return x != 0.0 or y != 0.0

    def __hash__(self) -> int:
        x, y = items_of(self)
        imaginary = wrapping_mul(_IMAGINARY_HASH_FACTOR, native.float_hash(y))
        combined = wrapping_add(native.float_hash(x), imaginary)
        return -2 if combined == -1 else combined

    def __repr__(self) -> Any:
        x, y = items_of(self)
        return repr_complex(x, y)

    def __format__(self, format_spec: str, /) -> Any:
        x, y = items_of(self)
        return str(self) if format_spec == "" else format_complex(x, y, format_spec)

    def __eq__(self, other: Any, /) -> Any:
        x, y = items_of(self)
        if is_instance(other, int):
            return y == 0.0 and x == as_integer(other)
        if not _is_number(other):
            return NotImplemented
        real, imaginary = parts_of(other)
        return x == real and y == imaginary

    def __ne__(self, other: Any, /) -> Any:
        return not complex.__eq__(self, other) if _is_number(other) else NotImplemented

    def __pow__(self, other: Any, mod: Any = None, /) -> Any:
        return _power(self, other, mod)

    def __rpow__(self, other: Any, mod: Any = None, /) -> Any:
        return _power(other, self, mod)

    def __add__(self, other: Any, /) -> Any:
        return complexes.add(self, other) if _is_number(other) else NotImplemented

    def __radd__(self, other: Any, /) -> Any:
        return complexes.add(other, self) if _is_number(other) else NotImplemented

    def __sub__(self, other: Any, /) -> Any:
        return complexes.subtract(self, other) if _is_number(other) else NotImplemented

    def __rsub__(self, other: Any, /) -> Any:
        return complexes.subtract(other, self) if _is_number(other) else NotImplemented

    def __mul__(self, other: Any, /) -> Any:
        return complexes.multiply(self, other) if _is_number(other) else NotImplemented

    def __rmul__(self, other: Any, /) -> Any:
        return complexes.multiply(other, self) if _is_number(other) else NotImplemented

    def __truediv__(self, other: Any, /) -> Any:
        return complexes.divide(self, other) if _is_number(other) else NotImplemented

    def __rtruediv__(self, other: Any, /) -> Any:
        return complexes.divide(other, self) if _is_number(other) else NotImplemented
