"""Fourier transforms over whole axes, which run in the interpreter."""

from typing import Any

from .. import support
from ..intrinsics import each_type
from .axes import as_axes, as_axis, replaced
from .conversion import as_array
from .creation import arange
from .hosted import computed_like
from .joining import roll
from .kinds import REAL, promote
from .layout import new_array, order_like
from .scalars import complex64, complex128

MIRRORS = "numpy.fft"


def _complex_class(array: Any) -> Any:
    return promote(array._cls, complex64) if array._cls._kind >= REAL else complex128


def _transform(name: str, array: Any, *arguments: Any) -> Any:
    result = new_array(_complex_class(array), array._shape, order_like(array, "K"))
    return computed_like(result, name, array, *arguments)


def fft(a: Any, *, axis: int = -1) -> Any:
    return each_type(_transform, "fft.fft", as_array(a), None, axis)


def ifft(a: Any, *, axis: int = -1) -> Any:
    return each_type(_transform, "fft.ifft", as_array(a), None, axis)


def fft2(a: Any) -> Any:
    return each_type(_transform, "fft.fft2", as_array(a))


def ifft2(a: Any) -> Any:
    return each_type(_transform, "fft.ifft2", as_array(a))


def fftn(a: Any) -> Any:
    return each_type(_transform, "fft.fftn", as_array(a))


def ifftn(a: Any) -> Any:
    return each_type(_transform, "fft.ifftn", as_array(a))


def rfft(a: Any, *, axis: int = -1) -> Any:
    return each_type(_rfft, as_array(a), axis)


def _rfft(array: Any, axis: int) -> Any:
    along = as_axis(axis, len(array._shape))
    shape = replaced(array._shape, along, array._shape[along] // 2 + 1)
    result = new_array(_complex_class(array), shape, order_like(array, "K"))
    return computed_like(result, "fft.rfft", array, None, axis)


def irfft(a: Any, n: Any = None, axis: int = -1) -> Any:
    return each_type(_irfft, as_array(a), n, axis)


def _irfft(array: Any, count: Any, axis: int) -> Any:
    along = as_axis(axis, len(array._shape))
    length = 2 * array._shape[along] - 2 if count is None else support.index(count)
    shape = replaced(array._shape, along, max(length, 0))
    result = new_array(_complex_class(array)._part, shape, order_like(array, "K"))
    return computed_like(result, "fft.irfft", array, count, axis)


def fftfreq(n: int, d: float = 1.0) -> Any:
    counts = arange(support.index(n))
    counts[(n + 1) // 2 :] -= n
    return counts * (1.0 / (n * d))


def rfftfreq(n: int, d: float = 1.0) -> Any:
    return arange(support.index(n) // 2 + 1) * (1.0 / (n * d))


def fftshift(x: Any, axes: Any = None) -> Any:
    return each_type(_shifted, as_array(x), axes, 1)


def ifftshift(x: Any, axes: Any = None) -> Any:
    return each_type(_shifted, as_array(x), axes, -1)


def _shifted(array: Any, axes: Any, direction: int) -> Any:
    for axis in as_axes(axes, len(array._shape)):
        array = roll(array, direction * (array._shape[axis] // 2), axis)
    return array
