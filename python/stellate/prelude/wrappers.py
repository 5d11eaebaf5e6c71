"""What the decorators of `functools` make of a function."""

from typing import Any

from .arguments import forget_all
from .intrinsics import bind, buffer_get, is_packed, keyword_items, unsupported


class Wrapper:
    """A function that goes by the name of the one that it wraps."""

    def __init__(self, function: Any, wrapped: Any) -> None:
        self._function = function
        self._wrapped = wrapped

    @property
    def __wrapped__(self) -> Any:
        return self._wrapped

    @property
    def __name__(self) -> Any:
        return self._wrapped.__name__

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else bind(self, instance)

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self._function(*args, **keywords)


class Memoized(Wrapper):
    """The results are in a dict with CPython's keys, the most recently used last."""

    def __init__(self, function: Any, limit: Any) -> None:
        self._function = self._wrapped = function
        self._limit = limit
        self._results: Any = {}

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        if keyword_items(keywords):
            unsupported("compiled code cannot pass keywords to a cached function")
        return self._look_up(forget_all(args))

    def _look_up(self, args: Any) -> Any:
        results, limit, key = self._results, self._limit, _key(args)
        entry = results._find(key, hash(key))
        if entry >= 0:
            result = buffer_get(results._values, entry)
            if limit is not None:
                results[key] = results.pop(key)
            return result
        result = self._function(*args)
        if limit is None:
            results[key] = result
        elif limit > 0 and key not in results:
            if len(results) >= limit:
                del results[next(iter(results))]
            results[key] = result
        return result

    def cache_clear(self) -> None:
        self._results.clear()


def _key(args: Any) -> Any:
    if is_packed(args) and len(args) == 1 and (type(args[0]) is int or type(args[0]) is str):
        return args[0]
    return args


class Unreachable(Wrapper):
    """A cache of the host whose contents compiled code could not hand back."""

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        unsupported(
            "compiled code cannot use an `lru_cache` that has a limit; use `functools.cache`"
        )
