"""Differences, integrals and polynomials."""

from typing import Any

from .. import support
from ..intrinsics import check, each_type, is_known, takes_deferred, unsupported
from .axes import as_axes, as_axis
from .conversion import as_array
from .creation import zeros_like
from .dtypes import finfo
from .elementary import sin
from .elementwise import diff
from .hosted import computed_like
from .kinds import REAL, is_scalar
from .layout import new_array
from .reductions import sum
from .scalars import float64
from .selection import where
from .views import part

MIRRORS = "numpy"

_PI = 3.141592653589793


def gradient(f: Any, *varargs: Any, axis: Any = None) -> Any:
    """Each spacing is a scalar, and the edges have first order."""
    return each_type(_gradient, as_array(f), varargs, axis)


def _gradient(array: Any, spacings: Any, axis: Any) -> Any:
    axes = as_axes(axis, len(array._shape))
    if len(spacings) > 1 and len(spacings) != len(axes):
        raise TypeError("invalid number of arguments")
    values = array if array._cls._kind >= REAL else as_array(array, float64)
    slopes = _slopes(values, (1.0,) if len(spacings) == 0 else spacings, axes)
    return slopes[0] if len(slopes) == 1 else slopes


def _slopes(values: Any, spacings: Any, axes: Any) -> Any:
    if len(axes) == 0:
        return ()
    if not is_scalar(spacings[0]):
        unsupported("numpy.gradient with coordinates")
    later = _slopes(values, spacings[1:] or spacings, axes[1:])
    return (_slope(values, spacings[0], axes[0]), *later)


def _slope(values: Any, spacing: Any, axis: int) -> Any:
    length = values._shape[axis]
    message = (
        "Shape of array too small to calculate a numerical gradient, at least (edge_order + 1) "
        "elements are required."
    )
    check(length >= 2, ValueError, message)
    result = zeros_like(values)
    inner = length - 2
    rise = part(values, axis, 2, inner)._defer() - part(values, axis, 0, inner)
    part(result, axis, 1, inner)[...] = rise / (2.0 * spacing)
    for edge, start in (0, 0), (length - 1, inner):
        step = part(values, axis, start + 1, 1)._defer() - part(values, axis, start, 1)
        part(result, axis, edge, 1)[...] = step / spacing
    return result


def trapezoid(y: Any, x: Any = None, dx: Any = 1.0, axis: int = -1) -> Any:
    """`x` has the shape of `y`, or the axis is the last."""
    return each_type(_trapezoid, as_array(y), None if x is None else as_array(x), dx, axis)


def _trapezoid(values: Any, points: Any, spacing: Any, axis: int) -> Any:
    rank = len(values._shape)
    if points is not None and len(points._shape) != rank and not (is_known(axis) and axis == -1):
        unsupported("numpy.trapezoid with a line of points along an axis other than -1")
    widths = spacing if points is None else diff(points, axis=axis)
    along = as_axis(axis, rank)
    count = max(values._shape[along] - 1, 0)
    heights = part(values, along, 1, count)._defer() + part(values, along, 0, count)
    return sum(widths * heights / 2.0, along)


@takes_deferred
def polyval(p: Any, x: Any) -> Any:
    points = as_array(x)
    total = zeros_like(points)[()]
    for coefficient in as_array(p):
        total = total * points + coefficient
    return total


def polyfit(x: Any, y: Any, deg: int) -> Any:
    """Of real values. It runs in the interpreter."""
    return each_type(_polyfit, as_array(x), as_array(y), support.index(deg))


def _polyfit(points: Any, values: Any, degree: int) -> Any:
    if (points._cls._kind >= REAL and points._cls is not float64) or values._cls._kind > REAL:
        unsupported("numpy.polyfit of these dtypes; convert the arrays to float64")
    result = new_array(float64, (max(degree + 1, 0), *values._shape[1:]))
    return computed_like(result, "polyfit", points, values, degree)


def sinc(x: Any) -> Any:
    return each_type(_sinc, _PI * as_array(x))


def _sinc(angles: Any) -> Any:
    safe = where(angles, angles, finfo(angles.dtype).eps)
    return sin(safe) / safe
