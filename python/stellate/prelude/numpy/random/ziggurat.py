"""The normal and exponential variates of `Generator`, by Marsaglia and Tsang's ziggurat.

Nearly every draw ends at its first comparison, so the rest is kept in functions of its own.
"""

from typing import Any

from ...intrinsics import (
    bits_to_float,
    float_to_bits,
    int_to_float,
    load,
    machine_ints,
    narrow,
    native,
    rarely,
    shift_left,
    unsigned_shift_right,
)

# The runtime's tables. Each has 256 limits, then as many steps, then as many heights.
_NORMAL = 0
_EXPONENTIAL = 1
_NORMAL32 = 2
_EXPONENTIAL32 = 3
_STEPS = 2048
_HEIGHTS = 4096

_NORMAL_TAIL = 3.654152885361009
_NORMAL_TAIL_INVERSE = 0.2736612373297583
_EXPONENTIAL_TAIL = 7.69711747013105


@machine_ints
def normal(bits: Any) -> float:
    while True:
        word = bits._next64()
        layer, magnitude = word & 0xFF, (word >> 9) & 0xF_FFFF_FFFF_FFFF
        x = _signed(_scaled(_NORMAL, layer, magnitude), word >> 8)
        if _is_inside(_NORMAL, layer, magnitude):
            return x
        rarely()
        if layer == 0:
            return _signed(_normal_tail(bits), magnitude >> 8)
        if _is_under_normal(bits, layer, x):
            return x


@machine_ints
def exponential(bits: Any) -> float:
    while True:
        word = bits._next64()
        layer, magnitude = (word >> 3) & 0xFF, unsigned_shift_right(word, 11)
        x = _scaled(_EXPONENTIAL, layer, magnitude)
        if _is_inside(_EXPONENTIAL, layer, magnitude):
            return x
        rarely()
        if layer == 0:
            return _EXPONENTIAL_TAIL + by_inversion(bits)
        if _is_under_exponential(bits, layer, x):
            return x


def by_inversion(bits: Any) -> float:
    """An exponential variate from one uniform one."""
    logarithm: float = native.log1p(-bits._next_float())
    return -logarithm


def _normal_tail(bits: Any) -> float:
    while True:
        excess = _NORMAL_TAIL_INVERSE * by_inversion(bits)
        if 2.0 * by_inversion(bits) > excess * excess:
            return _NORMAL_TAIL + excess


def _is_under_normal(bits: Any, layer: int, x: float) -> bool:
    top, bottom = _heights(_NORMAL, layer)
    return bool((top - bottom) * bits._next_float() + bottom < native.exp(-0.5 * x * x))


def _is_under_exponential(bits: Any, layer: int, x: float) -> bool:
    top, bottom = _heights(_EXPONENTIAL, layer)
    return bool((top - bottom) * bits._next_float() + bottom < native.exp(-x))


# Single precision, in which every operation is rounded.


@machine_ints
def uniform32(bits: Any) -> float:
    return int_to_float(bits._next32() >> 8) * 5.960464477539063e-08


@machine_ints
def normal32(bits: Any) -> float:
    while True:
        word = bits._next32()
        layer, magnitude = word & 0xFF, word >> 9
        x = _signed(_single(_scaled(_NORMAL32, layer, magnitude)), word >> 8)
        if _is_inside(_NORMAL32, layer, magnitude):
            return x
        rarely()
        if layer == 0:
            return _signed(_normal_tail32(bits), magnitude >> 8)
        if _height32(bits, _NORMAL32, layer) < native.exp(-0.5 * x * x):
            return x


@machine_ints
def exponential32(bits: Any) -> float:
    while True:
        word = bits._next32()
        layer, magnitude = (word >> 1) & 0xFF, word >> 9
        x = _single(_scaled(_EXPONENTIAL32, layer, magnitude))
        if _is_inside(_EXPONENTIAL32, layer, magnitude):
            return x
        rarely()
        if layer == 0:
            return _single(_single(_EXPONENTIAL_TAIL) - native.log1p_single(-uniform32(bits)))
        if _height32(bits, _EXPONENTIAL32, layer) < native.exp_single(-x):
            return x


def by_inversion32(bits: Any) -> float:
    return _single(-native.log1p(-uniform32(bits)))


def _normal_tail32(bits: Any) -> float:
    while True:
        excess = _single(-_single(_NORMAL_TAIL_INVERSE) * native.log1p_single(-uniform32(bits)))
        if -2.0 * native.log1p_single(-uniform32(bits)) > _single(excess * excess):
            return _single(_single(_NORMAL_TAIL) + excess)


def _height32(bits: Any, table: int, layer: int) -> float:
    top, bottom = _heights(table, layer)
    return _single(_single(_single(top - bottom) * uniform32(bits)) + bottom)


def _single(value: float) -> float:
    rounded: float = narrow("f32", value)
    return rounded


# The tables


@machine_ints
def _is_inside(table: int, layer: int, magnitude: int) -> bool:
    limit: int = load("i64", native.ziggurat_table(table), 8 * layer)
    return magnitude < limit


@machine_ints
def _scaled(table: int, layer: int, magnitude: int) -> float:
    step: float = load("f64", native.ziggurat_table(table), _STEPS + 8 * layer)
    return int_to_float(magnitude) * step


@machine_ints
def _heights(table: int, layer: int) -> tuple[float, float]:
    address, at = native.ziggurat_table(table), _HEIGHTS + 8 * layer
    return load("f64", address, at - 8), load("f64", address, at)


def _signed(magnitude: float, bits: int) -> float:
    """Negative if the lowest bit is set. A branch on it would be mispredicted half the time."""
    return bits_to_float(float_to_bits(magnitude) ^ shift_left(bits, 63))
