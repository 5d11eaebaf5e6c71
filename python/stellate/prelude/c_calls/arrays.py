"""An array's `ctypes` attribute."""

from typing import Any

from ..intrinsics import address_to_int
from .ctypes_data import Pointer, as_pointer, make


class ArrayInterface:
    def __init__(self, array: Any) -> None:
        self._array = array

    @property
    def data(self) -> int:
        return address_to_int(self._array._data)

    def data_as(self, obj: Any) -> Any:
        return as_pointer(self._array._data, obj, self)

    @property
    def _as_parameter_(self) -> Any:
        return make(Pointer, None, self._array._data, self)
