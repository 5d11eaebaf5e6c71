"""`collections.deque`, as a ring whose capacity is a power of two."""

from typing import Any

from .describing import describe
from .intrinsics import (
    PYTHON,
    allocate,
    assume,
    buffer_clear,
    buffer_get,
    buffer_set,
    check,
    done,
    has_method,
    is_instance,
    machine_ints,
    name_of,
    new_buffer,
    new_buffer_like,
    rarely,
    safety_check,
    same_object,
    type_error,
    unsigned_less,
)
from .support import WORD_MAX, Iterator, Missing, clamped_index, index, same

MIRRORS = "collections"

_FIRST_CAPACITY = 8
_UNBOUNDED = -1
_MUTATED = "deque mutated during iteration"


@machine_ints
class deque:
    _items: Any
    _head: int
    _length: int
    _capacity: int
    _maxlen: int
    # Counts the changes of length, so that iterators notice them.
    _changes: int

    __hash__: Any = None

    def __new__(cls, /, *args: Any, **keywords: Any) -> Any:
        self = allocate(cls)
        self._items = new_buffer(_FIRST_CAPACITY)
        self._capacity = _FIRST_CAPACITY
        self._head = self._length = self._changes = 0
        self._maxlen = _UNBOUNDED
        return self

    def __init__(self, iterable: Any = Missing, maxlen: Any = None) -> None:
        if maxlen is None:
            self._maxlen = _UNBOUNDED
        elif is_instance(maxlen, int):
            check(maxlen >= 0, ValueError, "maxlen must be non-negative")
            self._maxlen = index(maxlen)
        else:
            type_error("an integer is required")
        deque.clear(self)
        if iterable is not Missing:
            self._extend(iterable)

    @property
    def maxlen(self) -> Any:
        return None if self._maxlen == _UNBOUNDED else self._maxlen

    # The ring

    def _slot(self, position: int) -> int:
        return (self._head + position) & (self._capacity - 1)

    def _at(self, position: int) -> Any:
        return buffer_get(self._items, self._slot(position))

    def _make_room(self) -> None:
        if self._length == self._capacity:
            rarely()
            self._grow()

    def _grow(self) -> None:
        capacity = max(2 * self._capacity, _FIRST_CAPACITY)
        items = new_buffer_like(self._items, capacity)
        for position in range(self._length):
            buffer_set(items, position, self._at(position))
        self._items, self._capacity, self._head = items, capacity, 0

    def _position(self, key: Any) -> Any:
        if not has_method(key, "__index__"):
            type_error("sequence index must be integer, not '{}'", key)
        position = index(key, IndexError)
        if position < 0:
            position += self._length
        safety_check(unsigned_less(position, self._length), IndexError, "deque index out of range")
        return position

    # The ends

    def append(self, item: Any, /) -> None:
        self._make_room()
        buffer_set(self._items, self._slot(self._length), item)
        self._length += 1
        self._changes += 1
        if unsigned_less(self._maxlen, self._length):
            self._popleft()

    def appendleft(self, item: Any, /) -> None:
        self._make_room()
        self._head = self._slot(-1)
        buffer_set(self._items, self._head, item)
        self._length += 1
        self._changes += 1
        if unsigned_less(self._maxlen, self._length):
            self._pop()

    def pop(self) -> Any:
        safety_check(self._length > 0, IndexError, "pop from an empty deque")
        self._length -= 1
        return self._take(self._slot(self._length))

    def popleft(self) -> Any:
        safety_check(self._length > 0, IndexError, "pop from an empty deque")
        slot = self._head
        self._head = self._slot(1)
        self._length -= 1
        return self._take(slot)

    def _take(self, slot: int) -> Any:
        item = buffer_get(self._items, slot)
        buffer_clear(self._items, slot)
        self._changes += 1
        return item

    def extend(self, iterable: Any, /) -> None:
        for item in self._detached(iterable):
            self._append(item)

    def extendleft(self, iterable: Any, /) -> None:
        for item in self._detached(iterable):
            self._appendleft(item)

    def _detached(self, iterable: Any) -> Any:
        return list(iterable) if is_instance(iterable, deque) else iterable

    def rotate(self, n: Any = 1, /) -> None:
        steps, length = index(n), self._length
        if length <= 1:
            return
        steps %= length
        self._changes += 1
        if 2 * steps <= length:
            for _ in range(steps):
                self._appendleft(self._pop())
        else:
            for _ in range(length - steps):
                self._append(self._popleft())

    _append = append
    _appendleft = appendleft
    _pop = pop
    _popleft = popleft
    _extend = extend

    # The middle

    def __len__(self) -> int:
        length = self._length
        assume(length >= 0)
        return length

    def __getitem__(self, key: Any, /) -> Any:
        return self._at(self._position(key))

    def __setitem__(self, key: Any, item: Any, /) -> None:
        slot = self._slot(self._position(key))
        buffer_set(self._items, slot, item)

    def __delitem__(self, key: Any, /) -> None:
        self._delete(self._position(key))

    def _delete(self, position: int) -> None:
        if 2 * position < self._length:
            for at in range(position, 0, -1):
                buffer_set(self._items, self._slot(at), self._at(at - 1))
            self._popleft()
        else:
            for at in range(position, self._length - 1):
                buffer_set(self._items, self._slot(at), self._at(at + 1))
            self._pop()

    def insert(self, position: Any, item: Any, /) -> None:
        at = self._bound(index(position))
        check(self._length != self._maxlen, IndexError, "deque already at its maximum size")
        if 2 * at < self._length:
            self._appendleft(item)
            for moved in range(at):
                buffer_set(self._items, self._slot(moved), self._at(moved + 1))
        else:
            self._append(item)
            for moved in range(self._length - 1, at, -1):
                buffer_set(self._items, self._slot(moved), self._at(moved - 1))
        buffer_set(self._items, self._slot(at), item)

    def remove(self, value: Any, /) -> None:
        position = self._find(value, 0, self._length, IndexError)
        if position < 0:
            _fail_to_find(value, "deque.remove(x): x not in deque")
        self._delete(position)

    def reverse(self) -> None:
        for low in range(self._length // 2):
            high = self._length - 1 - low
            first, last = self._at(low), self._at(high)
            buffer_set(self._items, self._slot(low), last)
            buffer_set(self._items, self._slot(high), first)
        self._changes += 1

    def clear(self) -> None:
        while self._length > 0:
            self._pop()

    # Searching

    def __contains__(self, value: Any, /) -> bool:
        return self._find(value, 0, self._length, RuntimeError) >= 0

    def index(self, value: Any, start: Any = 0, stop: Any = WORD_MAX, /) -> int:
        first, end = self._bound(clamped_index(start)), self._bound(clamped_index(stop))
        position = self._find(value, first, end, RuntimeError)
        if position < 0:
            _fail_to_find(value, "deque.index(x): x not in deque")
        return position

    def count(self, value: Any, /) -> int:
        total = 0
        for item in _DequeIterator(self, 0, 1):
            total += same(item, value)
        return total

    def _bound(self, position: int) -> int:
        if position < 0:
            return max(position + self._length, 0)
        return min(position, self._length)

    def _find(self, value: Any, start: int, stop: int, error: Any) -> int:
        changes = self._changes
        for position in range(start, stop):
            found = same(self._at(position), value)
            check(self._changes == changes, error, _MUTATED)
            if found:
                return position
        return -1

    # As a whole

    def __iter__(self) -> Any:
        return _DequeIterator(self, 0, 1)

    def __reversed__(self) -> Any:
        return _DequeIterator(self, self._length - 1, -1)

    def copy(self) -> Any:
        return type(self)(self, self.maxlen)

    __copy__ = copy

    def __add__(self, other: Any, /) -> Any:
        if not is_instance(other, deque):
            type_error('can only concatenate deque (not "{}") to deque', other)
        result = deque.copy(self)
        result._extend(other)
        return result

    def __iadd__(self, other: Any, /) -> Any:
        self._extend(other)
        return self

    def __mul__(self, count: Any, /) -> Any:
        return type(self)(list(self) * count, self.maxlen)

    __rmul__ = __mul__

    def __eq__(self, other: Any, /) -> Any:
        if not is_instance(other, deque):
            return NotImplemented
        return same_object(self, other) or list(self) == list(other)

    def __ne__(self, other: Any, /) -> Any:
        return not deque.__eq__(self, other) if is_instance(other, deque) else NotImplemented

    def __lt__(self, other: Any, /) -> Any:
        return list(self) < list(other) if is_instance(other, deque) else NotImplemented

    def __le__(self, other: Any, /) -> Any:
        return list(self) <= list(other) if is_instance(other, deque) else NotImplemented

    def __gt__(self, other: Any, /) -> Any:
        return list(self) > list(other) if is_instance(other, deque) else NotImplemented

    def __ge__(self, other: Any, /) -> Any:
        return list(self) >= list(other) if is_instance(other, deque) else NotImplemented

    def __repr__(self) -> str:
        closing = "])" if self._maxlen == _UNBOUNDED else f"], maxlen={self._maxlen})"
        return describe(self, name_of(type(self)) + "([", closing, "[...]", map(repr, self))


def _fail_to_find(value: Any, message: str) -> None:
    """Python 3.14 gives this message; before, it showed the value."""
    if PYTHON >= (3, 14):
        raise ValueError(message)
    raise ValueError(f"{value!r} is not in deque")


@machine_ints
class _DequeIterator(Iterator):
    def __init__(self, ring: Any, position: int, stride: int) -> None:
        self._ring = ring
        self._position = position
        self._stride = stride
        self._left = ring._length
        self._changes = ring._changes

    def _step(self) -> Any:
        ring, position = self._ring, self._position
        if self._left == 0 and self._stride < 0:
            return done()
        check(ring._changes == self._changes, RuntimeError, _MUTATED)
        if self._left == 0:
            return done()
        self._left -= 1
        self._position = position + self._stride
        return ring._at(position)
