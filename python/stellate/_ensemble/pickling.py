"""Pickles compiled functions, with their source if another process could not import them."""

from __future__ import annotations

import functools
import io
import marshal
import pickle
import sys
import types
from collections.abc import Iterable, Iterator
from typing import Any

from .._jit import Jitted, jit
from .._source import SHIPPED_SOURCES, Source, is_users_function, source_of

# The file name that recent versions of `cloudpickle` give to all code.
_CLOUDPICKLED = "<dynamic-code>"


def named(value: Any) -> Any:
    """What the name of a function or a class leads to, if anything."""
    return _look_up(value.__module__, value.__qualname__)


def _look_up(module: str, qualified_name: str) -> Any:
    found: Any = sys.modules.get(module)
    for name in qualified_name.split("."):
        found = getattr(found, name, None)
    return found


def is_importable(value: Any) -> bool:
    return value.__module__ not in ("__main__", "__mp_main__") and named(value) is value


def reduce_jitted(jitted: Jitted[..., Any], caller: types.FrameType) -> str | tuple[Any, ...]:
    """`caller` is the frame that called the pickler, or the pickler's own if it has one."""
    function = jitted.py_func
    if is_importable(jitted):
        return jitted.__qualname__
    if is_importable(function):
        return functools.partial(jit, **jitted._options), (function,)
    # `cloudpickle` sends the classes of the arguments by value too. Their methods and this function
    # share their globals only if they are in one pickle.
    if caller.f_globals["__name__"].endswith("cloudpickle"):
        return _rebuilt, (function, jitted._options, sources_of(_neighbours(function)))
    name = jitted.__module__, jitted.__qualname__
    return _found_or_rebuilt, (
        name,
        marshal.dumps(function.__code__),
        jitted._options,
        _by_value(jitted),
    )


def _by_value(jitted: Jitted[..., Any]) -> bytes | str:
    """The pickle, or why there is none. A process that has the name does not need it."""
    from .shipping import ValuePickler

    try:
        ValuePickler(buffer := io.BytesIO()).dump(jitted)
    except (pickle.PicklingError, TypeError, ValueError) as error:
        return str(error)
    return buffer.getvalue()


def _found_or_rebuilt(
    name: tuple[str, str], code: bytes, options: dict[str, bool], by_value: bytes | str
) -> Any:
    found = _look_up(*name)
    function = found.py_func if isinstance(found, Jitted) else found
    if isinstance(function, types.FunctionType) and function.__code__ == marshal.loads(code):
        return found if getattr(found, "_options", None) == options else jit(function, **options)
    if isinstance(by_value, str):
        raise pickle.UnpicklingError(
            f"this process has no `{'.'.join(name)}`, and it could not be sent along: {by_value}"
        )
    return pickle.loads(by_value)


def _rebuilt(function: Any, options: dict[str, bool], sources: list[tuple[str, str]]) -> Any:
    receive_sources(sources)
    return jit(function, **options)


def sources_of(functions: Iterable[types.FunctionType]) -> list[tuple[str, str]]:
    """The path and the text of each file or notebook cell that defines one of the functions."""
    found = (source_of(function) for function in functions)
    return list(dict.fromkeys((it.path, it.text) for it in found if isinstance(it, Source)))


def receive_sources(sources: list[tuple[str, str]]) -> None:
    for path, text in sources:
        for name in (path, _CLOUDPICKLED):
            SHIPPED_SOURCES.setdefault(name, set()).add(text)


def _neighbours(function: Any) -> Iterator[types.FunctionType]:
    """The function, and those of its module or notebook that it or its arguments may lead to."""
    yield function
    pending, seen = list(function.__globals__.values()), set()
    while pending:
        value = pending.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if is_users_function(value) and value.__globals__ is function.__globals__:
            yield value
        elif isinstance(value, Jitted):
            pending.append(value.py_func)
        elif isinstance(value, (staticmethod, classmethod)):
            pending.append(value.__func__)
        elif isinstance(value, property):
            pending.append(value.fget)
        elif isinstance(value, type) and value.__module__ == function.__module__:
            pending += [*vars(value).values(), *value.__bases__]
