"""Calls to the entries of `scipy.special.cython_special`, for real arguments.

The variant is the entry's name and its overloads. Each has the demands on its arguments, the format
of its result, and the formats of its parameters. Cython picks an overload by the exact kind of the
arguments whose type varies ("float", "int"), and converts the others ("real", "index").
"""

from typing import Any

from ..intrinsics import (
    call_pointer,
    each_type,
    has_method,
    is_instance,
    type_error,
    unsupported,
    variant_of,
)
from ..support import index
from .numbers import is_real


class Function:
    # One for each overload.
    _addresses: Any

    def __call__(self, *arguments: Any) -> Any:
        return each_type(_call, self, *arguments)


def _call(function: Any, *arguments: Any) -> Any:
    name, overloads = variant_of(function)
    return _try_overloads(name, overloads, function._addresses, arguments)


def _try_overloads(name: str, overloads: Any, addresses: Any, arguments: Any) -> Any:
    if len(overloads) == 0:
        type_error("`" + name + "` has no signature for these arguments")
    demands, result, formats = overloads[0]
    if len(demands) < len(arguments) < len(formats):
        unsupported("compiled code cannot pass the optional argument of `" + name + "`")
    if len(demands) != len(arguments) or not _are_met(demands, arguments):
        return _try_overloads(name, overloads[1:], addresses[1:], arguments)
    return call_pointer(result, formats, addresses[0], *_converted(formats, arguments))


def _are_met(demands: Any, arguments: Any) -> bool:
    if len(demands) == 0:
        return True
    return _is_met(demands[0], arguments[0]) and _are_met(demands[1:], arguments[1:])


def _is_met(demand: str, argument: Any) -> bool:
    if is_instance(argument, complex):
        unsupported("compiled code calls `cython_special` only with real arguments")
    if demand == "float":
        return is_instance(argument, float)
    if demand == "int":
        return is_instance(argument, int)
    return is_real(argument) if demand == "real" else has_method(argument, "__index__")


def _converted(formats: Any, arguments: Any) -> Any:
    """Cython's own parameters follow the arguments, and zero suits them all."""
    if len(formats) == 0:
        return ()
    if len(arguments) == 0:
        return (0, *_converted(formats[1:], ()))
    value = float(arguments[0]) if formats[0] == "f64" else index(arguments[0])
    return (value, *_converted(formats[1:], arguments[1:]))
