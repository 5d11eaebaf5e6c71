"""Describes what is left of a running `for` loop, in terms that compiled code can start from.

The interpreter's iterators cannot be copied in. The containers behind them can, so the remainder
is an expression that makes a like iterator at the same position.
"""

from __future__ import annotations

import collections
import gc
import itertools
import operator
import sys
from collections.abc import Callable
from typing import Any

_EXAMPLE: dict[int, int] = {}
_VIEWS = {
    type(iter(_EXAMPLE.keys())): "{}",
    type(iter(_EXAMPLE.values())): "{}.values()",
    type(iter(_EXAMPLE.items())): "{}.items()",
    type(iter(set[int]())): "{}",
}
_RANGE_ITERATOR = type(iter(range(0)))
_REVERSED = (reversed, type(reversed([0])))
# The last iterates over anything that has only `__getitem__`, as arrays do.
_SEQUENCES = (list[int](), (), "", "\xe9", collections.deque[int]())
_INDEXED_ITERATOR = type(iter(type("Indexed", (), {"__getitem__": None})()))
_INDEXED = {*(type(iter(it)) for it in _SEQUENCES), _INDEXED_ITERATOR}

# Hooks call `iter` only on these. Others might notice that the loop calls it again.
CONTAINERS: set[type] = {range, dict, set, frozenset, collections.defaultdict, collections.Counter}
CONTAINERS.update(map(type, (*_SEQUENCES, _EXAMPLE.keys(), _EXAMPLE.values(), _EXAMPLE.items())))


class NotResumableError(Exception):
    """The message says why a loop has to finish in the interpreter."""


def notice_numpy() -> None:
    if array := getattr(sys.modules.get("numpy"), "ndarray", None):
        CONTAINERS.add(array)


class Remainder:
    """The items of a loop, from the one that it has just taken.

    `box` holds the iterator. A hook's variable and the loop must be all else that refers to it.
    """

    def __init__(self, box: list[Any]) -> None:
        self.values: list[Any] = []
        self.length = 0
        self.shape = self._describe(box, 0, owners=2)

    def parameters(self, prefix: str) -> list[str]:
        return [f"{prefix}{index}" for index in range(len(self.values))]

    def source(self, prefix: str) -> str:
        return self.shape.replace("$", prefix)

    def _add(self, value: Any) -> str:
        self.values.append(value)
        return f"${len(self.values) - 1}"

    def _call(self, function: Callable[..., Any], *arguments: str) -> str:
        return f"{self._add(function)}({', '.join(arguments)})"

    def _skipping(self, items: str, count: int) -> str:
        return self._call(itertools.islice, items, self._add(count), "None")

    def _describe(self, box: list[Any] | tuple[Any, ...], index: int, owners: int) -> str:
        # The box and the argument are two further references.
        is_shared = sys.getrefcount(box[index]) > owners + 2
        iterator = box[index]
        kind = type(iterator)
        if kind not in (_RANGE_ITERATOR, enumerate, zip, *_REVERSED, *_INDEXED, *_VIEWS):
            raise NotResumableError(f"a running `{kind.__name__}` cannot move into compiled code")
        if is_shared:
            raise NotResumableError("its iterator is also used elsewhere")
        if kind is enumerate:
            state = iterator.__reduce__()[1]
            return self._call(enumerate, self._describe(state, 0, 1), self._add(state[1] - 1))
        if kind is zip:
            return self._describe_zip(iterator)
        self.length = operator.length_hint(iterator)
        if kind in _VIEWS:
            container = next(it for it in gc.get_referents(iterator) if type(it) is not tuple)
            items = _VIEWS[kind].format(self._add(container))
            return self._skipping(items, len(container) - self.length - 1)
        _, (sequence, *position), *state = iterator.__reduce__()
        taken = (position or state or [None])[0]
        if kind is _RANGE_ITERATOR:
            # From Python 3.12 on, the range is what remains and there is no position.
            start = sequence.start + ((taken or 0) - 1) * sequence.step
            step = str(sequence.step) if abs(sequence.step) == 1 else self._add(sequence.step)
            return self._call(range, self._add(start), self._add(sequence.stop), step)
        if taken is None or type(sequence) not in CONTAINERS:
            raise NotResumableError(f"a running `{kind.__name__}` cannot move into compiled code")
        if kind in _REVERSED:
            items = self._call(reversed, self._add(sequence))
            return self._skipping(items, len(sequence) - taken - 2)
        return self._skipping(self._add(sequence), taken - 1)

    def _describe_zip(self, iterator: Any) -> str:
        # Reducing gives the tuple that the `zip` itself holds, which is the iterators' only owner.
        _, sources, *strict = iterator.__reduce__()
        arguments, lengths = [], []
        for index in range(len(sources)):
            arguments.append(self._describe(sources, index, 0))
            lengths.append(self.length)
        self.length = min(lengths)
        return self._call(zip, *arguments, *(["strict=True"] if strict else []))
