"""The subclasses of `dict` in `collections`."""

from typing import Any

from .describing import describe
from .dict_iterators import DELETED
from .dicts import dict
from .intrinsics import (
    PYTHON,
    buffer_get,
    buffer_set,
    check,
    is_callable,
    is_instance,
    keyword_items,
    machine_ints,
    name_of,
    type_error,
)
from .support import Missing, same

MIRRORS = "collections"


class defaultdict(dict):
    _factory: Any

    def __init__(self, factory: Any = None, source: Any = Missing, /, **keywords: Any) -> None:
        if factory is not None and not is_callable(factory):
            type_error("first argument must be callable or None")
        self._factory = factory
        dict.__init__(self, source, **keywords)

    @property
    def default_factory(self) -> Any:
        return self._factory

    @default_factory.setter
    def default_factory(self, factory: Any) -> None:
        self._factory = factory

    def __missing__(self, key: Any, /) -> Any:
        factory = self._factory
        if factory is None:
            raise KeyError(key)
        value = factory()
        self[key] = value
        return value

    def copy(self) -> Any:
        return type(self)(self._factory, self)

    __copy__ = copy

    def __or__(self, other: Any, /) -> Any:
        if not is_instance(other, dict):
            return NotImplemented
        return dict.__ior__(type(self)(self._factory, self), other)

    def __ror__(self, other: Any, /) -> Any:
        if not is_instance(other, dict):
            return NotImplemented
        return dict.__ior__(type(self)(self._factory, other), self)

    def __repr__(self) -> str:
        return f"{name_of(type(self))}({self._factory!r}, {dict.__repr__(self)})"


class Counter(dict):
    def __init__(self, iterable: Any = None, /, **keywords: Any) -> None:
        self.update(iterable, **keywords)

    def __missing__(self, key: Any, /) -> int:
        return 0

    def __delitem__(self, key: Any, /) -> None:
        if key in self:
            dict.__delitem__(self, key)

    def total(self) -> Any:
        return sum(self.values())

    def most_common(self, n: Any = None) -> Any:
        ranked = sorted(self.items(), key=_count_of, reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def elements(self) -> Any:
        return (key for key, count in self.items() for _ in range(count))

    def update(self, iterable: Any = None, /, **keywords: Any) -> None:
        if is_instance(iterable, dict):
            if self:
                self._add_counts(iterable.items())
            else:
                self._merge(iterable)
        elif iterable is not None:
            for key in iterable:
                self._count(key)
        if keyword_items(keywords):
            Counter.update(self, dict(**keywords))

    def _add_counts(self, pairs: Any) -> None:
        for key, count in pairs:
            self[key] = count + self.get(key, 0)

    def _count(self, key: Any) -> None:
        if type(self) is not Counter:
            self[key] = self.get(key, 0) + 1
            return
        code = hash(key)
        entry = self._find(key, code)
        if entry < 0:
            self._add(key, code, 1)
        else:
            buffer_set(self._values, entry, buffer_get(self._values, entry) + 1)

    def subtract(self, iterable: Any = None, /, **keywords: Any) -> None:
        if is_instance(iterable, dict):
            for key, count in iterable.items():
                self[key] = self.get(key, 0) - count
        elif iterable is not None:
            for key in iterable:
                self[key] = self.get(key, 0) - 1
        if keyword_items(keywords):
            Counter.subtract(self, dict(**keywords))

    def copy(self) -> Any:
        return type(self)(self)

    def __repr__(self) -> str:
        return f"{name_of(type(self))}({repr(dict(self.most_common())) if self else ''})"

    # A missing key counts as zero.

    def _count_pairs(self, other: Any) -> Any:
        return ((self[key], other[key]) for key in [*self, *other])

    def __eq__(self, other: Any, /) -> Any:
        if not is_instance(other, Counter):
            return NotImplemented
        return all(mine == theirs for mine, theirs in self._count_pairs(other))

    def __le__(self, other: Any, /) -> Any:
        if not is_instance(other, Counter):
            return NotImplemented
        return all(mine <= theirs for mine, theirs in self._count_pairs(other))

    def __ge__(self, other: Any, /) -> Any:
        return Counter.__le__(other, self) if is_instance(other, Counter) else NotImplemented

    def __ne__(self, other: Any, /) -> Any:
        return not self == other if is_instance(other, Counter) else NotImplemented

    def __lt__(self, other: Any, /) -> Any:
        return self <= other and self != other if is_instance(other, Counter) else NotImplemented

    def __gt__(self, other: Any, /) -> Any:
        return self >= other and self != other if is_instance(other, Counter) else NotImplemented

    # Arithmetic keeps only the positive counts.

    def __add__(self, other: Any, /) -> Any:
        return _combine(self, other, lambda mine, theirs: mine + theirs)

    def __sub__(self, other: Any, /) -> Any:
        return _combine(self, other, lambda mine, theirs: mine - theirs)

    def __or__(self, other: Any, /) -> Any:
        return _combine(self, other, lambda mine, theirs: theirs if mine < theirs else mine)

    def __and__(self, other: Any, /) -> Any:
        return _combine(self, other, lambda mine, theirs: mine if mine < theirs else theirs)

    def __pos__(self) -> Any:
        return Counter(self)._drop_unless_positive()

    def __neg__(self) -> Any:
        return Counter() - self

    def __iadd__(self, other: Any, /) -> Any:
        for key, count in other.items():
            self[key] += count
        return self._drop_unless_positive()

    def __isub__(self, other: Any, /) -> Any:
        for key, count in other.items():
            self[key] -= count
        return self._drop_unless_positive()

    def __ior__(self, other: Any, /) -> Any:
        for key, count in other.items():
            if count > self[key]:
                self[key] = count
        return self._drop_unless_positive()

    def __iand__(self, other: Any, /) -> Any:
        for key, count in self.items():
            if other[key] < count:
                self[key] = other[key]
        return self._drop_unless_positive()

    def _drop_unless_positive(self) -> Any:
        for entry in range(self._used):
            if buffer_get(self._hashes, entry) != DELETED:
                if not buffer_get(self._values, entry) > 0:
                    self._delete(entry)
        return self


def _count_of(pair: Any) -> Any:
    return pair[1]


def _combine(left: Any, right: Any, operation: Any) -> Any:
    if not is_instance(right, Counter):
        return NotImplemented
    result = Counter()
    for key in [*left, *[key for key in right if key not in left]]:
        count = operation(left[key], right[key])
        if count > 0:
            result[key] = count
    return result


@machine_ints
class OrderedDict(dict):
    """Moving a key to the front takes time in proportion to the length."""

    def __init__(self, source: Any = (), /, **keywords: Any) -> None:
        self.update(source, **keywords)

    def update(self, source: Any = (), /, **keywords: Any) -> None:
        for key, value in source.items() if is_instance(source, dict) else source:
            self[key] = value
        for key, value in keyword_items(keywords):
            self[key] = value

    def move_to_end(self, key: Any, last: Any = True) -> None:
        code = hash(key)
        entry = self._find(key, code)
        if entry < 0:
            raise KeyError(key)
        stored, value = buffer_get(self._keys, entry), buffer_get(self._values, entry)
        self._delete(entry)
        if last:
            self._add(stored, code, value)
        else:
            others = list(dict.items(self))
            dict.clear(self)
            self._store(stored, value)
            self._store_all(others)

    def popitem(self, last: Any = True) -> Any:
        check(self._length > 0, KeyError, "dictionary is empty")
        if last:
            return dict.popitem(self)
        entry = 0
        while buffer_get(self._hashes, entry) == DELETED:
            entry += 1
        item = buffer_get(self._keys, entry), buffer_get(self._values, entry)
        self._delete(entry)
        # Compacting costs the length, so it pays once the gap has grown to the root of that.
        if entry * entry > 64 * self._length + 64 and self._mask >= 0:
            self._make_room()
        return item

    def copy(self) -> Any:
        return type(self)(self)

    def __or__(self, other: Any, /) -> Any:
        return dict.__ior__(self.copy(), other) if is_instance(other, dict) else NotImplemented

    def __ror__(self, other: Any, /) -> Any:
        return dict.__ior__(type(self)(other), self) if is_instance(other, dict) else NotImplemented

    def __eq__(self, other: Any, /) -> Any:
        if not is_instance(other, OrderedDict):
            return dict.__eq__(self, other)
        return self._equals(other) and all(map(same, self, other))

    def __ne__(self, other: Any, /) -> Any:
        return not OrderedDict.__eq__(self, other) if is_instance(other, dict) else NotImplemented

    def __repr__(self) -> str:
        opening = name_of(type(self)) + "("
        if not self:
            return opening + ")"
        if PYTHON >= (3, 12):
            pairs = (f"{key!r}: {value!r}" for key, value in self.items())
            return describe(self, opening + "{", "})", "...", pairs)
        return describe(self, opening + "[", "])", "...", map(repr, self.items()))
