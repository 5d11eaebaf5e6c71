"""Variables, closures, and the order in which expressions are evaluated."""

# ruff: noqa: B008, E731, F541, I001, RUF021

COUNT = 0


def note(log, value):
    log.append(value)
    return value


def ordered(log):
    table = {note(log, 1): note(log, 2), note(log, 3): note(log, 4)}
    table[note(log, 5)] = note(log, 6)
    table[note(log, 1)] += note(log, 7)
    chain = note(log, 1) < note(log, 2) > note(log, 3) < note(log, 99)
    either = note(log, 0) or note(log, 8) and note(log, 0) or note(log, 9)
    choice = note(log, 10) if note(log, 0) else note(log, 11)
    spread = max(*(note(log, x) for x in (12, 13)), note(log, 14))
    return table, chain, either, choice, spread


def case_evaluation_order():
    return ordered, ([],)


def reassigned(x, xs):
    pair = (x, (x := x + 1), x, (x := x * 10))
    i = 0
    i = xs[i] = 2
    i, xs[i] = 1, 7
    xs[0], xs[1] = xs[1], xs[0]
    total = 0
    sums = [total := total + v for v in xs]
    found = any((last := v) > 3 for v in xs)
    return pair, i, sums, total, found, last


def case_assignment_in_the_middle_of_an_expression():
    return reassigned, (1, [4, 5, 6])


def unbound(flag):
    errors = []
    if flag:
        x = 1
    y = 2
    del y

    def early():
        return late

    for attempt in range(4):
        try:
            if attempt == 0:
                errors.append(str(x))
            elif attempt == 1:
                errors.append(str(y))
            elif attempt == 2:
                errors.append(str(early()))
            else:
                errors.append(str(problem))
        except NameError as problem:
            errors.append(str(problem))
    late = 3
    return errors, early()


def case_unbound_variables():
    return unbound, (False,)


def closures(n):
    def counter(step):
        count = 0

        def bump():
            def twice():
                nonlocal count
                count += step

            twice()
            twice()
            return count

        return bump

    def factorial(k):
        return 1 if k < 2 else k * factorial(k - 1)

    scale = 2
    scaled = lambda v: v * scale
    before = scaled(n)
    scale = 0.5
    ones, tens = counter(1), counter(10)
    rows = [sum(i * j for j in range(n)) for i in range(n)]
    return before, scaled(n), ones(), tens(), ones(), factorial(n), rows


def case_closures_share_variables():
    return closures, (5,)


def decorated(log):
    def traced(label):
        def decorate(function):
            def wrapper(*args, **keywords):
                log.append(label)
                return function(*args, **keywords)

            return wrapper

        return decorate

    @traced("outer")
    @traced("inner")
    def area(width, /, height=len(log), *, unit=1):
        return width * height * unit

    def options(**given):
        given["seen"] = len(given)
        return given

    return area(2), area(2, 3), area(2, unit=5, height=4), options(a=1, b=2), options()


def case_decorators_defaults_and_keywords():
    return decorated, (["start"],)


class Base:
    def __init__(self):
        self.__secret = 1
        self._open = 2

    def reveal(self, __extra=10):
        return self.__secret + __extra


class Derived(Base):
    def __init__(self):
        super().__init__()
        self.__secret = 100

    def reveal(self):
        return super().reveal() + sum(self.__secret for _ in range(2)), __class__.__name__


def private():
    thing = Derived()
    return thing, thing.reveal()


def case_private_names_and_super():
    return private, ()


def imports(x):
    global COUNT
    import math as m
    from math import floor, pi as half_turn

    COUNT += 1
    return m.sqrt(x), floor(half_turn * x)


def case_imports_and_globals():
    return imports, (2.0,)


def displays(xs, pair, table):
    first, *middle, (left, right) = [(0, 0), *[(x, -x) for x in xs], pair]
    return (
        (first, middle, left, right),
        (*pair, 0, *pair),
        (*xs, 9),
        {**table, "b": 3, **{"c": 4}},
        list({*xs, 64, *pair}),
        [list({8, 0, 16, 24, 3}), [v for v in {32, 8, 0, 40, 16}]],
        [x in {1, 3} or x not in [2, 1] for x in xs],
        {x % 2: x for x in xs},
        list({x * 8 for x in xs}),
    )


def case_displays():
    return displays, ([1, 2, 3], (7, 8), {"a": 1, "b": 2})


def formatted(x, name, width):
    return f"{x}|{x:.2f}|{name!r:>{width}}|{x=}|{name = !s}|{{}}" f"{name!a}" "end", f"{width}", f""


def case_f_strings():
    return formatted, (1 / 3, "é", 6)


def literals():
    return -0.0, -9223372036854775808, 0xFFFF_FFFF_FFFF_FFFF_FF >> 16, 0o17, 1e400, -2**2, -1j, +3


def case_literals():
    return literals, ()


def unreached(flag):
    if flag:
        class Local:
            pass

        return b"bytes", 10**50 + 100000000000000000000000000000000000000000000000000
    return "fine"


def case_unsupported_syntax_behind_a_false_flag():
    return unreached, (False,)


def scrambled(x, a, m):
    y = z = x
    for c in range(5):
        x *= a
        x += c
        x %= m
        y ^= y << 13
        y &= 0xFFFFFFFFFFFFFFFF
        y ^= y >> 7
        z = z * a + c
        z = z % m
    return x, y, z


def case_large_values_that_the_next_statement_reduces():
    return scrambled, (2**40 + 1, 2**40 + 7, 2**61 - 1)
