"""What `bytes`, `bytearray` and `array.array` share: each keeps its numbers in a list."""

from typing import Any

from .intrinsics import allocate, forget, is_instance, variant_of


class NumberList:
    _numbers: Any
    _is_changed: bool
    # Whether another value is of a kind that can be compared with this one, or joined to it.
    _is_alike: Any

    def _like(self, numbers: Any) -> Any:
        return holding(type(self), variant_of(self), numbers)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, key: Any, /) -> Any:
        if is_instance(key, slice):
            return self._like(self._numbers[key])
        if is_instance(key, int) and not -len(self) <= key < len(self):
            raise IndexError(self._name() + "index out of range")
        return self._numbers[key]

    def _name(self, assigning: bool = False) -> str:
        """How messages about indices start."""
        return ""

    def __iter__(self) -> Any:
        return iter(self._numbers)

    def __mul__(self, count: Any, /) -> Any:
        return self._like(self._numbers.__rmul__(count))

    __rmul__ = __mul__

    def __eq__(self, other: Any, /) -> Any:
        if not self._is_alike(other):
            return NotImplemented
        pairs = zip(self._numbers, other._numbers, strict=True)
        return len(self) == len(other) and all(mine == theirs for mine, theirs in pairs)

    def __ne__(self, other: Any, /) -> Any:
        return not self == other if self._is_alike(other) else NotImplemented


class MutableNumberList(NumberList):
    # The value as it is stored, or an error.
    _convert: Any
    # The list of numbers in a value that is assigned to a slice.
    _run: Any

    def _changing(self) -> Any:
        self._is_changed = True
        return self._numbers

    def __setitem__(self, key: Any, value: Any, /) -> None:
        if is_instance(key, slice):
            numbers = self._run(value)
            if numbers:
                self._changing()[key] = numbers
            else:
                del self._changing()[key]
            return
        if is_instance(key, int) and not -len(self) <= key < len(self):
            raise IndexError(self._name(assigning=True) + "index out of range")
        self._changing()[key] = self._convert(value)

    def __delitem__(self, key: Any, /) -> None:
        del self._changing()[key]

    def append(self, value: Any, /) -> None:
        self._changing().append(self._convert(value))

    def insert(self, position: Any, value: Any, /) -> None:
        self._changing().insert(position, self._convert(value))

    def pop(self, position: Any = -1, /) -> Any:
        if not self._numbers:
            raise IndexError("pop from empty " + type(self).__name__)
        return self._changing().pop(position)

    def reverse(self) -> None:
        self._changing().reverse()

    def __imul__(self, count: Any, /) -> Any:
        self._changing()[:] = self._numbers.__rmul__(count)
        return self

    def __copy__(self) -> Any:
        return self._like(self._numbers.copy())

    def __deepcopy__(self, memo: Any, /) -> Any:
        return self.__copy__()


def holding(cls: Any, variant: Any, numbers: Any) -> Any:
    """An instance that takes over the list."""
    self = allocate(cls, variant)
    self._numbers = numbers
    self._is_changed = False
    return self


def bytes_from_text(text: str) -> Any:
    """A literal, which the front end spells with a character for each byte."""
    return holding(bytes, None, [ord(letter) for letter in forget(text)])
