"""`SeedSequence`, which hashes entropy into a pool of 32-bit words, after O'Neill's `seed_seq_fe`.

The words are absorbed one at a time, so a child goes on from a copy of its parent's pool.
"""

from typing import Any

from numpy import dtype as as_dtype
from numpy import empty, integer, ndarray, uint32, uint64

from ...intrinsics import (
    allocate,
    call_host,
    check,
    is_instance,
    join_words,
    load,
    low_word,
    machine_ints,
    move_memory,
    new_memory,
    store,
    type_error,
    wrapping_mul,
    wrapping_sub,
)
from ...support import as_integer, index

MIRRORS = "numpy.random"

_WORD = 0xFFFF_FFFF


@machine_ints
class SeedSequence:
    """The entropy is an integer or a sequence of integers."""

    def __init__(
        self,
        entropy: Any = None,
        *,
        spawn_key: Any = (),
        pool_size: int = 4,
        n_children_spawned: int = 0,
    ) -> None:
        size = index(pool_size)
        check(size >= 4, ValueError, "The size of the entropy pool should be at least 4")
        if entropy is None:
            entropy = call_host("nothing", join_words(1, 0), "secrets.randbits", 127)
        self._entropy = entropy
        self._spawn_key = tuple(spawn_key)
        self._pool_size = size
        self._pool = new_memory(4 * size)
        self._multiplier = 0x43B0_D7E5
        self._children = (0, index(n_children_spawned))

        count = self._absorb_all(entropy, 0)
        while count < size:
            count = self._absorb(0, count)
        if len(spawn_key) > 0:
            self._absorb_all(spawn_key, count)

    @property
    def entropy(self) -> Any:
        return self._entropy

    @property
    def spawn_key(self) -> Any:
        return self._spawn_key

    @property
    def pool_size(self) -> int:
        size: int = self._pool_size
        return size

    @property
    def n_children_spawned(self) -> int:
        count: int = self._children[1]
        return count

    def generate_state(self, n_words: int, dtype: Any = uint32) -> Any:
        kind = as_dtype(dtype).type
        check(kind is uint32 or kind is uint64, ValueError, "only support uint32 or uint64")
        state: Any = empty(n_words, kind)
        move_memory(state._data, self._generate(state.nbytes // 4), state.nbytes)
        return state

    def spawn(self, n_children: int) -> Any:
        # The count at entry stays, so that the host can tell if another thread has spawned too.
        at_entry, first = self._children
        count = index(n_children)
        check(count >= 0, OverflowError, "can't convert negative value to uint32_t")
        self._children = (at_entry, first + count)
        return [self._child(number) for number in range(first, first + count)]

    def _child(self, number: int) -> Any:
        key = list(self._spawn_key)
        key.append(number)
        child = self._copy(tuple(key), 0)
        child._absorb(number, self._pool_size)
        return child

    def __deepcopy__(self, memo: Any) -> Any:
        return self._copy(self._spawn_key, self.n_children_spawned)

    def _copy(self, spawn_key: Any, children: int) -> Any:
        twin = allocate(SeedSequence)
        twin._entropy = self._entropy
        twin._spawn_key = spawn_key
        twin._pool_size = self._pool_size
        twin._pool = new_memory(4 * self._pool_size)
        move_memory(twin._pool, self._pool, 4 * self._pool_size)
        twin._multiplier = self._multiplier
        twin._children = (0, children)
        return twin

    def _generate(self, count: int) -> Any:
        """The address of `count` words of output."""
        words = new_memory(4 * count)
        multiplier = 0x8B51_F9DD
        for at in range(count):
            word = load("u32", self._pool, 4 * (at % self._pool_size)) ^ multiplier
            multiplier = wrapping_mul(multiplier, 0x58F3_8DED) & _WORD
            store("u32", words, 4 * at, _fold(wrapping_mul(word, multiplier)))
        return words

    def _absorb_all(self, entropy: Any, count: int) -> int:
        """Like `_absorb`, for every word of an integer or of nested sequences."""
        if is_instance(entropy, (int, integer)):
            number = as_integer(entropy)
            check(number >= 0, ValueError, "expected non-negative integer")
            while number > _WORD:
                count = self._absorb(low_word(number & _WORD), count)
                number >>= 32
            return self._absorb(low_word(number & _WORD), count)
        if not is_instance(entropy, (list, tuple, range, ndarray)):
            type_error("SeedSequence expects int or sequence of ints for entropy not {}", entropy)
        for item in entropy:
            count = self._absorb_all(item, count)
        return count

    def _absorb(self, word: int, count: int) -> int:
        """Take in the word that follows `count` others, and return the new count."""
        size = self._pool_size
        if count >= size:
            for target in range(size):
                self._mix(target, word)
            return count + 1
        store("u32", self._pool, 4 * count, self._hash(word))
        if count == size - 1:
            for source in range(size):
                for target in range(size):
                    if target != source:
                        self._mix(target, load("u32", self._pool, 4 * source))
        return count + 1

    def _mix(self, target: int, word: int) -> None:
        kept = wrapping_mul(load("u32", self._pool, 4 * target), 0xCA01_F9DD)
        added = wrapping_mul(self._hash(word), 0x4973_F715)
        store("u32", self._pool, 4 * target, _fold(wrapping_sub(kept, added)))

    def _hash(self, word: int) -> int:
        word ^= self._multiplier
        self._multiplier = wrapping_mul(self._multiplier, 0x931E_8875) & _WORD
        return _fold(wrapping_mul(word, self._multiplier))


def _fold(product: int) -> int:
    word = product & _WORD
    return word ^ (word >> 16)
