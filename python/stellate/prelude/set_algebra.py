"""The operations that sets share with frozensets.

Each visits its operands in the order that CPython does, which decides the order of its result.
"""

from typing import Any

from .describing import describe
from .intrinsics import forget, is_instance, is_packed, name_of, same_object
from .set_table import EntryIterator, SetIterator, SetTable, element_hash, new_set


class SetAlgebra(SetTable):
    def __contains__(self, key: Any, /) -> bool:
        key = searchable(key)
        return self._find(forget(key), element_hash(key)) >= 0

    def _like(self) -> Any:
        """An empty set or frozenset. Operations never give an instance of a subclass."""
        return new_set(set if is_instance(self, set) else frozenset)

    def _copy(self) -> Any:
        result = self._like()
        result._merge(self)
        return result

    # Combining

    def union(self, *others: Any) -> Any:
        result = self._copy()
        for other in others:
            if not same_object(other, self):
                result._update(other)
        return result

    def intersection(self, *others: Any) -> Any:
        if not others:
            return self._copy()
        result = self._intersect(others[0])
        if not is_packed(others) or len(others) > 1:
            for other in others[1:]:
                result = result._intersect(other)
        return result

    def _intersect(self, other: Any) -> Any:
        if same_object(other, self):
            return self._copy()
        result = self._like()
        if not is_instance(other, (set, frozenset)):
            for key in other:
                code = element_hash(key)
                if self._find(key, code) >= 0:
                    result._add(key, code)
                    if result._length >= self._length:
                        break
        elif other._length > self._length:
            result._add_common(self, other)
        else:
            result._add_common(other, self)
        return result

    def _add_common(self, smaller: Any, larger: Any) -> None:
        for key, code in EntryIterator(smaller):
            if larger._find(key, code) >= 0:
                self._add(key, code)

    def difference(self, *others: Any) -> Any:
        if not others:
            return self._copy()
        result = self._without(others[0])
        for other in others[1:]:
            result._subtract(other)
        return result

    def _without(self, other: Any) -> Any:
        result = self._like()
        if (
            is_instance(other, (set, frozenset))
            or (is_instance(other, dict) and type(other) is dict)
        ) and self._length >> 2 <= other._length:
            for key, code in EntryIterator(self):
                if other._find(key, code) < 0:
                    result._add(key, code)
        else:
            result._merge(self)
            result._subtract(other)
        return result

    def _subtract(self, other: Any) -> None:
        if same_object(other, self):
            self._clear()
            return
        if is_instance(other, (set, frozenset)):
            if other._length >> 3 > self._length:
                other = self._intersect(other)
            for key, code in EntryIterator(other):
                self._discard(key, code)
        else:
            for key in other:
                self._discard(key, element_hash(key))
        self._sweep()

    def symmetric_difference(self, other: Any, /) -> Any:
        result = self._like()
        result._update(other)
        result._toggle(EntryIterator(self))
        return result

    _exclusive = symmetric_difference

    def _toggle(self, entries: Any) -> None:
        for key, code in entries:
            if not self._discard(key, code):
                self._add(key, code)

    def __or__(self, other: Any, /) -> Any:
        if not is_instance(other, (set, frozenset)):
            return NotImplemented
        result = self._copy()
        if other is not self:
            result._merge(other)
        return result

    _unite = __or__

    def __and__(self, other: Any, /) -> Any:
        return self._intersect(other) if is_instance(other, (set, frozenset)) else NotImplemented

    def __sub__(self, other: Any, /) -> Any:
        return self._without(other) if is_instance(other, (set, frozenset)) else NotImplemented

    def __xor__(self, other: Any, /) -> Any:
        if not is_instance(other, (set, frozenset)):
            return NotImplemented
        return self._exclusive(other)

    def __ror__(self, other: Any, /) -> Any:
        return other._unite(self) if is_instance(other, (set, frozenset)) else NotImplemented

    def __rand__(self, other: Any, /) -> Any:
        return other._intersect(self) if is_instance(other, (set, frozenset)) else NotImplemented

    def __rsub__(self, other: Any, /) -> Any:
        return other._without(self) if is_instance(other, (set, frozenset)) else NotImplemented

    def __rxor__(self, other: Any, /) -> Any:
        return other._exclusive(self) if is_instance(other, (set, frozenset)) else NotImplemented

    # Comparing

    def isdisjoint(self, other: Any, /) -> bool:
        if is_instance(other, (set, frozenset)) and other._length > self._length:
            return not other._holds_any(SetIterator(self))
        return not self._holds_any(other)

    def _holds_any(self, keys: Any) -> bool:
        for key in keys:
            if self._find(key, element_hash(key)) >= 0:
                return True
        return False

    def issubset(self, other: Any, /) -> bool:
        if is_instance(other, (set, frozenset)):
            return self._within(other)
        return self._within(set(other))

    def issuperset(self, other: Any, /) -> Any:
        if is_instance(other, (set, frozenset)):
            return other._within(self)
        for key in other:
            if self._find(key, element_hash(key)) < 0:
                return False
        return True

    def _within(self, other: Any) -> bool:
        if self._length > other._length:
            return False
        for key, code in EntryIterator(self):
            if other._find(key, code) < 0:
                return False
        return True

    def __eq__(self, other: Any, /) -> Any:
        if not is_instance(other, (set, frozenset)):
            return NotImplemented
        return self._length == other._length and self._within(other)

    def __ne__(self, other: Any, /) -> Any:
        if not is_instance(other, (set, frozenset)):
            return NotImplemented
        return self._length != other._length or not self._within(other)

    def __le__(self, other: Any, /) -> Any:
        return self._within(other) if is_instance(other, (set, frozenset)) else NotImplemented

    def __ge__(self, other: Any, /) -> Any:
        return other._within(self) if is_instance(other, (set, frozenset)) else NotImplemented

    def __lt__(self, other: Any, /) -> Any:
        if not is_instance(other, (set, frozenset)):
            return NotImplemented
        return self._length < other._length and self._within(other)

    def __gt__(self, other: Any, /) -> Any:
        if not is_instance(other, (set, frozenset)):
            return NotImplemented
        return self._length > other._length and other._within(self)

    def __repr__(self) -> str:
        cls: Any = type(self)
        name = name_of(cls)
        if self._length == 0:
            return name + "()"
        opening, closing = ("{", "}") if cls is set else (name + "({", "})")
        return describe(self, opening, closing, name + "(...)", map(repr, SetIterator(self)))


def searchable(key: Any) -> Any:
    """A set is looked for as the frozenset that equals it."""
    return frozenset(key) if is_instance(key, set) else key
