"""Estimates how long a loop is from the values of its variables, without running user code."""

from __future__ import annotations

import ast
import itertools
import math
import numbers
import operator
import sys
import types
from collections.abc import Iterable, Mapping
from typing import Any

from .. import _source
from . import syntax
from .iterators import CONTAINERS

_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: math.pow,
}
_DEEPEST = 3
_UNKNOWABLE = (LookupError, TypeError, ArithmeticError, ValueError)


def variables_of(frame: types.FrameType) -> Mapping[str, Any]:
    """The variables that have values in a running frame."""
    variables = frame.f_locals
    if variables is frame.f_globals:
        return variables
    values = dict(variables)
    # Older frames keep this snapshot, and with it objects that the function lets go of.
    if sys.version_info < (3, 13) and frame.f_trace is None:
        variables.clear()
    return values


def distance_left(test: ast.expr, frame: types.FrameType) -> float | None:
    """How far apart the two sides of a test such as `t < t_end` are."""
    match test:
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
            peek = _Peek(frame)
            try:
                return abs(peek.number(right) - peek.number(left))
            except _UNKNOWABLE:
                return None
    return None


def iterations(statement: ast.stmt, frame: types.FrameType) -> float:
    """The least number of items that a `for` loop, or a statement's comprehension, will go over."""
    if isinstance(statement, ast.For):
        nests = [[statement.iter]]
    else:
        nodes = syntax.walk_scope([statement])
        clauses = (it.generators for it in nodes if isinstance(it, syntax.Comprehension))
        nests = [[it.iter for it in nest] for nest in clauses]
    peek = _Peek(frame)
    return max((math.prod(map(peek.length, nest)) for nest in nests), default=0.0)


def objects_in(values: Iterable[Any], depth: int = _DEEPEST) -> int:
    """Roughly how many objects these hold, taking each container's first item for all."""
    count = 0
    for value in values if depth else ():
        if type(value) in (list, tuple, set, dict):
            items = value.values() if type(value) is dict else value
            count += len(value) * (1 + objects_in(itertools.islice(items, 1), depth - 1))
        elif not callable(value) and not _source.is_installed_module(type(value).__module__):
            count += objects_in(_attributes(value).values(), depth - 1)
    return count


def _attributes(value: object) -> dict[str, Any]:
    try:
        attributes: dict[str, Any] = object.__getattribute__(value, "__dict__")
    except AttributeError:
        return {}
    return attributes


class _Peek:
    def __init__(self, frame: types.FrameType) -> None:
        self._locals = variables_of(frame)
        self._globals = frame.f_globals

    def length(self, node: ast.expr) -> float:
        """The number of items, or 1 if it is not evident."""
        try:
            match node:
                case ast.Call(ast.Name("range"), bounds):
                    return len(range(*(int(self.number(it)) for it in bounds)))
                case ast.Call(ast.Name("product") | ast.Attribute(attr="product"), pools, keywords):
                    repeats = math.prod(self.number(it.value) for it in keywords)
                    return math.pow(math.prod(map(self.length, pools)), repeats)
            return self._size(node)
        except _UNKNOWABLE:
            return 1

    def number(self, node: ast.expr) -> float:
        match node:
            case ast.BinOp(left, operation, right):
                return float(_ARITHMETIC[type(operation)](self.number(left), self.number(right)))
            case ast.Call(ast.Name("len"), [container]):
                return self._size(container)
        value = self._value(node)
        is_numpy = type(value).__module__ == "numpy"
        if type(value) in (int, float) or (is_numpy and isinstance(value, numbers.Real)):
            return float(value)
        raise TypeError

    def _size(self, node: ast.expr) -> int:
        value = self._value(node)
        if type(value) not in CONTAINERS:
            raise TypeError
        return len(value)

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._locals[name] if name in self._locals else self._globals[name]
            case ast.Attribute(owner, name):
                return _attributes(self._value(owner))[name]
        raise LookupError
