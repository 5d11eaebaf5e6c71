"""Picklers whose copies behave in a run exactly as the originals do.

Ordinary pickling would detach `random.random` from the global stream, separate arrays that overlap,
and reorder sets.
"""

from __future__ import annotations

import io
import marshal
import pickle
import sys
import types
from collections.abc import Callable
from typing import Any

import cloudpickle

from .. import _core
from .._snapshots import numpy_class
from . import streams
from .copies import address_of, owner_of


class Computed:
    """Arrives as the result of a call."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


class ValuePickler(cloudpickle.Pickler):  # type: ignore[misc]
    """What it writes can be read by `pickle.loads`."""

    def reducer_override(self, value: Any) -> Any:
        if value is streams.PYTHON_STREAM or value is streams.numpy_stream():
            return _global_stream, (value is not streams.PYTHON_STREAM,)
        if type(value) is types.CodeType:
            # `cloudpickle` would drop the name of the file, which tracebacks show.
            return marshal.loads, (marshal.dumps(value),)
        if type(value) is numpy_class("ndarray") and value.size and not value.dtype.hasobject:
            owner = owner_of(value)
            if owner is not value and owner.flags.forc:
                offset = address_of(value) - address_of(owner)
                layout = value.shape, value.dtype, offset, value.strides
                return _view, (owner, *layout, value.flags.writeable)
        return super().reducer_override(value)


def _global_stream(is_numpys: bool) -> Any:
    return streams.global_streams()[is_numpys]


def _view(owner: Any, shape: Any, dtype: Any, offset: int, strides: Any, is_writable: bool) -> Any:
    view = sys.modules["numpy"].ndarray(shape, dtype, owner.ravel("K"), offset, strides)
    view.flags.writeable = is_writable and view.flags.writeable
    return view


class Table:
    """Objects that two processes both have, and so refer to by number."""

    def __init__(self, objects: list[Any]) -> None:
        self.objects = objects
        self.numbers = {id(value): number for number, value in enumerate(objects)}

    def dumps(self, value: Any) -> bytes:
        TablePickler(buffer := io.BytesIO(), self).dump(value)
        return buffer.getvalue()

    def loads(self, data: bytes) -> Any:
        return TableUnpickler(io.BytesIO(data), self).load()


class TablePickler(ValuePickler):
    def __init__(self, file: io.BytesIO, table: Table) -> None:
        super().__init__(file)
        self._numbers = table.numbers
        self.sets: dict[int, tuple[Any, Computed]] = {}

    def persistent_id(self, value: Any) -> Any:
        """No other hook is asked about sets."""
        number = self._numbers.get(id(value))
        if number is not None or type(value) not in (set, frozenset):
            return number
        if id(value) not in self.sets:
            layout = _core.set_layout(value)
            if layout is None:
                return None
            self.sets[id(value)] = value, Computed(_core.set_from_layout, type(value), *layout)
        return [self.sets[id(value)][1]]


class TableUnpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, table: Table) -> None:
        super().__init__(file)
        self._objects = table.objects

    def persistent_load(self, key: Any) -> Any:
        return self._objects[key] if isinstance(key, int) else key[0]
