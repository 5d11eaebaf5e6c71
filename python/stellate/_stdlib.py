"""How the standard library's objects cross into compiled code and back."""

from __future__ import annotations

import ast
import collections
import functools
import gc
import itertools
import queue
from collections.abc import Callable
from typing import Any

from ._adapters import Adapter, Known, Opaque

_Description = tuple[str | None, Any] | None


class _Fields(Adapter):
    """An object whose fields compiled code only reads. Each keyword gives the getter of one."""

    def __init__(
        self, make: Callable[[Any, dict[str, Any]], Any], **getters: Callable[[Any], Any]
    ) -> None:
        self.names = tuple(getters)
        self._make = make
        self._getters = getters

    def field(self, value: Any, name: str) -> Any:
        return self._getters[name](value)

    def write_back(self, value: Any, fields: dict[str, Any]) -> None:
        pass

    def create(self, cls: Any, variant: Any, fields: dict[str, Any]) -> Any:
        return self._make(cls, fields)


def _known_keywords(keywords: dict[str, Any]) -> tuple[tuple[Known, Any], ...]:
    return tuple((Known(name), value) for name, value in keywords.items())


def _getter_keys(getter: Any) -> tuple[Any, ...]:
    """A getter shows its names or keys only to `pickle`."""
    keys = getter.__reduce__()[1]
    return tuple(Known(key) if type(key) in (int, str) else key for key in keys)


def _method_call(caller: Any) -> tuple[str, tuple[Any, ...], dict[str, Any]]:
    make, arguments = caller.__reduce__()
    if isinstance(make, functools.partial):
        return make.args[0], arguments, make.keywords
    return arguments[0], arguments[1:], {}


class _TextFile(_Fields):
    def __init__(self) -> None:
        super().__init__(lambda cls, fields: fields["_stream"], _stream=Opaque)

    def describe(self, value: Any) -> _Description:
        return "files.TextFile", None


class _Count(Adapter):
    """A counter of ints. It shows its state only in its `repr`, and moves only by being used."""

    names = ("_next", "_stride")

    @staticmethod
    def _state(counter: Any) -> dict[str, Any]:
        arguments = ast.literal_eval(repr(counter).removeprefix("count")[:-1] + ",)")
        return {"_next": arguments[0], "_stride": arguments[1] if len(arguments) > 1 else 1}

    def describe(self, value: Any) -> _Description:
        try:
            counts_ints = all(type(number) is int for number in self._state(value).values())
        except (SyntaxError, ValueError):
            return None
        return (None, None) if counts_ints else None

    def field(self, value: Any, name: str) -> Any:
        return self._state(value)[name]

    def write_back(self, value: Any, fields: dict[str, Any]) -> None:
        state = self._state(value)
        if "_next" in fields and state["_stride"] != 0:
            steps = (fields["_next"] - state["_next"]) // state["_stride"]
            collections.deque(itertools.islice(value, steps), maxlen=0)

    def create(self, cls: Any, variant: Any, fields: dict[str, Any]) -> Any:
        return itertools.count(fields["_next"], fields["_stride"])


class _Queue(Adapter):
    names = ("_items", "_maxsize", "_unfinished")
    _ATTRIBUTES = (
        ("_items", "queue"),
        ("_maxsize", "maxsize"),
        ("_unfinished", "unfinished_tasks"),
    )

    def describe(self, value: Any) -> _Description:
        # A subclass could replace `_put` and `_get`, which the stand-ins never call.
        is_plain = type(value) in (queue.Queue, queue.LifoQueue, queue.PriorityQueue)
        return (None, None) if is_plain else None

    def field(self, value: Any, name: str) -> Any:
        return getattr(value, dict(self._ATTRIBUTES)[name])

    def write_back(self, value: Any, fields: dict[str, Any]) -> None:
        for name, attribute in self._ATTRIBUTES:
            if name in fields:
                setattr(value, attribute, fields[name])

    def create(self, cls: Any, variant: Any, fields: dict[str, Any]) -> Any:
        created = cls()
        self.write_back(created, fields)
        return created


class _Memoized(Adapter):
    """A cache without a limit is a plain dict. One with a limit could not be written back."""

    names = ("_function", "_wrapped", "_limit", "_results")

    def describe(self, value: Any) -> _Description:
        is_plain = value.cache_parameters() == {"maxsize": None, "typed": False}
        return "wrappers.Memoized" if is_plain else "wrappers.Unreachable", None

    def field(self, value: Any, name: str) -> Any:
        if name == "_results":
            held = gc.get_referents(value)
            return next(part for part in held if type(part) is dict and part is not vars(value))
        return None if name == "_limit" else value.__wrapped__

    def write_back(self, value: Any, fields: dict[str, Any]) -> None:
        pass

    def create(self, cls: Any, variant: Any, fields: dict[str, Any]) -> Any:
        created = functools.lru_cache(fields["_limit"])(fields["_function"])
        if fields["_limit"] is None:
            self.field(created, "_results").update(fields.get("_results", {}))
        return created


class _Record(Adapter):
    """One of the named tuples of `sys`, whose fields are written in C."""

    is_namespace = True

    def field(self, value: Any, name: str) -> Any:
        return getattr(value, name)


ADAPTERS: dict[str, Adapter] = {
    "files.TextFile": _TextFile(),
    "_io._TextIOBase": _TextFile(),
    "itertools.count": _Count(),
    "queue.Queue": _Queue(),
    "queue.LifoQueue": _Queue(),
    "queue.PriorityQueue": _Queue(),
    "functools._lru_cache_wrapper": _Memoized(),
    "wrappers.Memoized": _Memoized(),
    "wrappers.Unreachable": _Memoized(),
    "wrappers.Wrapper": _Fields(
        lambda cls, fields: functools.wraps(fields["_wrapped"])(fields["_function"]),
        _function=lambda wrapper: wrapper,
        _wrapped=lambda wrapper: wrapper.__wrapped__,
    ),
    "sys.float_info": _Record(),
    "functools.partial": _Fields(
        lambda cls, fields: cls(
            fields["_function"], *fields["_arguments"], **dict(fields["_keywords"])
        ),
        _function=lambda partial: partial.func,
        _arguments=lambda partial: partial.args,
        _keywords=lambda partial: _known_keywords(partial.keywords),
    ),
    "functools.cached_property": _Fields(
        lambda cls, fields: cls(fields["_function"]),
        _function=lambda descriptor: descriptor.func,
        _name=lambda descriptor: Known(descriptor.attrname),
    ),
    "operator.attrgetter": _Fields(lambda cls, fields: cls(*fields["_names"]), _names=_getter_keys),
    "operator.itemgetter": _Fields(lambda cls, fields: cls(*fields["_keys"]), _keys=_getter_keys),
    "operator.methodcaller": _Fields(
        lambda cls, fields: cls(
            fields["_name"], *fields["_arguments"], **dict(fields["_keywords"])
        ),
        _name=lambda caller: Known(_method_call(caller)[0]),
        _arguments=lambda caller: _method_call(caller)[1],
        _keywords=lambda caller: _known_keywords(_method_call(caller)[2]),
    ),
}
