"""Moments, medians and counts."""

from typing import Any

from .. import support
from ..intrinsics import check, each_type, is_instance, takes_deferred, unsupported
from .arithmetic import add, maximum, multiply, square
from .array import ndarray
from .axes import all_removed, are_equal, as_axes, as_axis, picked, product, repeated, replaced
from .conversion import as_array
from .creation import linspace
from .elementary import sqrt
from .elementwise import diff
from .hosted import computed_like
from .kinds import BOOLEAN, COMPLEX, REAL, common_class, is_scalar, is_sequence, promote
from .layout import as_shape, new_array
from .logic import isfinite, isnan
from .reducing import divided, reduce
from .reductions import any, max, mean, min, sum
from .scalars import float64, int64
from .selection import where
from .shapes import atleast_2d, moveaxis, ravel
from .sorting import searchsorted, sort

MIRRORS = "numpy"

# A weighted histogram is summed in blocks of this many values.
_HISTOGRAM_BLOCK = 65536


def var(
    a: Any, axis: Any = None, dtype: Any = None, *, ddof: Any = 0, keepdims: bool = False
) -> Any:
    return each_type(_var, as_array(a), axis, dtype, ddof, keepdims)


def _var(array: Any, axis: Any, dtype: Any, ddof: Any, keepdims: bool) -> Any:
    deviations = array._defer() - mean(array, axis, dtype, keepdims=True)
    if array._cls._kind == COMPLEX:
        values = deviations._force()
        squares = square(values.real) + square(values.imag)
    else:
        squares = square(deviations)
    freedom = int64(product(picked(array._shape, as_axes(axis, len(array._shape))))) - ddof
    return divided(reduce(add, squares, axis, dtype, keepdims), maximum(freedom, 0))


def std(
    a: Any, axis: Any = None, dtype: Any = None, *, ddof: Any = 0, keepdims: bool = False
) -> Any:
    return sqrt(var(a, axis, dtype, ddof=ddof, keepdims=keepdims))


def average(a: Any, axis: Any = None, weights: Any = None) -> Any:
    if weights is None:
        return mean(a, axis)
    return each_type(_weighted_mean, as_array(a), axis, as_array(weights))


def _weighted_mean(array: Any, axis: Any, weights: Any) -> Any:
    rank = len(array._shape)
    if not are_equal(array._shape, weights._shape):
        if axis is None:
            raise TypeError("Axis must be specified when shapes of a and weights differ.")
        along = as_axis(axis, rank)
        message = "Shape of weights must be consistent with shape of a along specified axis."
        check(are_equal(weights._shape, (array._shape[along],)), ValueError, message)
        weights = weights.reshape(replaced(repeated(1, rank), along, len(weights)))
    cls = promote(array._cls, weights._cls)
    wide = cls if array._cls._kind >= REAL else promote(cls, float64)
    total = sum(weights, axis, wide)
    check(not any(total == 0), ZeroDivisionError, "Weights sum to zero, can't be normalized")
    return sum(multiply(array, weights, dtype=wide), axis) / total


def median(a: Any, axis: Any = None) -> Any:
    """Along one axis or all, and not of complex numbers."""
    return each_type(_median, ravel(a) if axis is None else moveaxis(a, axis, -1))


def _median(array: Any) -> Any:
    if array._cls._kind == COMPLEX:
        unsupported("numpy.median of complex numbers")
    ordered, length = sort(array), array._shape[-1]
    middle = mean(ordered[..., (length - 1) // 2 : length // 2 + 1], -1)
    if array._cls._kind < REAL or length == 0:
        return middle
    last = ordered[..., -1]
    return where(isnan(last), last, middle)[()]


def percentile(a: Any, q: Any, axis: Any = None) -> Any:
    """Of float64 or int64. It runs in the interpreter."""
    return each_type(_quantiles, "percentile", as_array(a), as_array(q), axis)


def quantile(a: Any, q: Any, axis: Any = None) -> Any:
    """Of float64. It runs in the interpreter."""
    return each_type(_quantiles, "quantile", as_array(a), as_array(q), axis)


def _quantiles(name: str, array: Any, fractions: Any, axis: Any) -> Any:
    if array._cls is not float64 and (array._cls is not int64 or name == "quantile"):
        unsupported("numpy." + name + " of this dtype; convert the array to float64")
    shape = fractions._shape + all_removed(array._shape, as_axes(axis, len(array._shape)))
    result = computed_like(new_array(float64, shape), name, array, fractions, axis)
    return result[()] if len(shape) == 0 else result


def cov(m: Any, y: Any = None) -> Any:
    """Of real variables in rows. It runs in the interpreter."""
    return each_type(_pairwise, "cov", as_array(m), None if y is None else as_array(y))


def corrcoef(x: Any, y: Any = None) -> Any:
    """Of real variables in rows. It runs in the interpreter."""
    result = each_type(_pairwise, "corrcoef", as_array(x), None if y is None else as_array(y))
    return result[()] if result.ndim == 0 else result


def _pairwise(name: str, first: Any, second: Any) -> Any:
    if first._cls._kind == COMPLEX or (second is not None and second._cls._kind == COMPLEX):
        unsupported("numpy." + name + " of complex numbers")
    count = len(atleast_2d(first)) + (0 if second is None else len(atleast_2d(second)))
    result = new_array(float64, ()) if count == 1 else new_array(float64, (count, count))
    return computed_like(result, name, first, second)


def bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Any:
    values = new_array(int64, (0,)) if is_sequence(x) and len(x) == 0 else as_array(x)
    amounts = None if weights is None else as_array(weights, float64)
    return each_type(_bincount, values, amounts, support.index(minlength))


def _bincount(values: Any, weights: Any, least: int) -> Any:
    if values._cls._kind >= REAL:
        raise TypeError(
            "Cannot cast array data from dtype('" + values._cls._name + "') to dtype('int64') "
            "according to the rule 'safe'"
        )
    check(len(values._shape) == 1, ValueError, "object too deep for desired array")
    check(least >= 0, ValueError, "'minlength' must not be negative")
    bins = as_array(values, int64)
    check(min(bins, initial=0) == 0, ValueError, "'list' argument must have no negative elements")
    needed = max(bins, initial=-1).item() + 1
    counts = new_array(
        int64 if weights is None else float64, (needed if needed > least else least,)
    )
    if weights is not None:
        message = "The weights and list don't have the same length."
        check(are_equal(weights._shape, bins._shape), ValueError, message)
    for position in range(len(bins)):
        counts[bins[position]] += 1 if weights is None else weights[position]
    return counts


def histogram(
    a: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> Any:
    """`bins` is a count or the edges. Weights need a count, and floats or 64-bit integers."""
    if is_instance(bins, str):
        unsupported("numpy.histogram with an estimated number of bins")
    if weights is not None:
        message = "weights should have the same shape as a."
        check(are_equal(as_array(weights)._shape, as_array(a)._shape), ValueError, message)
    amounts = None if weights is None else ravel(weights)
    given = bins if is_scalar(bins) else as_array(bins)
    counts, edges = each_type(_histogram, ravel(a), given, range, amounts)
    if density:
        return counts / as_array(diff(edges), float64) / sum(counts), edges
    return counts, edges


@takes_deferred
def histogram2d(
    x: Any, y: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> Any:
    """Of float64 values, with one count of bins or a pair. It runs in the interpreter."""
    counts = as_shape(bins)
    rows, columns = counts[0], counts[-1]
    if len(counts) > 2:
        unsupported("numpy.histogram2d with the edges of bins")
    edges = new_array(float64, (rows + 1,)), new_array(float64, (columns + 1,))
    results = (new_array(float64, (rows, columns)), *edges)
    points = each_type(_as_doubles, as_array(x)), each_type(_as_doubles, as_array(y))
    amounts = None if weights is None else as_array(weights)
    return computed_like(results, "histogram2d", *points, (rows, columns), range, density, amounts)


def _as_doubles(array: Any) -> Any:
    if array._cls._kind >= REAL and array._cls is not float64:
        unsupported("numpy.histogram2d of this dtype; convert the arrays to float64")
    return array


def _histogram(values: Any, bins: Any, limits: Any, weights: Any) -> Any:
    if values._cls._kind == COMPLEX or values._cls._kind == BOOLEAN:
        unsupported("numpy.histogram of bools or complex numbers")
    if is_instance(bins, ndarray):
        if weights is not None:
            unsupported("numpy.histogram with both weights and edges")
        return _count_between(values, bins), bins
    count = support.index(bins)
    check(count > 0, ValueError, "`bins` must be positive, when an integer")
    if limits is not None:
        check(
            not limits[0] > limits[1], ValueError, "max must be larger than min in range parameter."
        )
        first, last = limits
    else:
        first, last = (0, 1) if len(values) == 0 else (min(values), max(values))
    return _count_evenly(values, weights, first, last, count)


def _count_between(values: Any, edges: Any) -> Any:
    check(len(edges._shape) == 1, ValueError, "`bins` must be 1d, when an array")
    message = "`bins` must increase monotonically, when an array"
    counts = new_array(int64, (len(edges[1:]),))
    for bin in range(len(counts)):
        check(not edges[bin] > edges[bin + 1], ValueError, message)
    for value in values:
        if len(counts) > 0 and edges[0] <= value <= edges[-1]:
            counts[_bin_of(value, edges)] += 1
    return counts


def _bin_of(value: Any, edges: Any) -> Any:
    """The last bin includes its upper edge."""
    return searchsorted(edges[1:-1], value, "right")


def _count_evenly(values: Any, weights: Any, first: Any, last: Any, count: int) -> Any:
    check(bool(isfinite(first) & isfinite(last)), ValueError, "the range of bins is not finite")
    if first == last:
        first, last = first - 0.5, last + 0.5
    edges = each_type(_even_edges, values, first, last, count)
    if weights is not None and weights._cls._kind != REAL and weights._cls is not int64:
        unsupported("numpy.histogram with weights of this dtype")
    counts = new_array(int64 if weights is None else weights._cls, (count,))
    for start in range(0, len(values), _HISTOGRAM_BLOCK):
        sums = new_array(float64, (count,))
        for position, value in enumerate(values[start : start + _HISTOGRAM_BLOCK], start):
            if first <= value <= last:
                amount = 1.0 if weights is None else weights[position]
                sums[_bin_of(edges._cls(value), edges)] += amount
        for bin in range(count):
            counts[bin] += counts._cls(sums[bin])
    return counts, edges


def _even_edges(values: Any, first: Any, last: Any, count: int) -> Any:
    common = promote(common_class(first, values), common_class(last, values))
    edges = linspace(first, last, count + 1, dtype=common if common._kind == REAL else float64)
    message = "Too many bins for data range. Cannot create {} finite-sized bins."
    for bin in range(count):
        check(not edges[bin] >= edges[bin + 1], ValueError, message, count)
    return edges
