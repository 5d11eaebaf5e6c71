"""The Poisson kernel, and the arithmetic that it shares with the other discrete distributions."""

from typing import Any

from ...intrinsics import float_abs, float_floor, float_to_word, machine_ints, native, select
from ...intrinsics import float_divide as divide
from ...intrinsics import float_sqrt as sqrt
from ...support import WORD_MIN

# The largest mean whose samples are sure to fit in 64 bits.
LARGEST_MEAN = 9.223372006484771e18
WORD_LIMIT = 9.223372036854776e18


@machine_ints
def poisson(stream: Any, mean: float) -> int:
    bits = stream._bit_generator
    if mean >= 10.0:
        return _by_transformed_rejection(bits, mean)
    if mean == 0.0:
        return 0
    threshold = native.exp(-mean)
    count, product = 0, bits._next_float()
    while product > threshold:
        count += 1
        product *= bits._next_float()
    return count


def _by_transformed_rejection(bits: Any, mean: float) -> int:
    """Hörmann's algorithm PTRS (1993)."""
    b = 0.931 + 2.53 * sqrt(mean)
    a = -0.059 + 0.02483 * b
    squeeze = 0.9277 - divide(3.6224, b - 2.0)
    while True:
        u = bits._next_float() - 0.5
        v = bits._next_float()
        margin = 0.5 - float_abs(u)
        count = floor((divide(2.0 * a, margin) + b) * u + mean + 0.43)
        if margin >= 0.07 and v <= squeeze:
            return count
        if count < 0 or (margin < 0.013 and v > margin):
            continue
        log_hat = native.log(v) + native.log(1.1239 + divide(1.1328, b - 3.4))
        log_hat -= native.log(divide(a, margin * margin) + b)
        if log_hat <= -mean + count * native.log(mean) - log_gamma(count + 1.0):
            return count


def floor(value: float) -> int:
    """The least word stands for whatever does not fit, as in C on x86."""
    return select(float_abs(value) < WORD_LIMIT, float_to_word(float_floor(value)), WORD_MIN)


def log_gamma(whole: float) -> float:
    """Stirling's series, which needs 7 or more, and then the recurrence down to `whole`."""
    if whole == 1.0 or whole == 2.0:
        return 0.0
    x = 7.0 if whole < 7.0 else whole
    w = divide(1.0, x) * divide(1.0, x)
    series = (-1.39243221690590 * w + 1.796443723688307e-01) * w - 2.955065359477124e-02
    series = (series * w + 6.410256410256410e-03) * w - 1.917526917526918e-03
    series = (series * w + 8.417508417508418e-04) * w - 5.952380952380952e-04
    series = (series * w + 7.936507936507937e-04) * w - 2.777777777777778e-03
    series = series * w + 8.333333333333333e-02
    result: float = divide(series, x) + 0.5 * 1.8378770664093453 + (x - 0.5) * native.log(x) - x
    while x > whole:
        x -= 1.0
        result -= native.log(x)
    return result
