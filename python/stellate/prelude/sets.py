"""`set` and `frozenset`."""

from typing import Any

from .intrinsics import (
    forget,
    is_instance,
    same_object,
    shift_left,
    unsigned_shift_right,
    wrapping_add,
    wrapping_mul,
)
from .set_algebra import SetAlgebra, searchable
from .set_table import EntryIterator, element_hash, new_set
from .support import Missing

MIRRORS = "builtins"


class set(SetAlgebra):
    """The order is our own if a hash depends on an address or on a string."""

    __hash__: Any = None

    def __new__(cls, /, *args: Any, **keywords: Any) -> Any:
        return new_set(cls)

    def __init__(self, values: Any = Missing, /) -> None:
        if self._fill:
            self._clear()
        if values is not Missing:
            self._update(values)

    def copy(self) -> Any:
        return self._copy()

    def add(self, key: Any, /) -> None:
        self._add(forget(key), element_hash(key))

    def discard(self, key: Any, /) -> None:
        sought = searchable(key)
        self._discard(forget(sought), element_hash(sought))

    def remove(self, key: Any, /) -> None:
        sought = searchable(key)
        if not self._discard(forget(sought), element_hash(sought)):
            raise KeyError(key)

    def pop(self) -> Any:
        return self._pop()

    def clear(self) -> None:
        self._clear()

    def update(self, *others: Any) -> None:
        for other in others:
            self._update(other)

    def intersection_update(self, *others: Any) -> None:
        self._take_table(set.intersection(self, *others))

    def difference_update(self, *others: Any) -> None:
        for other in others:
            self._subtract(other)

    def symmetric_difference_update(self, other: Any, /) -> None:
        if same_object(other, self):
            self._clear()
        elif is_instance(other, (set, frozenset)):
            self._toggle(EntryIterator(other))
        elif is_instance(other, dict) and type(other) is dict:
            self._toggle((key, element_hash(key)) for key in other)
        else:
            self._toggle(EntryIterator(set(other)))

    def __ior__(self, other: Any, /) -> Any:
        if not is_instance(other, (set, frozenset)):
            return NotImplemented
        self._merge(other)
        return self

    def __iand__(self, other: Any, /) -> Any:
        if not is_instance(other, (set, frozenset)):
            return NotImplemented
        self._take_table(self._intersect(other))
        return self

    def __isub__(self, other: Any, /) -> Any:
        if not is_instance(other, (set, frozenset)):
            return NotImplemented
        self._subtract(other)
        return self

    def __ixor__(self, other: Any, /) -> Any:
        if not is_instance(other, (set, frozenset)):
            return NotImplemented
        set.symmetric_difference_update(self, other)
        return self


class frozenset(SetAlgebra):
    """The order is our own if a hash depends on an address or on a string."""

    def __new__(cls, values: Any = Missing, /) -> Any:
        if cls is frozenset and is_instance(values, frozenset) and type(values) is frozenset:
            return values
        self = new_set(cls)
        if values is not Missing:
            self._update(values)
        return self

    def copy(self) -> Any:
        return frozenset(self)

    def __hash__(self) -> int:
        # CPython's formula, since it decides the order of a set of frozensets.
        state = wrapping_mul(self._length + 1, 1927868237)
        for _, code in EntryIterator(self):
            state ^= wrapping_mul(code ^ 89869747 ^ shift_left(code, 16), 3644798167)
        state ^= unsigned_shift_right(state, 11) ^ unsigned_shift_right(state, 25)
        state = wrapping_add(wrapping_mul(state, 69069), 907133923)
        return 590923713 if state == -1 else state
