"""Calls to ctypes functions.

The variant is the function's name, why it cannot be called or None, the result, the parameters,
and the formats in which those are passed. A result or a parameter is one of:

- ("void",)
- ("value", format, simple class)
- ("pointer", class of the target)
- ("array", scalar class or None, rank or None, shape or None, flags), from `ndpointer`
"""

from ctypes import c_int
from typing import Any

from ..intrinsics import (
    call_pointer,
    has_attribute,
    has_method,
    is_foreign,
    is_instance,
    is_subclass,
    load,
    low_word,
    type_error,
    unsupported,
    variant_of,
)
from .ctypes_data import (
    Data,
    Instance,
    Pointer,
    as_address,
    can_convert,
    make,
    reject,
    target_of,
    to_c,
    to_python,
)
from .ndpointers import is_acceptable


class Function:
    _address: Any
    _original: Any

    def __call__(self, *arguments: Any) -> Any:
        name, obstacle, result, parameters, formats = variant_of(self)
        if obstacle is not None:
            unsupported("cannot call the C function `" + name + "`: " + obstacle)
        if parameters is None and len(arguments) == 0 and result[-1] is not c_int:
            parameters, formats = (), ()
        if parameters is None:
            unsupported(
                "the C function `" + name + "` has no declared signature; declare it outside "
                "compiled code, with its real types, as in `" + name + ".argtypes = ["
                + _guess_types(arguments) + "]; " + name + ".restype = ctypes.c_double`"
            )  # fmt: skip
        if len(arguments) < len(parameters):
            type_error("the C function `" + name + "` takes more arguments")
        if len(arguments) > len(parameters):
            unsupported("the C function `" + name + "` has more arguments than `argtypes` declares")
        values = self._convert_all(parameters, arguments, 0)
        if result[0] == "void":
            call_pointer("void", formats, self._address, *values)
            return None
        if result[0] == "pointer":
            address = call_pointer("address", formats, self._address, *values)
            return make(Pointer, result[1], address, None)
        format = result[1]
        raw = call_pointer("u8" if format == "bool" else format, formats, self._address, *values)
        return to_python(format, raw)

    def _convert_all(self, parameters: Any, arguments: Any, position: int) -> Any:
        if len(arguments) == 0:
            return ()
        if is_foreign(arguments[0]):
            unsupported("compiled code cannot pass a '{}' to C", arguments[0])
        value = _convert(parameters[0], arguments[0])
        if value is None:
            reject(self._original, position, arguments[0])
        return (value, *self._convert_all(parameters[1:], arguments[1:], position + 1))


def _convert(parameter: Any, argument: Any) -> Any:
    """The value to pass, or None if ctypes rejects the argument."""
    if parameter[0] == "array":
        return argument._data if is_acceptable(argument, *parameter[1:]) else None
    if parameter[0] == "pointer":
        if argument is None or (is_instance(argument, Data) and _holds(argument, parameter[1])):
            return as_address(None) if argument is None else argument._address
    elif parameter[1] == "address":
        return as_address(argument)
    elif is_instance(argument, Instance) and _holds(argument, parameter[2]):
        return _widened(load(parameter[1], argument._address, 0))
    elif can_convert(parameter[1], argument):
        return _widened(to_c(parameter[1], argument))
    if has_attribute(argument, "_as_parameter_"):
        return _convert(parameter, argument._as_parameter_)
    return None


def _holds(data: Any, cls: Any) -> bool:
    return target_of(data) is not None and is_subclass(target_of(data), cls)


def _widened(value: Any) -> Any:
    return low_word(value) if is_instance(value, bool) else value


def _guess_types(arguments: Any) -> Any:
    if len(arguments) == 0:
        return ""
    separator = ", " if len(arguments) > 1 else ""
    return _guess_type(arguments[0]) + separator + _guess_types(arguments[1:])


def _guess_type(argument: Any) -> Any:
    if is_instance(argument, float):
        return "ctypes.c_double"
    if has_attribute(argument, "strides") and not has_method(argument, "__round__"):
        return "np.ctypeslib.ndpointer(np." + argument.dtype.name + ")"
    return "ctypes.c_long" if has_method(argument, "__index__") else "ctypes.c_void_p"
