"""The vector maths library, through `fastmath`, against the C library's extended precision."""

import math
import platform
import re

import numpy as np
import pytest

import stellate

POINTS = 1_000_000
NAMES = ["exp", "log", "sin", "cos", "tanh", "power"]

pytestmark = pytest.mark.skipif(
    np.finfo(np.longdouble).nmant < 63, reason="long double is no more precise than double"
)


@stellate.jit(fastmath=True)
def apply(ufunc, operands):
    return ufunc(*operands)


def any_bits(rng, dtype):
    return rng.integers(0, 256, POINTS * np.dtype(dtype).itemsize, dtype=np.uint8).view(dtype)


def near(rng, centres):
    return centres * (1 + rng.uniform(-1, 1, POINTS) * 2.0 ** rng.integers(-54, 0, POINTS))


def specials(dtype):
    info = np.finfo(dtype)
    sizes = [0, info.smallest_subnormal, info.tiny, 0.5, 1, 2, 2.5, 3, 1 / info.eps + 1, info.max]
    sizes = np.array([*sizes, np.inf, np.nan], dtype=dtype)
    return np.concatenate([sizes, -sizes])


def samples(name, dtype):
    """Every exponent, the range that programs use, the hard places, and the special values."""
    rng, limit = np.random.default_rng(8), 1.06 * math.log(np.finfo(dtype).max)
    if name == "power":
        bases = np.concatenate(
            [np.abs(any_bits(rng, dtype)), near(rng, 1), rng.uniform(0, 3, POINTS)]
        )
        exponents = rng.uniform(-limit, limit, len(bases)) / np.log(bases)
        whole = rng.uniform(-9, 9, POINTS), rng.integers(-30, 30, POINTS)
        grid = [axis.ravel() for axis in np.meshgrid(specials(dtype), specials(dtype))]
        return zip((bases, exponents), whole, grid, strict=True)
    hard = {
        "exp": rng.uniform(-limit, limit, POINTS),
        "log": near(rng, 1),
        "tanh": rng.uniform(-1, 1, POINTS) * 2.0 ** rng.integers(-30, 5, POINTS),
    }.get(name, np.pi / 2 * rng.integers(-(2**20), 2**20, POINTS))
    # The double that comes closest to a multiple of pi / 2.
    closest = [math.ldexp(6381956970095103, 797)]
    return [(any_bits(rng, dtype), rng.uniform(-8, 8, POINTS), hard, specials(dtype), closest)]


def worst_error(name, dtype):
    """In units of the last place. Zeros, infinities and NaN must be matched exactly."""
    with np.errstate(all="ignore"):
        operands = tuple(np.concatenate(parts).astype(dtype) for parts in samples(name, dtype))
        ufunc = getattr(np, name)
        exact = ufunc(*(operand.astype(np.longdouble) for operand in operands))
        actual, rounded = apply(ufunc, operands), exact.astype(dtype)
    assert actual.dtype == dtype
    is_special = ~np.isfinite(rounded) | (exact == 0)
    np.testing.assert_array_equal(actual[is_special], rounded[is_special])
    assert np.array_equal(np.signbit(actual[~np.isnan(exact)]), np.signbit(exact[~np.isnan(exact)]))
    exact, info = exact[~is_special], np.finfo(dtype)
    exponent = np.maximum(np.frexp(exact)[1] - 1, info.minexp)
    return float(np.max(np.ldexp(np.abs(actual[~is_special] - exact), info.nmant - exponent)))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("name", NAMES)
def test_error_is_at_most_one_ulp(name, dtype):
    error = worst_error(name, dtype)
    print(f"{name} {dtype.__name__}: {error:.2f} ULP")
    assert error <= 1


def mixture(x, out):
    for i in range(len(x)):
        wave = math.sin(x[i]) + math.cos(x[i]) + math.tanh(x[i])
        out[i] = math.exp(wave) + math.log(x[i]) + math.pow(x[i], wave)


def test_loop_over_math_functions_is_inlined_and_vectorised():
    x, actual, expected = np.linspace(0.1, 9, 101), np.empty(101), np.empty(101)
    fast = stellate.jit(mixture, fastmath=True)
    fast(x, actual)
    mixture(x, expected)
    np.testing.assert_allclose(actual, expected, rtol=1e-13, atol=1e-14)
    llvm = fast.compile(x, actual).inspect("llvm")
    assert not re.search(r"@(exp|log|sin|cos|tanh|pow)\(", llvm)
    if platform.machine() == "x86_64":
        assert re.search(r"@llvm\.fma\.v\d+f64", llvm)


def test_exact_mode_keeps_the_c_library():
    x, actual, expected = np.linspace(0.1, 9, 101), np.empty(101), np.empty(101)
    stellate.jit(mixture)(x, actual)
    mixture(x, expected)
    assert actual.tobytes() == expected.tobytes()
