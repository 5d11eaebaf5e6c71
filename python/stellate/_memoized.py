"""How the caches of `functools` cross into compiled code and back.

They show their contents only to the garbage collector, and take new ones only by being called.
"""

from __future__ import annotations

import contextlib
import functools
import gc
import inspect
import threading
import types
from collections.abc import Callable, Iterator
from typing import Any

from ._adapters import Adapter

_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Memoized(Adapter):
    """A cache without a limit shares its dict. One with a limit is filled again if it was used."""

    names = (
        *("_function", "_wrapped", "_results", "_limit"),
        *("_slots", "_keys", "_values", "_older", "_newer", "_oldest", "_is_used"),
    )

    def describe(self, value: Any) -> tuple[str, None]:
        parameters = value.cache_parameters()
        if parameters["typed"]:
            return "wrappers.Unreachable", None
        if parameters["maxsize"] is None:
            return "wrappers.Memoized", None
        return "wrappers.RecentlyUsed" if _can_refill(value) else "wrappers.Unreachable", None

    def field(self, value: Any, name: str) -> Any:
        limit = value.cache_parameters()["maxsize"]
        if name in ("_function", "_wrapped"):
            return value.__wrapped__
        if name == "_results" and limit is None:
            return _table(value)
        if name == "_results" or limit is None or not _can_refill(value):
            raise AttributeError(name)
        size = value.cache_info().currsize
        match name:
            case "_limit":
                return limit
            case "_slots":
                return {key: slot for slot, key in enumerate(_links(value)[::3])}
            case "_keys":
                return _links(value)[::3]
            case "_values":
                return _links(value)[1::3]
            case "_older":
                return [(slot - 1) % size for slot in range(size)]
            case "_newer":
                return [(slot + 1) % size for slot in range(size)]
        return 0 if name == "_oldest" else False

    def write_back(self, value: Any, fields: dict[str, Any]) -> None:
        if not fields.get("_is_used"):
            return
        slot = fields.get("_oldest", 0)
        value.cache_clear()
        with _answering(value.__wrapped__, lambda: fields["_values"][slot]):
            for _ in fields["_keys"]:
                _call_with_key(value, fields["_keys"][slot])
                slot = fields["_newer"][slot]

    def create(self, cls: Any, variant: Any, fields: dict[str, Any]) -> Any:
        created = functools.lru_cache(fields.get("_limit"))(fields["_function"])
        if "_limit" not in fields:
            _table(created).update(fields.get("_results", {}))
        elif _can_refill(created):
            self.write_back(created, fields)
        return created


def _own_parts(cache: Any) -> list[Any]:
    """What the cache refers to besides its entries."""
    is_bounded = cache.cache_parameters()["maxsize"] is not None
    return gc.get_referents(cache)[1 + len(_links(cache)) if is_bounded else 0 :]


def _table(cache: Any) -> Any:
    return next(it for it in _own_parts(cache) if type(it) is dict and it is not vars(cache))


def _links(cache: Any) -> list[Any]:
    """The key, the result and the class of each entry, the least recently used first."""
    return gc.get_referents(cache)[1 : 1 + 3 * cache.cache_info().currsize]


def _can_refill(cache: Any) -> bool:
    function = cache.__wrapped__
    return (
        isinstance(function, types.FunctionType)
        and not function.__code__.co_flags & _RESUMABLE
        and any(part is function for part in _own_parts(cache))
        and all(getattr(it, "__name__", None) == "_lru_list_elem" for it in _links(cache)[2::3])
    )


def _call_with_key(cache: Any, key: Any) -> None:
    """A key is a lone argument, or a tuple of them in which a marker precedes any keywords."""
    parts = key if type(key) is tuple else (key,)
    if object not in map(type, parts):
        cache(*parts)
        return
    marker = next(part for part in _own_parts(cache) if type(part) is object)
    end = next((at for at, part in enumerate(parts) if part is marker), len(parts))
    cache(*parts[:end], **dict(zip(parts[end + 1 :: 2], parts[end + 2 :: 2], strict=True)))


@contextlib.contextmanager
def _answering(function: types.FunctionType, answer: Callable[[], Any]) -> Iterator[None]:
    """On this thread, the function returns `answer()` in place of running."""
    code, thread = function.__code__, threading.get_ident()
    original = types.FunctionType(
        code, function.__globals__, None, function.__defaults__, function.__closure__
    )
    original.__kwdefaults__ = function.__kwdefaults__

    def route(*arguments: Any, **keywords: Any) -> Any:
        return answer() if threading.get_ident() == thread else original(*arguments, **keywords)

    relay = _relay.__code__
    constants = tuple(route if constant == "route" else constant for constant in relay.co_consts)
    # The interpreter accepts only code with as many free variables as the function has cells.
    cells = tuple(f"cell{number}" for number in range(len(code.co_freevars)))
    function.__code__ = relay.replace(co_consts=constants, co_freevars=cells)
    try:
        yield
    finally:
        function.__code__ = code


def _relay(*arguments: Any, **keywords: Any) -> Any:
    target: Any = "route"
    return target(*arguments, **keywords)
