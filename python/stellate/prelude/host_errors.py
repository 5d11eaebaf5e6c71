"""An exception that the interpreter raised, while compiled code handles it.

Only the interpreter knows its class and its attributes, so each question goes back there.
"""

from typing import Any

from .intrinsics import allocate, any_foreign, call_host, items_of, pack, value_class


class HostError(BaseException):
    _token: Any

    def __new__(cls, token: Any) -> Any:
        return allocate(cls)

    def __init__(self, token: Any) -> None:
        self._token = token

    def __str__(self) -> Any:
        return call_host("nothing", "", "builtins.str", self)

    def __repr__(self) -> Any:
        return call_host("nothing", "", "builtins.repr", self)

    @property
    def args(self) -> Any:  # type: ignore[override]
        return self.__getattr__("args")

    def __getattr__(self, name: str) -> Any:
        if name == "errno":
            return call_host("nothing", 0, "builtins.getattr", self, name)
        if name == "strerror" or name == "filename":
            return call_host("nothing", "", "builtins.getattr", self, name)
        raise RuntimeError(
            "compiled code cannot read `" + name + "` of an exception that the interpreter raised"
        )


@value_class
class HostClass:
    """What `type` gives for a `HostError`."""

    def __new__(cls, error: Any) -> Any:
        return pack(cls, error)

    def _real(self) -> Any:
        return call_host("nothing", any_foreign(), "builtins.type", items_of(self)[0])

    def _is_subclass(self, classes: Any) -> bool:
        return isinstance(items_of(self)[0], classes)

    def _is(self, other: Any) -> Any:
        return call_host("nothing", False, "operator.is_", self._real(), other)

    def __eq__(self, other: Any) -> Any:
        return self._is(other)

    def __repr__(self) -> Any:
        return call_host("nothing", "", "builtins.repr", self._real())

    def __getattr__(self, name: str) -> Any:
        return call_host("nothing", "", "builtins.getattr", self._real(), name)
