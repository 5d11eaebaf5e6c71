"""Calls into the interpreter, which `stellate.python` allows."""

from typing import Any

from .intrinsics import bind, buffer_get, call_host, variant_of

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
