"""The exception classes that have behaviour of their own."""

from typing import Any

from .intrinsics import allocate, is_instance, name_of, type_error, unsupported

MIRRORS = "builtins"


class BaseException:
    """Has no traceback, context or notes."""

    _args: Any
    _cause: Any

    def __new__(cls, /, *args: Any, **keywords: Any) -> Any:
        return _new(cls, args)

    def __init__(self, /, *args: Any) -> None:
        self._args = args

    @property
    def args(self) -> Any:
        return self._args

    @args.setter
    def args(self, values: Any) -> None:
        self._args = tuple(values)

    @property
    def __cause__(self) -> Any:
        return self._cause

    @__cause__.setter
    def __cause__(self, cause: Any) -> None:
        if cause is not None and not is_instance(cause, BaseException):
            type_error("exception cause must be None or derive from BaseException")
        self._cause = cause

    def __str__(self) -> str:
        args = self._args
        if not args:
            return ""
        return str(args[0]) if len(args) == 1 else str(args)

    def __repr__(self) -> str:
        args = self._args
        name = name_of(type(self))
        return f"{name}({args[0]!r})" if len(args) == 1 else name + repr(args)


def _new(cls: Any, args: Any) -> Any:
    error = allocate(cls)
    error._args = args
    error._cause = None
    return error


class KeyError(BaseException):
    def __str__(self) -> str:
        args = self._args
        return repr(args[0]) if len(args) == 1 else BaseException.__str__(self)


class StopIteration(BaseException):
    @property
    def value(self) -> Any:
        args = self._args
        return args[0] if args else None


class SystemExit(BaseException):
    @property
    def code(self) -> Any:
        args = self._args
        if not args:
            return None
        return args[0] if len(args) == 1 else args


class OSError(BaseException):
    """Cannot be created from an error number."""

    def __new__(cls, /, *args: Any, **keywords: Any) -> Any:
        if len(args) > 1:
            unsupported("compiled code cannot create an `OSError` from an error number")
        return _new(cls, args)

    def __str__(self) -> str:
        return BaseException.__str__(self)


class AttributeError(BaseException):
    """Has no `name` or `obj`."""

    def __str__(self) -> str:
        return BaseException.__str__(self)


class NameError(BaseException):
    """Has no `name`."""

    def __str__(self) -> str:
        return BaseException.__str__(self)


class ImportError(BaseException):
    """Has no `msg`, `name` or `path`."""

    def __str__(self) -> str:
        return BaseException.__str__(self)
