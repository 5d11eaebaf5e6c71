"""`dict`: entries in the order of insertion, found through a `hash_index` table.

Known keys are forgotten once hashed, so that all keys of one type share the code that searches.
"""

from typing import Any

from .describing import describe
from .dict_iterators import DELETED, ItemIterator, KeyIterator
from .dict_views import dict_items, dict_keys, dict_values
from .hash_index import entry_in, link, new_table, read_slot, tag_in, tag_of, unlink
from .intrinsics import (
    PYTHON,
    address_to_int,
    allocate,
    assume,
    buffer_clear,
    buffer_get,
    buffer_set,
    call_method,
    check,
    forget,
    has_attribute,
    has_method,
    is_instance,
    is_packed,
    keyword_items,
    machine_ints,
    move_memory,
    new_buffer,
    new_buffer_like,
    new_memory,
    rarely,
)
from .support import Missing, Unordered, key_hash, same

MIRRORS = "builtins"

# Capacities follow CPython's, since compaction decides what a loop sees if it replaces keys.
_FIRST_CAPACITY = 5
_FIRST_SLOTS = 16


@machine_ints
class dict(Unordered):
    _keys: Any
    _values: Any
    _hashes: Any
    _used: int
    _length: int
    _capacity: int
    _table: Any
    _mask: int

    __hash__: Any = None

    def __new__(cls, /, *args: Any, **keywords: Any) -> Any:
        self = allocate(cls)
        self._reset(new_buffer(_FIRST_CAPACITY), new_buffer(_FIRST_CAPACITY))
        return self

    def __init__(self, source: Any = Missing, /, **keywords: Any) -> None:
        if source is not Missing:
            self._merge(source)
        self._store_all(keyword_items(keywords))

    update = __init__

    @classmethod
    def fromkeys(cls, keys: Any, value: Any = None, /) -> Any:
        result = cls()
        for key in keys:
            result[key] = value
        return result

    # The table

    def _reset(self, keys: Any, values: Any) -> None:
        self._keys = keys
        self._values = values
        self._hashes = new_buffer(_FIRST_CAPACITY)
        self._used = 0
        self._length = 0
        self._capacity = _FIRST_CAPACITY
        self._table = new_memory(8 * _FIRST_SLOTS)
        self._mask = _FIRST_SLOTS - 1

    def _find(self, key: Any, code: int) -> int:
        """The number of the entry for a key with this hash, or -1."""
        if self._mask < 0:
            rarely()
            self._hash_keys()
        tag = tag_of(code)
        table, mask = self._table, self._mask
        slot = tag & mask
        while True:
            word = read_slot(table, slot)
            if word == 0:
                return -1
            if tag_in(word) == tag:
                entry = entry_in(word)
                stored = buffer_get(self._keys, entry)
                if is_instance(key, (int, str)) and type(stored) is type(key):
                    if stored == key:
                        return entry
                elif buffer_get(self._hashes, entry) == code:
                    matches = same(stored, key)
                    moved = address_to_int(self._table) != address_to_int(table)
                    if moved or read_slot(table, slot) != word:
                        # A user's `__eq__` has changed the dict, so the search starts again.
                        table, mask = self._table, self._mask
                        slot = tag & mask
                        continue
                    if matches:
                        return entry
            slot = (slot + 1) & mask

    def _hash_keys(self) -> None:
        """Build the table of a dict that came from the host."""
        hashes = self._hashes
        entry = 0
        while entry < self._used and self._mask < 0:
            if buffer_get(hashes, entry) != DELETED:
                code = hash(buffer_get(self._keys, entry))
                if self._mask < 0:
                    buffer_set(hashes, entry, code)
            entry += 1
        self._build_table()

    def _build_table(self) -> None:
        table, mask = new_table(forget(self._capacity))
        hashes = self._hashes
        entry = 0
        while entry < self._used:
            code = buffer_get(hashes, entry)
            if code != DELETED:
                link(table, mask, code, entry)
            entry += 1
        self._table, self._mask = table, mask

    def _make_room(self) -> None:
        """Move the live entries to new buffers, about twice as long as they need."""
        size = 8
        while size < 3 * self._length:
            size *= 2
        capacity = 2 * size // 3
        keys = new_buffer_like(self._keys, capacity)
        values = new_buffer_like(self._values, capacity)
        self._take_entries(self, keys, values, capacity)
        self._build_table()

    def _take_entries(self, source: Any, keys: Any, values: Any, capacity: int) -> None:
        """Replace all entries by the live ones of `source`, which go into these new buffers."""
        hashes = new_buffer(capacity)
        entry = length = 0
        while entry < source._used:
            code = buffer_get(source._hashes, entry)
            if code != DELETED:
                buffer_set(hashes, length, code)
                buffer_set(keys, length, buffer_get(source._keys, entry))
                buffer_set(values, length, buffer_get(source._values, entry))
                length += 1
            entry += 1
        self._keys, self._values, self._hashes = keys, values, hashes
        self._used, self._length, self._capacity = length, length, capacity

    def _add(self, key: Any, code: int, value: Any) -> None:
        """Add a key that `_find` has just missed."""
        if self._used == self._capacity:
            rarely()
            self._make_room()
        entry = self._used
        buffer_set(self._keys, entry, key)
        buffer_set(self._values, entry, value)
        buffer_set(self._hashes, entry, code)
        link(self._table, self._mask, code, entry)
        self._used = entry + 1
        self._length += 1

    def _delete(self, entry: int) -> None:
        if self._mask >= 0:
            unlink(self._table, self._mask, buffer_get(self._hashes, entry), entry)
        buffer_set(self._hashes, entry, DELETED)
        buffer_clear(self._keys, entry)
        buffer_clear(self._values, entry)
        self._length -= 1

    # Reading

    def __len__(self) -> int:
        length = self._length
        assume(length >= 0)
        return length

    def __contains__(self, key: Any, /) -> bool:
        return self._find(forget(key), _hash(key)) >= 0

    def __getitem__(self, key: Any, /) -> Any:
        entry = self._find(forget(key), _hash(key))
        if entry >= 0:
            return buffer_get(self._values, entry)
        if has_method(self, "__missing__"):
            return call_method(self, "__missing__", key)
        raise KeyError(key)

    def get(self, key: Any, default: Any = None, /) -> Any:
        entry = self._find(forget(key), _hash(key))
        return buffer_get(self._values, entry) if entry >= 0 else default

    def __iter__(self) -> Any:
        return KeyIterator(self, 1)

    def __reversed__(self) -> Any:
        return KeyIterator(self, -1)

    def keys(self) -> Any:
        return dict_keys(self)

    def values(self) -> Any:
        return dict_values(self)

    def items(self) -> Any:
        return dict_items(self)

    # Writing

    def __setitem__(self, key: Any, value: Any, /) -> None:
        self._assign(forget(key), _hash(key), forget(value))

    _store = __setitem__

    def _assign(self, key: Any, code: int, value: Any) -> None:
        entry = self._find(key, code)
        if entry >= 0:
            buffer_set(self._values, entry, value)
        else:
            self._add(key, code, value)

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        key, code = forget(key), _hash(key)
        entry = self._find(key, code)
        if entry >= 0:
            return buffer_get(self._values, entry)
        self._add(key, code, forget(default))
        return default

    def _store_all(self, pairs: Any) -> None:
        if pairs:
            for key, value in pairs:
                self._store(key, value)

    def _merge(self, source: Any) -> None:
        if is_instance(source, dict) and type(source).__iter__ is dict.__iter__:
            if self._length == 0:
                self._copy_from(source)
            else:
                self._store_all(ItemIterator(source, 1))
        elif has_attribute(source, "keys"):
            for key in list(source.keys()):
                self._store(key, source[key])
        else:
            number = 0
            for pair in source:
                key, value = _as_pair(pair, number)
                self._store(key, value)
                number += 1

    def _copy_from(self, source: Any) -> None:
        used, capacity, mask = source._used, source._capacity, source._mask
        self._take_entries(source, new_buffer(capacity), new_buffer(capacity), capacity)
        if mask < 0:
            self._mask = -1
        elif self._used < used:
            self._build_table()
        else:
            table = new_memory(8 * (mask + 1))
            move_memory(table, source._table, 8 * (mask + 1))
            self._table, self._mask = table, mask

    # Removing

    def __delitem__(self, key: Any, /) -> None:
        entry = self._find(forget(key), _hash(key))
        if entry < 0:
            raise KeyError(key)
        self._delete(entry)

    def pop(self, key: Any, default: Any = Missing, /) -> Any:
        entry = self._find(forget(key), _hash(key))
        if entry >= 0:
            value = buffer_get(self._values, entry)
            self._delete(entry)
            return value
        if default is Missing:
            raise KeyError(key)
        return default

    def popitem(self) -> Any:
        check(self._length > 0, KeyError, "popitem(): dictionary is empty")
        entry = self._used - 1
        while buffer_get(self._hashes, entry) == DELETED:
            entry -= 1
        item = buffer_get(self._keys, entry), buffer_get(self._values, entry)
        self._delete(entry)
        self._used = entry
        return item

    def clear(self) -> None:
        keys = new_buffer_like(self._keys, _FIRST_CAPACITY)
        self._reset(keys, new_buffer_like(self._values, _FIRST_CAPACITY))

    # Operators

    def copy(self) -> Any:
        return dict(self)

    def __or__(self, other: Any, /) -> Any:
        if not is_instance(other, dict):
            return NotImplemented
        result = dict(self)
        result._merge(other)
        return result

    def __ror__(self, other: Any, /) -> Any:
        return dict.__or__(other, self) if is_instance(other, dict) else NotImplemented

    def __ior__(self, other: Any, /) -> Any:
        self._merge(other)
        return self

    def __eq__(self, other: Any, /) -> Any:
        return self._equals(other) if is_instance(other, dict) else NotImplemented

    def __ne__(self, other: Any, /) -> Any:
        return not self._equals(other) if is_instance(other, dict) else NotImplemented

    def _equals(self, other: Any) -> bool:
        if self._length != other._length:
            return False
        for key, value in ItemIterator(self, 1):
            entry = other._find(key, _hash(key))
            if entry < 0 or not same(value, buffer_get(other._values, entry)):
                return False
        return True

    def __repr__(self) -> str:
        return describe(self, "{", "}", "{...}", map(_item_text, ItemIterator(self, 1)))


def _hash(key: Any) -> int:
    return key_hash(key, "dict key")


def _item_text(item: Any) -> str:
    return repr(item[0]) + ": " + repr(item[1])


def _as_pair(pair: Any, number: int) -> Any:
    if is_instance(pair, tuple) and is_packed(pair) and len(pair) == 2:
        return pair
    if not has_method(pair, "__iter__") and not has_method(pair, "__getitem__"):
        check(PYTHON < (3, 14), TypeError, "object is not iterable")
        message = "cannot convert dictionary update sequence element #{} to a sequence"
        check(False, TypeError, message, number)
    items = list(pair)
    message = "dictionary update sequence element #{} has length {}; 2 is required"
    check(len(items) == 2, ValueError, message, number, len(items))
    return items[0], items[1]
