"""`cmath`.

The formulas are Kahan's ("Branch Cuts for Complex Elementary Functions"), in the forms that CPython
evaluates. Infinities and NaNs follow Annex G of the C standard, with CPython's choice of the signs
that it leaves open.
"""

from typing import Any

from .complexes import from_parts, magnitude, parts_of, quotient
from .floats import as_float, is_finite, is_infinite, not_a_number
from .intrinsics import (
    PYTHON,
    check,
    float_abs,
    float_copysign,
    float_divide,
    float_sqrt,
    native,
    pack,
    rarely,
)
from .support import Missing

MIRRORS = "cmath"

_INFINITY = 1e999
_E = 2.718281828459045
_HALF_PI = 1.5707963267948966
_LOG_2 = 0.6931471805599453
_LOG_10 = 2.302585092994046
# A quarter of the greatest float, above which the usual formulas may overflow.
_LARGE = 4.4942328371557893e307
_ROOT_OF_LARGE = 6.703903964971298e153
_LOG_OF_LARGE = 708.3964185322641
# The least normal float, and the power of two that makes any subnormal one normal.
_SMALL = 2.2250738585072014e-308
_ROOT_OF_SMALL = 1.4916681462400413e-154
_SCALING = 53

_DOMAIN = "math domain error"
_RANGE = "math range error"


def _are_finite(x: float, y: float) -> bool:
    return is_finite(x) and is_finite(y)


def _is_infinity(x: float, y: float) -> bool:
    return is_infinite(x) or is_infinite(y)


def _signed_like(size: float, model: float) -> float:
    """`copysign`, to which every NaN is positive."""
    return float_copysign(size, model) if model == model else size


def _in_range(x: float, y: float) -> tuple[float, float]:
    check(not _is_infinity(x, y), OverflowError, _RANGE)
    return x, y


def _rotated(function: Any, z: Any) -> Any:
    """`-1j * function(1j * z)`, which turns a hyperbolic function into a circular one."""
    x, y = parts_of(z)
    real, imaginary = function(-y, x)
    return pack(complex, imaginary, -real)


def _applied(function: Any, z: Any) -> Any:
    x, y = parts_of(z)
    return from_parts(function(x, y))


# Coordinates and classification


def phase(z: Any, /) -> Any:
    x, y = parts_of(z)
    angle = native.atan2(y, x)
    # CPython reports an underflow here, though not in `polar`.
    check(angle != 0.0 or y == 0.0 or is_infinite(x), OverflowError, _RANGE)
    return angle


def polar(z: Any, /) -> tuple[float, float]:
    x, y = parts_of(z)
    return magnitude(x, y, _RANGE), native.atan2(y, x)


def rect(r: Any, phi: Any, /) -> Any:
    r, phi = as_float(r), as_float(phi)
    if phi == 0.0:
        return pack(complex, r, phi * float_copysign(1.0, r) if r == r else 0.0)
    if is_finite(phi):
        return pack(complex, r * native.cos(phi), r * native.sin(phi))
    if r == 0.0:
        return pack(complex, 0.0, 0.0)
    check(r != r or phi != phi, ValueError, _DOMAIN)
    return pack(complex, _INFINITY if is_infinite(r) else not_a_number(), not_a_number())


def isfinite(z: Any, /) -> bool:
    x, y = parts_of(z)
    return _are_finite(x, y)


def isinf(z: Any, /) -> bool:
    x, y = parts_of(z)
    return _is_infinity(x, y)


def isnan(z: Any, /) -> Any:
    x, y = parts_of(z)
    return x != x or y != y


def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-09, abs_tol: Any = 0.0) -> Any:
    (x, y), (u, v) = parts_of(a), parts_of(b)
    relative, absolute = as_float(rel_tol), as_float(abs_tol)
    check(not (relative < 0.0 or absolute < 0.0), ValueError, "tolerances must be non-negative")
    if x == u and y == v:
        return True
    if _is_infinity(x, y) or _is_infinity(u, v):
        return False
    gap = native.hypot(x - u, y - v)
    if gap <= absolute:
        return True
    return gap <= relative * native.hypot(u, v) or gap <= relative * native.hypot(x, y)


# Powers and logarithms


def sqrt(z: Any, /) -> Any:
    return _applied(_sqrt, z)


def _sqrt(x: float, y: float) -> tuple[float, float]:
    if is_infinite(y):
        return _INFINITY, y
    if is_infinite(x):
        root, other = _INFINITY, 0.0 if y == y else y
        return (root, _signed_like(other, y)) if x > 0.0 else (other, _signed_like(root, y))
    if x == 0.0 and y == 0.0:
        return 0.0, y
    width, height = float_abs(x), float_abs(y)
    if width < _SMALL and height < _SMALL:
        width = native.ldexp(width, _SCALING)
        doubled = width + native.hypot(width, native.ldexp(height, _SCALING))
        root = native.ldexp(float_sqrt(doubled), -(_SCALING + 1) // 2)
    else:
        root = 2.0 * float_sqrt(width / 8.0 + native.hypot(width / 8.0, height / 8.0))
    other = float_divide(height, 2.0 * root)
    return (root, float_copysign(other, y)) if x >= 0.0 else (other, float_copysign(root, y))


def exp(z: Any, /) -> Any:
    return _applied(_exp, z)


def _exp(x: float, y: float) -> tuple[float, float]:
    if not _are_finite(x, y):
        rarely()
        return _exp_of_special(x, y)
    cosine, sine = native.cos(y), native.sin(y)
    if x > _LOG_OF_LARGE:
        rarely()
        length = native.exp(x - 1.0)
        return _in_range(length * cosine * _E, length * sine * _E)
    length = native.exp(x)
    return length * cosine, length * sine


def _exp_of_special(x: float, y: float) -> tuple[float, float]:
    length = 0.0 if x < 0.0 else x
    if is_finite(y):
        return (length, y) if y == 0.0 else (length * native.cos(y), length * native.sin(y))
    if x == -_INFINITY:
        return 0.0, 0.0
    check(x != x or y != y, ValueError, _DOMAIN)
    return x if x == _INFINITY else not_a_number(), not_a_number()


def log(z: Any, base: Any = Missing, /) -> Any:
    x, y = parts_of(z)
    if base is Missing:
        check(x != 0.0 or y != 0.0, ValueError, _DOMAIN)
        return from_parts(_log(x, y))
    u, v = parts_of(base)
    (a, b), (c, d) = _log(x, y), _log(u, v)
    check(c != -_INFINITY and (c != 0.0 or d != 0.0), ValueError, _DOMAIN)
    return from_parts(quotient(a, b, c, d))


def log10(z: Any, /) -> Any:
    real, imaginary = parts_of(log(z))
    return pack(complex, real / _LOG_10, imaginary / _LOG_10)


def _log(x: float, y: float) -> tuple[float, float]:
    return _log_of_size(float_abs(x), float_abs(y)), native.atan2(y, x)


def _log_of_size(width: float, height: float) -> Any:
    if width > _LARGE or height > _LARGE:
        return _log_of_half(width, height) + _LOG_2
    if width < _SMALL and height < _SMALL:
        size = native.hypot(native.ldexp(width, _SCALING), native.ldexp(height, _SCALING))
        return native.log(size) - _SCALING * _LOG_2
    size = native.hypot(width, height)
    if not 0.71 <= size <= 1.73:
        return native.log(size)
    longer, shorter = (width, height) if width > height else (height, width)
    return native.log1p((longer - 1.0) * (longer + 1.0) + shorter * shorter) / 2.0


def _log_of_half(x: float, y: float) -> Any:
    """`log(abs(z) / 2)`, which cannot overflow."""
    return native.log(native.hypot(x / 2.0, y / 2.0))


# Hyperbolic and circular functions


def cosh(z: Any, /) -> Any:
    return _applied(_cosh, z)


def cos(z: Any, /) -> Any:
    x, y = parts_of(z)
    return from_parts(_cosh(-y, x))


def _cosh(x: float, y: float) -> tuple[float, float]:
    if not is_finite(y):
        check(x != x or y != y, ValueError, _DOMAIN)
        return _INFINITY if is_infinite(x) else not_a_number(), 0.0 if x == 0.0 else not_a_number()
    if not is_finite(x) and y == 0.0:
        return float_abs(x), y * float_copysign(1.0, x) if x == x else 0.0
    return _hyperbolic(x, y, False)


def sinh(z: Any, /) -> Any:
    return _applied(_sinh, z)


def sin(z: Any, /) -> Any:
    return _rotated(_sinh, z)


def _sinh(x: float, y: float) -> tuple[float, float]:
    if not is_finite(y):
        check(x != x or y != y, ValueError, _DOMAIN)
        return float_abs(x) if x == 0.0 or is_infinite(x) else not_a_number(), not_a_number()
    if not is_finite(x) and y == 0.0:
        return x, y
    return _hyperbolic(x, y, True)


def _hyperbolic(x: float, y: float, is_sine: bool) -> tuple[float, float]:
    is_large = float_abs(x) > _LOG_OF_LARGE
    reduced, factor = (x - float_copysign(1.0, x), _E) if is_large else (x, 1.0)
    even, odd = native.cosh(reduced), native.sinh(reduced)
    real = native.cos(y) * (odd if is_sine else even) * factor
    imaginary = native.sin(y) * (even if is_sine else odd) * factor
    return _in_range(real, imaginary) if is_finite(x) else (real, imaginary)


def tanh(z: Any, /) -> Any:
    return _applied(_tanh, z)


def tan(z: Any, /) -> Any:
    return _rotated(_tanh, z)


def _tanh(x: float, y: float) -> tuple[float, float]:
    if not is_finite(y):
        if is_infinite(x):
            return float_copysign(1.0, x), 0.0
        check(x != x or y != y, ValueError, _DOMAIN)
        return x if PYTHON >= (3, 14) and x == 0.0 else not_a_number(), not_a_number()
    if x != x:
        return x, y if y == 0.0 else x
    if float_abs(x) > _LOG_OF_LARGE:
        decay = native.exp(-2.0 * float_abs(x))
        return float_copysign(1.0, x), 4.0 * native.sin(y) * native.cos(y) * decay
    hyperbolic, circular = native.tanh(x), native.tan(y)
    secant = float_divide(1.0, native.cosh(x))
    mixed = hyperbolic * circular
    scale = 1.0 + mixed * mixed
    real = float_divide(hyperbolic * (1.0 + circular * circular), scale)
    return real, float_divide(circular, scale) * secant * secant


# Their inverses. For a large argument, each is close to a logarithm of `2 * z`.


def _is_large(x: float, y: float) -> bool:
    return float_abs(x) > _LARGE or float_abs(y) > _LARGE


def _log_of_double(x: float, y: float) -> Any:
    return _log_of_half(x, y) + 2.0 * _LOG_2


def acos(z: Any, /) -> Any:
    x, y = parts_of(z)
    if _is_large(x, y):
        return pack(complex, native.atan2(float_abs(y), x), _signed_like(_log_of_double(x, y), -y))
    if x == 0.0 and y != y:
        return pack(complex, _HALF_PI, y)
    (a, b), (c, d) = _sqrt(1.0 - x, -y), _sqrt(1.0 + x, y)
    return pack(complex, 2.0 * native.atan2(a, c), native.asinh(c * b - d * a))


def acosh(z: Any, /) -> Any:
    x, y = parts_of(z)
    if _is_large(x, y):
        return pack(complex, _log_of_double(x, y), native.atan2(y, x))
    if PYTHON >= (3, 14) and x == 0.0 and y != y:
        return pack(complex, y, _HALF_PI)
    (a, b), (c, d) = _sqrt(x - 1.0, y), _sqrt(x + 1.0, y)
    return pack(complex, native.asinh(a * c + b * d), 2.0 * native.atan2(b, c))


def asinh(z: Any, /) -> Any:
    return _applied(_asinh, z)


def asin(z: Any, /) -> Any:
    return _rotated(_asinh, z)


def _asinh(x: float, y: float) -> tuple[float, float]:
    if _is_large(x, y):
        return _signed_like(_log_of_double(x, y), x), native.atan2(y, float_abs(x))
    if x != x and y == 0.0:
        return x, y
    (a, b), (c, d) = _sqrt(1.0 + y, -x), _sqrt(1.0 - y, x)
    return native.asinh(a * d - c * b), native.atan2(y, a * c - b * d)


def atanh(z: Any, /) -> Any:
    return _applied(_atanh, z)


def atan(z: Any, /) -> Any:
    return _rotated(_atanh, z)


def _atanh(x: float, y: float) -> tuple[float, float]:
    if _is_infinity(x, y):
        return _signed_like(0.0, x), float_copysign(_HALF_PI, y) if y == y else y
    if x == 0.0 and y != y:
        return x, y
    sign = -1.0 if x < 0.0 else 1.0
    real, imaginary = _atanh_in_right_half(sign * x, sign * y)
    return sign * real, sign * imaginary


def _atanh_in_right_half(x: float, y: float) -> tuple[float, float]:
    height = float_abs(y)
    if x != x or y != y:
        return not_a_number(), not_a_number()
    if x > _ROOT_OF_LARGE or height > _ROOT_OF_LARGE:
        half_size = native.hypot(x / 2.0, y / 2.0)
        return x / 4.0 / half_size / half_size, float_copysign(_HALF_PI, y)
    if x == 1.0 and height < _ROOT_OF_SMALL:
        check(height != 0.0, ValueError, _DOMAIN)
        real = -native.log(float_sqrt(height) / float_sqrt(native.hypot(height, 2.0)))
        return real, float_copysign(native.atan2(2.0, -height) / 2.0, y)
    real = native.log1p(float_divide(4.0 * x, (1.0 - x) * (1.0 - x) + height * height)) / 4.0
    return real, -native.atan2(-2.0 * y, (1.0 - x) * (1.0 + x) - height * height) / 2.0
