"""`randint` and `integers`: the limits of each dtype, and bounds that are scalars or arrays."""

from typing import Any

from numpy import (
    bool_,
    broadcast_shapes,
    empty,
    generic,
    int8,
    int16,
    int32,
    int64,
    shape,
    uint8,
    uint16,
    uint32,
    uint64,
)

from ...intrinsics import (
    check,
    is_instance,
    machine_ints,
    type_error,
    wrapping_add,
    wrapping_sub,
)
from ..conversion import resolve
from ..elements import box
from .bounded import Pieces, up_to
from .drawing import are_scalars, fill, holds, low_bits, output_for, whole

# The scalar class, its bits, whether it is signed, and NumPy's complaints about the bounds.
_KINDS = (
    (int64, 64, True, "low is out of bounds for int64", "high is out of bounds for int64"),
    (int32, 32, True, "low is out of bounds for int32", "high is out of bounds for int32"),
    (int16, 16, True, "low is out of bounds for int16", "high is out of bounds for int16"),
    (int8, 8, True, "low is out of bounds for int8", "high is out of bounds for int8"),
    (uint64, 64, False, "low is out of bounds for uint64", "high is out of bounds for uint64"),
    (uint32, 32, False, "low is out of bounds for uint32", "high is out of bounds for uint32"),
    (uint16, 16, False, "low is out of bounds for uint16", "high is out of bounds for uint16"),
    (uint8, 8, False, "low is out of bounds for uint8", "high is out of bounds for uint8"),
    (bool_, 1, False, "low is out of bounds for bool", "high is out of bounds for bool"),
)


def integers(stream: Any, low: Any, high: Any, size: Any, dtype: Any, endpoint: bool) -> Any:
    if high is None:
        return integers(stream, 0, low, size, dtype, endpoint)
    kind = resolve(dtype, int64)
    row = _row_of(kind, _KINDS)
    if size is not None:
        output: Any = empty(size, kind)
        if output.size == 0:
            return output
    first, last = _bounds(low, high, endpoint, row)

    width = row[1]
    source = stream if width >= 32 else Pieces(stream, width)
    kernel = _flag_between if kind is bool_ else _between
    if size is not None:
        if not are_scalars((first, last)):
            fits = broadcast_shapes(shape(first), shape(last), output.shape) == output.shape
            check(fits, ValueError, "the bounds do not broadcast to the size")
        return fill(output, kernel, source, (first, last))
    if not are_scalars((first, last)):
        return fill(output_for(None, kind, (first, last)), kernel, source, (first, last))
    value = kernel(source, first, last)
    return value if dtype is int or dtype is bool else box(kind, value)


def _row_of(kind: Any, rows: Any) -> Any:
    if len(rows) == 0:
        type_error("Unsupported dtype for random integers")
    return rows[0] if rows[0][0] is kind else _row_of(kind, rows[1:])


def _bounds(low: Any, high: Any, endpoint: bool, row: Any) -> Any:
    """The least and the greatest value, as words or arrays of them."""
    _, width, is_signed, too_low, too_high = row
    excluded = 0 if endpoint else 1
    if is_instance(low, (int, float, generic)) and is_instance(high, (int, float, generic)):
        first, last = int(low), int(high) - excluded
    else:
        first, last = whole(low), whole(high) - excluded
    check(holds(_is_high_enough, first, width, is_signed), ValueError, too_low)
    check(holds(_is_low_enough, last, width, is_signed), ValueError, too_high)
    if not holds(_is_range, first, last):
        if holds(_is_zero, first):
            check(endpoint, ValueError, "high <= 0")
            check(False, ValueError, "high < 0")
        check(endpoint, ValueError, "low >= high")
        check(False, ValueError, "low > high")
    return (low_bits(first), low_bits(last)) if are_scalars((first, last)) else (first, last)


def _is_high_enough(value: int, width: int, is_signed: bool) -> bool:
    return value >> (width - 1) >= -1 if is_signed else value >= 0


def _is_low_enough(value: int, width: int, is_signed: bool) -> bool:
    return value >> (width - 1) <= (0 if is_signed else 1)


def _is_range(first: int, last: int) -> bool:
    return first <= last


def _is_zero(value: int) -> bool:
    return value == 0


@machine_ints
def _between(source: Any, first: int, last: int) -> int:
    span = wrapping_sub(last, first)
    step = source._up_to(span) if is_instance(source, Pieces) else up_to(source, span)
    return wrapping_add(first, step)


def _flag_between(source: Any, first: int, last: int) -> bool:
    return _between(source, first, last) != 0
