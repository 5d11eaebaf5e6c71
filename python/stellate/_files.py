"""The interpreter's side of text files in compiled code."""

import contextlib
import weakref
from typing import Any

_WRITTEN: weakref.WeakSet[Any] = weakref.WeakSet()


def open_text(*arguments: Any) -> Any:
    """`open`, after flushing the files opened earlier.

    CPython closes a file as soon as the program drops it. Compiled code holds it for longer.
    """
    for earlier in list(_WRITTEN):
        with contextlib.suppress(OSError, ValueError):
            earlier.flush()
    stream = open(*arguments)
    if stream.writable():
        _WRITTEN.add(stream)
    return stream


def invoke(stream: Any, method: str, *arguments: Any) -> Any:
    """Call a method and return its result."""
    return getattr(stream, method)(*arguments)


def perform(stream: Any, method: str, *arguments: Any) -> None:
    """Call a method for its effect."""
    getattr(stream, method)(*arguments)
