"""Calls the compiled form of a site, and tells the time of running from that of copying."""

from __future__ import annotations

import functools
import time
import types
from typing import Any, NamedTuple

from .. import _core, _source
from .._errors import CompileError
from .._jit import Jitted

_TIMED = """\
def timed(clock, function, /, *arguments, **keywords):
    clock[0] = perf_counter()
    result = function(*arguments, **keywords)
    clock[1] = perf_counter()
    return result
"""
_TIMED_PATH = "<stellate run>"
_MOST_COMPILATIONS = 8


class RefusedError(Exception):
    """Nothing has run or changed. The message is that of the compiler, in full."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.file = file
        self.line = line


class Outcome(NamedTuple):
    result: Any
    error: BaseException | None
    running: float
    copying: float


class Switch:
    """The compiled code of one site."""

    def __init__(self, bigint: bool) -> None:
        self._bigint = bigint
        self._dispatcher: Jitted[..., Any] | None = None
        self.programs: list[_core.Compiled] = []

    def prepare(self, /, *call: Any, **keywords: Any) -> None:
        """Compile for a function and its arguments."""
        if self._dispatcher is None:
            options = {"checks": True, "fastmath": False, "bigint": self._bigint, "cache": True}
            self._dispatcher = Jitted(_timed(), **options)
        try:
            program = self._dispatcher.compile([0.0, 0.0], *call, **keywords)
        except CompileError as error:
            raise RefusedError(str(error), error.file, error.line) from None
        except (OverflowError, RecursionError, MemoryError) as error:
            raise RefusedError(str(error) or type(error).__name__) from None
        if program not in self.programs:
            self.programs.append(program)

    def run(self, /, *call: Any, **keywords: Any) -> Outcome:
        dispatcher = self._dispatcher
        assert dispatcher is not None
        compilations = dispatcher._compilations
        if compilations > _MOST_COMPILATIONS:
            raise RefusedError("the types that it works on keep changing")
        clock, result, raised = [0.0, 0.0], None, None
        start = time.perf_counter()
        try:
            result = dispatcher(clock, *call, **keywords)
        except BaseException as error:
            # A fault of the compiler may have struck while copying back, and then the clock lies.
            if isinstance(error, CompileError) and error.code != "internal" and not clock[0]:
                raise RefusedError(str(error), error.file, error.line) from None
            raised = error
        elapsed = time.perf_counter() - start
        running = clock[1] - clock[0] if clock[1] else elapsed
        has_compiled = dispatcher._compilations != compilations
        return Outcome(result, raised, running, 0.0 if has_compiled else elapsed - running)


@functools.cache
def _timed() -> types.FunctionType:
    namespace: dict[str, Any] = {"perf_counter": time.perf_counter, "__name__": __name__}
    namespace[_source.GENERATED_SOURCE] = _TIMED
    exec(compile(_TIMED, _TIMED_PATH, "exec"), namespace)
    function: types.FunctionType = namespace["timed"]
    return function
