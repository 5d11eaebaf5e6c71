"""Adapters for ctypes and `scipy.special.cython_special`.

They read a function's declaration into the known description from which the prelude's `c_calls`
package compiles a direct call.
"""

from __future__ import annotations

import ctypes
import functools
import gc
import re
import sys
from typing import Any, NoReturn

from stellate._adapters import Adapter, Address, Opaque

_FORMATS = {
    ctypes.c_bool: "bool",
    ctypes.c_byte: "i8",
    ctypes.c_ubyte: "u8",
    ctypes.c_short: "i16",
    ctypes.c_ushort: "u16",
    ctypes.c_int: "i32",
    ctypes.c_uint: "u32",
    ctypes.c_long: "i64",
    ctypes.c_ulong: "u64",
    ctypes.c_float: "f32",
    ctypes.c_double: "f64",
    ctypes.c_void_p: "address",
}
_NEEDS_GIL = 0x4
_USES_ERRNO = 0x8
# The flags of an array that `ndpointer` can demand and compiled code can test.
_TESTABLE_FLAGS = 0x503
_get_pointer = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class UndeclarableError(Exception):
    """A declaration that compiled code cannot follow. The message says why."""


class Presenter(Adapter):
    """Presents objects as instances of a prelude class that mirrors no real one."""

    stand_in: str

    def describe(self, value: Any) -> tuple[str | None, Any] | None:
        return self.stand_in, None

    def may_derive_from(self, base: type) -> bool:
        packages = ("ctypes", "_ctypes", "cffi", "_cffi_backend")
        return any(it.__module__.partition(".")[0] in packages for it in base.__mro__)


def with_stand_ins(adapters: dict[str, Adapter]) -> dict[str, Adapter]:
    """The adapters, under the names of their prelude classes too."""
    return adapters | {it.stand_in: it for it in adapters.values() if isinstance(it, Presenter)}


def capsule_pointer(capsule: Any, name: bytes) -> Address:
    return Address(_get_pointer(capsule, name))


def passed_as(format: str) -> str:
    """Callers must widen small integers, and some compilers rely on it."""
    return "i32" if format in ("bool", "i8", "u8", "i16", "u16") else format


def reject(declaration: Any, position: int, argument: Any) -> NoReturn:
    """Raise what ctypes or cffi raises for an argument that compiled code could not convert."""
    if type(declaration).__module__ == "_cffi_backend":
        backend = sys.modules["_cffi_backend"]
        wanted = declaration.args[position] if declaration.kind == "function" else declaration.item
        backend.newp(backend.new_pointer_type(wanted), backend.cast(wanted, 0))[0] = argument
    else:
        try:
            declaration.argtypes[position].from_param(argument)
        except Exception as error:
            message = f"argument {position + 1}: {type(error).__name__}: {error}"
            raise ctypes.ArgumentError(message) from None
    raise TypeError(f"compiled code cannot convert a {type(argument).__name__} for this C type")


# ctypes functions


class _Library(Adapter):
    is_namespace = True

    def field(self, value: Any, name: str) -> Any:
        return getattr(value, name)


class _Function(Presenter):
    stand_in = "c_calls.ctypes_functions.Function"

    def describe(self, value: Any) -> tuple[str | None, Any] | None:
        name = f"lib.{value.__name__}" if hasattr(value, "__name__") else "function"
        variant: tuple[Any, ...]
        try:
            _require_plain_call(value)
            argtypes = None if value.argtypes is None else tuple(value.argtypes)
            variant = (name, None, *_signature(value.restype, argtypes))
        except UndeclarableError as obstacle:
            variant = (name, str(obstacle), None, None, None)
        return self.stand_in, variant

    def field(self, value: Any, name: str) -> Any:
        return _pointee(value) if name == "_address" else Opaque(value)


def _pointee(pointer: Any) -> Address:
    return Address(ctypes.c_size_t.from_address(ctypes.addressof(pointer)).value)


def _require_plain_call(function: Any) -> None:
    if function.errcheck is not None:
        raise UndeclarableError("it has an `errcheck`; test its result after the call instead")
    if function._flags_ & _NEEDS_GIL:
        raise UndeclarableError("it uses Python's C API, and compiled code releases the GIL")
    if function._flags_ & _USES_ERRNO:
        raise UndeclarableError("compiled code does not keep `errno`; drop `use_errno`")
    if not function:
        raise UndeclarableError("it is a null pointer")
    # ctypes shows neither of these but to the garbage collector.
    for part in gc.get_referents(function):
        if type(part).__name__ == "CThunkObject":
            raise UndeclarableError("it wraps a Python function; call that function itself")
        if isinstance(part, tuple) and part and isinstance(part[0], tuple):
            raise UndeclarableError("it was declared with parameter flags")


@functools.lru_cache(256)
def _signature(restype: Any, argtypes: tuple[Any, ...] | None) -> tuple[Any, Any, Any]:
    """The result, the parameters (None if undeclared) and their formats."""
    result = ("void",) if restype is None else _describe_type(restype)
    if result[0] == "array":
        raise UndeclarableError("it returns an `ndpointer`; return a `POINTER` instead")
    if argtypes is None:
        return result, None, None
    parameters = tuple(map(_describe_type, argtypes))
    formats = tuple(passed_as(it[1]) if it[0] == "value" else "address" for it in parameters)
    return result, parameters, formats


def _describe_type(cls: Any) -> tuple[Any, ...]:
    if cls in _FORMATS:
        return "value", _FORMATS[cls], cls
    if isinstance(cls, type) and issubclass(cls, ctypes._Pointer):
        return "pointer", cls._type_
    if getattr(cls, "__module__", "").startswith("numpy.ctypeslib"):
        dtype, flags = cls._dtype_, cls._flags_ or 0
        is_numeric = dtype is None or (dtype.kind in "biufc" and dtype.isnative)
        if is_numeric and not flags & ~_TESTABLE_FLAGS:
            return "array", None if dtype is None else dtype.type, cls._ndim_, cls._shape_, flags
    name = getattr(cls, "__name__", repr(cls))
    raise UndeclarableError(
        f"`{name}` is not a number, a `c_void_p`, a `POINTER` or an `ndpointer`"
    )


# ctypes data


class _Data(Presenter):
    stand_in = "c_calls.ctypes_data.Instance"

    def describe(self, value: Any) -> tuple[str | None, Any] | None:
        return self.stand_in, (self._target(value),)

    def field(self, value: Any, name: str) -> Any:
        return self._address(value) if name == "_address" else None

    def create(self, cls: Any, variant: Any, fields: dict[str, Any]) -> Any:
        return variant[0].from_buffer_copy(variant[0].from_address(fields["_address"]))

    def _target(self, value: Any) -> Any:
        return type(value)

    def _address(self, value: Any) -> Address:
        return Address(ctypes.addressof(value))


class _Array(_Data):
    stand_in = "c_calls.ctypes_data.Array"

    def field(self, value: Any, name: str) -> Any:
        return len(value) if name == "_length" else super().field(value, name)

    def _target(self, value: Any) -> Any:
        return value._type_


class _Pointer(_Data):
    stand_in = "c_calls.ctypes_data.Pointer"

    def create(self, cls: Any, variant: Any, fields: dict[str, Any]) -> Any:
        (target,), owner = variant, fields["_owner"]
        if target is not None and isinstance(owner, target):
            return ctypes.pointer(owner)
        kind = ctypes.c_void_p if target is None else ctypes.POINTER(target)
        if hasattr(owner, "data_as"):
            return owner.data_as(kind)
        return ctypes.cast(int(fields["_address"]) if owner is None else owner, kind)

    def _target(self, value: Any) -> Any:
        return value._type_

    def _address(self, value: Any) -> Address:
        return _pointee(value)


class _Reference(_Data):
    stand_in = "c_calls.ctypes_data.Reference"

    def describe(self, value: Any) -> tuple[str | None, Any] | None:
        is_from_byref = isinstance(value._obj, ctypes.c_int.__mro__[-2])
        return super().describe(value) if is_from_byref else None

    def create(self, cls: Any, variant: Any, fields: dict[str, Any]) -> Any:
        return ctypes.byref(fields["_owner"])

    def _target(self, value: Any) -> Any:
        return type(value._obj)

    def _address(self, value: Any) -> Address:
        return Address(ctypes.cast(value, ctypes.c_void_p).value or 0)


class _ArrayInterface(Presenter):
    stand_in = "c_calls.arrays.ArrayInterface"

    def field(self, value: Any, name: str) -> Any:
        return value._arr

    def create(self, cls: Any, variant: Any, fields: dict[str, Any]) -> Any:
        return fields["_array"].ctypes


# SciPy

_SPECIAL = "scipy.special.cython_special"
_CYTHON_FORMATS = {"double": "f64", "long": "i64", "Py_ssize_t": "i64"}


class _CythonFunction(Presenter):
    stand_in = "c_calls.special.Function"

    def describe(self, value: Any) -> tuple[str | None, Any] | None:
        if value.__module__ != _SPECIAL or not (overloads := _overloads(value)):
            return None
        return self.stand_in, (value.__name__, tuple(overloads))

    def field(self, value: Any, name: str) -> Any:
        return tuple(_overloads(value).values())


@functools.cache
def _overloads(entry: Any) -> dict[tuple[Any, ...], Address]:
    """The description and the address of each overload on real numbers."""
    exported = sys.modules[_SPECIAL].__pyx_capi__
    variants = (getattr(entry, "__signatures__", None) or {"": entry}).values()
    capsules = [exported[it.__name__] for it in variants if it.__name__ in exported]
    # A capsule's name is the C signature: the result, the parameters, then Cython's own.
    names = [repr(capsule).split('"')[1] for capsule in capsules]
    signatures = [re.split(r" \(|, ", name.removesuffix(")")) for name in names]
    varies = [len(set(types)) > 1 for types in zip(*signatures, strict=True)][1:]

    overloads: dict[tuple[Any, ...], Address] = {}
    for capsule, name, (result, *parameters) in zip(capsules, names, signatures, strict=True):
        given = [it for it in parameters if not re.search("__pyx_(skip|optional)", it)]
        if all(it in _CYTHON_FORMATS for it in (result, *given)):
            demands = tuple(map(_demand, given, varies))
            formats = [_CYTHON_FORMATS.get(it, "i64") for it in parameters]
            description = (demands, _CYTHON_FORMATS[result], tuple(formats))
            overloads.setdefault(description, capsule_pointer(capsule, name.encode()))
    return overloads


def _demand(c_type: str, is_fused: bool) -> str:
    if c_type == "double":
        return "float" if is_fused else "real"
    return "int" if is_fused else "index"


ADAPTERS = with_stand_ins(
    {
        "ctypes.CDLL": _Library(),
        "_ctypes.CFuncPtr": _Function(),
        "_ctypes._SimpleCData": _Data(),
        "_ctypes.Structure": _Data(),
        "_ctypes.Union": _Data(),
        "_ctypes.Array": _Array(),
        "_ctypes._Pointer": _Pointer(),
        "_ctypes.CArgObject": _Reference(),
        "numpy._core._internal._ctypes": _ArrayInterface(),
        "cython.cython_function_or_method": _CythonFunction(),
    }
)
