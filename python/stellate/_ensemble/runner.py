"""Carries out single runs, wherever they are scheduled."""

from __future__ import annotations

import contextlib
import itertools
import math
import operator
import os
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple

from .._jit import Jitted
from .._snapshots import Record, Snapshot, numpy_class
from .._source import is_installed
from . import streams
from .copies import Copies, bounds_of, bytes_at
from .gate import Gate

Arguments = tuple[Any, ...]

# Private runs read the interpreter's objects together. A run in place has them to itself.
_OBJECTS = Gate()
_PRIVATE = object()


class Outcome(NamedTuple):
    result: Any
    # Of the generators that the run was given.
    fingerprints: list[str]


class Runner:
    def __init__(self, function: Jitted[..., Any], seed: int) -> None:
        if _OBJECTS.is_held_alone():
            raise RuntimeError("a run of an ensemble cannot start another ensemble")
        self.function = function
        self.seed = seed
        self.generators = streams.Fingerprints()
        # Runs after this one are abandoned, even while they run.
        self.last_wanted: float = math.inf
        self._compiling = threading.Lock()

    def is_wanted(self, index: int) -> bool:
        return index <= self.last_wanted

    def run(self, index: int, arguments: Arguments) -> Outcome:
        copies = Copies(self, index)
        return self._run_privately(arguments, copies) or self._run_in_place(
            index, arguments, copies
        )

    def run_privately(self, index: int, arguments: Arguments) -> Outcome | None:
        """Run beside other threads, unless the run needs the interpreter."""
        return self._run_privately(arguments, Copies(self, index))

    def _run_privately(self, arguments: Arguments, copies: Copies) -> Outcome | None:
        _OBJECTS.enter(_PRIVATE)
        try:
            done = self.function._run_privately(arguments, copies)
            if done is None and os.environ.get("STELLATE_DISABLE", "") in ("", "0"):
                with self._compiling, _without_spare_variate():
                    self.function.compile(*arguments)
                done = self.function._run_privately(arguments, copies)
        finally:
            _OBJECTS.leave()
        return done and Outcome(done[0], list(copies.fingerprints))

    def _run_in_place(self, index: int, arguments: Arguments, given: Copies) -> Outcome:
        """Make an ordinary call, and undo it. The interpreter knows only one set of globals."""
        if is_installed(self.function.py_func.__code__.co_filename):
            raise NotImplementedError(
                f"`{self.function.__qualname__}` needs the interpreter, and the state of an "
                "installed package cannot be put back between runs; install it in editable mode"
            )
        with _OBJECTS.alone():
            global_streams = streams.global_streams()
            start = Snapshot([self.function, arguments, *global_streams])
            _refuse_fixed_counters(start)
            generators = [
                (record.value, streams.fingerprint(record.value))
                for record in start.records.values()
                if streams.kind_of(type(record.value)) and record.value not in global_streams
            ]
            changed = None
            try:
                streams.seed_globals(self.seed, index)
                result = self.function(*arguments)
                drawn = {old for it, old in generators if streams.fingerprint(it) != old}
                changed = _changed_records(start)
                copies = Copies(self, index)
                copies.note_changes(set(), set(changed), _changed_memory(changed))
                result = copies.copy_of(result)
            finally:
                _restore(start, start.records if changed is None else changed)
        return Outcome(result, list(drawn | given.fingerprints))


@contextlib.contextmanager
def _without_spare_variate() -> Iterator[None]:
    """Code is compiled for the live generator, but must fit one that has just been seeded."""
    generator: Any = streams.PYTHON_STREAM
    spare, generator.gauss_next = generator.gauss_next, None
    try:
        yield
    finally:
        generator.gauss_next = spare


def _refuse_fixed_counters(start: Snapshot) -> None:
    """A counter cannot be wound back, only replaced, and no tuple allows that."""
    tuples = (record.items for record in start.records.values() if isinstance(record.value, tuple))
    if any(type(item) is itertools.count for items in tuples for item in items):
        raise TypeError(
            "a run that needs the interpreter cannot get its own copy of an `itertools.count` that "
            "is an argument or in a tuple; pass the number to start from"
        )


def _changed_records(start: Snapshot) -> dict[int, Record]:
    now = Snapshot([], start).records
    return {key: old for key, old in start.records.items() if not _is_same(old, now[key])}


def _is_same(old: Record, new: Record) -> bool:
    def parts(record: Record) -> list[Any]:
        return [*record.items, *record.attributes.values()]

    if list(old.attributes) != list(new.attributes) or len(old.items) != len(new.items):
        return False
    if not all(map(operator.is_, parts(old), parts(new))):
        return False
    if isinstance(old.raw, numpy_class("ndarray")):
        return bool(old.raw.tobytes() == new.raw.tobytes())
    # The states of NumPy's generators hold arrays, which have no plain equality.
    return not isinstance(old.raw, dict) and bool(old.raw == new.raw)


def _changed_memory(changed: dict[int, Record]) -> list[tuple[int, Any]]:
    values = [record.value for record in changed.values()]
    arrays = [it for it in values if isinstance(it, numpy_class("ndarray")) and it.dtype != object]
    spans: list[list[int]] = []
    for low, high in sorted(map(bounds_of, arrays)):
        if spans and low < spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], high)
        else:
            spans.append([low, high])
    return [(low, bytes_at(low, high)) for low, high in spans]


def _restore(start: Snapshot, changed: dict[int, Record]) -> None:
    """Other threads may be reading what has not changed, so that is left alone if possible."""
    # A counter is put back by replacing it wherever it is held.
    if not any(type(record.value) is itertools.count for record in changed.values()):
        start.records = changed
    start.restore()
