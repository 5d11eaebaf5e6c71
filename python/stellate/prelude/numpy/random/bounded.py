"""Uniform integers from 0 to `span` inclusive, where `span` is an unsigned word.

`RandomState` rejects masked bits. `Generator` mostly follows Lemire, "Fast Random Integer
Generation in an Interval" (2019). Both take only 32 bits from the stream where those suffice.
"""

from typing import Any

from ...intrinsics import (
    leading_zeros,
    machine_ints,
    mul_high,
    unsigned_less,
    unsigned_mod,
    unsigned_shift_right,
    wrapping_add,
    wrapping_mul,
    wrapping_sub,
)

_HALF = 0xFFFF_FFFF


def up_to(stream: Any, span: int) -> int:
    bits = stream._bit_generator
    return by_masking(bits, span) if stream._is_legacy else by_multiplying(bits, span)


def by_masking(bits: Any, span: int) -> int:
    if span == 0:
        return 0
    if unsigned_less(_HALF, span):
        return _masked64(bits, span)
    return _masked(bits, span)


def by_multiplying(bits: Any, span: int) -> int:
    if span == 0:
        return 0
    if unsigned_less(_HALF, span):
        return _multiplied64(bits, span)
    return _multiplied(bits, span, 32)


def _masked(source: Any, span: int) -> int:
    mask = unsigned_shift_right(-1, leading_zeros(span))
    while True:
        value: int = source._next32() & mask
        if value <= span:
            return value


def _masked64(bits: Any, span: int) -> int:
    mask = unsigned_shift_right(-1, leading_zeros(span))
    while True:
        value: int = bits._next64() & mask
        if not unsigned_less(span, value):
            return value


@machine_ints
def _multiplied(source: Any, span: int, width: int) -> int:
    """The source gives `width` bits at a time."""
    largest, count = (1 << width) - 1, span + 1
    while True:
        product = wrapping_mul(source._next32(), count)
        fraction = product & largest
        # The first test nearly always spares the division.
        if fraction >= count or fraction >= unsigned_mod(largest - span, count):
            return unsigned_shift_right(product, width)


def _multiplied64(bits: Any, span: int) -> int:
    count = wrapping_add(span, 1)
    if count == 0:
        word: int = bits._next64()
        return word
    while True:
        word = bits._next64()
        fraction = wrapping_mul(word, count)
        if not unsigned_less(fraction, count):
            return mul_high(word, count)
        if not unsigned_less(fraction, unsigned_mod(wrapping_sub(0, count), count)):
            return mul_high(word, count)


@machine_ints
class Pieces:
    """Serves narrow integers from parts of 32-bit words. What is left of the last one is lost."""

    def __init__(self, stream: Any, width: int) -> None:
        self._stream = stream
        self._width = width
        self._word = 0
        self._bits_left = 0

    def _next32(self) -> int:
        """Only `width` bits, though the name is what the methods above call."""
        if self._bits_left == 0:
            self._word = self._stream._bit_generator._next32()
            self._bits_left = 32
        piece: int = self._word & ((1 << self._width) - 1)
        self._word >>= self._width
        self._bits_left -= self._width
        return piece

    def _up_to(self, span: int) -> int:
        if span == 0:
            return 0
        if self._stream._is_legacy:
            return _masked(self, span)
        return _multiplied(self, span, self._width)
