"""The functions of `math` that take real numbers one by one."""

from typing import Any

from .floats import as_float, is_finite, is_infinite, to_int, truncated_remainder
from .integers import bit_length, to_big, to_float
from .intrinsics import (
    PYTHON,
    bits_to_float,
    call_method,
    check,
    float_abs,
    float_ceil,
    float_copysign,
    float_divide,
    float_floor,
    float_sqrt,
    float_to_bits,
    float_trunc,
    has_method,
    is_big,
    is_fastmath,
    is_instance,
    is_known,
    native,
    rarely,
    type_error,
    unsigned_less,
    vector_maths,
    wrapping_add,
    wrapping_sub,
)
from .powers import guess_power
from .support import WORD_MAX, Missing, as_integer, clamped_index

MIRRORS = "math"

pi = 3.141592653589793
tau = 6.283185307179586
e = 2.718281828459045
inf = 1e999

_DOMAIN = "math domain error"
_RANGE = "math range error"
_NOT_FINITE = "expected a finite input, got {float}"
_NOT_UNIT = "expected a number in range from -1 up to 1, got {float}"
_POLE = "expected a noninteger or positive integer, got {float}"
# Scaling any float but zero by more than this many powers of two leaves the range of floats.
_GREATEST_SCALING = 2200


def _check_domain(holds: bool, x: float, message_since_3_14: str) -> None:
    if PYTHON >= (3, 14):
        check(holds, ValueError, message_since_3_14, float_to_bits(x))
    else:
        check(holds, ValueError, _DOMAIN)


def _in_range(result: float, x: float) -> float:
    if is_infinite(result):
        rarely()
        check(is_infinite(x), OverflowError, _RANGE)
    return result


def _angle(value: Any) -> Any:
    x = as_float(value)
    _check_domain(not is_infinite(x), x, _NOT_FINITE)
    return x


# Rounding and representation


def floor(x: Any, /) -> Any:
    if has_method(x, "__floor__"):
        return call_method(x, "__floor__")
    return to_int(float_floor(as_float(x)))


def ceil(x: Any, /) -> Any:
    if has_method(x, "__ceil__"):
        return call_method(x, "__ceil__")
    return to_int(float_ceil(as_float(x)))


def trunc(x: Any, /) -> Any:
    if not has_method(x, "__trunc__"):
        type_error("type {} doesn't define __trunc__ method", x)
    return call_method(x, "__trunc__")


def fabs(x: Any, /) -> float:
    return float_abs(as_float(x))


def copysign(x: Any, y: Any, /) -> float:
    return float_copysign(as_float(x), as_float(y))


def isfinite(x: Any, /) -> bool:
    return is_finite(as_float(x))


def isinf(x: Any, /) -> bool:
    return is_infinite(as_float(x))


def isnan(x: Any, /) -> Any:
    x = as_float(x)
    return x != x


def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-09, abs_tol: Any = 0.0) -> Any:
    a, b, relative, absolute = as_float(a), as_float(b), as_float(rel_tol), as_float(abs_tol)
    check(not (relative < 0.0 or absolute < 0.0), ValueError, "tolerances must be non-negative")
    if a == b or is_infinite(a) or is_infinite(b):
        return a == b
    gap = float_abs(b - a)
    return gap <= float_abs(relative * b) or gap <= float_abs(relative * a) or gap <= absolute


def modf(x: Any, /) -> tuple[float, float]:
    x = as_float(x)
    whole = float_trunc(x)
    return float_copysign(0.0 if is_infinite(x) else x - whole, x), whole


def frexp(x: Any, /) -> tuple[float, int]:
    x = as_float(x)
    exponent = native.float_exponent(x)
    return native.ldexp(x, -exponent), exponent


def ldexp(x: Any, i: Any, /) -> float:
    if not is_instance(i, int):
        type_error("Expected an int as second argument to ldexp.")
    x = as_float(x)
    exponent = max(-_GREATEST_SCALING, min(clamped_index(i), _GREATEST_SCALING))
    return _in_range(native.ldexp(x, exponent), x)


def nextafter(x: Any, y: Any, /, *, steps: Any = None) -> Any:
    x, y = as_float(x), as_float(y)
    if steps is None:
        return native.nextafter(x, y)
    if PYTHON < (3, 12):
        type_error("math.nextafter() takes no keyword arguments")
    count = as_integer(steps)
    check(count >= 0, ValueError, "steps must be a non-negative integer")
    if count == 0 or x != x:
        return x
    if y != y:
        return y
    start, goal = _rank(x), _rank(y)
    distance = wrapping_sub(max(start, goal), min(start, goal))
    stride = native.big_word(to_big(count), 0)
    if bit_length(count) > 64 or not unsigned_less(stride, distance):
        return y
    rank = wrapping_add(start, stride) if start < goal else wrapping_sub(start, stride)
    return float_copysign(bits_to_float(abs(rank)), x if rank == 0 else to_float(rank))


def _rank(x: float) -> int:
    """The float's place among all floats, counted from zero."""
    bits = float_to_bits(x)
    return bits if bits >= 0 else -(bits & WORD_MAX)


def ulp(x: Any, /) -> Any:
    size = float_abs(as_float(x))
    if not is_finite(size):
        return size
    above = native.nextafter(size, inf)
    return above - size if above != inf else size - native.nextafter(size, 0.0)


def fmod(x: Any, y: Any, /) -> Any:
    x, y = as_float(x), as_float(y)
    result = truncated_remainder(x, y)
    check(result == result or x != x or y != y, ValueError, _DOMAIN)
    return result


def remainder(x: Any, y: Any, /) -> Any:
    x, y = as_float(x), as_float(y)
    result = native.remainder(x, y)
    check(result == result or x != x or y != y, ValueError, _DOMAIN)
    return float_copysign(0.0, x) if result == 0.0 else result


def fma(x: Any, y: Any, z: Any, /) -> Any:
    x, y, z = as_float(x), as_float(y), as_float(z)
    result = native.fma(x, y, z)
    if result != result:
        check(x != x or y != y or z != z, ValueError, "invalid operation in fma")
    elif is_infinite(result):
        check(is_infinite(x) or is_infinite(y) or is_infinite(z), OverflowError, "overflow in fma")
    return result


# Powers and logarithms


def sqrt(x: Any, /) -> float:
    x = as_float(x)
    _check_domain(not x < 0.0, x, "expected a nonnegative input, got {float}")
    return float_sqrt(x)


def cbrt(x: Any, /) -> Any:
    return native.cbrt(as_float(x))


def exp(x: Any, /) -> float:
    x = as_float(x)
    return vector_maths("exp", x) if is_fastmath() else _in_range(native.exp(x), x)


def exp2(x: Any, /) -> float:
    x = as_float(x)
    return _in_range(native.exp2(x), x)


def expm1(x: Any, /) -> float:
    x = as_float(x)
    return _in_range(native.expm1(x), x)


def pow(x: Any, y: Any, /) -> Any:
    base, exponent = as_float(x), as_float(y)
    if is_known(y):
        result, is_right = guess_power(base, y)
        if is_right:
            return result
    if is_fastmath():
        return vector_maths("pow", base, exponent)
    result = native.pow(base, exponent)
    if not is_finite(result) and is_finite(base) and is_finite(exponent):
        check(result == result and base != 0.0, ValueError, _DOMAIN)
        check(is_finite(result), OverflowError, _RANGE)
    return result


def log(x: Any, base: Any = Missing, /) -> Any:
    return _logarithm("e", x) if base is Missing else _logarithm("e", x) / _logarithm("e", base)


def log2(x: Any, /) -> Any:
    return _logarithm("2", x)


def log10(x: Any, /) -> Any:
    return _logarithm("10", x)


def _logarithm(base: str, value: Any) -> Any:
    if not is_instance(value, int):
        x = as_float(value)
        if is_fastmath() and base == "e":
            return vector_maths("log", x)
        _check_domain(not x <= 0.0, x, "expected a positive input, got {float}")
        return _unchecked_logarithm(base, x)
    integer = as_integer(value)
    check(integer > 0, ValueError, "expected a positive input" if PYTHON >= (3, 14) else _DOMAIN)
    if is_big(integer) and is_infinite(native.big_to_float(integer, 0)):
        bits = native.big_bit_length(integer)
        fraction = native.big_to_float(integer, -bits)
        if fraction == 1.0:
            fraction, bits = 0.5, bits + 1
        return _unchecked_logarithm(base, fraction) + _unchecked_logarithm(base, 2.0) * bits
    return _unchecked_logarithm(base, to_float(integer))


def _unchecked_logarithm(base: str, x: float) -> Any:
    return native.log(x) if base == "e" else native.log2(x) if base == "2" else native.log10(x)


def log1p(x: Any, /) -> Any:
    x = as_float(x)
    _check_domain(not x <= -1.0, x, "expected argument value > -1, got {float}")
    return native.log1p(x)


# Trigonometry


def degrees(x: Any, /) -> Any:
    return as_float(x) * float_divide(180.0, pi)


def radians(x: Any, /) -> Any:
    return as_float(x) * float_divide(pi, 180.0)


def sin(x: Any, /) -> Any:
    return vector_maths("sin", as_float(x)) if is_fastmath() else native.sin(_angle(x))


def cos(x: Any, /) -> Any:
    return vector_maths("cos", as_float(x)) if is_fastmath() else native.cos(_angle(x))


def tan(x: Any, /) -> Any:
    return native.tan(_angle(x))


def asin(x: Any, /) -> Any:
    x = as_float(x)
    _check_domain(not float_abs(x) > 1.0, x, _NOT_UNIT)
    return native.asin(x)


def acos(x: Any, /) -> Any:
    x = as_float(x)
    _check_domain(not float_abs(x) > 1.0, x, _NOT_UNIT)
    return native.acos(x)


def atan(x: Any, /) -> Any:
    return native.atan(as_float(x))


def atan2(y: Any, x: Any, /) -> Any:
    return native.atan2(as_float(y), as_float(x))


def sinh(x: Any, /) -> float:
    x = as_float(x)
    return _in_range(native.sinh(x), x)


def cosh(x: Any, /) -> float:
    x = as_float(x)
    return _in_range(native.cosh(x), x)


def tanh(x: Any, /) -> Any:
    return vector_maths("tanh", as_float(x)) if is_fastmath() else native.tanh(as_float(x))


def asinh(x: Any, /) -> Any:
    return native.asinh(as_float(x))


def acosh(x: Any, /) -> Any:
    x = as_float(x)
    _check_domain(not x < 1.0, x, "expected argument value not less than 1, got {float}")
    return native.acosh(x)


def atanh(x: Any, /) -> Any:
    x = as_float(x)
    _check_domain(not float_abs(x) >= 1.0, x, "expected a number between -1 and 1, got {float}")
    return native.atanh(x)


# Special functions


def erf(x: Any, /) -> Any:
    return native.erf(as_float(x))


def erfc(x: Any, /) -> Any:
    return native.erfc(as_float(x))


def gamma(x: Any, /) -> float:
    x = as_float(x)
    _check_domain(x > 0.0 or x != float_floor(x), x, _POLE)
    return _in_range(native.lanczos_gamma(x), x)


def lgamma(x: Any, /) -> float:
    x = as_float(x)
    _check_domain(x > 0.0 or x != float_floor(x) or x == -inf, x, _POLE)
    return _in_range(native.lanczos_log_gamma(x), x)
