"""The parts of `ctypes` that serve to build arguments."""

from typing import Any

from ..intrinsics import address_to_int, is_instance, new_memory, type_error, unsupported
from .ctypes_data import (
    Array,
    Instance,
    Pointer,
    PointerClass,
    Reference,
    as_address,
    as_pointer,
    make,
    target_of,
)

MIRRORS = "ctypes"


def POINTER(cls: Any) -> Any:
    """The result serves only for `cast` and `data_as`."""
    return PointerClass(cls)


def byref(obj: Any) -> Any:
    """Only of a simple value or a structure, and with no offset."""
    return _point_at(Reference, obj)


def pointer(obj: Any) -> Any:
    """Only of a simple value or a structure."""
    return _point_at(Pointer, obj)


def _point_at(kind: Any, data: Any) -> Any:
    if not is_instance(data, Instance):
        unsupported("compiled code cannot point at a '{}', only at a C number or structure", data)
    return make(kind, target_of(data), data._address, data)


def addressof(obj: Any) -> int:
    """Not of a pointer."""
    if not is_instance(obj, (Instance, Array)):
        unsupported("compiled code cannot take the address of a '{}'", obj)
    return address_to_int(obj._address)


def cast(obj: Any, typ: Any) -> Any:
    address = as_address(obj)
    if address is None:
        type_error("a '{}' cannot be interpreted as ctypes.c_void_p", obj)
    return as_pointer(address, typ, obj)


def _new_value(cls: Any, value: Any = 0) -> Any:
    instance = make(Instance, cls, new_memory(8), None)
    instance.value = value
    return instance


class c_void_p:
    __new__: Any = _new_value


class c_bool:
    __new__: Any = _new_value


class c_byte:
    __new__: Any = _new_value


class c_ubyte:
    __new__: Any = _new_value


class c_short:
    __new__: Any = _new_value


class c_ushort:
    __new__: Any = _new_value


class c_int:
    __new__: Any = _new_value


class c_uint:
    __new__: Any = _new_value


class c_long:
    __new__: Any = _new_value


class c_ulong:
    __new__: Any = _new_value


class c_float:
    __new__: Any = _new_value


class c_double:
    __new__: Any = _new_value
