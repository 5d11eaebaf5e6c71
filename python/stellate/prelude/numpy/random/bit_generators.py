"""The sources of random bits. Each steps the state in place, in NumPy's own layout."""

from copy import deepcopy
from typing import Any

from ...intrinsics import (
    allocate,
    call_pointer,
    int_to_float,
    is_instance,
    load,
    load_private,
    machine_ints,
    new_memory,
    offset,
    shift_left,
    store_private,
    unsigned_shift_right,
    unsupported,
    wrapping_add,
)
from . import pcg
from .seed_sequence import SeedSequence

MIRRORS = "numpy.random"


@machine_ints
class BitGenerator:
    """One from another package can be passed in but not created."""

    # The address of NumPy's `bitgen_t`: the state, then the functions for 64 bits, 32 and a float.
    _interface: Any
    _seed_seq: Any

    def __init__(self, seed: Any = None) -> None:
        unsupported("compiled code cannot create this bit generator; create it outside")

    @property
    def seed_seq(self) -> Any:
        return self._seed_seq

    def spawn(self, n_children: int) -> Any:
        sequence = self.seed_seq
        if sequence is None:
            raise TypeError("The underlying SeedSequence does not implement spawning.")
        return [type(self)(child) for child in sequence.spawn(n_children)]

    def _take_seed(self, seed: Any) -> Any:
        sequence = seed if is_instance(seed, SeedSequence) else SeedSequence(seed)
        self._seed_seq = sequence
        return sequence

    def _next64(self) -> int:
        bits: int = self._call("u64", 8)
        return bits

    def _next32(self) -> int:
        bits: int = self._call("u32", 16)
        return bits

    def _next_float(self) -> float:
        fraction: float = self._call("f64", 24)
        return fraction

    def _call(self, result: str, at: int) -> Any:
        function = load("address", self._interface, at)
        return call_pointer(result, ("address",), function, load("address", self._interface, 0))


class Philox(BitGenerator):
    """It can be passed in but not created."""


@machine_ints
def _next_half(self: Any) -> int:
    """The low half of 64 bits now, and the high half next time."""
    spare = self._spare
    if load_private("i32", spare, 0) != 0:
        store_private("i32", spare, 0, 0)
        half: int = load_private("u32", spare, 4)
        return half
    bits: int = self._next64()
    store_private("i32", spare, 0, 1)
    store_private("u32", spare, 4, unsigned_shift_right(bits, 32))
    return bits & 0xFFFF_FFFF


def _next_fraction(self: Any) -> float:
    return int_to_float(unsigned_shift_right(self._next64(), 11)) * 1.1102230246251565e-16


def _allocate_state(self: Any) -> None:
    """Four words, then a flag and the spare half that it announces."""
    self._state = new_memory(40)
    self._spare = offset(self._state, 32)


def _copy_four_words(self: Any, memo: Any) -> Any:
    twin = allocate(type(self))
    _allocate_state(twin)
    for at in range(0, 32, 8):
        store_private("u64", twin._state, at, load_private("u64", self._state, at))
    store_private("u64", twin._spare, 0, load_private("u64", self._spare, 0))
    twin._seed_seq = deepcopy(self._seed_seq, memo)
    return twin


def _start_pcg(self: Any, seed: Any = None) -> None:
    _allocate_state(self)
    pcg.seed(self._state, self._take_seed(seed)._generate(8))


def _advance_pcg(self: Any, delta: int) -> Any:
    pcg.advance(self._state, self._multiplier, pcg.halves(delta))
    store_private("u64", self._spare, 0, 0)
    return self


def _jump_pcg(self: Any, jumps: int = 1) -> Any:
    twin = type(self)()
    pcg.jump(twin._state, self._state, self._multiplier, jumps)
    return twin


class PCG64(BitGenerator):
    """`state` and `random_raw` are not supported."""

    _state: Any
    _multiplier = pcg.MULTIPLIER
    __init__ = _start_pcg
    advance = _advance_pcg
    jumped = _jump_pcg
    __deepcopy__ = _copy_four_words
    _next32 = _next_half
    _next_float = _next_fraction

    def _next64(self) -> int:
        high, low = pcg.step(self._state, pcg.MULTIPLIER)
        return _rotate_right(high ^ low, unsigned_shift_right(high, 58))


class PCG64DXSM(BitGenerator):
    """`state` and `random_raw` are not supported."""

    _state: Any
    _multiplier = pcg.CHEAP_MULTIPLIER
    __init__ = _start_pcg
    advance = _advance_pcg
    jumped = _jump_pcg
    __deepcopy__ = _copy_four_words
    _next32 = _next_half
    _next_float = _next_fraction

    def _next64(self) -> int:
        bits = pcg.double_xorshift_multiply(self._state)
        pcg.step(self._state, pcg.CHEAP_MULTIPLIER)
        return bits


@machine_ints
class SFC64(BitGenerator):
    """`state` and `random_raw` are not supported."""

    _state: Any
    __deepcopy__ = _copy_four_words
    _next32 = _next_half
    _next_float = _next_fraction

    def __init__(self, seed: Any = None) -> None:
        _allocate_state(self)
        words = self._take_seed(seed)._generate(6)
        for at in range(0, 24, 8):
            store_private("u64", self._state, at, load("u64", words, at))
        store_private("u64", self._state, 24, 1)
        for _ in range(12):
            self._next64()

    def _next64(self) -> int:
        state = self._state
        second, third = load_private("u64", state, 8), load_private("u64", state, 16)
        counter = load_private("u64", state, 24)
        bits = wrapping_add(wrapping_add(load_private("u64", state, 0), second), counter)
        store_private("u64", state, 0, second ^ unsigned_shift_right(second, 11))
        store_private("u64", state, 8, wrapping_add(third, shift_left(third, 3)))
        store_private("u64", state, 16, wrapping_add(_rotate_right(third, 40), bits))
        store_private("u64", state, 24, wrapping_add(counter, 1))
        return bits


@machine_ints
def _rotate_right(bits: int, count: int) -> int:
    return unsigned_shift_right(bits, count) | shift_left(bits, -count & 63)
