"""`bisect`."""

from typing import Any

from .intrinsics import check, machine_ints, unsigned_shift_right, wrapping_add
from .support import index

MIRRORS = "bisect"


def bisect_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _search(a, x, index(lo), hi, key, False)


def bisect_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _search(a, x, index(lo), hi, key, True)


def insort_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(bisect_left(a, x if key is None else key(x), lo, hi, key=key), x)


def insort_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)


bisect = bisect_right
insort = insort_right


@machine_ints
def _search(items: Any, sought: Any, low: int, end: Any, key: Any, after_equals: bool) -> int:
    high = -1 if end is None else index(end)
    check(low >= 0, ValueError, "lo must be non-negative")
    if high == -1:
        high = len(items)
    while low < high:
        middle = unsigned_shift_right(wrapping_add(low, high), 1)
        probe = items[middle] if key is None else key(items[middle])
        if sought < probe if after_equals else not probe < sought:
            high = middle
        else:
            low = middle + 1
    return low
