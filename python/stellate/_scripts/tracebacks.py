"""Takes this package's frames out of tracebacks."""

from __future__ import annotations

import os
import types
from collections.abc import Iterator

from .._errors import traceback_through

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


def as_if_inline(traceback: types.TracebackType | None, name: str) -> types.TracebackType | None:
    """A traceback from an outline, under the name of the scope that it was cut from."""
    own = without_our_frames(traceback)
    if own is None:
        return None
    return traceback_through([(own.tb_frame.f_code.co_filename, own.tb_lineno, name)], own.tb_next)
