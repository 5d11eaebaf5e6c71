"""The data objects of ctypes. The variant of each is a tuple of the class of what it holds or
points to, which is None for `void`.

They share their memory with the host. `_owner` is what an address was taken from, if anything.
"""

import ctypes
from typing import Any, NoReturn

from ..intrinsics import (
    address_to_int,
    allocate,
    call_host,
    check,
    get_attribute,
    has_attribute,
    has_method,
    int_to_address,
    is_instance,
    is_subclass,
    items_of,
    load,
    machine_ints,
    offset,
    pack,
    store,
    type_error,
    unsupported,
    value_class,
    variant_of,
)
from ..support import as_integer, index
from .numbers import from_c, is_floating, is_real, wrapped

# Each simple class, its format and its size.
_SIMPLE = (
    (ctypes.c_double, "f64", 8),
    (ctypes.c_int, "i32", 4),
    (ctypes.c_long, "i64", 8),
    (ctypes.c_ulong, "u64", 8),
    (ctypes.c_uint, "u32", 4),
    (ctypes.c_float, "f32", 4),
    (ctypes.c_void_p, "address", 8),
    (ctypes.c_bool, "bool", 1),
    (ctypes.c_short, "i16", 2),
    (ctypes.c_ushort, "u16", 2),
    (ctypes.c_byte, "i8", 1),
    (ctypes.c_ubyte, "u8", 1),
)


def layout_of(cls: Any, rows: Any = _SIMPLE) -> Any:
    """The format and the size of a simple class."""
    if cls is None or len(rows) == 0:
        unsupported("compiled code can only pass this ctypes data to C, and not look inside it")
    return rows[0][1:] if cls is rows[0][0] else layout_of(cls, rows[1:])


def can_convert(format: str, value: Any) -> bool:
    """Whether ctypes makes a C value of this format from the Python value."""
    if format == "bool":
        return True
    if format == "address":
        return value is None or is_instance(value, int)
    return is_real(value) if is_floating(format) else has_method(value, "__index__")


def to_c(format: str, value: Any) -> Any:
    if not can_convert(format, value):
        type_error("ctypes cannot convert a '{}' to this type", value)
    if format == "bool":
        return bool(value)
    if format == "address":
        return int_to_address(0 if value is None else wrapped("u64", as_integer(value)))
    return float(value) if is_floating(format) else wrapped(format, as_integer(value))


def to_python(format: str, raw: Any) -> Any:
    if format != "address":
        return from_c(format, raw)
    return None if address_to_int(raw) == 0 else from_c("u64", address_to_int(raw))


def make(kind: Any, target: Any, address: Any, owner: Any) -> Any:
    data = allocate(kind, (target,))
    data._address = address
    data._owner = owner
    return data


def target_of(data: Any) -> Any:
    return variant_of(data)[0]


def is_void_pointer(value: Any) -> bool:
    """Whether it is a `c_void_p` with storage of its own."""
    return is_instance(value, Instance) and is_subclass(target_of(value), ctypes.c_void_p)


def as_address(value: Any) -> Any:
    """What a `void *` parameter makes of the value, or None if it takes no such value."""
    if is_instance(value, (Pointer, Array, Reference)):
        return value._address
    if is_void_pointer(value):
        return load("address", value._address, 0)
    if can_convert("address", value):
        return to_c("address", value)
    if is_instance(value, str):
        unsupported("compiled code cannot pass a string to C")
    return as_address(value._as_parameter_) if has_attribute(value, "_as_parameter_") else None


def as_pointer(address: Any, kind: Any, owner: Any) -> Any:
    """The address as an instance of `c_void_p` or of a class from `POINTER`."""
    if is_instance(kind, PointerClass):
        return make(Pointer, items_of(kind)[0], address, owner)
    if kind is ctypes.c_void_p:
        return make(Pointer, None, address, owner)
    if not is_subclass(kind, get_attribute(ctypes, "_Pointer")):
        unsupported("compiled code can only cast to `c_void_p` or to a class from `POINTER`")
    return make(Pointer, kind._type_, address, owner)


def reject(function: Any, position: int, argument: Any) -> NoReturn:
    call_host("nothing", None, "stellate._cfunctions.reject", function, position, argument)
    raise AssertionError


@value_class
class PointerClass:
    """What `POINTER` returns in compiled code."""

    def __new__(cls, target: Any) -> Any:
        return pack(cls, target)


class Data:
    _address: Any

    def _refuse(self, *arguments: Any) -> Any:
        unsupported("compiled code cannot turn ctypes data into text or iterate over a pointer")

    __repr__ = _refuse
    __str__ = _refuse


class Instance(Data):
    """A simple value such as a `c_double`, or a structure."""

    @property
    def value(self) -> Any:
        format = layout_of(target_of(self))[0]
        return to_python(format, load(format, self._address, 0))

    @value.setter
    def value(self, value: Any) -> None:
        format = layout_of(target_of(self))[0]
        store(format, self._address, 0, to_c(format, value))

    def __bool__(self) -> bool:
        return bool(self.value)


class Reference(Data):
    """What `byref` returns."""


@machine_ints
class Elements(Data):
    def __getitem__(self, key: int) -> Any:
        format, size = layout_of(target_of(self))
        return to_python(format, load(format, self._locate(key, size), 0))

    def __setitem__(self, key: int, value: Any) -> None:
        format, size = layout_of(target_of(self))
        store(format, self._locate(key, size), 0, to_c(format, value))

    _locate: Any


@machine_ints
class Pointer(Elements):
    def _locate(self, key: int, size: int) -> Any:
        check(bool(self), ValueError, "NULL pointer access")
        return offset(self._address, size * index(key))

    def __bool__(self) -> bool:
        return address_to_int(self._address) != 0

    @property
    def value(self) -> Any:
        if target_of(self) is not None:
            unsupported("only a `c_void_p` has a `value`")
        return to_python("address", self._address)


@machine_ints
class Array(Elements):
    _length: int

    def _locate(self, key: int, size: int) -> Any:
        position = index(key)
        check(-self._length <= position < self._length, IndexError, "invalid index")
        return offset(self._address, size * (position + self._length if position < 0 else position))

    def __len__(self) -> int:
        return self._length
