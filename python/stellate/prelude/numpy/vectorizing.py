"""Applying a Python function to each element of some arrays."""

from typing import Any

from ..intrinsics import check, each_type, unsupported
from .axes import mapped
from .broadcasting import common_order
from .conversion import as_array, resolve
from .expressions import elements_of
from .kinds import class_of, is_scalar
from .layout import new_array, order_like, size_of
from .shapes import broadcast_shapes, broadcast_to
from .views import outermost_first, permuted

MIRRORS = "numpy"


class vectorize:
    """The function takes positional arguments and returns one number."""

    def __init__(self, pyfunc: Any, otypes: Any = None) -> None:
        self._function = pyfunc
        self._dtype = None if otypes is None else otypes[0]

    def __call__(self, *args: Any) -> Any:
        return each_type(_apply, self._function, self._dtype, *mapped(as_array, args))


def _apply(function: Any, dtype: Any, *arrays: Any) -> Any:
    shape = broadcast_shapes(*mapped(_shape_of, arrays))
    if dtype is not None:
        return _fill(resolve(dtype), function, shape, arrays)
    message = "cannot call `vectorize` on size 0 inputs unless `otypes` is set"
    check(size_of(shape) > 0, ValueError, message)
    # NumPy makes an extra call to learn the dtype.
    sample = function(*mapped(_first, arrays))
    return each_type(_fill, each_type(_class_of_result, sample), function, shape, arrays)


def _class_of_result(sample: Any) -> Any:
    if not is_scalar(sample):
        unsupported("numpy.vectorize of a function that returns a {}", sample)
    return class_of(sample)


def _fill(cls: Any, function: Any, shape: Any, arrays: Any) -> Any:
    result = new_array(cls, shape, common_order(len(shape), mapped(elements_of, arrays)))
    # NumPy visits the elements in the order in which the result holds them.
    axes = outermost_first(order_like(result, "K"))
    operands = mapped(permuted, mapped(broadcast_to, arrays, shape), axes)
    places = permuted(result, axes).flat
    for position in range(size_of(shape)):
        places[position] = function(*mapped(_number_at, operands, position))
    return result


def _shape_of(array: Any) -> Any:
    return array._shape


def _first(array: Any) -> Any:
    return array.flat[0]


def _number_at(array: Any, position: int) -> Any:
    return array.item(position)
