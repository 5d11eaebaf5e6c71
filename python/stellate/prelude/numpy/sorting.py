"""Sorting and searching. The host's sorts decide the order of ties."""

from typing import Any

from .. import support
from ..intrinsics import check, each_type, float_divide, is_known, machine_ints, native, unsupported
from . import loops
from .arithmetic import minimum
from .axes import as_axis
from .conversion import as_array, as_operand
from .creation import copy
from .elements import cast, is_less, is_nan
from .evaluation import each_lane, fold
from .expressions import as_expression, elements_of
from .hosted import computed_like
from .joining import concatenate
from .kinds import COMPLEX, REAL, promote
from .layout import new_array
from .scalars import bool_, float64, int64
from .selection import flatnonzero
from .shapes import atleast_1d, ravel

MIRRORS = "numpy"


def sort(a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None) -> Any:
    if axis is None:
        return sort(ravel(a), -1, kind, stable=stable)
    return each_type(_sort, copy(a), axis, _is_stable(kind, stable))


def _sort(array: Any, axis: int, is_stable: bool) -> Any:
    cls = array._cls
    routine = loops.entry("stable_sort", cls) if is_stable else loops.entry("sort", cls)
    each_lane(_sort_lane, as_axis(axis, len(array._shape)), array, array, routine)
    return array


def _sort_lane(line: Any, _: Any, routine: Any) -> None:
    native.array_sort(routine, line._cls._size, line._data, line._strides[0], line._shape[0])


def argsort(a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None) -> Any:
    if axis is None:
        return argsort(ravel(a), -1, kind, stable=stable)
    return each_type(_argsort, atleast_1d(a), axis, _is_stable(kind, stable))


def _argsort(array: Any, axis: int, is_stable: bool) -> Any:
    cls = array._cls
    routine = loops.entry("stable_argsort", cls) if is_stable else loops.entry("argsort", cls)
    positions = new_array(int64, array._shape)
    each_lane(_argsort_lane, as_axis(axis, len(array._shape)), array, positions, routine)
    return positions


def _argsort_lane(line: Any, positions: Any, routine: Any) -> None:
    size, length = line._cls._size, line._shape[0]
    native.array_argsort(
        routine, size, line._data, line._strides[0], length, positions._data, positions._strides[0]
    )


def _is_stable(kind: Any, stable: Any) -> bool:
    if kind is None:
        return bool(stable)
    if stable is not None:
        raise ValueError("`kind` and `stable` parameters can't be provided at the same time.")
    if not is_known(kind) or (kind != "quicksort" and kind != "stable" and kind != "mergesort"):
        unsupported("`kind` must be the constant 'quicksort', 'mergesort' or 'stable'")
    return bool(kind != "quicksort")


def searchsorted(a: Any, v: Any, side: str = "left") -> Any:
    """Not of complex numbers. The array must be sorted."""
    if side != "left" and side != "right":
        raise ValueError("search side must be 'left' or 'right'")
    sought = each_type(as_expression, as_operand(v))
    return each_type(_searchsorted, as_array(a), sought, side == "right")


def _searchsorted(array: Any, sought: Any, after_ties: bool) -> Any:
    check(len(array._shape) == 1, ValueError, "object too deep for desired array")
    cls = promote(array._cls, sought._cls)
    if cls._kind == COMPLEX:
        unsupported("numpy.searchsorted of complex numbers")
    search = cls, elements_of(array), sought, after_ties
    if len(sought._shape) == 0:
        return int64(_bisect(search, ()))
    places = new_array(int64, sought._shape)
    fold(sought._shape, _note_place, (search, elements_of(places)))
    return places


def _note_place(state: Any, index: Any, _: None) -> None:
    search, places = state
    places._set(index, False, _bisect(search, index))


@machine_ints
def _bisect(search: Any, index: Any) -> Any:
    cls, line, sought, after_ties = search
    key = cast(cls, sought._cls, sought._get(index, False))
    low, high = 0, line._shape[0]
    while low < high:
        middle = low + ((high - low) >> 1)
        value = cast(cls, line._cls, line._get((middle,), False))
        if not _precedes(cls, key, value) if after_ties else _precedes(cls, value, key):
            low = middle + 1
        else:
            high = middle
    return low


def _precedes(cls: Any, left: Any, right: Any) -> Any:
    return is_less(cls, left, right) or (is_nan(cls, right) and not is_nan(cls, left))


def digitize(x: Any, bins: Any, right: bool = False) -> Any:
    edges = as_array(bins)
    side = "left" if right else "right"
    if (edges[:-1] <= edges[1:]).all():
        return searchsorted(edges, x, side)
    message = "bins must be monotonically increasing or decreasing"
    check(bool((edges[:-1] >= edges[1:]).all()), ValueError, message)
    return len(edges) - searchsorted(edges[::-1], x, side)


def unique(
    ar: Any, return_index: bool = False, return_inverse: bool = False, return_counts: bool = False
) -> Any:
    """Of all the elements, which are not complex. The flags must be constants."""
    return each_type(_unique, as_array(ar), return_index, return_inverse, return_counts)


def _unique(array: Any, with_index: bool, with_inverse: bool, with_counts: bool) -> Any:
    if array._cls._kind == COMPLEX:
        unsupported("numpy.unique of complex numbers")
    line = ravel(array)
    order = argsort(line, stable=with_index) if with_index or with_inverse else None
    ordered = sort(line) if order is None else line[order]
    is_first = _starts_of_runs(ordered)
    results: Any = (ordered[is_first],)
    if order is not None and with_index:
        results = (*results, order[is_first])
    if order is not None and with_inverse:
        inverse = new_array(int64, line._shape)
        inverse[order] = is_first.cumsum() - 1
        results = (*results, inverse.reshape(array._shape))
    if with_counts:
        starts = flatnonzero(is_first)
        counts = len(line) - starts
        counts[:-1] = starts[1:] - starts[:-1]
        results = (*results, counts)
    return results[0] if len(results) == 1 else results


def _starts_of_runs(ordered: Any) -> Any:
    is_first = new_array(bool_, ordered._shape)
    is_first[:1] = True
    earlier, later = ordered[:-1]._defer(), ordered[1:]._defer()
    is_first[1:] = (earlier != later) & (earlier == earlier)
    return is_first


def isin(element: Any, test_elements: Any, *, invert: bool = False) -> Any:
    """Not of complex numbers, nor of uint64 with signed integers."""
    return each_type(_isin, as_array(element), sort(test_elements, None), invert)


def _isin(array: Any, ordered: Any, invert: bool) -> Any:
    if array._cls._kind < REAL and ordered._cls._kind < REAL:
        if promote(array._cls, ordered._cls)._kind == REAL:
            unsupported("numpy.isin of uint64 with signed integers")
    found = new_array(bool_, array._shape)
    if len(ordered) > 0:
        places = minimum(searchsorted(ordered, array), len(ordered) - 1)
        found[...] = ordered[places] == array
    if invert:
        found[...] = ~found
    return found


def interp(x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None) -> Any:
    """Of real values."""
    points = each_type(as_expression, as_operand(x))
    return each_type(_interp, points, as_array(xp, float64), as_array(fp), left, right)


def _interp(points: Any, knots: Any, values: Any, left: Any, right: Any) -> Any:
    if values._cls._kind == COMPLEX or points._cls._kind == COMPLEX:
        unsupported("numpy.interp of complex numbers")
    is_flat = len(knots._shape) == 1 and len(values._shape) == 1
    check(is_flat, ValueError, "object too deep for desired array")
    check(len(knots) > 0, ValueError, "array of sample points is empty")
    check(len(knots) == len(values), ValueError, "fp and xp are not of the same length.")
    below = float(values[0] if left is None else left)
    above = float(values[-1] if right is None else right)
    table = elements_of(knots), elements_of(as_array(values, float64)), below, above
    if len(points._shape) == 0:
        return float64(_interpolate(table, points, ()))
    result = new_array(float64, points._shape)
    fold(points._shape, _note_interpolated, (table, points, elements_of(result)))
    return result


def _note_interpolated(state: Any, index: Any, _: None) -> None:
    table, points, result = state
    result._set(index, False, _interpolate(table, points, index))


@machine_ints
def _interpolate(table: Any, points: Any, index: Any) -> Any:
    knots, values, below, above = table
    x = cast(float64, points._cls, points._get(index, False))
    last = knots._shape[0] - 1
    if x != x:
        return x if last > 0 else values._get((0,), False)
    start = _bisect((float64, knots, points, True), index) - 1
    if start < 0:
        return below
    x0, y0 = knots._get((start,), False), values._get((start,), False)
    if x == x0:
        return y0
    if start == last:
        return above
    x1, y1 = knots._get((start + 1,), False), values._get((start + 1,), False)
    slope = float_divide(y1 - y0, x1 - x0)
    from_start, from_end = slope * (x - x0) + y0, slope * (x - x1) + y1
    if from_start == from_start:
        return from_start
    return y0 if from_end != from_end and y0 == y1 else from_end


def union1d(ar1: Any, ar2: Any) -> Any:
    return unique(concatenate((ar1, ar2), None))


def intersect1d(ar1: Any, ar2: Any) -> Any:
    merged = sort(concatenate((unique(ar1), unique(ar2))))
    return merged[:-1][merged[1:] == merged[:-1]]


def setdiff1d(ar1: Any, ar2: Any) -> Any:
    values = unique(ar1)
    return values[isin(values, ar2, invert=True)]


def partition(a: Any, kth: int, axis: int = -1) -> Any:
    """It runs in the interpreter."""
    return computed_like(copy(a), "partition", as_array(a), kth, support.index(axis))


def argpartition(a: Any, kth: int, axis: int = -1) -> Any:
    """It runs in the interpreter."""
    return each_type(_argpartition, as_array(a), kth, support.index(axis))


def _argpartition(array: Any, kth: int, axis: int) -> Any:
    return computed_like(new_array(int64, array._shape), "argpartition", array, kth, axis)
