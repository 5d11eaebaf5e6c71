"""The binomial kernel.

The methods and names are from Kachitvichyanukul and Schmeiser, "Binomial Random Variate
Generation" (1988).
"""

from typing import Any

from ...intrinsics import float_abs, float_floor, machine_ints, native, wrapping_mul
from ...intrinsics import float_divide as divide
from ...intrinsics import float_sqrt as sqrt
from ...intrinsics import int_to_float as real
from .poisson import floor
from .release import is_at_least


def binomial(stream: Any, p: float, n: int) -> int:
    return count_successes(stream._bit_generator, n, p, stream._is_legacy)


@machine_ints
def count_successes(bits: Any, n: int, p: float, is_legacy: bool) -> int:
    if not is_legacy and (n == 0 or p == 0.0):
        return 0
    rarer = p if p <= 0.5 else 1.0 - p
    if rarer * n <= 30.0:
        count = _by_inversion(bits, n, rarer, not is_legacy and is_at_least(4))
    else:
        count = _by_rejection(bits, n, rarer, not is_legacy and is_at_least(5))
    return count if p <= 0.5 else n - count


@machine_ints
def _by_inversion(bits: Any, n: int, p: float, is_precise: bool) -> int:
    q = 1.0 - p
    chance_of_none = native.exp(n * (native.log1p(-p) if is_precise else native.log(q)))
    far = n * p + 10.0 * sqrt(n * p * q + 1.0)
    most = n if real(n) < far else floor(far)
    while True:
        count, chance, u = 0, chance_of_none, bits._next_float()
        following = 1.0
        while u > chance and count <= most:
            u -= chance
            chance = divide((n - count) * p * chance, following * q)
            count += 1
            following += 1.0
        if count <= most:
            return count


@machine_ints
def _by_rejection(bits: Any, n: int, p: float, is_corrected: bool) -> int:
    """BTPE: the hat is a triangle, two parallelograms and two exponential tails."""
    q = 1.0 - p
    peak = n * p + p
    mode = floor(peak)
    middle = mode + 0.5
    p1 = float_floor(2.195 * sqrt(n * p * q) - 4.6 * q) + 0.5
    left, right = middle - p1, middle + p1
    c = 0.134 + divide(20.5, 15.3 + mode)
    left_rate = _tail_rate(divide(peak - left, peak - left * p))
    right_rate = _tail_rate(divide(right - peak, right * q))
    p2 = p1 * (1.0 + 2.0 * c)
    p3 = p2 + divide(c, left_rate)
    p4 = p3 + divide(c, right_rate)
    while True:
        u, v = bits._next_float() * p4, bits._next_float()
        if u <= p1:
            return floor(middle - p1 * v + u)
        if u <= p2:
            x = left + divide(u - p1, c)
            v = v * c + 1.0 - divide(float_abs(mode - x + 0.5), p1)
            count = floor(x)
            is_possible = v <= 1.0
        elif u <= p3:
            count = floor(left + divide(native.log(v), left_rate))
            is_possible = count >= 0 and v != 0.0
            v = v * (u - p2) * left_rate
        else:
            count = floor(right - divide(native.log(v), right_rate))
            is_possible = count <= n and v != 0.0
            v = v * (u - p3) * right_rate
        if is_possible and not _is_above_density(n, p, mode, count, v, is_corrected):
            return count


def _tail_rate(a: float) -> float:
    return a * (1.0 + a / 2.0)


@machine_ints
def _is_above_density(n: int, p: float, mode: int, count: int, v: float, is_corrected: bool) -> Any:
    """Whether `v` exceeds the probability of `count`, relative to that of the mode."""
    variance = n * p * (1.0 - p)
    k = count - mode if count > mode else mode - count
    if k <= 20 or real(k) >= variance / 2.0 - 1.0:
        return v > _relative_density(n, p, mode, count)
    cubic = divide(k * (k / 3.0 + 0.625) + 0.16666666666666666, variance)
    rho = divide(real(k), variance) * (cubic + 0.5)
    t = divide(real(wrapping_mul(-k, k)), 2.0 * variance)
    log_v = native.log(v)
    if log_v < t - rho:
        return False
    return log_v > t + rho or log_v > _log_relative_density(n, p, mode, count, is_corrected)


@machine_ints
def _relative_density(n: int, p: float, mode: int, count: int) -> float:
    odds = divide(p, 1.0 - p)
    a = odds * (n + 1)
    density = 1.0
    for i in range(mode + 1, count + 1):
        density *= divide(a, real(i)) - odds
    for i in range(count + 1, mode + 1):
        density = divide(density, divide(a, real(i)) - odds)
    return density


@machine_ints
def _log_relative_density(n: int, p: float, mode: int, count: int, is_corrected: bool) -> Any:
    """NumPy 2.5 corrected a constant and two signs, but not for `RandomState`."""
    x1, f1 = count + 1.0, mode + 1.0
    z, w = n + 1.0 - mode, real(n) - count + 1.0
    total = (mode + 0.5) * native.log(divide(f1, x1)) + (n - mode + 0.5) * native.log(divide(z, w))
    total += (count - mode) * native.log(divide(w * p, x1 * (1.0 - p)))
    lead, sign = (13860.0, -1.0) if is_corrected else (13680.0, 1.0)
    total = total + _stirling_error(f1, lead) + _stirling_error(z, lead)
    return total + sign * _stirling_error(x1, lead) + sign * _stirling_error(w, lead)


def _stirling_error(x: float, lead: float) -> float:
    square = x * x
    series = 462.0 - divide(132.0 - divide(99.0 - divide(140.0, square), square), square)
    return divide(lead - divide(series, square), x) / 166320.0
