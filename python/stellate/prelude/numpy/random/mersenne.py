"""`MT19937`, whose state is 624 words of 32 bits followed by the position among them."""

from copy import deepcopy
from typing import Any

from numpy import ascontiguousarray, empty, integer, ndarray, uint32

from ...intrinsics import (
    allocate,
    check,
    int_to_float,
    is_instance,
    load,
    load_private,
    machine_ints,
    native,
    new_memory,
    rarely,
    shift_left,
    store,
    store_private,
    type_error,
)
from ...support import as_integer
from .bit_generators import BitGenerator
from .drawing import low_bits
from .seed_sequence import SeedSequence

MIRRORS = "numpy.random"

_WORDS = 624
_POSITION = 2496


@machine_ints
class MT19937(BitGenerator):
    """`state`, `jumped` and `random_raw` are not supported."""

    def __init__(self, seed: Any = None) -> None:
        self._state = new_memory(_POSITION + 4)
        # Legacy seeding detaches the seed sequence.
        self._is_detached = False
        self._fill_from(self._take_seed(seed))

    def __deepcopy__(self, memo: Any) -> Any:
        twin = allocate(MT19937)
        twin._state = new_memory(_POSITION + 4)
        twin._import(*self._export())
        twin._is_detached = False
        twin._seed_seq = deepcopy(self.seed_seq, memo)
        return twin

    @property
    def seed_seq(self) -> Any:
        return None if self._is_detached else self._seed_seq

    def _next32(self) -> int:
        position = load_private("u32", self._state, _POSITION)
        if position >= _WORDS:
            rarely()
            native.twister_regenerate(self._state)
            position = 0
        word: int = load_private("u32", self._state, 4 * position)
        self._move_to(position + 1)
        word ^= word >> 11
        word ^= (word << 7) & 0x9D2C_5680
        word ^= (word << 15) & 0xEFC6_0000
        return word ^ (word >> 18)

    def _next64(self) -> int:
        high = self._next32()
        return shift_left(high, 32) | self._next32()

    def _next_float(self) -> float:
        high = self._next32() >> 5
        return int_to_float(high << 26 | self._next32() >> 6) * 1.1102230246251565e-16

    def _move_to(self, position: int) -> None:
        store_private("u32", self._state, _POSITION, position)

    # Seeding

    def _unseeded(self) -> Any:
        self._state = new_memory(_POSITION + 4)
        self._seed_seq = None
        self._is_detached = True
        return self

    def _fill_from(self, sequence: Any) -> None:
        self._copy_in(sequence._generate(_WORDS))
        # The top bit keeps the state from being all zeros.
        store_private("u32", self._state, 0, 0x8000_0000)
        self._move_to(_WORDS - 1)

    def _seed_as_legacy(self, seed: Any) -> None:
        if seed is None:
            self._fill_from(SeedSequence())
        elif is_instance(seed, (int, integer)):
            self._seed_with_word(seed)
        elif not is_instance(seed, (list, tuple, range, ndarray)):
            type_error("a seed must be an integer or a sequence of integers, not '{}'", seed)
        elif is_instance(seed, ndarray) and seed.size == 1:
            self._seed_with_word(seed.item())
        else:
            self._seed_with_words(seed)
        self._is_detached = True

    def _seed_with_word(self, seed: Any) -> None:
        native.twister_seed_word(self._state, _checked_word(seed))
        self._move_to(_WORDS)

    def _seed_with_words(self, seeds: Any) -> None:
        count = len(seeds)
        check(count > 0, ValueError, "Seed must be non-empty")
        key = new_memory(4 * count)
        for position in range(count):
            store("u32", key, 4 * position, _checked_word(seeds[position]))
        native.twister_seed_words(self._state, key, count)
        self._move_to(_WORDS)

    # The legacy form of the state

    def _export(self) -> tuple[Any, int]:
        key: Any = empty(_WORDS, uint32)
        for at in range(0, _POSITION, 4):
            store("u32", key._data, at, load_private("u32", self._state, at))
        return key, load_private("i32", self._state, _POSITION)

    def _import(self, key: Any, position: int) -> None:
        words: Any = ascontiguousarray(key, uint32)
        message = "index {} is out of bounds for axis 0 with size {}"
        check(len(words) >= _WORDS, IndexError, message, len(words), len(words))
        self._copy_in(words._data)
        self._move_to(position)

    def _copy_in(self, words: Any) -> None:
        for at in range(0, _POSITION, 4):
            store_private("u32", self._state, at, load("u32", words, at))


def _checked_word(seed: Any) -> int:
    number = as_integer(seed)
    check(0 <= number <= 0xFFFF_FFFF, ValueError, "Seed must be between 0 and 2**32 - 1")
    return low_bits(number)
