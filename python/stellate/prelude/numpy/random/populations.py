"""What `choice` and `permutation` draw from.

NumPy makes an array of every population. Compiled arrays hold only numbers, so lists of strings and
of objects stay lists here, and a sample of them is a `Sample`.
"""

from typing import Any

from numpy import asarray, bool_, float64, generic, int64, ndarray

from ...intrinsics import (
    buffer_get,
    check,
    forget,
    has_method,
    is_instance,
    is_known,
    is_packed,
    is_word,
    machine_ints,
    unsupported,
)
from ...support import index
from .strings import str_


def as_population(source: Any) -> Any:
    """An array, or the sequence itself if it holds strings or objects."""
    if is_instance(source, (list, tuple)) and not _is_numeric(_typical_item(source)):
        return source
    return asarray(source)


def as_population_for_one(source: Any) -> Any:
    """Drawing one item needs no array if all the items have one type."""
    if is_instance(source, range):
        return source
    if is_instance(source, (list, tuple)):
        item = _typical_item(source)
        if _always(is_word(item)) or _always(is_instance(item, float)):
            return source
    return as_population(source)


def select_one(population: Any, position: int) -> Any:
    """The item as an array of the population would give it."""
    item = population[position]
    if is_instance(population, ndarray):
        return item
    if is_instance(item, str):
        return str_(item)
    if not _is_numeric(_typical_item(population)):
        return item
    return float64(item) if is_instance(item, float) else int64(item)


def select(population: Any, positions: Any) -> Any:
    if is_instance(population, ndarray):
        return population[positions]
    if positions.ndim != 1:
        unsupported("a sample of strings or objects can only have one dimension")
    width = -1
    if _always(is_instance(_typical_item(population), str)):
        width = max([len(text) for text in population], default=0)
    return Sample([select_one(population, int(position)) for position in positions], width)


def _typical_item(sequence: Any) -> Any:
    """A value of the items' type, which serves only for tests that are decided while compiling."""
    if is_instance(sequence, range) or (is_packed(sequence) and len(sequence) == 0):
        return 0
    return sequence[forget(0)] if is_packed(sequence) else buffer_get(sequence._items, 0)


def _is_numeric(item: Any) -> bool:
    """Whether NumPy makes an array of numbers from such items."""
    if _always(is_instance(item, str)):
        return False
    if _always(is_instance(item, (int, float, complex, generic, list, tuple, range, ndarray))):
        return True
    if not _always(_is_plain_object(item)):
        unsupported("NumPy would convert these items; draw an index into the sequence instead")
    return False


def _is_plain_object(item: Any) -> bool:
    if is_instance(item, dict):
        return True
    if is_instance(item, (int, float, complex, generic)):
        return False
    return not has_method(item, "__getitem__") and not has_method(item, "__array__")


def _always(test: bool) -> bool:
    return is_known(test) and test


def _refuse(self: Any, *arguments: Any) -> Any:
    unsupported("an array of strings or objects can only be read item by item; use `list()` on it")


@machine_ints
class Sample:
    """A flat array of strings or objects. It becomes a real one when it leaves compiled code."""

    def __init__(self, items: Any, width: int) -> None:
        self._items = items
        # The length of the strings in the dtype, or -1 for objects.
        self._width = width

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Any:
        return iter(self._items)

    def __contains__(self, sought: Any) -> bool:
        if has_method(sought, "__getitem__") and not is_instance(sought, str):
            _refuse(self)
        return any([item == sought for item in self._items])

    def __getitem__(self, key: Any) -> Any:
        if not has_method(key, "__index__") or is_instance(key, (bool, bool_, ndarray)):
            _refuse(self)
        position, length = index(key), len(self._items)
        message = "index {} is out of bounds for axis 0 with size {}"
        check(-length <= position < length, IndexError, message, position, length)
        return self._items[position]

    @property
    def size(self) -> int:
        return len(self._items)

    @property
    def shape(self) -> tuple[int]:
        return (len(self._items),)

    def tolist(self) -> Any:
        return [str(item) if is_instance(item, str) else item for item in self._items]

    __bool__ = _refuse
    __eq__ = _refuse
    __ne__ = _refuse
    __hash__ = _refuse
    __repr__ = _refuse
    __str__ = _refuse
    __format__ = _refuse
