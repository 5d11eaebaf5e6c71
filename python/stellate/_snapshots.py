"""Records the state that a call can reach, so that it can be put back and compared."""

from __future__ import annotations

import contextlib
import functools
import itertools
import random
import sys
import types
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from . import _core
from ._adapters import adapter_for
from ._interpreter import Function
from ._source import is_installed, is_installed_module, nested_codes

VALUES = (types.NoneType, bool, int, float, complex, str, bytes, range)
# The instances of other installed classes, such as figures and loggers, are the outside world.
_MODULES_OF_PLAIN_DATA = ("argparse", "queue", "types")
# The attributes that hold the parts of some builtin objects.
_PARTS: dict[type, tuple[str, ...]] = {
    types.MethodType: ("__func__", "__self__"),
    types.BuiltinMethodType: ("__self__",),
    property: ("fget", "fset", "fdel"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    slice: ("start", "stop", "step"),
    functools.partial: ("func", "args", "keywords"),
    functools.cached_property: ("func",),
    defaultdict: ("default_factory",),
    BaseException: ("args", "__cause__"),
    _core.Dispatcher: ("py_func",),
    Function: ("__wrapped__",),
}


@dataclass
class Record:
    """What one object held."""

    value: Any
    # A container's items in order. A dict has its keys and values in turn.
    items: list[Any] = field(default_factory=list)
    attributes: dict[str, Any] = field(default_factory=dict)
    # Like attributes, but not for restoring.
    parts: dict[str, Any] = field(default_factory=dict)
    # A copy of what is not made of objects: an array's elements, or a generator's state.
    raw: Any = None


class Snapshot:
    """Some values, the globals that their code names, and all that those reach."""

    def __init__(self, roots: Iterable[Any], earlier: Snapshot | None = None) -> None:
        self.records: dict[int, Record] = {}
        # Each user's module, with what it holds under the names that any reached code uses.
        self.globals: dict[int, Record] = {}
        # A counter cannot be wound back, so `restore` puts a copy in its place.
        self.replacements: dict[int, Any] = {}
        self._names: set[str] = set()
        pending = list(roots)
        if earlier:
            pending += [record.value for record in earlier.records.values()]
        while pending:
            self._reach(pending)
            for record in self.globals.values():
                names = sorted(self._names & record.value.keys() - record.attributes.keys())
                record.attributes |= {name: record.value[name] for name in names}
                pending += [record.value[name] for name in names]

    def _reach(self, pending: list[Any]) -> None:
        while pending:
            value = pending.pop()
            if type(value) not in VALUES and id(value) not in self.records:
                record = self.records[id(value)] = self._record(value)
                pending += [*record.items, *record.attributes.values(), *record.parts.values()]

    def _record(self, value: Any) -> Record:
        record = Record(value)
        if isinstance(value, types.FunctionType):
            record.parts = {
                name: getattr(value, name)
                for name in ("__closure__", "__defaults__", "__kwdefaults__")
            }
            if not is_installed(value.__code__.co_filename):
                self._add_globals(value.__globals__)
                for code in (value.__code__, *nested_codes(value.__code__)):
                    self._names.update(code.co_names)
        elif isinstance(value, types.ModuleType):
            if not is_installed_module(value.__name__):
                self._add_globals(vars(value))
        elif isinstance(value, type):
            if not is_installed_module(value.__module__):
                record.attributes = _class_attributes(value)
                record.parts = {"__bases__": value.__bases__}
        else:
            _record_instance(record)
        return record

    def _add_globals(self, namespace: dict[str, Any]) -> None:
        self.globals.setdefault(id(namespace), Record(namespace))

    def restore(self) -> None:
        for key, record in self.records.items():
            if type(record.value) is itertools.count and record.raw:
                self.replacements[key] = itertools.count(*record.raw)

        def current(value: Any) -> Any:
            return self.replacements.get(id(value), value)

        for record in self.globals.values():
            for name in self._names & record.value.keys() - record.attributes.keys():
                del record.value[name]
            record.value.update({name: current(it) for name, it in record.attributes.items()})
        # Attributes come first, since the hashes of keys may depend on them.
        for record in self.records.values():
            _restore_attributes(record, current)
        for record in self.records.values():
            _restore_contents(record, [current(item) for item in record.items])


def numpy_class(name: str, module: str = "numpy") -> Any:
    """A class of NumPy's, or else a tuple that nothing is an instance of."""
    return getattr(sys.modules.get(module), name, ())


def _class_attributes(cls: type) -> dict[str, Any]:
    # `copy` and `pickle` leave the names of the slots in a class.
    return {name: value for name, value in vars(cls).items() if name != "__slotnames__"}


@functools.lru_cache(maxsize=256)
def is_plain_data(cls: type) -> bool:
    return cls.__module__ in _MODULES_OF_PLAIN_DATA or not is_installed_module(cls.__module__)


@functools.lru_cache(maxsize=256)
def slots_of(cls: type) -> dict[str, Any]:
    bases = [base for base in cls.__mro__ if "__slots__" in vars(base)]
    members = (item for base in bases for item in vars(base).items())
    return {name: it for name, it in members if isinstance(it, types.MemberDescriptorType)}


def own_dict(value: Any) -> dict[str, Any]:
    has_dict = type(value).__dictoffset__ != 0
    return object.__getattribute__(value, "__dict__") if has_dict else {}


def _record_instance(record: Record) -> None:
    value = record.value
    cls: type = type(value)
    if is_plain_data(cls) or isinstance(value, (BaseException, random.Random)):
        record.attributes = dict(own_dict(value))
        for name, slot in slots_of(cls).items():
            with contextlib.suppress(AttributeError):
                record.attributes[name] = slot.__get__(value)
    record.parts = {"__class__": cls}
    for base in cls.__mro__:
        record.parts |= {name: getattr(value, name) for name in _PARTS.get(base, ())}
    if isinstance(value, dict):
        pairs = OrderedDict.items(value) if isinstance(value, OrderedDict) else dict.items(value)
        record.items = [half for pair in pairs for half in pair]
    elif container := _builtin_container(cls):
        record.items = list(container.__iter__(value))
    elif isinstance(value, types.CellType):
        with contextlib.suppress(ValueError):
            record.items = [value.cell_contents]
    elif cls.__name__ == "_lru_cache_wrapper":
        _record_cache(record)
    record.raw = _raw_state(value)


def _builtin_container(cls: type) -> Any:
    return next((it for it in (list, tuple, deque, set, frozenset) if issubclass(cls, it)), None)


def _record_cache(record: Record) -> None:
    record.parts["__wrapped__"] = record.value.__wrapped__
    adapter = adapter_for(type(record.value))
    if adapter and adapter.describe(record.value):
        record.parts["cache"] = adapter.field(record.value, "_results")


def _raw_state(value: Any) -> Any:
    if isinstance(value, set):
        table: set[Any] = set()
        _core.copy_set(value, table)
        return table
    if isinstance(value, random.Random) and not isinstance(value, random.SystemRandom):
        return random.Random.getstate(value)
    if isinstance(value, numpy_class("ndarray")):
        return value.copy()
    if isinstance(value, numpy_class("RandomState", "numpy.random")):
        return value.get_state(legacy=False)
    if isinstance(value, numpy_class("Generator", "numpy.random")):
        return value.bit_generator.state
    if type(value) is itertools.count and (adapter := adapter_for(itertools.count)):
        return adapter.describe(value) and [adapter.field(value, name) for name in adapter.names]
    return None


def _restore_attributes(record: Record, current: Callable[[Any], Any]) -> None:
    value = record.value
    attributes = {name: current(attribute) for name, attribute in record.attributes.items()}
    if isinstance(value, type):
        now = _class_attributes(value) if record.parts else {}
        for name in now.keys() - attributes.keys():
            type.__delattr__(value, name)
        for name, attribute in attributes.items():
            if name not in now or now[name] is not attribute:
                type.__setattr__(value, name, attribute)
    elif "__class__" in record.parts and is_plain_data(record.parts["__class__"]):
        for name, slot in slots_of(record.parts["__class__"]).items():
            if name in attributes:
                slot.__set__(value, attributes.pop(name))
            else:
                with contextlib.suppress(AttributeError):
                    slot.__delete__(value)
        own_dict(value).clear()
        own_dict(value).update(attributes)


def _restore_contents(record: Record, items: list[Any]) -> None:
    value = record.value
    if isinstance(value, dict):
        base: Any = OrderedDict if isinstance(value, OrderedDict) else dict
        base.clear(value)
        for key, item in zip(items[::2], items[1::2], strict=True):
            base.__setitem__(value, key, item)
    elif isinstance(value, list):
        list.__setitem__(value, slice(None), items)
    elif isinstance(value, deque):
        deque.__init__(value, items, value.maxlen)
    elif isinstance(value, types.CellType):
        value.cell_contents = items[0] if items else None
        if not items:
            del value.cell_contents
    elif record.raw is not None:
        _restore_raw_state(value, record.raw)


def _restore_raw_state(value: Any, raw: Any) -> None:
    if isinstance(value, set):
        _core.copy_set(raw, value)
    elif isinstance(value, random.Random):
        random.Random.setstate(value, raw)
    elif isinstance(value, numpy_class("ndarray")):
        if value.flags.writeable:
            value[...] = raw
    elif isinstance(value, numpy_class("RandomState", "numpy.random")):
        value.set_state(raw)
    elif isinstance(value, numpy_class("Generator", "numpy.random")):
        value.bit_generator.state = raw
