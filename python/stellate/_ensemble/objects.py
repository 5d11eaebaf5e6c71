"""Takes objects apart, and puts copies together, without running any of their classes' code."""

from __future__ import annotations

import contextlib
import functools
import itertools
import types
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from typing import Any, TypeVar

from .. import _core
from .._adapters import adapter_for
from .._snapshots import own_dict, slots_of

_IS_HEAP_TYPE = 1 << 9
_IS_IMMUTABLE_TYPE = 1 << 8
_COLLECTIONS = (list, tuple, set, frozenset, deque)

T = TypeVar("T")
Replace = Callable[[Any], Any]


def per_class(function: Callable[[type], T]) -> Callable[[type], T]:
    """Remember the answers of a function of a class."""
    return functools.lru_cache(maxsize=256)(function)


@per_class
def builtin_base(cls: type) -> Any:
    """The first of the class and its bases that is not written in Python."""
    flags = _IS_HEAP_TYPE | _IS_IMMUTABLE_TYPE
    return next(base for base in cls.__mro__ if base.__flags__ & flags != _IS_HEAP_TYPE)


def attributes_of(value: Any) -> dict[str, Any]:
    cls: type = type(value)
    attributes = own_dict(value)
    if slots := slots_of(cls):
        attributes = dict(attributes)
        for name, slot in slots.items():
            with contextlib.suppress(AttributeError):
                attributes[name] = slot.__get__(value)
    return attributes


def contents_of(value: Any) -> list[Any] | None:
    """What an object holds besides its attributes, or None if its class is not understood."""
    base = builtin_base(type(value))
    if base is object or base is types.SimpleNamespace:
        return []
    if base in _COLLECTIONS:
        return list(base.__iter__(value))
    if base in (dict, OrderedDict, defaultdict):
        halves = list(itertools.chain.from_iterable(base.items(value)))
        return [*halves, value.default_factory] if base is defaultdict else halves
    if base is types.CellType:
        with contextlib.suppress(ValueError):
            return [value.cell_contents]
        return []
    if base is types.FunctionType:
        return [value.__closure__, value.__defaults__, value.__kwdefaults__]
    if base is types.MethodType:
        return [value.__func__, value.__self__]
    if base is types.BuiltinMethodType:
        return [value.__self__]
    if base is functools.partial:
        return [value.func, value.args, value.keywords]
    if issubclass(base, BaseException):
        return [value.args, value.__cause__]
    if base is itertools.count and (adapter := adapter_for(base)) and adapter.describe(value):
        return [adapter.field(value, name) for name in adapter.names]
    return None


def start_copy(value: Any, contents: list[Any], replace: Replace) -> Any:
    """A copy with only what cannot be added later."""
    cls = type(value)
    base = builtin_base(cls)
    if base is tuple or base is frozenset:
        return base.__new__(cls, map(replace, contents))
    if base is types.FunctionType:
        closure = replace(value.__closure__)
        return base(value.__code__, value.__globals__, value.__name__, closure=closure)
    if base is types.MethodType or base is itertools.count:
        return base(*map(replace, contents))
    if base is types.BuiltinMethodType:
        return getattr(replace(value.__self__), value.__name__)
    if base is functools.partial:
        keywords = {name: replace(argument) for name, argument in value.keywords.items()}
        return base.__new__(cls, replace(value.func), *replace(value.args), **keywords)
    return base.__new__(cls)


def copy_attributes(value: Any, twin: Any, replace: Replace) -> None:
    cls: type = type(value)
    slots, entries = slots_of(cls), own_dict(twin)
    for name, attribute in attributes_of(value).items():
        if name in slots:
            slots[name].__set__(twin, replace(attribute))
        else:
            entries[name] = replace(attribute)


def copy_contents(value: Any, twin: Any, contents: list[Any], replace: Replace) -> None:
    base = builtin_base(type(value))
    items = [replace(item) for item in contents]
    if base is list:
        base.extend(twin, items)
    elif base is deque:
        base.__init__(twin, items, value.maxlen)
    elif base is set and all(new is old for new, old in zip(items, contents, strict=True)):
        _core.copy_set(value, twin)
    elif base is set:
        base.update(twin, items)
    elif issubclass(base, dict):
        if base is defaultdict:
            twin.default_factory = items.pop()
        for key, item in zip(items[::2], items[1::2], strict=True):
            base.__setitem__(twin, key, item)
    elif base is types.CellType and items:
        twin.cell_contents = items[0]
    elif base is types.FunctionType:
        twin.__defaults__, twin.__kwdefaults__ = items[1:]
    elif issubclass(base, BaseException):
        base.__setattr__(twin, "args", items[0])
        if items[1] is not None:
            base.__setattr__(twin, "__cause__", items[1])
