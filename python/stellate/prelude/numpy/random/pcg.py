"""The 128-bit congruential core of O'Neill's PCG generators.

A number is a pair of words, the high one first. In memory lie the state and then the increment.
"""

from typing import Any

from ...intrinsics import (
    load,
    load_private,
    machine_ints,
    mul_high,
    select,
    shift_left,
    store_private,
    unsigned_less,
    unsigned_shift_right,
    wrapping_add,
    wrapping_mul,
)
from ...support import as_integer
from .drawing import low_bits

MULTIPLIER = (0x2360_ED05_1FC6_5DA4, 0x4385_DF64_9FCC_F645)
CHEAP_MULTIPLIER = (0, -0x256B_DFBD_1B22_A74B)
# The period divided by the golden ratio.
_JUMP = (-0x61C8_8646_80B5_83EB, -0x0C63_3F9F_A312_37CB)
_STATE = 0
_INCREMENT = 16


def step(state: Any, multiplier: tuple[int, int]) -> tuple[int, int]:
    following = _add(_multiply(_read(state, _STATE), multiplier), _read(state, _INCREMENT))
    _write(state, _STATE, following)
    return following


def double_xorshift_multiply(state: Any) -> int:
    high, low = _read(state, _STATE)
    high = wrapping_mul(high ^ unsigned_shift_right(high, 32), CHEAP_MULTIPLIER[1])
    return wrapping_mul(high ^ unsigned_shift_right(high, 48), low | 1)


def seed(state: Any, words: Any) -> None:
    """Start from four words: a state and a stream number."""
    stream = (load("u64", words, 16), load("u64", words, 24))
    increment = _add(_add(stream, stream), (0, 1))
    _write(state, _INCREMENT, increment)
    _write(state, _STATE, _add(increment, (load("u64", words, 0), load("u64", words, 8))))
    step(state, MULTIPLIER)


@machine_ints
def advance(state: Any, multiplier: tuple[int, int], distance: tuple[int, int]) -> None:
    """Take many steps at once, by squaring the step for each bit of the distance."""
    value, increment = _read(state, _STATE), _read(state, _INCREMENT)
    high, low = distance
    while high | low != 0:
        if low & 1:
            value = _add(_multiply(value, multiplier), increment)
        increment = _multiply(_add(multiplier, (0, 1)), increment)
        multiplier = _multiply(multiplier, multiplier)
        low = unsigned_shift_right(low, 1) | shift_left(high, 63)
        high = unsigned_shift_right(high, 1)
    _write(state, _STATE, value)


def jump(target: Any, source: Any, multiplier: tuple[int, int], jumps: int) -> None:
    _write(target, _STATE, _read(source, _STATE))
    _write(target, _INCREMENT, _read(source, _INCREMENT))
    advance(target, multiplier, _multiply(_JUMP, halves(jumps)))


def halves(value: Any) -> tuple[int, int]:
    """Any integer, modulo 2**128."""
    number = as_integer(value)
    return low_bits(number >> 32 >> 32), low_bits(number)


def _add(left: tuple[int, int], right: tuple[int, int]) -> tuple[int, int]:
    low = wrapping_add(left[1], right[1])
    carry = select(unsigned_less(low, right[1]), 1, 0)
    return wrapping_add(wrapping_add(left[0], right[0]), carry), low


def _multiply(left: tuple[int, int], right: tuple[int, int]) -> tuple[int, int]:
    crossed = wrapping_add(wrapping_mul(left[0], right[1]), wrapping_mul(left[1], right[0]))
    return wrapping_add(mul_high(left[1], right[1]), crossed), wrapping_mul(left[1], right[1])


@machine_ints
def _read(state: Any, at: int) -> tuple[int, int]:
    return load_private("u64", state, at + 8), load_private("u64", state, at)


@machine_ints
def _write(state: Any, at: int, number: tuple[int, int]) -> None:
    store_private("u64", state, at + 8, number[0])
    store_private("u64", state, at, number[1])
