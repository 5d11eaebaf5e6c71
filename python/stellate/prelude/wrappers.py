"""What the decorators of `functools` make of a function."""

from enum import Enum
from typing import Any

from .arguments import forget_all
from .intrinsics import (
    bind,
    buffer_get,
    each_type,
    has_method,
    is_instance,
    is_packed,
    keyword_items,
    unsupported,
)
from .support import class_of


class Wrapper:
    """A function that goes by the name of the one that it wraps."""

    def __init__(self, function: Any, wrapped: Any) -> None:
        self._function = function
        self._wrapped = wrapped

    @property
    def __wrapped__(self) -> Any:
        return self._wrapped

    @property
    def __name__(self) -> Any:
        return self._wrapped.__name__

    def __getattr__(self, name: str) -> Any:
        if not hasattr(self._function, name) and hasattr(self._wrapped, name):
            raise NotImplementedError(f"in compiled code `wraps` does not pass on `.{name}`")
        return getattr(self._function, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._function, name, value)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else bind(self, instance)

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self._function(*args, **keywords)


class _Cache(Wrapper):
    _look_up: Any

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        if keyword_items(keywords):
            unsupported("compiled code cannot pass keywords to a cached function")
        return self._look_up(forget_all(args))

    def __getattr__(self, name: str) -> Any:
        unsupported("compiled code cannot use `." + name + "` of a cached function")

    def __setattr__(self, name: str, value: Any) -> None:
        self.__getattr__(name)

    def cache_info(self) -> Any:
        unsupported("compiled code does not count the hits and misses of a cache")


def _key(args: Any) -> Any:
    """The same key as CPython's."""
    if is_packed(args) and len(args) == 1 and (type(args[0]) is int or type(args[0]) is str):
        return args[0]
    return args


class Memoized(_Cache):
    """A cache without a limit."""

    def __init__(self, function: Any) -> None:
        self._function = self._wrapped = function
        self._results: Any = {}

    def _look_up(self, args: Any) -> Any:
        results, key = self._results, _key(args)
        entry = results._find(key, hash(key))
        if entry >= 0:
            return buffer_get(results._values, entry)
        result = results[key] = self._function(*args)
        return result

    def cache_clear(self) -> None:
        self._results.clear()


class RecentlyUsed(_Cache):
    """A cache with a limit. Its entries fill numbered slots, linked into a ring by age."""

    def __init__(self, function: Any, limit: int) -> None:
        self._function = self._wrapped = function
        self._limit = limit
        self.cache_clear()

    def cache_clear(self) -> None:
        self._slots: Any = {}
        self._keys: Any = []
        self._values: Any = []
        self._older: list[int] = []
        self._newer: list[int] = []
        self._oldest = 0
        self._is_used = True

    def _look_up(self, args: Any) -> Any:
        _require_plain_key(args)
        key = _key(args)
        slot = self._slots.get(key, -1)
        if slot >= 0:
            self._refresh(slot)
            result = self._values[slot]
        else:
            result = self._function(*args)
            if self._limit > 0 and key not in self._slots:
                self._add(key, result)
        self._is_used = True
        return result

    def _refresh(self, slot: int) -> None:
        older, newer = self._older[slot], self._newer[slot]
        if slot == self._oldest:
            self._oldest = newer
        else:
            self._newer[older], self._older[newer] = newer, older
            self._link_as_newest(slot)

    def _add(self, key: Any, result: Any) -> None:
        slot = len(self._keys)
        if slot < self._limit:
            self._keys.append(key)
            self._values.append(result)
            self._older.append(slot)
            self._newer.append(slot)
            self._link_as_newest(slot)
        else:
            slot = self._oldest
            del self._slots[self._keys[slot]]
            self._keys[slot], self._values[slot] = key, result
            self._oldest = self._newer[slot]
        self._slots[key] = slot

    def _link_as_newest(self, slot: int) -> None:
        oldest = self._oldest
        newest = self._older[oldest]
        self._older[slot], self._newer[slot] = newest, oldest
        self._newer[newest] = self._older[oldest] = slot


def _require_plain_key(value: Any) -> None:
    """The host hashes the keys again before it has filled in the objects that it receives."""
    if is_instance(value, tuple):
        for item in value:
            each_type(_require_plain_key, item)
    elif value is None or is_packed(value) or is_instance(value, (int, float, str, Enum, type)):
        pass
    elif has_method(value, "__hash__") and class_of(value).__hash__ is not object.__hash__:
        unsupported("an `lru_cache` with a limit cannot take a {}; use `functools.cache`", value)


class Unreachable(_Cache):
    """A cache of the host whose contents compiled code could not hand back."""

    def _look_up(self, args: Any) -> Any:
        unsupported("compiled code cannot use this `lru_cache`; use `functools.cache`")
