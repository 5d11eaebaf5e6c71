"""Calls into the interpreter, which `stellate.python` allows."""

from typing import Any

from .intrinsics import (
    bind,
    buffer_get,
    call_host,
    is_instance,
    items_of,
    pack,
    unsupported,
    value_class,
    variant_of,
)

MIRRORS = "stellate._interpreter"


class Function:
    """The variant is (isolated, a number for the result's type)."""

    _function: Any
    # A list whose items have the result's type.
    _examples: Any

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        like = buffer_get(self._examples._items, 0)
        if variant_of(self)[0]:
            return call_host("arguments", like, self._function, *arguments, **keywords)
        return call_host("everything", like, self._function, *arguments, **keywords)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else bind(self, instance)


def python(function: Any, *, returns: Any = None, isolated: bool = False) -> Any:
    """Inside compiled code, `returns` is limited to scalar types and tuples of them."""
    return pack(_Wrapped, function, returns, "arguments" if isolated else "everything")


@value_class
class _Wrapped:
    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        function, returns, reach = items_of(self)
        server = "stellate._interpreter.call_once"
        like = _example(returns)
        return call_host(reach, like, server, function, returns, *arguments, **keywords)


def _example(returns: Any) -> Any:
    if returns is None:
        return None
    if is_instance(returns, tuple):
        return () if len(returns) == 0 else (_example(returns[0]), *_example(returns[1:]))
    if returns is float or returns is int or returns is bool or returns is str:
        return returns()
    if returns is complex:
        return 0j
    unsupported("for this `returns`, call `stellate.python` outside of compiled code")
