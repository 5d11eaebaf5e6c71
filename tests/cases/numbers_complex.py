"""`complex` and `cmath`, with signed zeros, infinities and NaN in either part."""

import cmath
import math

PARTS = [0.0, -0.0, 1.0, -2.5, 1e-310, 709.5, 1e308, math.inf, -math.inf, math.nan]
GRID = [complex(x, y) for x in PARTS for y in PARTS]
OPERANDS = [0j, 1j, 0.3 - 1.7j, -2.5 + 0j, 1e308 + 1e308j, complex(math.inf, math.nan)]


def attempt(function, *args):
    try:
        return function(*args)
    except (ArithmeticError, ValueError) as error:
        return f"{type(error).__name__}: {error}"


def tabulate(functions, values):
    return [[attempt(function, z) for z in values] for function in functions]


def operate(left, right):
    return [
        (a + b, a - b, a * b, attempt(lambda x, y: x / y, a, b), a == b, a != b)
        for a in left
        for b in right
    ]


def case_operators():
    return operate, (OPERANDS, OPERANDS)


def case_operators_with_real_operands():
    reals = [0, -3, -0.0, 2.5, math.inf]
    return lambda z, x: (operate(z, x), operate(x, z)), (OPERANDS, reals)


def powers(bases, exponents):
    return [attempt(pow, z, w) for z in bases for w in exponents], [2**z for z in bases[:4]]


def case_powers():
    return powers, (OPERANDS, [0, 1, 2, 7, -3, 101, 0.5, -1.5, 1j, 0.3 - 1.7j])


def methods(values):
    return [(z.real, z.imag, z.conjugate(), -z, +z, bool(z), attempt(abs, z)) for z in values]


def case_methods():
    return methods, ([*OPERANDS, 1.7e308 + 1.7e308j],)


def case_hashes():
    return lambda values: [hash(z) for z in values], ([*OPERANDS[:5], -1 + 0j, 3 + 0j],)


def constructions(x, texts):
    numbers = complex(x), complex(x, -0.0), complex(imag=x), complex(True, 2)
    return numbers, [attempt(complex, text) for text in texts]


def case_construction():
    return constructions, (-0.0, ["1+2j", " ( -j ) ", "1e-3J", "inf-nanj", "1 + 2j", "1__0", ""])


def case_powers_and_logarithms():
    return tabulate, ((cmath.sqrt, cmath.exp, cmath.log, cmath.log10), GRID)


def case_circular_and_hyperbolic_functions():
    return tabulate, ((cmath.sin, cmath.cos, cmath.tan, cmath.sinh, cmath.cosh, cmath.tanh), GRID)


def case_inverse_functions():
    circular = cmath.asin, cmath.acos, cmath.atan
    return tabulate, ((*circular, cmath.asinh, cmath.acosh, cmath.atanh), GRID)


def case_coordinates_and_tests():
    return tabulate, ((cmath.phase, cmath.polar, cmath.isfinite, cmath.isinf, cmath.isnan), GRID)


def two_arguments(parts, values):
    points = [attempt(cmath.rect, r, phi) for r in parts for phi in parts]
    pairs = [(attempt(cmath.log, z, w), cmath.isclose(z, w)) for z in values for w in values]
    return points, pairs, cmath.sqrt(-4), cmath.exp(1j * cmath.pi), cmath.infj


def case_two_arguments():
    return two_arguments, (PARTS, OPERANDS)
