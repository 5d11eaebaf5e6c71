"""The methods and operators of bool, int and float, and the builtins that call them."""

import math

FLOATS = [0.0, -0.0, 0.5, -0.5, 1.0, -1.0, 2.5, -7.25, 0.1, 1e-320, 1e22, -1.7e308]
SPECIALS = [math.inf, -math.inf, math.nan]
WORDS = [0, 1, -1, 2, -7, 25, 2**53 + 1, 2**61 - 1, -(2**61), 2**63 - 1]
ERRORS = (ArithmeticError, ValueError)


def attempt(function, *args):
    try:
        return function(*args)
    except ERRORS as error:
        return f"{type(error).__name__}: {error}"


def for_pairs(function, left, right):
    return [attempt(function, x, y) for x in left for y in right]


def floor_divisions(values):
    quotients = for_pairs(lambda x, y: x // y, values, values)
    remainders = for_pairs(lambda x, y: x % y, values, values)
    return quotients, remainders, for_pairs(divmod, values, values), [x % 1 for x in values]


def case_float_floor_division():
    return floor_divisions, ([*FLOATS, *SPECIALS],)


def case_int_divmod():
    return lambda values: for_pairs(divmod, values, values), (WORDS,)


def powers(bases, exponents):
    return for_pairs(lambda x, y: x**y, bases, exponents)


def case_float_powers():
    bases = [abs(x) for x in FLOATS + SPECIALS]
    return powers, (bases, [*FLOATS, *SPECIALS, 400.0])


def case_negative_floats_to_whole_powers():
    return powers, ([-0.0, -1.0, -2.5, -1e200, -math.inf], [0, 1, 2, 3, -1, -2, 5001])


def case_int_powers_are_floats_when_negative():
    return powers, ([0, 1, -1, 2, -2, 7], [0, 1, 2, 5, 22, -1, -3])


def known_int_powers(n, k):
    return n**0, n**1, n**2, n**3, n**7, n**-2, 2**k, (-1) ** k, (-2) ** 63, 10**k, True**k


def case_known_int_powers():
    return known_int_powers, (-13, 17)


def huge_constants(x):
    return x / 10**30, 6 * 10**23 / x, 1.5 * 10**60, x < 10**100, math.log(10**50), 2**100 % 1000


def case_huge_constants_need_no_bigint():
    return huge_constants, (2.5,)


def hashed(x):
    y = (x * 6364136223846793005 + 1442695040888963407) & 0xFFFFFFFFFFFFFFFF
    reals = y / 2**64, y / (2**64 - 1), float(y), math.log(y), y < 1e19
    return reals, hash(y), y.bit_length(), y.bit_count(), divmod(y, 10), pow(y, 3, 2**64 - 59)


def case_unsigned_words():
    return lambda seeds: [hashed(seed) for seed in seeds], ([1, 2, -1],)


def shortcut_powers(count):
    """Counts where a known exponent, which may skip `pow`, differs from one found at run time."""
    exponents = [2.0, 3.0, 0.5]
    x, wrong, total = 0.7, 0, 0.0
    for step in range(count):
        x = 3.99 * x * (1.0 - x)
        y = math.ldexp(x, step % 400 - 200)
        wrong += y**2 != y ** exponents[0] or (-y) ** 3 != (-y) ** exponents[1]
        wrong += y**0.5 != y ** exponents[2]
        total += x**2 - x * x
    return wrong, total, [attempt(lambda z: z**2, z) for z in FLOATS + SPECIALS]


def case_known_exponents_round_as_pow_does():
    return shortcut_powers, (30_000,)


def case_negative_constant_to_a_fraction_is_complex():
    return lambda y: ((-8) ** (1 / 3), (-1.0) ** y, (-1.0) ** (2 * y)), (0.5,)


def modular_powers(values):
    return [attempt(pow, a, b, m) for a in values for b in values for m in values]


def case_modular_powers():
    return modular_powers, ([0, 1, -1, 6, -7, 2**61 - 1, -(2**63)],)


def roundings(values):
    return [
        (attempt(int, x), attempt(round, x), attempt(math.floor, x), attempt(math.ceil, x))
        for x in values
    ]


def case_floats_to_ints():
    return roundings, ([0.5, 1.5, 2.5, -0.5, -2.7, 2.0**52 + 1, -(2.0**63), *SPECIALS],)


def case_round_floats_to_digits():
    values = [*FLOATS, *SPECIALS, 2.675, 0.125, 1250.0]
    return lambda x, n: for_pairs(round, x, n), (values, [0, 1, 2, 17, 25, 320, 400, -2, -308])


def case_round_ints_to_digits():
    return lambda x, n: for_pairs(round, x, n), ([0, 15, 25, -25, 1251, 2**60], [3, -1, -2, -30])


def hashes(integers, floats):
    return [hash(n) for n in integers], [hash(x) for x in floats], hash(True), hash(2**64)


def case_hashes():
    return hashes, ([*WORDS, -(2**63)], [*FLOATS, math.inf, -math.inf])


def int_methods(values):
    return [
        (abs(n), n.bit_length(), n.bit_count(), float(n), n.real, n.imag, n.as_integer_ratio())
        for n in values
    ]


def case_int_methods():
    return int_methods, (WORDS,)


def bool_methods(flag):
    return abs(flag), int(flag), float(flag), round(flag), flag.real, flag.__and__(True), bool(-0.0)


def case_bools_become_ints():
    return bool_methods, (True,)


def float_methods(values):
    texts = [x.hex() for x in values]
    ratios = [attempt(float.as_integer_ratio, x) for x in [0.0, -7.25, 0.1, 96.0, *SPECIALS]]
    return texts, [float.fromhex(t) for t in texts], [x.is_integer() for x in values], ratios


def case_float_methods():
    return float_methods, ([*FLOATS, *SPECIALS],)


def explicit_calls(n, x):
    declined = n.__add__(x) is NotImplemented, x.__lt__("1") is NotImplemented
    return declined, n.__rsub__(1), x.__radd__(n), x.__eq__(n), n.__lshift__(2), x.__rfloordiv__(n)


def case_explicit_special_methods():
    return explicit_calls, (2**53 + 1, 2.0**53)


def exact_mixtures(values):
    quotients = for_pairs(lambda a, b: a / b, values, values)
    reals = [2.0**53, 2.0**63, -0.5, math.inf, math.nan]
    return quotients, for_pairs(lambda n, x: (n < x, n == x, x <= n), values, reals)


def case_large_words_are_not_rounded_first():
    return exact_mixtures, (WORDS,)


def case_parse_ints():
    texts = ["12", " -1_000\n", "0x_fF", "0b11", "007", "", "1__0", "1.0", "\u0663\u0664", "zz"]
    return lambda t, b: for_pairs(int, t, b), (texts, [10, 0, 16, 36, 1])


def case_parse_floats():
    texts = ["1.5", " -1_0e-1 ", ".5", "5.", "+Infinity", "nan", "1e999", "", "1_.0", "0x1", "e"]
    return lambda texts: [attempt(float, text) for text in texts], (texts,)


class Length:
    def __init__(self, metres):
        self.metres = metres

    def __float__(self):
        return self.metres

    def __abs__(self):
        return abs(self.metres)

    def __round__(self, digits=0):
        return digits

    def __rdivmod__(self, other):
        return divmod(other, self.metres)


class Count:
    def __index__(self):
        return 6


def conversions(length, count):
    numbers = float(length), int(count), float(count), math.sqrt(count), math.floor(length)
    return numbers, abs(length), round(length), round(length, 3), divmod(7, length)


def case_classes_that_act_as_numbers():
    return conversions, (Length(-2.5), Count())
