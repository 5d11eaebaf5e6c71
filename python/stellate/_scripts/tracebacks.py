"""Takes this package's frames out of tracebacks."""

from __future__ import annotations

import os
import types
from collections.abc import Iterator

from .._errors import traceback_through
from .outline import Outline

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


def _entries(traceback: types.TracebackType | None) -> Iterator[types.TracebackType]:
    while traceback is not None:
        if not traceback.tb_frame.f_code.co_filename.startswith((_PACKAGE, "<stellate ")):
            yield traceback
        traceback = traceback.tb_next


def _chained(entries: list[types.TracebackType]) -> types.TracebackType | None:
    chain = None
    for entry in reversed(entries):
        entry.tb_next, chain = chain, entry
    return chain


def without_our_frames(traceback: types.TracebackType | None) -> types.TracebackType | None:
    return _chained(list(_entries(traceback)))


def as_if_inline(
    traceback: types.TracebackType | None, outline: Outline, scope_name: str
) -> types.TracebackType | None:
    """A traceback from an outline, under the name and the lines of the scope that it came from."""
    entries = list(_entries(traceback))
    for index, entry in enumerate(entries):
        code = entry.tb_frame.f_code
        line = outline.user_line(code.co_qualname, entry.tb_lineno)
        if index == 0 or line != entry.tb_lineno:
            name = code.co_qualname if index else scope_name
            entries[index] = traceback_through([(code.co_filename, line, name)], None) or entry
    return _chained(entries)
