"""`functools`."""

from typing import Any

from .intrinsics import (
    is_callable,
    is_done,
    is_instance,
    is_packed,
    keyword_items,
    set_field,
    type_error,
    unsupported,
    with_keywords,
)
from .support import Missing, iterate, step
from .wrappers import Memoized, RecentlyUsed, Wrapper

MIRRORS = "functools"


def reduce(function: Any, iterable: Any, /, initial: Any = Missing) -> Any:
    source = iterate(iterable)
    total = step(source) if initial is Missing else initial
    if is_done(total):
        raise TypeError("reduce() of empty iterable with no initial value")
    while not is_done(item := step(source)):
        total = function(total, item)
    return total


class partial:
    """Takes no `Placeholder`."""

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if not is_callable(func):
            type_error("the first argument must be callable")
        self._function = func
        self._arguments = args
        self._keywords = keyword_items(keywords)

    @property
    def func(self) -> Any:
        return self._function

    @property
    def args(self) -> Any:
        return self._arguments

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        stored, given = self._keywords, keyword_items(keywords)
        if not is_packed(stored) or not is_packed(given):
            return self._function(*self._arguments, *args, **(dict(stored) | dict(given)))
        kept = with_keywords(_without(stored, given))
        return self._function(*self._arguments, *args, **kept, **keywords)


def _without(pairs: Any, overrides: Any) -> Any:
    if len(pairs) == 0:
        return ()
    rest = _without(pairs[1:], overrides)
    return rest if _names(overrides, pairs[0][0]) else (pairs[0], *rest)


def _names(pairs: Any, name: str) -> bool:
    return len(pairs) != 0 and (pairs[0][0] == name or _names(pairs[1:], name))


def wraps(wrapped: Any) -> Any:
    """In compiled code, the result passes on only `__name__` and `__wrapped__`."""
    return lambda wrapper: Wrapper(wrapper, wrapped)


def cmp_to_key(mycmp: Any) -> Any:
    return lambda obj: _Ordered(mycmp, obj)


class _Ordered:
    __hash__: Any = None

    def __init__(self, compare: Any, item: Any) -> None:
        self._compare = compare
        self._item = item

    @property
    def obj(self) -> Any:
        return self._item

    def _against(self, other: Any) -> Any:
        if not is_instance(other, _Ordered):
            type_error("other argument must be K instance")
        return self._compare(self._item, other._item)

    def __lt__(self, other: Any, /) -> Any:
        return self._against(other) < 0

    def __le__(self, other: Any, /) -> Any:
        return self._against(other) <= 0

    def __eq__(self, other: Any, /) -> Any:
        return self._against(other) == 0

    def __ge__(self, other: Any, /) -> Any:
        return self._against(other) >= 0

    def __gt__(self, other: Any, /) -> Any:
        return self._against(other) > 0


class cached_property:
    _function: Any
    _name: str

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        value = self._function(instance)
        set_field(instance, self._name, value)
        return value


def lru_cache(maxsize: Any = 128, typed: Any = False) -> Any:
    """Calls take no keywords, and the counts of `cache_info` are not kept.

    With a limit, the arguments are numbers, strings, tuples, and objects that hash by identity.
    """
    if typed:
        unsupported("compiled code has no `lru_cache` with `typed=True`")
    if is_callable(maxsize):
        return RecentlyUsed(maxsize, 128)
    if maxsize is None:
        return Memoized
    return lambda function: RecentlyUsed(function, maxsize)


def cache(user_function: Any, /) -> Any:
    """Calls take no keywords, and `cache_info` does not count them."""
    return Memoized(user_function)
