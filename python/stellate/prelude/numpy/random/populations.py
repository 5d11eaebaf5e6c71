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
    if not is_instance(source, (list, tuple)) or _are_all(_is_numeric, source):
        return asarray(source)
    if not _are_all(_is_text, source) and not _are_all(_is_plain_object, source):
        unsupported("NumPy would convert these items; draw an index into the sequence instead")
    return source


def as_population_for_one(source: Any) -> Any:
    """Drawing one item needs no array if all the items have one type."""
    if is_instance(source, range):
        return source
    if is_instance(source, (list, tuple)):
        if _are_all(_is_word, source) or _are_all(_is_float, source):
            return source
    return as_population(source)


def select_one(population: Any, position: int) -> Any:
    """The item as an array of the population would give it."""
    item = population[position]
    if is_instance(population, ndarray):
        return item
    if is_instance(item, str):
        return str_(item)
    if is_instance(item, float):
        return float64(item)
    return int64(item) if is_instance(item, int) else item


def select(population: Any, positions: Any) -> Any:
    if is_instance(population, ndarray):
        return population[positions]
    if positions.ndim != 1:
        unsupported("a sample of strings or objects can only have one dimension")
    return Sample([select_one(population, int(at)) for at in positions], _dtype_of(population))


def _dtype_of(population: Any) -> str:
    if len(population) == 0:
        return "float64"
    if _are_all(_is_text, population):
        return f"U{max([len(text) for text in population]) or 1}"
    return "object"


def _are_all(test: Any, sequence: Any) -> bool:
    """Whether the type of the items settles the test in their favour. The answer is known."""
    if is_packed(sequence):
        passes = len(sequence) == 0 or test(sequence[forget(0)])
    else:
        _require_item_type(sequence)
        # Only the type counts, so the slot is never read, and need not be there.
        passes = test(buffer_get(sequence._items, 0))
    return is_known(passes) and passes


def _require_item_type(sequence: Any) -> None:
    """Code that follows the reading of an item is compiled only if items have a type."""
    witness = 0
    if len(sequence) > 0:
        buffer_get(sequence._items, 0)
        witness = forget(0)
    message = "compiled code cannot tell what this list will hold; skip the draw while it is empty"
    check(not is_known(witness), NotImplementedError, message)


def _is_word(item: Any) -> bool:
    return is_word(item)


def _is_float(item: Any) -> bool:
    return is_instance(item, float)


def _is_text(item: Any) -> bool:
    return is_instance(item, str)


def _is_numeric(item: Any) -> bool:
    if is_instance(item, str):
        return False
    return is_instance(item, (int, float, complex, generic, list, tuple, range, ndarray))


def _is_plain_object(item: Any) -> bool:
    if is_instance(item, dict):
        return True
    if is_instance(item, (int, float, complex, generic)):
        return False
    return not has_method(item, "__getitem__") and not has_method(item, "__array__")


def _refuse(self: Any, *arguments: Any) -> Any:
    unsupported("an array of strings or objects can only be read item by item; use `list()` on it")


@machine_ints
class Sample:
    """A flat array of strings or objects. It becomes a real one when it leaves compiled code."""

    def __init__(self, items: Any, dtype: str) -> None:
        self._items = items
        self._dtype = dtype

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
