"""`heapq`. Items are compared in CPython's order, which decides where equal ones end up.

A sift carries its item in hand and moves the hole. If a comparison raises, the item drops into
the hole, which leaves the list as CPython's swaps do.
"""

from itertools import islice
from typing import Any

from .intrinsics import (
    buffer_clear,
    buffer_get,
    buffer_set,
    check,
    has_method,
    is_done,
    is_instance,
    machine_ints,
    safety_check,
    type_error,
)
from .sequences import greater, less
from .support import iterate, step

MIRRORS = "heapq"

_RESIZED = "list changed size during iteration"


def heappush(heap: Any, item: Any, /) -> None:
    _require_list(heap, "heappush() argument 1 must be list, not {}")
    heap._append(item)
    _settle(heap, 0, heap._length - 1, item, less)


def heappop(heap: Any, /) -> Any:
    _require_list(heap, "heappop() argument must be list, not {}")
    return _pop(heap, less)


def heapreplace(heap: Any, item: Any, /) -> Any:
    _require_list(heap, "heapreplace() argument 1 must be list, not {}")
    return _replace(heap, item, less)


def heappushpop(heap: Any, item: Any, /) -> Any:
    _require_list(heap, "heappushpop() argument 1 must be list, not {}")
    if heap._length != 0 and buffer_get(heap._items, 0) < item:
        return _replace(heap, item, less)
    return item


def heapify(heap: Any, /) -> None:
    _require_list(heap, "heapify() argument must be list, not {}")
    _arrange(heap, less)


def heappush_max(heap: Any, item: Any, /) -> None:
    """From Python 3.14, like the other functions for max-heaps."""
    _require_list(heap, "heappush_max() argument 1 must be list, not {}")
    heap._append(item)
    _settle(heap, 0, heap._length - 1, item, _after)


def heappop_max(heap: Any, /) -> Any:
    _require_list(heap, "heappop_max() argument must be list, not {}")
    return _pop(heap, _after)


def heapreplace_max(heap: Any, item: Any, /) -> Any:
    _require_list(heap, "heapreplace_max() argument 1 must be list, not {}")
    return _replace(heap, item, _after)


def heappushpop_max(heap: Any, item: Any, /) -> Any:
    _require_list(heap, "heappushpop_max() argument 1 must be list, not {}")
    if heap._length != 0 and item < buffer_get(heap._items, 0):
        return _replace(heap, item, _after)
    return item


def heapify_max(heap: Any, /) -> None:
    _require_list(heap, "heapify_max() argument must be list, not {}")
    _arrange(heap, _after)


def nsmallest(n: Any, iterable: Any, key: Any = None) -> Any:
    return _best(n, iterable, key, False)


def nlargest(n: Any, iterable: Any, key: Any = None) -> Any:
    return _best(n, iterable, key, True)


def merge(*iterables: Any, key: Any = None, reverse: bool = False) -> Any:
    before, direction = (_entry_after, -1) if reverse else (_entry_before, 1)
    sources = [iterate(iterable) for iterable in iterables]
    heads = []
    for number, source in enumerate(sources):
        item = step(source)
        if not is_done(item):
            heads.append((_rank(item, key), number * direction, item))
    _arrange(heads, before)
    while len(heads) > 1:
        _, order, item = heads[0]
        yield item
        item = step(sources[abs(order)])
        if is_done(item):
            _pop(heads, before)
        else:
            _replace(heads, (_rank(item, key), order, item), before)
    for _, order, item in heads:
        yield item
        yield from sources[abs(order)]


def _require_list(heap: Any, message: str) -> None:
    if not is_instance(heap, list):
        type_error(message, heap)


def _after(left: Any, right: Any) -> Any:
    return right < left


def _entry_before(left: Any, right: Any) -> Any:
    """Entries are (rank, order, item). Their items need not be comparable."""
    return left[:2] < right[:2]


def _entry_after(left: Any, right: Any) -> Any:
    return right[:2] < left[:2]


def _rank(item: Any, key: Any) -> Any:
    return item if key is None else key(item)


@machine_ints
def _settle(heap: Any, top: int, hole: int, item: Any, before: Any) -> None:
    """Put an item into the hole or above it, but no higher than `top`."""
    length = heap._length
    try:
        while hole > top:
            above = (hole - 1) >> 1
            parent = buffer_get(heap._items, above)
            rises = bool(before(item, parent))
            check(heap._length == length, RuntimeError, _RESIZED)
            if not rises:
                break
            buffer_set(heap._items, hole, parent)
            hole = above
    finally:
        if hole < heap._length:
            buffer_set(heap._items, hole, item)


@machine_ints
def _sink(heap: Any, top: int, item: Any, before: Any) -> None:
    """Put an item in place of the one at `top`: the hole sinks to a leaf, and the item rises."""
    length, hole = heap._length, top
    try:
        while (child := 2 * hole + 1) < length:
            if child + 1 < length:
                items = heap._items
                child += not before(buffer_get(items, child), buffer_get(items, child + 1))
                check(heap._length == length, RuntimeError, _RESIZED)
            buffer_set(heap._items, hole, buffer_get(heap._items, child))
            hole = child
    except BaseException:
        if hole < heap._length:
            buffer_set(heap._items, hole, item)
        raise
    _settle(heap, top, hole, item, before)


@machine_ints
def _pop(heap: Any, before: Any) -> Any:
    length = heap._length - 1
    safety_check(length >= 0, IndexError, "index out of range")
    first, last = buffer_get(heap._items, 0), buffer_get(heap._items, length)
    buffer_clear(heap._items, length)
    heap._length = length
    if length != 0:
        _sink(heap, 0, last, before)
    return first


def _replace(heap: Any, item: Any, before: Any) -> Any:
    safety_check(heap._length != 0, IndexError, "index out of range")
    first = buffer_get(heap._items, 0)
    _sink(heap, 0, item, before)
    return first


@machine_ints
def _arrange(heap: Any, before: Any) -> None:
    for top in range(heap._length // 2 - 1, -1, -1):
        _sink(heap, top, buffer_get(heap._items, top), before)


def _best(count: Any, iterable: Any, key: Any, largest: bool) -> Any:
    """Keeps a heap of the best so far, with the worst of them on top."""
    if count == 1:
        return _single_best(iterable, key, largest)
    if has_method(iterable, "__len__") and count >= len(iterable):
        return sorted(iterable, key=key, reverse=largest)
    before, direction = (_entry_before, -1) if largest else (_entry_after, 1)
    source = iterate(iterable)
    first = islice(source, max(count, 0))
    kept = [(_rank(item, key), number * direction, item) for number, item in enumerate(first)]
    if kept:
        _arrange(kept, before)
        for number, item in enumerate(source, count):
            rank = _rank(item, key)
            if kept[0][0] < rank if largest else rank < kept[0][0]:
                _replace(kept, (rank, number * direction, item), before)
    kept.sort(key=lambda entry: entry[:2], reverse=largest)
    return [item for _, _, item in kept]


def _single_best(iterable: Any, key: Any, largest: bool) -> Any:
    beats = greater if largest else less
    best: Any = []
    for item in iterable:
        rank = _rank(item, key)
        if not best or beats(rank, best[0][0]):
            best = [(rank, item)]
    return [item for _, item in best]
