"""Carries a function, with all that it depends on, to worker processes, and serves batches there.

A job is sent to each worker once. Batches and their results then refer to its classes, globals and
arrays by number. What a worker cannot import travels by value. What it can import, it does; the
source is compared, and the globals and class attributes are set to the caller's while batches run.
"""

from __future__ import annotations

import functools
import importlib
import io
import pickle
import sys
import time
import traceback
import types
import uuid
import weakref
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .._source import is_users_function
from . import pickling
from .gate import Gate, Undo
from .runner import Arguments, Outcome, Runner
from .shipping import Computed, Table, TablePickler, TableUnpickler, ValuePickler
from .survey import Survey, members_of, normal_source

Batch = Sequence[tuple[int, Arguments]]
# An object, the name of an attribute, and its value.
Binding = tuple[Any, str, Any]

_JOBS_KEPT = 4
_ABSENT = object()
# Jobs set the globals of modules, so only one is served at a time.
_MODULES = Gate()
_sent: weakref.WeakValueDictionary[str, Job] = weakref.WeakValueDictionary()
_received: dict[str, _ReceivedJob] = {}


class Report(NamedTuple):
    """What became of a batch. It ends at the first failure."""

    finished: list[tuple[int, Outcome]]
    failure: tuple[int, BaseException] | None
    seconds: float


def run_batch(runner: Runner, batch: Batch) -> Report:
    finished, failure, start = [], None, time.perf_counter()
    for index, arguments in batch:
        if not runner.is_wanted(index):
            break
        try:
            finished.append((index, runner.run(index, arguments)))
        except BaseException as error:
            failure = index, error
            break
    return Report(finished, failure, time.perf_counter() - start)


class NewDefinition(Exception):
    """A batch holds a class or a function that the job does not cover."""


class Job:
    def __init__(self, runner: Runner, examples: list[Arguments]) -> None:
        self.token, self.runner, self.examples = uuid.uuid4().hex, runner, examples
        survey = Survey.around(runner.function)
        survey.digest([runner.function, *examples])
        self._survey = survey
        self._codes = {function.__code__ for function in survey.functions}
        imported = {it: found for it in survey.functions if (found := _imported_as(it))}
        modules = {sys.modules[it.__module__] for it in imported.values()} | {*survey.modules}
        modules = {module for module in modules if module.__name__ != "__main__"}

        pickler = _JobPickler(buffer := io.BytesIO(), Table([]))
        for module in modules:
            pickler.globals_ref[id(vars(module))] = Computed(_globals_of, module.__name__)
        sources = pickling.sources_of(it for it in survey.functions if it not in imported)
        texts = [(found, normal_source(function)) for function, found in imported.items()]
        bindings = list(_bindings(survey, modules, imported))
        pickler.dump((runner.function, runner.seed, sources, texts, bindings, examples))
        # The memo has every object of the pickle, so this second one holds only references.
        seen = [value for _, value in pickler.memo.copy().values()]
        plain = (str, bytes, bytearray, tuple, pickle.PickleBuffer)
        shared = [it for it in seen if type(it) not in plain] + [
            it for it, _ in pickler.sets.values()
        ]
        pickler.dump(shared)
        self.payload, self.table = buffer.getvalue(), Table(shared)
        self._globals_ref = pickler.globals_ref
        _sent[self.token] = self

    def pack(self, batch: Batch) -> bytes:
        pickler = _BatchPickler(buffer := io.BytesIO(), self.table)
        pickler.job, pickler.globals_ref = self, dict(self._globals_ref)
        pickler.dump(batch)
        return buffer.getvalue()

    def covers(self, value: Any) -> bool:
        if isinstance(value, type):
            return not self._survey.is_users(value.__module__) or value in self._survey.classes
        return not is_users_function(value) or value.__code__ in self._codes


class _JobPickler(TablePickler):
    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if not isinstance(value, type) or reduced is NotImplemented or len(reduced) < 3:
            return reduced
        # With its tracking number, a class would be one object for all the jobs of a worker, and
        # each would overwrite the methods and attributes that the others rely on.
        make, (*arguments, _, extra), *rest = reduced
        return make, (*arguments, None, extra), *rest


class _BatchPickler(TablePickler):
    job: Job

    def reducer_override(self, value: Any) -> Any:
        if not self.job.covers(value):
            raise NewDefinition
        return super().reducer_override(value)


def _imported_as(function: types.FunctionType) -> Any:
    """The function or its compiled form, if a worker gets that by importing its module."""
    found = pickling.named(function)
    is_same = getattr(found, "py_func", found) is function
    return found if is_same and pickling.is_importable(found) else None


def _globals_of(module: str) -> dict[str, Any]:
    return vars(importlib.import_module(module))


def _cell_of(function: Any, position: int) -> Any:
    return function.__closure__[position]


def _bindings(
    survey: Survey, modules: set[types.ModuleType], imported: dict[types.FunctionType, Any]
) -> Iterator[Binding]:
    """The state of what is imported. A worker keeps its own files, locks and C libraries."""
    found: list[Binding] = []
    for module in modules:
        found += [(module, *item) for item in survey.globals.get(id(vars(module)), {}).items()]
    for cls in filter(pickling.is_importable, survey.classes):
        found += [(cls, *item) for item in members_of(cls).items()]
    for function, named in imported.items():
        owner = named if named is function else Computed(getattr, named, "py_func")
        found += [(owner, it, getattr(function, it)) for it in ("__defaults__", "__kwdefaults__")]
        for position, cell in enumerate(function.__closure__ or ()):
            found.append((Computed(_cell_of, owner, position), "cell_contents", cell.cell_contents))
    return (binding for binding in found if _can_pickle(binding[2]))


def _can_pickle(value: Any) -> bool:
    try:
        ValuePickler(io.BytesIO(), buffer_callback=lambda _: False).dump(value)
    except (pickle.PicklingError, TypeError, ValueError):
        return False
    return True


class _ReceivedJob:
    def __init__(self, payload: bytes) -> None:
        unpickler = TableUnpickler(io.BytesIO(payload), Table([]))
        function, seed, sources, texts, self._bindings, _ = unpickler.load()
        self.table, self.runner = Table(unpickler.load()), Runner(function, seed)
        pickling.receive_sources(sources)
        for found, text in texts:
            if normal_source(getattr(found, "py_func", found)) != text:
                raise RuntimeError(
                    f"a worker has another version of `{found.__module__}.{found.__qualname__}`; "
                    "give all workers the same code, and restart them after an edit"
                )

    def install(self) -> Undo:
        before = [(owner, name, _get(owner, name)) for owner, name, _ in self._bindings]
        _bind(self._bindings)
        return functools.partial(_bind, before)


def _get(owner: Any, name: str) -> Any:
    is_namespace = isinstance(owner, (type, types.ModuleType))
    return vars(owner).get(name, _ABSENT) if is_namespace else getattr(owner, name)


def _bind(bindings: list[Binding]) -> None:
    for owner, name, value in bindings:
        setter: Any = type if isinstance(owner, type) else type(owner)
        if value is _ABSENT:
            setter.__delattr__(owner, name)
        elif _get(owner, name) is not value:
            setter.__setattr__(owner, name, value)


class _JobNeeded(Exception):
    pass


def _install(token: str, payload: bytes | None) -> Undo:
    if token not in _received and payload is None:
        raise _JobNeeded
    _received[token] = job = _received.pop(token, None) or _ReceivedJob(payload or b"")
    if len(_received) > _JOBS_KEPT:
        del _received[next(iter(_received))]
    return job.install()


def serve(token: str, payload: bytes | None, batch: bytes) -> bytes | None:
    """Run a batch in a worker. Without the job, ask for it by returning None."""
    if original := _sent.get(token):
        return _serve(original.runner, original.table, batch)
    try:
        _MODULES.enter(token, functools.partial(_install, token, payload))
    except _JobNeeded:
        return None
    try:
        return _serve(_received[token].runner, _received[token].table, batch)
    finally:
        _MODULES.leave()


def _serve(runner: Runner, table: Table, batch: bytes) -> bytes:
    report = run_batch(runner, table.loads(batch))
    if report.failure:
        index, error = report.failure
        report = report._replace(failure=(index, _portable(error, table)))
    return table.dumps(report)


def _portable(error: BaseException, table: Table) -> BaseException:
    """An exception that survives pickling, with its traceback as a note."""
    frames = traceback.extract_tb(error.__traceback__)
    users = [frame for frame in frames if "_ensemble" not in frame.filename.split("/")]
    if users:
        error.add_note("In the worker:\n" + "".join(traceback.format_list(users)).rstrip())
    try:
        table.loads(table.dumps(error))
    except Exception:
        return RuntimeError("".join(traceback.format_exception_only(error)).rstrip())
    return error
