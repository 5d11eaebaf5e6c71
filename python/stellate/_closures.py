"""Turns the functions that compiled code creates into real ones."""

from __future__ import annotations

import functools
import types
from typing import Any

from ._source import nested_codes

# A line, and a column in bytes.
Point = tuple[int, int]


class Template:
    """A `def` or `lambda` inside one of the functions that were compiled."""

    def __init__(
        self,
        compiled: list[types.FunctionType],
        namespace: dict[str, Any],
        path: str,
        name: str,
        start: Point,
        end: Point,
    ) -> None:
        self._outer = [function for function in compiled if function.__code__.co_filename == path]
        self._namespace = namespace
        self._name = name
        self._start = start
        self._end = end

    @functools.cached_property
    def _definition(self) -> tuple[types.FunctionType, types.CodeType]:
        """The function that holds the definition, and the code that it defines."""
        return next(
            (outer, code)
            for outer in self._outer
            for code in nested_codes(outer.__code__)
            if code.co_name == self._name and self._spans(code)
        )

    def _spans(self, code: types.CodeType) -> bool:
        if not self._start[0] <= code.co_firstlineno <= self._end[0]:
            return False
        return self._name != "<lambda>" or all(
            self._start <= (line, column) and (end_line, end_column) <= self._end
            for line, end_line, column, end_column in code.co_positions()
            if line and end_line and column is not None and end_column
        )

    def create(self, cells: dict[str, types.CellType]) -> types.FunctionType:
        """A function that shares these cells, and has empty ones for its other free variables."""
        outer, code = self._definition
        inherited = dict(zip(outer.__code__.co_freevars, outer.__closure__ or (), strict=True))
        if "__class__" in inherited:
            cells["__class__"] = inherited["__class__"]
        closure = tuple(cells.get(name, types.CellType()) for name in code.co_freevars)
        return types.FunctionType(code, self._namespace, closure=closure)

    def finish(self, function: types.FunctionType, values: dict[str, Any]) -> None:
        """Give the function its defaults, and the variables that are never rebound."""
        code = function.__code__
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            if name in values:
                cell.cell_contents = values[name]

        def defaults(names: tuple[str, ...]) -> dict[str, Any]:
            return {it: values[f"default:{it}"] for it in names if f"default:{it}" in values}

        positional = code.co_varnames[: code.co_argcount]
        keyword_only = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
        function.__defaults__ = tuple(defaults(positional).values()) or None
        function.__kwdefaults__ = defaults(keyword_only) or None
