"""The package's own exceptions, and the finishing touches to those that compiled code raises."""

from __future__ import annotations

import functools
import types
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, NoReturn


class Call(NamedTuple):
    """One link in the chain of calls from the entry to a problem."""

    signature: str
    file: str
    line: int
    column: int


class CompileError(Exception):
    """A program cannot be compiled. Nothing has run or changed.

    `code` names the kind of problem. `file`, `line` and `column` say where it is, if anywhere, and
    `calls` leads there from the entry.
    """

    __module__ = "stellate"

    def __init__(
        self,
        message: str,
        code: str = "",
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        calls: Iterable[tuple[str, str, int, int]] = (),
    ) -> None:
        super().__init__(message)
        self.code = code
        self.file = file
        self.line = line
        self.column = column
        self.calls = tuple(Call(*call) for call in calls)


class Unavailable:
    """What the interpreter gets for something that exists only inside compiled code."""

    __slots__ = ("_name",)

    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        return f"<{self._name} that stayed in compiled code>"

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError(
            f"this {self._name} was made by compiled code and cannot be used outside that call; "
            "create it and use it up within one compiled function"
        )

    __call__ = __iter__ = __next__ = __len__ = __getitem__ = send = throw = close = _refuse


def stranded_generator(is_finished: bool) -> Iterator[None]:
    """A generator for one that compiled code made. It raises if that one had more to give."""
    if not is_finished:
        Unavailable("generator")()
    yield from ()


def set_arguments(error: BaseException, arguments: tuple[Any, ...]) -> None:
    """Give an exception its `args`, and the attributes that its builtin base derives from them."""
    if isinstance(error, (StopIteration, SystemExit, ImportError)):
        base = next(cls for cls in type(error).__mro__ if cls.__module__ == "builtins")
        base.__init__(error, *arguments)  # type: ignore[misc]
    elif isinstance(error, OSError) and len(arguments) == 2:
        error.errno, error.strerror = arguments
    BaseException.__setattr__(error, "args", arguments)


def traceback_through(
    frames: list[tuple[str, int, str]], inner: types.TracebackType | None
) -> types.TracebackType | None:
    """The traceback of these (file, line, function) frames, the outermost first, then `inner`."""
    for file, line, function in reversed(frames):
        # A generator has a frame without ever running, so debuggers and profilers see no call.
        frame = types.FunctionType(_code_at(file, line, function), {})().gi_frame
        inner = types.TracebackType(inner, frame, 0, line)
    return inner


def _never_started() -> Iterator[None]:
    yield


@functools.lru_cache(maxsize=1024)
def _code_at(file: str, line: int, function: str) -> types.CodeType:
    """The code of a generator that lies on one line, with no columns to underline."""
    code = _never_started.__code__
    # An entry of the location table covers one instruction with "the same line, no columns".
    table = b"\xe8\x00" * (len(code.co_code) // 2)
    return code.replace(
        co_filename=file,
        co_firstlineno=line,
        co_name=function.rpartition(".")[2],
        co_qualname=function,
        co_linetable=table,
    )
