"""Functions that make arrays. `empty` gives zeros."""

import builtins
from typing import Any

from .. import support
from ..intrinsics import (
    check,
    each_type,
    float_abs,
    float_ceil,
    float_to_word,
    is_done,
    is_instance,
    machine_ints,
    takes_deferred,
    unsupported,
)
from .arithmetic import add, multiply, power, subtract
from .array import ndarray
from .axes import ascending, mapped, padded, repeated, replaced
from .conversion import as_array, as_operand, converted, names_objects, resolve, unwrapped
from .elementary import floor
from .elements import TWO_TO_63, cast, nan, unbox
from .evaluation import assign, evaluate, fill, fold
from .expressions import Constant, as_expression, elements_of
from .kinds import (
    BOOLEAN,
    COMPLEX,
    REAL,
    class_of,
    common_class,
    is_integral,
    is_scalar,
    promote,
)
from .layout import as_any_shape, as_shape, is_contiguous, named_order, new_array, order_like, view
from .object_arrays import Objects, repeated_object
from .scalars import float64, int64
from .shapes import atleast_1d, broadcast_to, diagonal, ravel

MIRRORS = "numpy"


@takes_deferred
def zeros(shape: Any, dtype: Any = None, order: str = "C") -> Any:
    return each_type(_zeros, each_type(as_any_shape, shape), dtype, order)


def _zeros(lengths: Any, dtype: Any, order: str) -> Any:
    if names_objects(dtype):
        return repeated_object(0, lengths)
    return new_array(resolve(dtype), lengths, named_order(order, len(lengths)))


@takes_deferred
def empty(shape: Any, dtype: Any = None, order: str = "C") -> Any:
    return full(shape, None, object) if names_objects(dtype) else zeros(shape, dtype, order)


@takes_deferred
def ones(shape: Any, dtype: Any = None, order: str = "C") -> Any:
    return each_type(_set_all, zeros(shape, dtype, order), 1)


@takes_deferred
def full(shape: Any, fill_value: Any, dtype: Any = None, order: str = "C") -> Any:
    if names_objects(dtype) or (dtype is None and fill_value is None):
        return repeated_object(fill_value, as_shape(shape))
    return each_type(_full, each_type(as_any_shape, shape), as_operand(fill_value), dtype, order)


def _full(shape: Any, value: Any, dtype: Any, order: str) -> Any:
    return _set_all(_zeros(shape, resolve(dtype, class_of(value)), order), value)


def _set_all(array: Any, value: Any) -> Any:
    if not is_scalar(value):
        assign(array, as_expression(value))
    elif is_instance(value, int):
        fill(elements_of(array), as_expression(value, array._cls))
    else:
        fill(elements_of(array), as_expression(value))
    return array


def zeros_like(a: Any, dtype: Any = None, order: str = "K", *, shape: Any = None) -> Any:
    return each_type(_zeros_like, as_array(a), dtype, order, shape)


def _zeros_like(model: Any, dtype: Any, order: str, shape: Any) -> Any:
    cls = resolve(dtype, model._cls)
    lengths = model._shape if shape is None else as_shape(shape)
    if len(lengths) == len(model._shape):
        return new_array(cls, lengths, order_like(model, order))
    return new_array(cls, lengths, named_order("C" if order == "K" else order, len(lengths)))


def empty_like(prototype: Any, dtype: Any = None, order: str = "K", *, shape: Any = None) -> Any:
    return zeros_like(prototype, dtype, order, shape=shape)


def ones_like(a: Any, dtype: Any = None, order: str = "K", *, shape: Any = None) -> Any:
    return full_like(a, 1, dtype, order, shape=shape)


def full_like(
    a: Any, fill_value: Any, dtype: Any = None, order: str = "K", *, shape: Any = None
) -> Any:
    return each_type(_set_all, zeros_like(a, dtype, order, shape=shape), as_operand(fill_value))


@takes_deferred
def array(
    object: Any, dtype: Any = None, *, copy: Any = True, order: str = "K", ndmin: int = 0
) -> Any:
    """`copy` is True or None."""
    if copy is not None and not copy:
        unsupported("numpy.array with copy=False; use numpy.asarray")
    if is_instance(object, Objects) and (dtype is None or names_objects(dtype)) and ndmin == 0:
        return object if copy is None else object.copy()
    cls = builtins.object if names_objects(dtype) else resolve(dtype, None)
    source = unwrapped(object)
    result = as_array(source, cls) if copy is None else converted(source, cls)
    return each_type(_arranged, result, order, ndmin)


def _arranged(result: Any, order: str, rank: int) -> Any:
    if rank > len(result._shape):
        strides = padded(result._strides, rank, result._cls._size)
        return _arranged(view(result, 0, padded(result._shape, rank, 1), strides), order, rank)
    if order == "K" or order == "A" or is_contiguous(result, order):
        return result
    return copy(result, order)


@takes_deferred
def asarray(a: Any, dtype: Any = None, order: Any = None) -> Any:
    return array(a, dtype, copy=None, order="K" if order is None else order)


@takes_deferred
def asanyarray(a: Any, dtype: Any = None, order: Any = None) -> Any:
    return asarray(a, dtype, order)


def ascontiguousarray(a: Any, dtype: Any = None) -> Any:
    return atleast_1d(asarray(a, dtype, "C"))


def asfortranarray(a: Any, dtype: Any = None) -> Any:
    return atleast_1d(asarray(a, dtype, "F"))


def copy(a: Any, order: str = "K") -> Any:
    return each_type(_copy, as_array(a), order)


def _copy(source: Any, order: str) -> Any:
    return evaluate(elements_of(source), source._cls, order_like(source, order))


def fromiter(iter: Any, dtype: Any, count: int = -1) -> Any:
    items: list[Any] = []
    iterator = support.iterate(iter)
    while len(items) != count:
        item = support.step(iterator)
        if is_done(item):
            message = "iterator too short: Expected {} but iterator had only {} items."
            check(count < 0, ValueError, message, count, len(items))
            break
        items.append(item)
    return converted(items, resolve(dtype))


def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    """Only of integers and floats."""
    if stop is None:
        return each_type(_arange, 0, start, step, dtype)
    return each_type(_arange, start, stop, step, dtype)


def _arange(start: Any, stop: Any, step: Any, dtype: Any) -> Any:
    widest = promote(promote(class_of(start), class_of(stop)), promote(class_of(step), int64))
    cls = resolve(dtype, widest)
    if widest._kind == COMPLEX or cls._kind == COMPLEX or cls._kind == BOOLEAN:
        unsupported("numpy.arange of bools or complex numbers")
    result = new_array(cls, (_step_count(stop - start, step),))
    if len(result) > 0:
        result[0] = start
    if len(result) > 1:
        result[1] = start + step
        first = unbox(result[0])
        state = elements_of(result), first, subtract._apply(cls, unbox(result[1]), first)
        fold((len(result) - 2,), _extrapolate, state)
    return result


def _step_count(distance: Any, step: Any) -> int:
    steps = float(distance / step)
    if steps == 0.0:
        # The quotient may have underflowed.
        return 1 if distance != 0 and (distance < 0) == (step < 0) else 0
    check(steps == steps, ValueError, "arange: cannot compute length")
    check(float_abs(steps) < TWO_TO_63, ValueError, "Maximum allowed size exceeded")
    return float_to_word(float_ceil(steps)) if steps > 0.0 else 0


@machine_ints
def _extrapolate(state: Any, index: Any, _: None) -> None:
    target, first, difference = state
    cls, position = target._cls, index[0] + 2
    distance = multiply._apply(cls, cast(cls, int64, position), difference)
    target._set((position,), True, add._apply(cls, first, distance))


def linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Any = None,
) -> Any:
    """The ends are real scalars."""
    count = support.index(num)
    check(count >= 0, ValueError, "Number of samples, {}, must be non-negative.", count)
    points, step = each_type(_linspace, start, stop, count, endpoint, dtype)
    return (points, step) if retstep else points


def _linspace(start: Any, stop: Any, count: int, endpoint: bool, dtype: Any) -> Any:
    if not is_scalar(start) or not is_scalar(stop):
        unsupported("numpy.linspace between arrays")
    common = common_class(start, stop)
    if common._kind == COMPLEX:
        unsupported("numpy.linspace of complex numbers")
    cls = common if common._kind == REAL else float64
    distance = cls(stop) - cls(start)
    intervals = count - 1 if endpoint else count
    step = distance / intervals if intervals > 0 else nan()
    points = new_array(resolve(dtype, cls), (count,))
    for position in range(count):
        if endpoint and position == intervals and position > 0:
            point = cls(stop)
        elif intervals <= 0:
            point = cls(position) * distance + cls(start)
        elif step == 0:
            point = cls(position) / intervals * distance + cls(start)
        else:
            point = cls(position) * cls(step) + cls(start)
        points[position] = points._cls(floor(point) if is_integral(points._cls) else point)
    return points, step


def logspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True, base: Any = 10.0) -> Any:
    """The ends and the base are scalars."""
    if not is_scalar(base):
        unsupported("numpy.logspace with an array of bases")
    return power(base, linspace(start, stop, num, endpoint))


def eye(N: int, M: Any = None, k: int = 0, dtype: Any = None) -> Any:
    result = zeros((N, N if M is None else M), dtype)
    fill(elements_of(diagonal(result, k)), Constant(int64, 1))
    return result


def identity(n: int, dtype: Any = None) -> Any:
    return eye(n, dtype=dtype)


def diag(v: Any, k: int = 0) -> Any:
    return each_type(_diag, as_array(v), support.index(k))


def _diag(source: Any, shift: int) -> Any:
    if len(source._shape) == 2:
        return diagonal(source, shift)
    check(len(source._shape) == 1, ValueError, "Input must be 1- or 2-d.")
    side = len(source) + abs(shift)
    result = new_array(source._cls, (side, side))
    fill(elements_of(diagonal(result, shift)), elements_of(source))
    return result


def fill_diagonal(a: Any, val: Any) -> None:
    """Of a matrix, with a scalar or with one value for each element."""
    if not is_instance(a, ndarray) or len(a._shape) != 2:
        unsupported("numpy.fill_diagonal of anything but a matrix")
    line = diagonal(a)
    view(a, 0, line._shape, line._strides)[...] = val if is_scalar(val) else resize(val, len(line))


@takes_deferred
def resize(a: Any, new_shape: Any) -> Any:
    return each_type(_resize, ravel(a), as_shape(new_shape))


def _resize(line: Any, shape: Any) -> Any:
    result = new_array(line._cls, shape)
    if len(line) > 0:
        flat = ravel(result)
        for position in range(len(flat)):
            flat[position] = line[position % len(line)]
    return result


def meshgrid(*xi: Any, indexing: str = "xy") -> Any:
    if indexing != "xy" and indexing != "ij":
        raise ValueError("Valid values for `indexing` are 'xy' and 'ij'.")
    lines = mapped(ravel, xi)
    swap = indexing == "xy" and len(xi) > 1
    return _grids(lines, _swapped(mapped(len, lines), swap), _swapped(ascending(len(xi)), swap))


def _swapped(items: Any, swap: bool) -> Any:
    return (items[1], items[0], *items[2:]) if swap else items


def _grids(lines: Any, shape: Any, axes: Any) -> Any:
    if len(lines) == 0:
        return ()
    column = lines[0].reshape(replaced(repeated(1, len(shape)), axes[0], len(lines[0])))
    return (broadcast_to(column, shape).copy(), *_grids(lines[1:], shape, axes[1:]))
