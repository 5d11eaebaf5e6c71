"""Operations on an `int` in any of its forms: a word, 128 bits, or a big integer on the heap.

A big integer never holds a value that fits a word. Only natives see the ones that do.
"""

from typing import Any

from .intrinsics import (
    PYTHON,
    call_host,
    check,
    count_ones,
    float_abs,
    float_divide,
    forget,
    int_to_float,
    is_big,
    is_word,
    join_words,
    leading_zeros,
    low_word,
    machine_ints,
    native,
    promotes_ints,
    rarely,
    select,
    unsigned_less,
    wrapping_sub,
)
from .support import WORD_MIN, as_integer

INFINITY = 1e999
OVERFLOW = "an int outgrew 64 bits; use stellate.jit(bigint=True) for unbounded integers"
HASH_MODULUS = 0x1FFF_FFFF_FFFF_FFFF
LEAST_DIGIT_LIMIT = 640
TOO_MANY_DIGITS = (
    "Exceeds the limit ({} digits) for integer string conversion: value has {} digits; "
    "use sys.set_int_max_str_digits() to increase the limit"
)


def check_divisor(is_nonzero: bool, message_before_3_14: str) -> None:
    if PYTHON >= (3, 14):
        check(is_nonzero, ZeroDivisionError, "division by zero")
    else:
        check(is_nonzero, ZeroDivisionError, message_before_3_14)


# Changing form


@machine_ints
def high_word(value: Any) -> int:
    """Bits 64 to 127 of an integer that is not big."""
    return low_word(value) >> 63 if is_word(value) else low_word(value >> 64)


def to_big(value: Any) -> Any:
    """A big integer for a native, whatever its size."""
    integer = as_integer(value)
    if is_big(integer):
        return integer
    return native.big_from_halves(high_word(integer), low_word(integer))


def from_big(big: Any) -> Any:
    """The `int` for a native's big integer."""
    if promotes_ints():
        if not native.big_fits_word(big):
            return big
    else:
        check(native.big_fits_word(big), OverflowError, OVERFLOW)
    return native.big_word(big, 0)


def from_big_within(big: Any, bound: Any) -> Any:
    """`from_big` for a result that is no larger than `bound`, whose form may therefore hold it."""
    if is_word(bound):
        return native.big_word(big, 0)
    if not is_big(bound):
        return join_words(native.big_word(big, 1), native.big_word(big, 0))
    return native.big_word(big, 0) if native.big_fits_word(big) else big


def to_float(value: Any) -> Any:
    if not is_big(value):
        return int_to_float(value)
    real = native.big_to_float(value, 0)
    check(float_abs(real) != INFINITY, OverflowError, "int too large to convert to float")
    return real


# What the compiler calls for operands that a float cannot hold exactly


def true_divide(dividend: Any, divisor: Any) -> Any:
    left, right = as_integer(dividend), as_integer(divisor)
    check(right != 0, ZeroDivisionError, "division by zero")
    if is_big(left) or is_big(right):
        quotient = native.big_true_divide(to_big(left), to_big(right))
        message = "integer division result too large for a float"
        check(float_abs(quotient) != INFINITY, OverflowError, message)
        return quotient
    high, low = high_word(right), low_word(right)
    # Random generators divide by a power of two, which adds no rounding to the conversion's.
    if count_ones(high) + count_ones(low) == 1:
        return float_divide(int_to_float(left), int_to_float(right))
    return native.wide_true_divide(high_word(left), low_word(left), high, low)


def compare_with_float(value: Any, real: float) -> Any:
    integer = as_integer(value)
    if is_big(integer):
        return native.big_compare_float(integer, real)
    return native.wide_compare_float(high_word(integer), low_word(integer), real)


# The work of the methods


def absolute(value: Any) -> Any:
    if is_word(value) and not promotes_ints():
        check(value != WORD_MIN, OverflowError, OVERFLOW)
        return select(value < 0, wrapping_sub(0, value), value)
    return -value if value < 0 else value


def bit_length(value: Any) -> Any:
    if is_word(value):
        return 64 - leading_zeros(select(value < 0, wrapping_sub(0, value), value))
    return native.big_bit_length(to_big(value))


def bit_count(value: Any) -> Any:
    if is_word(value):
        return count_ones(select(value < 0, wrapping_sub(0, value), value))
    if not is_big(value) and high_word(value) >= 0:
        return count_ones(high_word(value)) + count_ones(low_word(value))
    return native.big_bit_count(to_big(value))


def hash_of(value: Any) -> Any:
    if is_big(value):
        return native.big_hash(value)
    if not is_word(value):
        return native.wide_hash(high_word(value), low_word(value))
    if unsigned_less(value, HASH_MODULUS):
        return value
    if value < 0 and value > -HASH_MODULUS:
        return select(value == -1, -2, value)
    rarely()
    return native.wide_hash(value >> 63, value)


def parse(text: str, base: int) -> Any:
    is_base = base == 0 or 2 <= base <= 36
    check(is_base, ValueError, "int() base must be >= 2 and <= 36, or 0")
    word = native.parse_word(text, base)
    if word != WORD_MIN:
        return word
    if not native.is_int_literal(text, base):
        raise ValueError(f"invalid literal for int() with base {base}: {repr(text)[:200]}")
    if promotes_ints() and len(text) > LEAST_DIGIT_LIMIT:
        limit = call_host("nothing", forget(0), "sys.get_int_max_str_digits")
        digits = native.count_limited_digits(text, base)
        check(limit == 0 or digits <= limit, ValueError, TOO_MANY_DIGITS, limit, digits)
    return from_big(native.parse_big(text, base))
