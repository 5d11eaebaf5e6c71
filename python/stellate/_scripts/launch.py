"""Runs a file as `python FILE` does."""

from __future__ import annotations

import builtins
import importlib.util
import os
import sys
import types
from collections.abc import Callable, Sequence
from importlib.machinery import SourceFileLoader

from . import imports
from .instrument import instrumented
from .session import Session
from .syntax import File
from .tracebacks import without_our_frames


def launch(
    session: Session, script: str, arguments: Sequence[str], report: Callable[[], None]
) -> int:
    """Run the script, call `report` however it ends, and give the exit status.

    An exception that leaves the script leaves this function, for Python to show and to exit by.
    """
    path = os.path.join(os.getcwd(), script)
    try:
        with open(path, "rb") as file:
            data = file.read()
    except OSError as error:
        print(f"stellate: cannot open {script!r}: {error.strerror}", file=sys.stderr)
        return 2
    process = os.getpid()
    try:
        code = compile(data, path, "exec", dont_inherit=True)
        imports.search_first(os.path.dirname(os.path.realpath(path)))
        if os.environ.get("STELLATE_DISABLE", "") in ("", "0"):
            lines = importlib.util.decode_source(data).split("\n")
            code = instrumented(session, File(path, lines), code)
            imports.instrument_imports(session)
            session.sampler.start()
        sys.argv = [script, *arguments]
        exec(code, vars(_main_module(path)))
    except BaseException as error:
        _show_without_our_frames(error)
        raise
    finally:
        session.sampler.stop()
        if os.getpid() == process:
            report()
    return 0


def _main_module(path: str) -> types.ModuleType:
    module = types.ModuleType("__main__")
    module.__loader__ = SourceFileLoader("__main__", path)
    if sys.version_info < (3, 14):
        module.__annotations__ = {}
    vars(module).update(__builtins__=builtins, __file__=path, __cached__=None)
    sys.modules["__main__"] = module
    return module


def _show_without_our_frames(error: BaseException) -> None:
    """The exception has yet to pass through the command line's frames, which must not show."""
    traceback, hook = without_our_frames(error.__traceback__), sys.excepthook

    def show(kind: type[BaseException], value: BaseException, shown: object) -> None:
        sys.excepthook = hook
        if value is error:
            value.__traceback__ = traceback
        hook(kind, value, value.__traceback__)

    sys.excepthook = show
