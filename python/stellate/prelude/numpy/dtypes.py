"""Descriptions of the classes of elements, and the handling of floating-point errors."""

from typing import Any

from ..intrinsics import (
    any_foreign,
    call_host,
    is_instance,
    is_known,
    is_subclass,
    items_of,
    keyword_items,
    pack,
    unsupported,
    value_class,
)
from .conversion import as_array, resolve
from .elements import box, fit, to_python
from .kinds import (
    BOOLEAN,
    COMPLEX,
    REAL,
    SIGNED,
    UNSIGNED,
    class_of,
    is_integral,
    is_weak,
    promote,
    promote_weak,
)
from .scalars import float32, float64, generic

MIRRORS = "numpy"


@value_class
class dtype:
    """Only the numeric types in the machine's byte order. A name must be a constant."""

    def __new__(cls, dtype: Any) -> Any:
        return pack(cls, resolve(dtype, float64))

    @property
    def type(self) -> Any:
        return items_of(self)[0]

    @property
    def name(self) -> Any:
        return self.type._name

    @property
    def itemsize(self) -> Any:
        return self.type._size

    @property
    def kind(self) -> str:
        kind = self.type._kind
        if kind == BOOLEAN:
            return "b"
        if kind <= SIGNED:
            return "u" if kind == UNSIGNED else "i"
        return "f" if kind == REAL else "c"

    def __eq__(self, other: Any) -> bool:
        if is_instance(other, (int, float, complex, generic)):
            return False
        if other is object or other is str:
            return False
        return self.type is resolve(other, float64)

    def __ne__(self, other: Any) -> bool:
        return not self.__eq__(other)

    def __str__(self) -> Any:
        return self.name

    def __repr__(self) -> Any:
        return "dtype('" + self.name + "')"


@value_class
class finfo:
    def __new__(cls, dtype: Any) -> Any:
        described = class_of(dtype) if is_instance(dtype, (float, generic)) else resolve(dtype)
        if described._kind < REAL:
            raise ValueError("data type is not inexact")
        return pack(cls, described._part if described._kind == COMPLEX else described)

    def __init__(self, dtype: Any) -> None:
        pass

    def _choose(self, single: float, double: float) -> Any:
        cls = items_of(self)[0]
        return box(cls, fit(cls, single if cls is float32 else double))

    @property
    def bits(self) -> Any:
        return 8 * items_of(self)[0]._size

    @property
    def eps(self) -> Any:
        return self._choose(1.1920929e-07, 2.220446049250313e-16)

    @property
    def max(self) -> Any:
        return self._choose(3.4028234663852886e38, 1.7976931348623157e308)

    @property
    def min(self) -> Any:
        return -self.max

    @property
    def tiny(self) -> Any:
        return self._choose(1.1754943508222875e-38, 2.2250738585072014e-308)

    @property
    def resolution(self) -> Any:
        return self._choose(1e-6, 1e-15)

    smallest_normal = tiny


@value_class
class iinfo:
    def __new__(cls, int_type: Any) -> Any:
        described = resolve(int_type)
        if not is_integral(described):
            raise ValueError("Invalid integer data type '" + dtype(described).kind + "'.")
        return pack(cls, described)

    def __init__(self, int_type: Any) -> None:
        pass

    @property
    def bits(self) -> Any:
        return 8 * items_of(self)[0]._size

    @property
    def min(self) -> Any:
        return 0 if items_of(self)[0]._kind == UNSIGNED else -1 << (self.bits - 1)

    @property
    def max(self) -> Any:
        cls = items_of(self)[0]
        return to_python(cls, fit(cls, ~self.min))


def issubdtype(arg1: Any, arg2: Any) -> bool:
    return is_subclass(_scalar_class(arg1), _scalar_class(arg2))


def _scalar_class(value: Any) -> Any:
    return value if is_instance(value, type) and is_subclass(value, generic) else resolve(value)


def promote_types(type1: Any, type2: Any, /) -> Any:
    return dtype(promote(resolve(type1), resolve(type2)))


def result_type(*arrays_and_dtypes: Any) -> Any:
    """Takes one or two arguments."""
    if len(arrays_and_dtypes) > 2:
        unsupported("numpy.result_type with more than two arguments")
    left, right = arrays_and_dtypes[0], arrays_and_dtypes[-1]
    if is_weak(left) == is_weak(right):
        return dtype(promote(_described(left), _described(right)))
    if is_weak(left):
        return result_type(right, left)
    return dtype(promote_weak(_described(left), _described(right)))


def _described(value: Any) -> Any:
    return resolve(value) if is_instance(value, (type, str, dtype)) else as_array(value)._cls


@value_class
class errstate:
    """Compiled code issues no warnings, so the only modes are "ignore" and "warn"."""

    def __new__(cls, **modes: Any) -> Any:
        _require_silent(keyword_items(modes))
        return pack(cls)

    def __init__(self, **modes: Any) -> None:
        pass

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        pass


def seterr(**modes: Any) -> Any:
    """The only modes are "ignore" and "warn". The result can only be held."""
    _require_silent(keyword_items(modes))
    return call_host("nothing", any_foreign(), "numpy.seterr", **modes)


def _require_silent(modes: Any) -> None:
    if len(modes) > 0:
        mode = modes[0][1]
        if mode is not None and not (is_known(mode) and (mode == "ignore" or mode == "warn")):
            unsupported("a mode for NumPy's errors other than 'ignore' or 'warn'")
        _require_silent(modes[1:])
