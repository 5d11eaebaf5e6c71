"""`bytes` and `bytearray`, as sequences of small numbers."""

from typing import Any

from .intrinsics import call_host, check, forget, has_method, is_instance, type_error, unsupported
from .number_lists import MutableNumberList, NumberList, holding
from .support import clamped_index

MIRRORS = "builtins"

_BAD_BYTE = "byte must be in range(0, 256)"


def _byte(value: Any, message: str = _BAD_BYTE) -> int:
    if not has_method(value, "__index__"):
        type_error("'{}' object cannot be interpreted as an integer", value)
    number: int = forget(clamped_index(value))
    check(0 <= number < 256, ValueError, message)
    return number


def _numbers_from(source: Any, message: str) -> Any:
    if is_instance(source, _Bytes):
        return source._numbers.copy()
    if is_instance(source, (str, NumberList)) or has_method(source, "__array_ufunc__"):
        unsupported("compiled code makes bytes of a count or of ints, not of a {}", source)
    if has_method(source, "__index__"):
        check(source >= 0, ValueError, "negative count")
        return [forget(0)] * source
    return [_byte(item, message) for item in source]


class _Bytes(NumberList):
    def _is_alike(self, other: Any) -> bool:
        return is_instance(other, _Bytes)

    def __add__(self, other: Any, /) -> Any:
        if not is_instance(other, _Bytes):
            unsupported("compiled code cannot join a {} to bytes", other)
        return self._like(self._numbers + other._numbers)

    def __lt__(self, other: Any, /) -> Any:
        return self._numbers < other._numbers if self._is_alike(other) else NotImplemented

    def __le__(self, other: Any, /) -> Any:
        return self._numbers <= other._numbers if self._is_alike(other) else NotImplemented

    def __gt__(self, other: Any, /) -> Any:
        return self._numbers > other._numbers if self._is_alike(other) else NotImplemented

    def __ge__(self, other: Any, /) -> Any:
        return self._numbers >= other._numbers if self._is_alike(other) else NotImplemented

    def __contains__(self, sought: Any, /) -> Any:
        return self.find(sought) >= 0

    def _text(self) -> str:
        return "".join([chr(number) for number in self._numbers])

    def count(self, sought: Any, /) -> Any:
        """Takes no bounds."""
        if is_instance(sought, _Bytes):
            return self._text().count(sought._text())
        return self._numbers.count(_byte(sought))

    def find(self, sought: Any, start: Any = None, end: Any = None, /) -> Any:
        if is_instance(sought, _Bytes):
            return self._text().find(sought._text(), start, end)
        number = _byte(sought)
        for position in range(len(self))[start:end]:
            if self._numbers[position] == number:
                return position
        return -1

    def index(self, sought: Any, start: Any = None, end: Any = None, /) -> Any:
        position = self.find(sought, start, end)
        check(position >= 0, ValueError, "subsection not found")
        return position

    def hex(self) -> str:
        """Takes no separator."""
        return "".join([format(number, "02x") for number in self._numbers])

    def decode(self, encoding: Any = "utf-8", errors: Any = "strict") -> Any:
        whole = holding(bytes, None, self._numbers.copy())
        return call_host("nothing", forget(""), "builtins.bytes.decode", whole, encoding, errors)

    def __repr__(self) -> Any:
        return call_host("nothing", forget(""), "builtins.ascii", self[:])

    def __str__(self) -> Any:
        return repr(self)


class bytes(_Bytes):
    """Made of a count, of ints or of other bytes. Has few of the methods that treat it as text."""

    def __new__(cls, source: Any = 0) -> Any:
        if cls is not bytes:
            unsupported("compiled code cannot create an instance of a subclass of bytes")
        return holding(cls, None, _numbers_from(source, "bytes must be in range(0, 256)"))

    def __hash__(self) -> int:
        return hash(tuple(self._numbers))

    def __copy__(self, /, *memo: Any) -> Any:
        return self

    __deepcopy__ = __copy__


class bytearray(_Bytes, MutableNumberList):
    """Has the limits of `bytes`."""

    __hash__: Any = None

    def __new__(cls, source: Any = 0) -> Any:
        if cls is not bytearray:
            unsupported("compiled code cannot create an instance of a subclass of bytearray")
        return holding(cls, None, _numbers_from(source, _BAD_BYTE))

    def __init__(self, source: Any = 0) -> None:
        pass

    def _name(self, assigning: bool = False) -> str:
        return "bytearray "

    def _convert(self, value: Any) -> int:
        return _byte(value)

    def _run(self, values: Any) -> Any:
        if is_instance(values, (int, float, str)):
            type_error("can assign only bytes, buffers, or iterables of ints in range(0, 256)")
        return _numbers_from(values, _BAD_BYTE)

    def extend(self, values: Any, /) -> None:
        self._changing().extend(self._run(values))

    def __iadd__(self, other: Any, /) -> Any:
        if not is_instance(other, _Bytes):
            unsupported("compiled code cannot join a {} to bytes", other)
        self.extend(other)
        return self

    def clear(self) -> None:
        self._changing().clear()

    def copy(self) -> Any:
        return self[:]
