"""The module `math`, at ordinary values and at the edges of each domain."""

import math

EDGES = [0.0, -0.0, 0.5, -0.5, 1.0, -1.0, 3.0, -2.5, 5e-324, 710.0, -1e308]
VALUES = [*EDGES, math.inf, -math.inf, math.nan]


def attempt(function, *args):
    try:
        return function(*args)
    except (ArithmeticError, ValueError) as error:
        return f"{type(error).__name__}: {error}"


def tabulate(functions, values):
    return [[attempt(function, x) for x in values] for function in functions]


def tabulate_pairs(functions, left, right):
    return [[attempt(function, x, y) for x in left for y in right] for function in functions]


def case_powers_and_logarithms():
    powers = math.sqrt, math.cbrt, math.exp, math.exp2, math.expm1
    return tabulate, ((*powers, math.log, math.log2, math.log10, math.log1p), VALUES)


def case_logarithms_of_ints():
    return tabulate, ((math.log, math.log2, math.log10), [-1, 0, 1, 1000, 2**63 - 1])


def case_trigonometry():
    direct = math.sin, math.cos, math.tan, math.degrees, math.radians
    return tabulate, ((*direct, math.asin, math.acos, math.atan), VALUES)


def case_hyperbolic_functions():
    return tabulate, ((math.sinh, math.cosh, math.tanh, math.asinh, math.acosh, math.atanh), VALUES)


def case_special_functions():
    values = [*VALUES, 1e-21, 4.7, 23.0, 24.0, 150.3, -150.3, 171.7, -250.5]
    return tabulate, ((math.erf, math.erfc, math.gamma, math.lgamma), values)


def case_representation():
    tests = math.isfinite, math.isinf, math.isnan
    return tabulate, ((*tests, math.fabs, math.modf, math.frexp, math.ulp), VALUES)


def case_ldexp():
    return tabulate_pairs, ((math.ldexp,), VALUES, [0, 1, -1074, 2000, 2**40, -(2**40)])


def case_two_arguments():
    functions = math.pow, math.log, math.atan2, math.fmod, math.remainder, math.nextafter
    return tabulate_pairs, ((*functions, math.hypot, math.isclose), VALUES, VALUES)


def norms(points):
    planar = [math.hypot(x, y) for x, y, _ in points]
    spatial = [math.hypot(*point) for point in points]
    gaps = [math.dist(p, q) for p in points for q in points]
    column = [x for x, _, _ in points]
    mismatched = attempt(math.dist, column, column[1:])
    return planar, spatial, gaps, math.hypot(*column), math.hypot(), math.hypot(-3), mismatched


def case_norms():
    points = [(0.1, 0.2, 0.3), (3.0, 4.0, 12.0), (1e200, -3e200, 1.0), (1e-310, 3e-310, 2e-311)]
    return norms, ([*points, (0.0, -0.0, 0.0)],)


def sums(rows):
    return [attempt(math.fsum, row) for row in rows], [math.prod(row) for row in rows]


def case_fsum_and_prod():
    exact = [[], [0.1] * 10, [1e100, 1.0, -1e100, 1e-100], [2.0**53, 1.0, 2.0**-100], [-0.0]]
    special = [[1.7e308, 1.7e308], [math.inf, 1.0], [math.inf, -math.inf], [math.nan, 1.0]]
    return sums, (exact + special,)


def case_counting():
    return tabulate_pairs, ((math.comb, math.perm), [-1, 0, 5, 20], [-1, 0, 2, 13, 21])


def case_divisors():
    values = [0, 1, -12, 18, 2**30]
    return tabulate_pairs, ((math.gcd, math.lcm), values, values)


def integer_functions(n):
    roots = [attempt(math.isqrt, k) for k in (-1, 0, 15, 16, 2**63 - 1)]
    factorials = [attempt(math.factorial, k) for k in (-1, 0, 20)]
    return roots, factorials, math.comb(66, n), math.gcd(), math.gcd(n, 22, -55), math.lcm(n, 2, 6)


def case_integer_functions():
    return integer_functions, (33,)


def case_constants():
    return lambda: (math.pi, math.e, math.tau, math.inf, math.nan), ()
