"""The iterators of a dict."""

from typing import Any

from .intrinsics import buffer_get, check, done, machine_ints, unsigned_less
from .support import Iterator

# The hash of an entry that has been deleted.
DELETED = -1


@machine_ints
class _EntryIterator(Iterator):
    """Visits the live entries, forwards or backwards as `way` is 1 or -1."""

    def __init__(self, mapping: Any, way: int) -> None:
        self._mapping = mapping
        self._way = way
        self._entry = 0 if way > 0 else mapping._used - 1
        self._expected = mapping._length
        self._left = mapping._length
        self._finished = False

    def _advance(self) -> int:
        """The number of the next entry, or -1."""
        if self._finished:
            return -1
        mapping = self._mapping
        unchanged = mapping._length == self._expected
        check(unchanged, RuntimeError, "dictionary changed size during iteration")
        entry: int = self._entry
        while unsigned_less(entry, mapping._used):
            if buffer_get(mapping._hashes, entry) != DELETED:
                message = "dictionary keys changed during iteration"
                check(self._left > 0 or self._way < 0, RuntimeError, message)
                self._left -= 1
                self._entry = entry + self._way
                return entry
            entry += self._way
        self._finished = True
        return -1


class KeyIterator(_EntryIterator):
    def _step(self) -> Any:
        entry = self._advance()
        return done() if entry < 0 else buffer_get(self._mapping._keys, entry)


class ValueIterator(_EntryIterator):
    def _step(self) -> Any:
        entry = self._advance()
        return done() if entry < 0 else buffer_get(self._mapping._values, entry)


class ItemIterator(_EntryIterator):
    def _step(self) -> Any:
        entry = self._advance()
        if entry < 0:
            return done()
        return buffer_get(self._mapping._keys, entry), buffer_get(self._mapping._values, entry)
