"""The demands that a class from `numpy.ctypeslib.ndpointer` makes of an array."""

from typing import Any

from numpy import ndarray

from ..intrinsics import address_to_int, is_instance, machine_ints, variant_of
from ..numpy.layout import is_contiguous

_C_CONTIGUOUS = 0x1
_F_CONTIGUOUS = 0x2
_ALIGNED = 0x100
_WRITEABLE = 0x400


@machine_ints
def is_acceptable(array: Any, kind: Any, rank: Any, shape: Any, flags: int) -> Any:
    if not is_instance(array, ndarray):
        return False
    if kind is not None and variant_of(array)[0] is not kind:
        return False
    if rank is not None and array.ndim != rank:
        return False
    if shape is not None and array.shape != shape:
        return False
    if flags & _C_CONTIGUOUS and not is_contiguous(array, "C"):
        return False
    if flags & _F_CONTIGUOUS and not is_contiguous(array, "F"):
        return False
    if flags & _ALIGNED and not _is_aligned(array):
        return False
    return not flags & _WRITEABLE or array._writable


@machine_ints
def _is_aligned(array: Any) -> Any:
    bits = address_to_int(array._data)
    for stride in array.strides:
        bits |= stride
    return bits % array.real.itemsize == 0
