"""The combinatoric iterators of `itertools`.

Each steps an array of indices into its pools. Where the length of the tuples is known while
compiling, they are packed and cost no allocation.
"""

from typing import Any

from .intrinsics import buffer_get, buffer_set, check, done, is_packed, machine_ints, new_buffer
from .support import Iterator, index

MIRRORS = "itertools"


@machine_ints
class _Selections(Iterator):
    """Picks an item from each of a tuple of lists. Subclasses define `_advance`."""

    _advance: Any

    def _start(self, pools: Any, indices: int, stride: int, possible: bool) -> None:
        self._pools = pools
        self._indices = new_buffer(indices)
        for at in range(indices):
            buffer_set(self._indices, at, at * stride)
        self._fresh = possible
        self._finished = not possible

    def _step(self) -> Any:
        if self._fresh:
            self._fresh = False
        elif self._finished or not self._advance():
            self._finished = True
            return done()
        return _pick(self._pools, self._indices, 0)


@machine_ints
def _pick(pools: Any, indices: Any, at: int) -> Any:
    if not is_packed(pools):
        return tuple([pool[buffer_get(indices, place)] for place, pool in enumerate(pools)])
    if len(pools) == 0:
        return ()
    item = buffer_get(pools[0]._items, buffer_get(indices, at))
    return (item, *_pick(pools[1:], indices, at + 1))


def _lists(iterables: Any) -> Any:
    if not is_packed(iterables):
        return tuple([list(iterable) for iterable in iterables])
    return () if len(iterables) == 0 else (list(iterables[0]), *_lists(iterables[1:]))


def _lengths(pools: Any) -> Any:
    if not is_packed(pools):
        return [len(pool) for pool in pools]
    return [] if len(pools) == 0 else [len(pools[0]), *_lengths(pools[1:])]


def _size(r: Any) -> Any:
    size = index(r)
    check(size >= 0, ValueError, "r must be non-negative")
    return size


@machine_ints
class product(_Selections):
    def __init__(self, /, *iterables: Any, repeat: Any = 1) -> None:
        check(index(repeat) >= 0, ValueError, "repeat argument cannot be negative")
        pools = _lists(iterables) * repeat
        self._lengths = _lengths(pools)
        self._start(pools, len(pools), 0, 0 not in self._lengths)

    def _advance(self) -> bool:
        at = len(self._pools) - 1
        while at >= 0:
            following = buffer_get(self._indices, at) + 1
            if following < buffer_get(self._lengths._items, at):
                buffer_set(self._indices, at, following)
                return True
            buffer_set(self._indices, at, 0)
            at -= 1
        return False


@machine_ints
class _Ascending(_Selections):
    """Each index is at least `_gap` above the one before."""

    _gap: int

    def __init__(self, iterable: Any, r: Any) -> None:
        pool, size = list(iterable), _size(r)
        self._last = len(pool) - 1
        possible = size == 0 or (size - 1) * self._gap <= self._last
        self._start((pool,) * size, size, self._gap, possible)

    def _advance(self) -> bool:
        size = len(self._pools)
        at, highest = size - 1, self._last
        while at >= 0 and buffer_get(self._indices, at) == highest:
            at -= 1
            highest -= self._gap
        if at < 0:
            return False
        following = buffer_get(self._indices, at) + 1
        while at < size:
            buffer_set(self._indices, at, following)
            following += self._gap
            at += 1
        return True


class combinations(_Ascending):
    _gap = 1


class combinations_with_replacement(_Ascending):
    _gap = 0


@machine_ints
class permutations(_Selections):
    """The indices are a permutation of the whole pool, with those not shown in ascending order."""

    def __init__(self, iterable: Any, r: Any = None) -> None:
        pool = list(iterable)
        if r is not None:
            size = _size(r)
        elif is_packed(iterable) and type(iterable) is tuple:
            size = len(iterable)
        else:
            size = len(pool)
        self._total = len(pool)
        self._start((pool,) * size, len(pool), 1, size <= len(pool))

    def _advance(self) -> bool:
        indices = self._indices
        self._reverse_from(len(self._pools))
        pivot = self._total - 2
        while pivot >= 0 and buffer_get(indices, pivot) > buffer_get(indices, pivot + 1):
            pivot -= 1
        if pivot < 0:
            return False
        successor = self._total - 1
        while buffer_get(indices, successor) < buffer_get(indices, pivot):
            successor -= 1
        self._swap(pivot, successor)
        self._reverse_from(pivot + 1)
        return True

    def _reverse_from(self, low: int) -> None:
        high = self._total - 1
        while low < high:
            self._swap(low, high)
            low += 1
            high -= 1

    def _swap(self, left: int, right: int) -> None:
        held = buffer_get(self._indices, left)
        buffer_set(self._indices, left, buffer_get(self._indices, right))
        buffer_set(self._indices, right, held)
