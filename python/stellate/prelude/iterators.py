"""The builtins that make and advance iterators."""

from typing import Any

from .intrinsics import (
    call_method,
    check,
    done,
    forget,
    has_attribute,
    has_method,
    is_callable,
    is_done,
    is_instance,
    is_packed,
    machine_ints,
    type_error,
    unsupported,
)
from .sequences import BackwardIterator
from .support import Iterator, Missing, index, iterate, same, step

MIRRORS = "builtins"

# No loop lives long enough to count from here to the end of a word.
_LARGEST_START = 0x7000_0000_0000_0000


def iter(source: Any, sentinel: Any = Missing, /) -> Any:
    if sentinel is Missing:
        return iterate(source)
    if not is_callable(source):
        type_error("iter(v, w): v must be callable")
    return _CallingIterator(source, sentinel)


class _CallingIterator(Iterator):
    def __init__(self, function: Any, sentinel: Any) -> None:
        self._function = function
        self._sentinel = sentinel
        self._finished = False

    def _step(self) -> Any:
        if not self._finished:
            try:
                item = self._function()
                if not same(self._sentinel, item):
                    return item
            except StopIteration:
                pass
            self._finished = True
        return done()


def next(iterator: Any, default: Any = Missing, /) -> Any:
    if default is not Missing:
        item = step(iterator)
        return default if is_done(item) else item
    if not has_method(iterator, "__next__"):
        type_error("'{}' object is not an iterator", iterator)
    return call_method(iterator, "__next__")


@machine_ints
class enumerate(Iterator):
    def __init__(self, iterable: Any, start: Any = 0) -> None:
        self._count = index(start)
        check(self._count <= _LARGEST_START, OverflowError, "this count reaches beyond 64 bits")
        self._source = iterate(iterable)

    def _step(self) -> Any:
        item = step(self._source)
        if is_done(item):
            return done()
        count = self._count
        self._count = count + 1
        return count, item


class zip(Iterator):
    def __init__(self, *iterables: Any, strict: Any = False) -> None:
        self._sources = _iterate_all(iterables)
        self._strict = bool(strict)

    def _step(self) -> Any:
        sources = self._sources
        if not sources:
            return done()
        if is_packed(sources):
            return _step_packed(sources, 0, self._strict)
        return _step_many(sources, self._strict)


def _iterate_all(iterables: Any) -> Any:
    if not is_packed(iterables):
        return [iterate(iterable) for iterable in iterables]
    if not iterables:
        return ()
    return (iterate(iterables[0]),) + _iterate_all(iterables[1:])  # noqa: RUF005


@machine_ints
def _step_packed(sources: Any, taken: int, strict: bool) -> Any:
    """A tuple of the next items, or `done()`. Earlier sources have given `taken` items."""
    item = step(sources[0])
    if is_done(item):
        if strict:
            _require_even(sources[1:], forget(taken))
        return done()
    if not sources[1:]:
        return (item,)
    rest = _step_packed(sources[1:], taken + 1, strict)
    return done() if is_done(rest) else (item,) + rest  # noqa: RUF005


def _step_many(sources: Any, strict: bool) -> Any:
    items: list[Any] = []
    for source in sources:
        item = step(source)
        if is_done(item):
            if strict:
                _require_even(sources[1:], len(items))
            return done()
        items.append(item)
    return tuple(items)


@machine_ints
def _require_even(later: Any, taken: int) -> None:
    """A source has ended after `taken` others gave an item: it must be the first, and all end."""
    check(taken != 1, ValueError, "zip() argument 2 is shorter than argument 1")
    message = "zip() argument {} is shorter than arguments 1-{}"
    check(taken == 0, ValueError, message, taken + 1, taken)
    ended = 1
    for source in later:
        if not is_done(step(source)):
            check(ended != 1, ValueError, "zip() argument 2 is longer than argument 1")
            message = "zip() argument {} is longer than arguments 1-{}"
            check(False, ValueError, message, ended + 1, ended)
        ended += 1


class map(Iterator):
    """Never strict. A `StopIteration` from the function does not end the iteration."""

    def __init__(
        self, function: Any, iterable: Any, /, *iterables: Any, strict: Any = False
    ) -> None:
        if strict:
            unsupported("`map` does not support `strict`; use `zip`")
        self._function = function
        self._source = zip(iterable, *iterables)

    def _step(self) -> Any:
        items = self._source._step()
        return done() if is_done(items) else self._function(*items)


class filter(Iterator):
    def __init__(self, function: Any, iterable: Any, /) -> None:
        self._function = function
        self._source = iterate(iterable)

    def _step(self) -> Any:
        function = self._function
        while True:
            item = step(self._source)
            if is_done(item):
                return done()
            if item if function is None else function(item):
                return item


def reversed(sequence: Any, /) -> Any:
    if has_method(sequence, "__reversed__"):
        return call_method(sequence, "__reversed__")
    if is_instance(sequence, tuple) and not is_packed(sequence):
        return BackwardIterator(sequence)
    if not has_method(sequence, "__getitem__") or has_attribute(type(sequence), "__reversed__"):
        type_error("'{}' object is not reversible", sequence)
    return _ReversingIterator(sequence)


@machine_ints
class _ReversingIterator(Iterator):
    def __init__(self, sequence: Any) -> None:
        self._sequence = sequence
        self._left = len(sequence)

    def _step(self) -> Any:
        if self._left == 0:
            return done()
        self._left -= 1
        return self._sequence[self._left]
