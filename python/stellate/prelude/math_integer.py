"""The functions of `math` that take integers."""

from typing import Any

from .integers import OVERFLOW, absolute, from_big, to_big
from .intrinsics import check, is_word, native, promotes_ints
from .support import WORD_MAX, as_integer, clamped_index

MIRRORS = "math"

_NEGATIVE_N = "n must be a non-negative integer"
_NEGATIVE_K = "k must be a non-negative integer"


def factorial(n: Any, /) -> Any:
    n = as_integer(n)
    check(n >= 0, ValueError, "factorial() not defined for negative values")
    check(n <= WORD_MAX, OverflowError, "factorial() argument should not exceed {}", WORD_MAX)
    return _selections(n, clamped_index(n), True)


def perm(n: Any, k: Any = None, /) -> Any:
    if k is None:
        return factorial(n)
    n, k = as_integer(n), as_integer(k)
    check(n >= 0, ValueError, _NEGATIVE_N)
    check(k >= 0, ValueError, _NEGATIVE_K)
    if k > n:
        return 0
    check(k <= WORD_MAX, OverflowError, "k must not exceed {}", WORD_MAX)
    return _selections(n, clamped_index(k), True)


def comb(n: Any, k: Any, /) -> Any:
    n, k = as_integer(n), as_integer(k)
    check(n >= 0, ValueError, _NEGATIVE_N)
    check(k >= 0, ValueError, _NEGATIVE_K)
    if k > n:
        return 0
    fewer = min(k, n - k)
    check(fewer <= WORD_MAX, OverflowError, "min(n - k, k) must not exceed {}", WORD_MAX)
    return _selections(n, clamped_index(fewer), False)


def _selections(n: Any, k: int, ordered: bool) -> Any:
    if is_word(n):
        ways = native.word_selections(n, k, ordered)
        check(ways >= 0 or promotes_ints(), OverflowError, OVERFLOW)
        if not promotes_ints() or ways >= 0:
            return ways
    return from_big(native.big_selections(to_big(n), k, ordered))


def isqrt(n: Any, /) -> Any:
    n = as_integer(n)
    check(n >= 0, ValueError, "isqrt() argument must be nonnegative")
    if is_word(n):
        return native.word_square_root(n)
    return from_big(native.big_square_root(to_big(n)))


def gcd(*integers: Any) -> Any:
    if len(integers) == 2:
        return _common_divisor(as_integer(integers[0]), as_integer(integers[1]))
    divisor = 0
    for integer in integers:
        divisor = _common_divisor(divisor, as_integer(integer))
    return divisor


def _common_divisor(left: Any, right: Any) -> Any:
    if is_word(left) and is_word(right):
        # 2**63 comes back as the least word.
        return absolute(native.word_gcd(left, right))
    return from_big(native.big_gcd(to_big(left), to_big(right)))


def lcm(*integers: Any) -> Any:
    multiple = 1
    for integer in integers:
        factor = as_integer(integer)
        if factor == 0:
            multiple = 0
        else:
            multiple = absolute(multiple // _common_divisor(multiple, factor) * factor)
    return multiple
