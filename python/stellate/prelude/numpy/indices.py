"""The indices of a shape, one by one or as arrays."""

from typing import Any

from .. import support
from ..intrinsics import check, done, each_type, is_done, machine_ints, takes_deferred
from .axes import is_tuple, repeated, replaced, unraveled
from .conversion import as_array, resolve
from .creation import arange
from .kinds import is_sequence
from .layout import as_shape, new_array, size_of
from .scalars import bool_, int64
from .selection import flatnonzero

MIRRORS = "numpy"


@machine_ints
class ndindex(support.Iterator):
    def __init__(self, *shape: Any) -> None:
        self._shape = as_shape(shape[0] if len(shape) == 1 and is_tuple(shape[0]) else shape)
        self._position = 0

    def _step(self) -> Any:
        position = self._position
        if position >= size_of(self._shape):
            return done()
        self._position = position + 1
        return unraveled(position, self._shape)


class ndenumerate(support.Iterator):
    def __init__(self, arr: Any) -> None:
        self._array = as_array(arr)
        self._indices = ndindex(self._array._shape)

    def _step(self) -> Any:
        index = self._indices._step()
        return index if is_done(index) else (index, self._array[index])


@takes_deferred
def indices(dimensions: Any, dtype: Any = None) -> Any:
    shape = as_shape(dimensions)
    result = new_array(resolve(dtype, int64), (len(shape), *shape))
    for axis in range(len(shape)):
        result[axis] = _along(arange(shape[axis]), axis, len(shape))
    return result


def _along(line: Any, axis: int, rank: int) -> Any:
    return line.reshape(replaced(repeated(1, rank), axis, len(line)))


@takes_deferred
def ix_(*args: Any) -> Any:
    return _crossed(args, 0)


def _crossed(lines: Any, axis: int) -> Any:
    if axis == len(lines):
        return ()
    first = each_type(_cross_index, _as_line(lines[axis]), axis, len(lines))
    return (first, *_crossed(lines, axis + 1))


def _as_line(value: Any) -> Any:
    return new_array(int64, (0,)) if is_sequence(value) and len(value) == 0 else as_array(value)


def _cross_index(line: Any, axis: int, rank: int) -> Any:
    check(len(line._shape) == 1, ValueError, "Cross index must be 1 dimensional")
    return _along(flatnonzero(line) if line._cls is bool_ else line, axis, rank)
