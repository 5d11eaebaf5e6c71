"""Adapters for cffi, in each of its modes. The prelude's `c_calls.cffi_objects` reads them."""

from __future__ import annotations

import functools
import importlib
from typing import Any

from stellate._adapters import Adapter, Address, Opaque
from stellate._cfunctions import Presenter, UndeclarableError, passed_as, with_stand_ins

_backend: Any = importlib.import_module("_cffi_backend")
# What it is used for here needs no declarations.
_ffi = _backend.FFI()
_PRELUDE = "c_calls.cffi_objects"
_FUNCTION = f"{_PRELUDE}.Function"


@functools.cache
def _describe_type(ctype: Any) -> tuple[Any, ...]:
    """The kind, name, format, items and size that the prelude expects."""
    if ctype.kind == "pointer":
        return "pointer", ctype.cname, "address", _describe_type(ctype.item), 8
    if ctype.kind == "array":
        length = -1 if ctype.length is None else ctype.length
        return "array", ctype.cname, None, _describe_type(ctype.item), length
    try:
        size = _ffi.sizeof(ctype)
    except _ffi.error:
        size = -1
    format = _number_format(ctype, size)
    kind = "void" if ctype.kind == "void" else "opaque" if format is None else "number"
    return kind, ctype.cname, format, None, size


def _number_format(ctype: Any, size: int) -> str | None:
    if ctype.kind not in ("primitive", "enum") or ctype.cname == "long double":
        return None
    # What comes back for -1 tells the kind of number, and whether it has a sign.
    match _ffi.new(_backend.new_pointer_type(ctype), _ffi.cast(ctype, -1))[0]:
        case bool():
            return "bool"
        case float():
            return f"f{8 * size}"
        case int(number):
            return f"{'i' if number < 0 else 'u'}{8 * size}"
    return None


@functools.cache
def _describe_function(ctype: Any) -> tuple[Any, ...]:
    if ctype.ellipsis:
        raise UndeclarableError("it takes a variable number of arguments")
    result, *parameters = map(_describe_type, (ctype.result, *ctype.args))
    for kind, name, *_ in (result, *parameters):
        if kind == "opaque":
            raise UndeclarableError(f"`{name}` is neither a number nor a pointer")
    return None, result, tuple(parameters), tuple(passed_as(it[2]) for it in parameters)


class _Data(Presenter):
    """Functions, pointers and arrays."""

    stand_in = f"{_PRELUDE}.Pointer"

    def describe(self, value: Any) -> tuple[str | None, Any] | None:
        ctype = _ffi.typeof(value)
        if ctype.kind in ("pointer", "array"):
            return self.stand_in, _describe_type(ctype)
        if ctype.kind != "function":
            return None
        try:
            if type(value).__name__ == "__CDataOwnGC":
                raise UndeclarableError("it wraps a Python function; call that function itself")
            if not value:
                raise UndeclarableError("it is a null pointer")
            return _FUNCTION, _describe_function(ctype)
        except UndeclarableError as obstacle:
            return _FUNCTION, (str(obstacle), None, None, None)

    def field(self, value: Any, name: str) -> Any:
        ctype = _ffi.typeof(value)
        match name:
            case "_address":
                return Address(_ffi.cast("uintptr_t", value))
            case "_ctype":
                return Opaque(ctype)
            case "_result_ctype":
                return Opaque(ctype.result if ctype.kind == "function" else None)
            case "_length" if ctype.kind == "array":
                return len(value)
            case "_length":
                return 1 if type(value).__name__ == "__CDataOwn" else -1
        return None

    def create(self, cls: Any, variant: Any, fields: dict[str, Any]) -> Any:
        ctype, owner = fields["_ctype"], fields["_owner"]
        if owner is None:
            return _ffi.cast(ctype, int(fields["_address"]))
        if isinstance(owner, _ffi.CData):
            return _ffi.cast(ctype, owner)
        if owner is not True:
            return _ffi.from_buffer(ctype, owner)
        is_open = ctype.kind == "array" and ctype.length is None
        made = _ffi.new(ctype, fields["_length"] if is_open else None)
        _ffi.memmove(made, _ffi.cast("void *", int(fields["_address"])), len(_ffi.buffer(made)))
        return made


class _LibFunction(_Data):
    """A compiled module presents its functions as builtins, bound to the library."""

    def describe(self, value: Any) -> tuple[str | None, Any] | None:
        return super().describe(_ffi.addressof(value.__self__, value.__name__))

    def field(self, value: Any, name: str) -> Any:
        return super().field(_ffi.addressof(value.__self__, value.__name__), name)


class _Type(Presenter):
    stand_in = f"{_PRELUDE}.Type"

    def describe(self, value: Any) -> tuple[str | None, Any] | None:
        return self.stand_in, _describe_type(value)

    def field(self, value: Any, name: str) -> Any:
        return Opaque(value)


class _Lookup:
    """Presents a function from names to values as a module, which the compiler can query."""

    def __init__(self, find: Any) -> None:
        self.find = functools.cache(find)


class _LookupAdapter(Adapter):
    is_namespace = True

    def field(self, value: Any, name: str) -> Any:
        return value.find(name)


class _Variable:
    """A global variable of C, which C may change at any time."""

    def __init__(self, pointer: Any) -> None:
        self.pointer = pointer


class _VariableAdapter(Presenter):
    stand_in = f"{_PRELUDE}.Variable"

    def field(self, value: Any, name: str) -> Any:
        return value.pointer


class _WithLookup(Presenter):
    """An object whose one field is a `_Lookup`."""

    def __init__(self, stand_in: str, find: Any) -> None:
        self.stand_in = f"{_PRELUDE}.{stand_in}"
        self._find = find
        # Compiled code is guarded by the identity of the lookup, so it has to last.
        self._lookups: dict[int, _Lookup] = {}

    def field(self, value: Any, name: str) -> Any:
        if id(value) not in self._lookups:
            self._lookups[id(value)] = _Lookup(functools.partial(self._find, value))
        return self._lookups[id(value)]


def _find_type(ffi: Any, spelling: str) -> Any:
    try:
        return ffi.typeof(spelling)
    except Exception as error:
        raise AttributeError(spelling) from error


def _find_member(library: Any, name: str) -> Any:
    member = getattr(library, name)
    try:
        find_address = getattr(type(library), "__addressof__", _ffi.addressof)
        address = find_address(library, name)
    except AttributeError:
        return member
    if not isinstance(address, _ffi.CData):
        return member
    ctype = _ffi.typeof(address)
    if ctype.kind == "function":
        return address
    return member if ctype.item.kind == "array" else _Variable(address)


_FFI = _WithLookup("FFI", _find_type)
_LIBRARY = _WithLookup("Library", _find_member)
ADAPTERS = with_stand_ins(
    {
        "cffi.api.FFI": _FFI,
        "_cffi_backend.FFI": _FFI,
        "cffi.api._make_ffi_library.<locals>.FFILibrary": _LIBRARY,
        "_cffi_backend.Lib": _LIBRARY,
        "_cffi_backend.CType": _Type(),
        "_cffi_backend._CDataBase": _Data(),
        _FUNCTION: _Data(),
        "_cffi_backend.LibFunction": _LibFunction(),
        "stellate._cffi._Lookup": _LookupAdapter(),
        "stellate._cffi._Variable": _VariableAdapter(),
    }
)
