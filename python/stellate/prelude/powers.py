"""`**` for integers and floats."""

from typing import Any

from .complexes import complex_power
from .floats import as_float, is_finite
from .integers import from_big_within, to_big, to_float
from .intrinsics import (
    PYTHON,
    bits_to_float,
    check,
    float_abs,
    float_divide,
    float_floor,
    float_sqrt,
    float_to_bits,
    float_to_word,
    is_fastmath,
    is_instance,
    is_known,
    is_word,
    native,
    rarely,
    vector_maths,
)

# CPython's answer is that of C's `pow`, which is not always the nearest float. It is off by less
# than 0.52 units in the last place while the result is moderate. So if the true value lies within
# 0.5 / MARGIN units of a float, `pow` can only return that one, and need not be called.
MARGIN = 1.05
LEAST_MODERATE = 1e-100
GREATEST_MODERATE = 1e100
# These keep 26 and 17 bits of a float, which can be squared and cubed exactly.
HALF_MASK = -0x800_0000
THIRD_MASK = -0x10_0000_0000

NOT_REAL = (
    "a negative number to a fractional power is complex, which compiled code computes only if the "
    "base is complex too: write complex(base) ** exponent"
)


def int_power(base: Any, exponent: Any) -> Any:
    if exponent < 0:
        return real_power(to_float(base), to_float(exponent))
    if is_known(exponent) and exponent <= 15:
        return _small_power(base, exponent)
    if is_known(base) and is_known(exponent):
        # A constant such as `10**50` serves as a bound or a factor even without `bigint`.
        big = native.big_binary("**", to_big(base), to_big(exponent))
        return from_big_within(big, big)
    if is_known(base) and base == 2:
        return 1 << exponent
    if is_known(base) and base == -1:
        return -1 if exponent & 1 else 1
    result = base if exponent & 1 else 1
    while exponent > 1:
        exponent >>= 1
        base *= base
        if exponent & 1:
            result *= base
    return result


def _small_power(base: Any, exponent: Any) -> Any:
    """For a known exponent below 16, which leaves only the multiplications."""
    result = base if exponent & 1 else 1
    square = base * base if exponent >= 2 else 1
    result = result * square if exponent & 2 else result
    fourth = square * square if exponent >= 4 else 1
    result = result * fourth if exponent & 4 else result
    return result * fourth * fourth if exponent & 8 else result


def modular_power(base: Any, exponent: Any, modulus: Any) -> Any:
    check(modulus != 0, ValueError, "pow() 3rd argument cannot be 0")
    if is_word(base) and is_word(exponent) and is_word(modulus):
        result = native.word_power_mod(base, exponent, modulus)
    else:
        big = native.big_power_mod(to_big(base), to_big(exponent), to_big(modulus))
        result = from_big_within(big, modulus)
    check(result >= 0, ValueError, "base is not invertible for the given modulus")
    return result % modulus if modulus < 0 else result


def float_power(base: Any, exponent: Any) -> Any:
    """For two plain numbers, of which at least one is a float."""
    x, y = as_float(base), as_float(exponent)
    # A result that might be complex would spread to all that is computed from it.
    if is_known(base) and base < 0 and is_instance(exponent, float):
        if is_finite(x) and is_finite(y) and y != float_floor(y):
            return complex_power(x, 0.0, y, 0.0)
    return real_power(x, y, exponent if is_known(exponent) else None)


def real_power(x: float, y: float, known_exponent: Any = None) -> Any:
    if known_exponent is not None:
        result, is_right = guess_power(x, known_exponent)
        if is_right:
            return result
    if is_fastmath():
        return vector_maths("pow", x, y)
    result = native.pow(x, y)
    if not is_finite(result) and is_finite(x) and is_finite(y):
        rarely()
        if PYTHON >= (3, 14):
            check(x != 0.0, ZeroDivisionError, "zero to a negative power")
        else:
            check(x != 0.0, ZeroDivisionError, "0.0 cannot be raised to a negative power")
        check(result == result, NotImplementedError, NOT_REAL)
        check(is_finite(result), OverflowError, "(34, 'Numerical result out of range')")
    return result


def guess_power(x: float, exponent: Any) -> tuple[float, bool]:
    """A cheap value for `pow(x, exponent)` with a known exponent, and whether it may be used."""
    if is_fastmath():
        return _approximate_power(x, exponent)
    if exponent == 2:
        guess = x * x
        error = square_error(x, guess)
    elif exponent == 3:
        high = bits_to_float(float_to_bits(x) & THIRD_MASK)
        leading, rest = high * high * high, (x - high) * (x * (x + high) + high * high)
        guess = leading + rest
        error = leading - guess + rest
    elif exponent == 0.5:
        guess = float_sqrt(x)
        error = float_divide(-0.5 * square_error(guess, x), guess)
    else:
        return x, exponent == 1
    return guess, is_moderate(guess) & (guess + MARGIN * error == guess)


def is_moderate(x: float) -> bool:
    return (float_abs(x) > LEAST_MODERATE) & (float_abs(x) < GREATEST_MODERATE)


def square_error(x: float, square: float) -> float:
    """`x * x - square` without the rounding of the product, to about seven digits."""
    high = bits_to_float(float_to_bits(x) & HALF_MASK)
    return high * high - square + (x - high) * (x + high)


def _approximate_power(x: float, exponent: Any) -> tuple[float, bool]:
    """By multiplication and a square root, for small multiples of a half."""
    size = float_abs(1.0 * exponent)
    if not size < 16.0 or 2.0 * size != float_floor(2.0 * size):
        return x, False
    halves = float_to_word(2.0 * size)
    square = x * x
    fourth = square * square
    product = (float_sqrt(x) if halves & 1 else 1.0) * (x if halves & 2 else 1.0)
    product *= (square if halves & 4 else 1.0) * (fourth if halves & 8 else 1.0)
    product *= fourth * fourth if halves & 16 else 1.0
    return product if exponent >= 0 else float_divide(1.0, product), True
