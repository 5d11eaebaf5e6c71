"""`array`."""

from typing import Any

from .floats import as_float
from .intrinsics import (
    call_host,
    forget,
    is_instance,
    is_known,
    narrow,
    rarely,
    type_error,
    unsupported,
    variant_of,
)
from .number_lists import MutableNumberList, holding
from .support import as_integer

MIRRORS = "array"

# Each type of integer, with its bounds.
_INTEGERS = (
    ("b", -0x80, 0x7F),
    ("B", 0, 0xFF),
    ("h", -0x8000, 0x7FFF),
    ("H", 0, 0xFFFF),
    ("i", -0x8000_0000, 0x7FFF_FFFF),
    ("I", 0, 0xFFFF_FFFF),
    ("l", -0x8000_0000_0000_0000, 0x7FFF_FFFF_FFFF_FFFF),
    ("q", -0x8000_0000_0000_0000, 0x7FFF_FFFF_FFFF_FFFF),
    ("L", 0, 0xFFFF_FFFF_FFFF_FFFF),
    ("Q", 0, 0xFFFF_FFFF_FFFF_FFFF),
)


def _checked(number: Any, code: str, types: Any) -> Any:
    if len(types) == 0:
        unsupported("in compiled code an `array.array` holds only numbers")
    if types[0][0] != code:
        return _checked(number, code, types[1:])
    if not types[0][1] <= number <= types[0][2]:
        rarely()
        # The interpreter words the error, which differs for each type.
        call_host("nothing", None, "array.array", code, (number,))
    return number


class array(MutableNumberList):
    """Holds numbers, has a constant type code, and is copied into compiled code like a list."""

    __hash__: Any = None

    def __new__(cls, typecode: str, initializer: Any = (), /) -> Any:
        if cls is not array or not is_known(typecode):
            unsupported("compiled code creates an `array.array` only from a constant type code")
        if is_instance(initializer, (str, bytes, bytearray)):
            unsupported("compiled code cannot fill an `array.array` from a {}", initializer)
        self = holding(cls, typecode, [])
        for value in initializer:
            self.append(value)
        return self

    @property
    def typecode(self) -> Any:
        return variant_of(self)

    def _name(self, assigning: bool = False) -> str:
        return "array assignment " if assigning else "array "

    def _is_alike(self, other: Any) -> bool:
        return is_instance(other, array)

    def _convert(self, value: Any) -> Any:
        if self.typecode == "d":
            return forget(as_float(value))
        if self.typecode == "f":
            return narrow("f32", forget(as_float(value)))
        return _checked(forget(as_integer(value)), self.typecode, _INTEGERS)

    def _run(self, values: Any) -> Any:
        if not is_instance(values, array) or values.typecode != self.typecode:
            type_error("bad argument type for built-in operation")
        return values._numbers.copy()

    def extend(self, values: Any, /) -> None:
        if is_instance(values, array):
            self._changing().extend(self._run(values))
        else:
            for value in values:
                self.append(value)

    def __add__(self, other: Any, /) -> Any:
        return self._like(self._numbers + self._run(other))

    def __iadd__(self, other: Any, /) -> Any:
        self._changing().extend(self._run(other))
        return self

    def __contains__(self, value: Any, /) -> bool:
        return any(number == value for number in self._numbers)

    def count(self, value: Any, /) -> int:
        return sum(1 for number in self._numbers if number == value)

    def index(self, value: Any, /) -> int:
        """Takes no bounds."""
        for position, number in enumerate(self._numbers):
            if number == value:
                return position
        raise ValueError("array.index(x): x not in array")

    def tolist(self) -> Any:
        return self._numbers.copy()

    def __repr__(self) -> str:
        if not self._numbers:
            return f"array({self.typecode!r})"
        return f"array({self.typecode!r}, {self._numbers!r})"
