"""The objects that belong to one run: its generators, and the copies that go into its result.

An original is copied only if it leads to something that the run may have changed. So classes,
sentinels, files and tables keep their identity, as they do in a plain call.
"""

from __future__ import annotations

import bisect
import enum
import sys
import types
from collections.abc import Iterable
from typing import Any, Protocol

from .._snapshots import VALUES, is_plain_data, numpy_class
from . import objects, streams

_STAND_INS = streams.StandIns()
_NEVER_COPIED = (type, types.ModuleType, enum.Enum)
_C_DATA = {"_SimpleCData", "Structure", "Union", "Array", "_Pointer", "CArgObject", "_CDataBase"}


class Cancelled(BaseException):
    """Ends a run whose result is no longer wanted."""


class Ensemble(Protocol):
    seed: int
    generators: streams.Fingerprints

    def is_wanted(self, index: int) -> bool: ...


class Copies:
    """The extension calls these methods while a run crosses into compiled code and back."""

    # Most runs never copy anything, so these are set only by `note_changes`.
    _entered: set[int]
    _changed: set[int]
    _unchanged: set[int]
    _moved: list[tuple[int, Any]]

    def __init__(self, ensemble: Ensemble, index: int) -> None:
        self._ensemble, self._index = ensemble, index
        # By the identity of an original, and of each copy too.
        self._copies: dict[int, Any] = {}
        # The generators behind copies that compiled code has yet to ask for, by the copy.
        self._unused: dict[int, Any] = {}
        # Of the generators that the run was given.
        self.fingerprints: set[str] = set()

    def poll(self) -> None:
        if not self._ensemble.is_wanted(self._index):
            raise Cancelled

    def substitute(self, value: Any) -> Any:
        """The run's own generator for this one. Anything else gives None."""
        if streams.kind_of(type(value)) is None:
            _refuse_c_data(value)
            return None
        own = self._own_stream(value)
        if self._unused and (original := self._unused.pop(id(own), None)) is not None:
            self.fingerprints.add(self._ensemble.generators.of(original))
        return own

    def _own_stream(self, stream: Any) -> Any:
        if (own := self._copies.get(id(stream))) is not None:
            return own
        if stream is streams.PYTHON_STREAM:
            return self._add(stream, _STAND_INS.python(self._ensemble.seed, self._index))
        shared = streams.numpy_stream()
        if shared is not None and (stream is shared or stream is shared._bit_generator):
            own = self._add(shared, _STAND_INS.numpy(self._ensemble.seed, self._index))
            self._add(shared._bit_generator, own._bit_generator)
            return self._copies[id(stream)]
        own = self._add(stream, streams.duplicate(stream, self._own_stream))
        # Those that wrap a bit generator are known by that.
        if not hasattr(stream, "_bit_generator"):
            self._unused[id(own)] = stream
        return own

    def _add(self, original: Any, twin: Any) -> Any:
        self._copies[id(original)] = self._copies[id(twin)] = twin
        return twin

    def note_changes(
        self, entered: set[int], changed: set[int], moved: list[tuple[int, Any]]
    ) -> None:
        """Learn which originals the run has seen and may have changed, by their identity.

        `moved` pairs the addresses of arrays' memory, in order, with the run's own bytes for it.
        """
        self._entered, self._changed, self._moved = entered, changed, moved
        self._unchanged = set()

    def copy_from(self, root: Any) -> list[tuple[Any, Any]]:
        """Copy what must be copied of all that an object reaches. Gives originals with copies."""
        stale = self._find_stale(root)
        unfinished = []

        def replace(value: Any) -> Any:
            if id(value) in stale and id(value) not in self._copies:
                contents = stale[id(value)][1]
                self._add(value, self._start_copy(value, contents, replace))
                unfinished.append((value, contents))
            return self._copies.get(id(value), value)

        made = [(value, replace(value)) for value, _ in stale.values()]
        # Attributes come first, since the hashes of keys may depend on them.
        for value, _ in unfinished:
            objects.copy_attributes(value, replace(value), replace)
        for value, contents in reversed(unfinished):
            if isinstance(value, numpy_class("ndarray")):
                _copy_objects(value, replace(value), contents, replace)
            else:
                objects.copy_contents(value, replace(value), contents, replace)
        return made

    def copy_of(self, value: Any) -> Any:
        self.copy_from(value)
        return self._copies.get(id(value), value)

    def _find_stale(self, root: Any) -> dict[int, tuple[Any, list[Any]]]:
        """The originals without a copy that lead to a change, each with its contents."""
        found: dict[int, tuple[Any, list[Any]]] = {}
        holders: dict[int, list[int]] = {id(root): []}
        pending, changed = [root], []
        while pending:
            value = pending.pop()
            key = id(value)
            if key in self._copies:
                changed.append(key)
            elif key not in self._unchanged and (contents := self._contents(value)) is not None:
                found[key] = value, contents
                if key in self._changed or self._overlapping(value):
                    changed.append(key)
                for part in (*contents, *objects.attributes_of(value).values()):
                    if type(part) not in VALUES:
                        if id(part) not in holders:
                            pending.append(part)
                        holders.setdefault(id(part), []).append(key)
        stale = _closure(changed, holders)
        self._unchanged |= found.keys() - stale
        return {key: entry for key, entry in found.items() if key in stale}

    def _contents(self, value: Any) -> list[Any] | None:
        cls: type = type(value)
        if isinstance(value, _NEVER_COPIED):
            return None
        if isinstance(value, numpy_class("ndarray")):
            return _objects_in(value) if value.dtype == object else []
        if streams.kind_of(cls):
            inner = getattr(value, "_bit_generator", None)
            return [] if inner is None else [inner]
        is_outside = objects.builtin_base(cls) is object and not is_plain_data(cls)
        return None if is_outside and id(value) not in self._entered else objects.contents_of(value)

    def _start_copy(self, value: Any, contents: list[Any], replace: objects.Replace) -> Any:
        if streams.kind_of(type(value)):
            return streams.duplicate(value, replace)
        if not isinstance(value, numpy_class("ndarray")):
            return objects.start_copy(value, contents, replace)
        if value.dtype != object:
            return self._moved_array(value)
        return value.copy("K") if value.base is None else view_like(value, replace(owner_of(value)))

    def _overlapping(self, value: Any) -> list[tuple[int, Any]]:
        """The moved memory that the value views, if it is an array."""
        if not (self._moved and isinstance(value, numpy_class("ndarray")) and value.size):
            return []
        low, high = bounds_of(value)
        first = bisect.bisect_right(self._moved, low, key=lambda it: it[0] + len(it[1]))
        return self._moved[first : bisect.bisect_left(self._moved, high, key=lambda it: it[0])]

    def _moved_array(self, array: Any) -> Any:
        low, high = bounds_of(array)
        overlapping = self._overlapping(array)
        start, memory = overlapping[0]
        if not start <= low <= high <= start + len(memory):
            # The run never saw this array, only some part of it.
            start, memory = low, bytes_at(low, high)
            for at, block in overlapping:
                first, end = max(at, low), min(at + len(block), high)
                memory[first - low : end - low] = block[first - at : end - at]
        offset = address_of(array) - start
        layout = array.shape, array.dtype, memory, offset, array.strides
        twin = numpy_class("ndarray").__new__(type(array), *layout)
        twin.flags.writeable = array.flags.writeable
        return twin


def _closure(starts: Iterable[int], edges: dict[int, list[int]]) -> set[int]:
    reached, pending = set(), list(starts)
    while pending:
        if (key := pending.pop()) not in reached:
            reached.add(key)
            pending += edges[key]
    return reached


def address_of(array: Any) -> int:
    address: int = array.__array_interface__["data"][0]
    return address


def bounds_of(array: Any) -> tuple[int, int]:
    """The addresses from an array's lowest element to the end of its highest."""
    low = high = address_of(array)
    for length, stride in zip(array.shape, array.strides, strict=True):
        low += min((length - 1) * stride, 0)
        high += max((length - 1) * stride, 0)
    return low, high + array.itemsize


def bytes_at(low: int, high: int) -> Any:
    """A copy of some arrays' memory."""
    interface = {"data": (low, True), "shape": (high - low,), "typestr": "|u1", "version": 3}
    return sys.modules["numpy"].array(types.SimpleNamespace(__array_interface__=interface))


def owner_of(array: Any) -> Any:
    """The last array in the chain of bases."""
    owner = array
    while (array := getattr(array, "base", None)) is not None:
        owner = array if isinstance(array, numpy_class("ndarray")) else owner
    return owner


def view_like(view: Any, owner: Any) -> Any:
    """The same view of objects, on a copy of its owner."""
    from numpy.lib.stride_tricks import as_strided

    first = (address_of(view) - address_of(owner_of(view))) // view.itemsize
    return as_strided(owner.ravel("K")[first:], view.shape, view.strides)


def _objects_in(array: Any) -> list[Any]:
    return list(array.flat) if array.base is None else [owner_of(array)]


def _copy_objects(array: Any, twin: Any, contents: list[Any], replace: objects.Replace) -> None:
    if array.base is None:
        for position, item in enumerate(contents):
            twin[sys.modules["numpy"].unravel_index(position, array.shape)] = replace(item)


@objects.per_class
def _is_c_data(cls: type) -> bool:
    modules = ("_ctypes", "_cffi_backend", "builtins")
    return any(base.__name__ in _C_DATA and base.__module__ in modules for base in cls.__mro__)


def _refuse_c_data(value: Any) -> None:
    if not _is_c_data(type(value)):
        return
    backend = sys.modules.get("_cffi_backend")
    if (
        backend
        and isinstance(value, backend.FFI.CData)
        and backend.typeof(value).kind == "function"
    ):
        return
    raise TypeError(
        f"a run cannot get a private copy of the C memory behind {value!r}; keep the data in a "
        "NumPy array, and take its address inside the run"
    )
