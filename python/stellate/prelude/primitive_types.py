"""The classes of the values that the compiler represents itself."""

from typing import Any

from .intrinsics import (
    bind,
    full_name_of,
    identity,
    is_instance,
    items_of,
    name_of,
    same_object,
)
from .support import Unordered

MIRRORS = "types"


class NoneType(Unordered):
    def __bool__(self) -> bool:
        return False

    def __eq__(self, other: Any, /) -> Any:
        return True if other is None else NotImplemented

    def __ne__(self, other: Any, /) -> Any:
        return False if other is None else NotImplemented

    def __hash__(self) -> int:
        return 0xFCA86420

    def __repr__(self) -> str:
        return "None"


class NotImplementedType:
    def __repr__(self) -> str:
        return "NotImplemented"


class FunctionType:
    @property
    def __name__(self) -> str:
        return name_of(self)

    def __get__(self, instance: Any, owner: Any = None, /) -> Any:
        return self if instance is None else bind(self, instance)

    def __repr__(self) -> str:
        return f"<function {full_name_of(self)} at {hex(identity(self))}>"


class MethodType(Unordered):
    def __new__(cls, function: Any, instance: Any, /) -> Any:
        return bind(function, instance)

    @property
    def __func__(self) -> Any:
        return items_of(self)[0]

    @property
    def __self__(self) -> Any:
        return items_of(self)[1]

    @property
    def __name__(self) -> Any:
        return self.__func__.__name__

    def __getattr__(self, name: str) -> Any:
        if hasattr(self.__func__, name):
            return getattr(self.__func__, name)
        raise AttributeError(f"'function' object has no attribute '{name}'")

    def __eq__(self, other: Any, /) -> Any:
        if not is_instance(other, MethodType):
            return NotImplemented
        return self.__func__ == other.__func__ and same_object(self.__self__, other.__self__)

    def __ne__(self, other: Any, /) -> Any:
        return not self == other if is_instance(other, MethodType) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.__func__) ^ object.__hash__(self.__self__)

    def __repr__(self) -> str:
        return f"<bound method {full_name_of(self.__func__)} of {self.__self__!r}>"


class ModuleType:
    @property
    def __name__(self) -> str:
        return name_of(self)
