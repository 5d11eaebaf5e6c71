"""`property`, `staticmethod` and `classmethod`."""

from typing import Any

from .intrinsics import bind, items_of, name_of, pack, value_class

MIRRORS = "builtins"


@value_class
class property:
    def __new__(cls, fget: Any = None, fset: Any = None, fdel: Any = None, doc: Any = None) -> Any:
        return pack(cls, fget, fset, fdel)

    def __get__(self, instance: Any, owner: Any = None, /) -> Any:
        if instance is None:
            return self
        getter = items_of(self)[0]
        if getter is None:
            raise _lacking(self, instance, "getter")
        return getter(instance)

    def __set__(self, instance: Any, value: Any, /) -> None:
        setter = items_of(self)[1]
        if setter is None:
            raise _lacking(self, instance, "setter")
        setter(instance, value)

    def __delete__(self, instance: Any, /) -> None:
        deleter = items_of(self)[2]
        if deleter is None:
            raise _lacking(self, instance, "deleter")
        deleter(instance)

    def fget(self, instance: Any, /) -> Any:
        return items_of(self)[0](instance)

    def fset(self, instance: Any, value: Any, /) -> Any:
        return items_of(self)[1](instance, value)

    def fdel(self, instance: Any, /) -> Any:
        return items_of(self)[2](instance)


def _lacking(descriptor: Any, instance: Any, role: str) -> AttributeError:
    getter, setter, deleter = items_of(descriptor)
    name = name_of(getter if getter is not None else setter if setter is not None else deleter)
    return AttributeError(f"property '{name}' of '{name_of(type(instance))}' object has no {role}")


@value_class
class staticmethod:
    def __new__(cls, function: Any, /) -> Any:
        return pack(cls, function)

    def __get__(self, instance: Any, owner: Any = None, /) -> Any:
        return items_of(self)[0]

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return items_of(self)[0](*args, **keywords)


@value_class
class classmethod:
    def __new__(cls, function: Any, /) -> Any:
        return pack(cls, function)

    def __get__(self, instance: Any, owner: Any = None, /) -> Any:
        return bind(items_of(self)[0], type(instance) if owner is None else owner)
