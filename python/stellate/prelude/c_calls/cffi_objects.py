"""cffi's `FFI`, libraries, functions and pointers.

A C type is described by a known tuple of:

- its kind: "void", "number", "pointer", "array", or "opaque" for the rest
- its name, as cffi spells it
- its format, or None
- the description of its items, or None
- its size in bytes, or the length of an array; -1 if that is open
"""

from typing import Any

from ..intrinsics import (
    address_to_int,
    allocate,
    call_pointer,
    check,
    get_attribute,
    has_method,
    int_to_address,
    is_foreign,
    is_instance,
    load,
    machine_ints,
    new_memory,
    offset,
    store,
    type_error,
    unsupported,
    variant_of,
)
from ..support import index
from .ctypes_data import reject
from .numbers import from_c, is_floating, is_real, wrapped

_KIND = 0
_NAME = 1
_FORMAT = 2
_ITEM = 3
_SIZE = 4


class Type:
    """The variant is the description."""

    _ctype: Any


class Library:
    # A module of the library's functions and constants, and of a `Variable` for each variable.
    _members: Any

    def __getattr__(self, name: str) -> Any:
        member = get_attribute(self._members, name)
        return member._pointer[0] if is_instance(member, Variable) else member

    def __setattr__(self, name: str, value: Any) -> None:
        member = get_attribute(self._members, name)
        if not is_instance(member, Variable):
            unsupported("`" + name + "` is not a variable of the library")
        member._pointer[0] = value


class Variable:
    _pointer: Any


class Function:
    """The variant is why it cannot be called or None, the result, the parameters and formats."""

    _address: Any
    _ctype: Any
    _result_ctype: Any

    def __call__(self, *arguments: Any) -> Any:
        obstacle, result, parameters, formats = variant_of(self)
        if obstacle is not None:
            unsupported("cannot call this C function: " + obstacle)
        if len(arguments) != len(parameters):
            type_error("this C function takes another number of arguments")
        values = self._convert_all(parameters, arguments, 0)
        if result[_KIND] == "void":
            call_pointer("void", formats, self._address, *values)
            return None
        format = result[_FORMAT]
        raw = call_pointer("u8" if format == "bool" else format, formats, self._address, *values)
        if result[_KIND] == "pointer":
            return _pointer(result, self._result_ctype, raw, -1, None)
        return from_c(format, raw)

    def _convert_all(self, parameters: Any, arguments: Any, position: int) -> Any:
        if len(arguments) == 0:
            return ()
        value = _convert(parameters[0], arguments[0])
        if value is None:
            reject(self._ctype, position, arguments[0])
        return (value, *self._convert_all(parameters[1:], arguments[1:], position + 1))


def _convert(ctype: Any, value: Any) -> Any:
    """The value as C takes it, or None if cffi rejects it."""
    if is_foreign(value) or is_instance(value, (list, tuple, str)):
        unsupported("compiled code cannot pass a '{}' to C", value)
    if ctype[_KIND] == "pointer":
        is_compatible = is_instance(value, Pointer) and _can_point(ctype, variant_of(value))
        return value._address if is_compatible else None
    format = ctype[_FORMAT]
    if is_floating(format):
        return float(value) if is_real(value) else None
    if is_instance(value, float) or not has_method(value, "__int__"):
        return None
    number = int(value)
    word = wrapped("u8" if format == "bool" else format, number)
    fits = 0 <= number <= 1 if format == "bool" else from_c(format, word) == number
    return word if fits else None


def _can_point(wanted: Any, given: Any) -> Any:
    target, actual = wanted[_ITEM][_NAME], given[_ITEM][_NAME]
    return target == actual or target == "void" or actual == "void"


def _pointer(description: Any, ctype: Any, address: Any, length: int, owner: Any) -> Any:
    pointer = allocate(Pointer, description)
    pointer._ctype = ctype
    pointer._address = address
    pointer._length = length
    pointer._owner = owner
    return pointer


@machine_ints
class Pointer:
    """A pointer or an array. Only items that are numbers can be read and written."""

    _address: Any
    _ctype: Any
    # How many items there are, or -1 if nothing says so.
    _length: int
    # The array or pointer that it was made from, True if it owns its memory, or None.
    _owner: Any

    def __getitem__(self, key: int) -> Any:
        format = _item_format(self)
        return from_c(format, load(format, self._locate(key), 0))

    def __setitem__(self, key: int, value: Any) -> None:
        format, place = _item_format(self), self._locate(key)
        raw = _convert(variant_of(self)[_ITEM], value)
        if raw is None:
            reject(self._ctype, 0, value)
        store("u8" if format == "bool" else format, place, 0, raw)

    def _locate(self, key: int) -> Any:
        ctype, position = variant_of(self), index(key)
        named = "cdata '" + ctype[_NAME] + "'"
        if ctype[_KIND] == "array":
            check(position >= 0, IndexError, "negative index")
            message = "index too large for " + named + " (expected {} < {})"
            check(position < self._length, IndexError, message, position, self._length)
        else:
            is_inside = self._length < 0 or position == 0
            check(is_inside, IndexError, named + " can only be indexed by 0")
            check(bool(self), RuntimeError, "cannot dereference null pointer from " + named)
        return offset(self._address, position * ctype[_ITEM][_SIZE])

    def __len__(self) -> int:
        if variant_of(self)[_KIND] != "array":
            type_error("a cffi pointer has no len()")
        return self._length

    def __iter__(self) -> Any:
        return (self[position] for position in range(len(self)))

    def __bool__(self) -> bool:
        return address_to_int(self._address) != 0

    def __eq__(self, other: Any) -> Any:
        if not is_instance(other, Pointer):
            return NotImplemented
        return address_to_int(self._address) == address_to_int(other._address)

    def __repr__(self) -> str:
        unsupported("compiled code cannot turn a cffi pointer into text")


def _item_format(pointer: Any) -> Any:
    item = variant_of(pointer)[_ITEM]
    if item[_KIND] != "number":
        unsupported("compiled code can only pass a pointer to '" + item[_NAME] + "' on to C")
    return item[_FORMAT]


@machine_ints
class FFI:
    # A module with a `Type` for every spelling of a C type.
    _types: Any

    @property
    def NULL(self) -> Any:
        return self.cast("void *", 0)

    def cast(self, cdecl: str, source: Any) -> Any:
        """Only to a pointer, from a pointer or an integer."""
        kind = self._parse(cdecl)
        if variant_of(kind)[_KIND] != "pointer":
            unsupported("compiled code can only cast to a pointer")
        if is_instance(source, Pointer):
            return _pointer(variant_of(kind), kind._ctype, source._address, -1, source)
        return _pointer(variant_of(kind), kind._ctype, int_to_address(index(source)), -1, None)

    def from_buffer(
        self, cdecl: Any, python_buffer: Any = None, require_writable: bool = False
    ) -> Any:
        """Only from a NumPy array."""
        if python_buffer is None:
            return self.from_buffer("char[]", cdecl, require_writable)
        kind, array = self._parse(cdecl), python_buffer
        ctype = variant_of(kind)
        if ctype[_KIND] == "array" and ctype[_SIZE] >= 0:
            unsupported("leave the length of the array type open, as in 'double[]'")
        check(
            array._writable or not require_writable, ValueError, "buffer source array is read-only"
        )
        check(array.flags.c_contiguous, ValueError, "ndarray is not C-contiguous")
        length = array.nbytes // ctype[_ITEM][_SIZE] if ctype[_KIND] == "array" else -1
        return _pointer(ctype, kind._ctype, array._data, length, array)

    def new(self, cdecl: str, init: Any = None) -> Any:
        """The initial value is a number, or the length of an array."""
        kind = self._parse(cdecl)
        ctype = variant_of(kind)
        if ctype[_ITEM][_SIZE] < 0:
            type_error("cannot instantiate ctype '" + ctype[_NAME] + "' of unknown size")
        is_open = ctype[_KIND] == "array" and ctype[_SIZE] < 0
        if ctype[_KIND] == "array" and not is_open and init is not None:
            unsupported("compiled code cannot initialise a new cffi array; assign its items")
        length = index(init) if is_open else ctype[_SIZE] if ctype[_KIND] == "array" else 1
        check(length >= 0, ValueError, "negative array length")
        check(length < 1 << 40, MemoryError, "")
        made = _pointer(ctype, kind._ctype, new_memory(length * ctype[_ITEM][_SIZE]), length, True)
        if not is_open and init is not None:
            made[0] = init
        return made

    def _parse(self, cdecl: Any) -> Any:
        kind = cdecl if is_instance(cdecl, Type) else get_attribute(self._types, cdecl)
        if variant_of(kind)[_ITEM] is None:
            unsupported("compiled code needs a pointer or an array type here")
        return kind
