"""The builtins that iterate, reduce and inspect, and the behaviour of plain objects."""

import math
from collections import abc


def extremes(xs):
    pairs = [(min(a, b), max(a, b)) for a in xs for b in xs]
    keyed = min(xs, key=abs), max(xs, key=abs), max(1, -3, 2, key=abs), min(3, 1.0, 1), max(*xs)
    return pairs, keyed, min(xs), max(xs), max(xs[:0], default=None)


def case_min_and_max_keep_the_first_of_equals():
    return extremes, ([0.0, -0.0, math.nan, 1, 1.0, -1],)


def smallest(xs):
    return min(x for x in xs if x > 5)


def case_min_of_nothing():
    return smallest, ([1],)


def add_up(rows):
    return [(sum(row), sum(row, 0.5), sum(row, start=-0.0)) for row in rows], sum(((1,), (2,)), ())


def case_sum_rounds_as_the_host_does():
    rows = [[], [0.1] * 10, [1e100, 1.0, -1e100], [1, True, 0.1, 3, 0.2], [-0.0], [math.inf, 1.0]]
    return add_up, ([*rows, [0.1, 0.2, *[0.1 + 0.1j] * 9, 1, 0.3]],)


def decide(xs):
    source = iter(xs)
    return any(x > 1 for x in source), list(source), all(xs), any([]), all(()), any(xs)


def case_any_and_all_stop_early():
    return decide, ([0, 2, 3],)


def chain(xs, rows):
    mapped = list(map(lambda a, b: a * b, xs, range(9))), list(map(abs, xs))
    filtered = list(filter(None, xs)), list(filter(lambda x: x < 0, xs))
    zipped = list(zip(xs, "ab", (0.5, None), strict=False)), list(zip(*rows, strict=True))
    return mapped, filtered, zipped, list(enumerate(xs, -1)), list(iter(xs.pop, 0))


def case_map_filter_zip_enumerate():
    return chain, ([-2, 0, 5, 7], [[1, 2], [3, 4], [5, 6]])


def zip_strictly(lengths):
    out = []
    for a, b, c in lengths:
        try:
            out.append(len(list(zip(range(a), range(b), range(c), strict=True))))
        except ValueError as error:
            out.append(str(error))
    return out


def case_strict_zip_names_the_uneven_argument():
    return zip_strictly, ([(1, 1, 1), (2, 1, 2), (2, 2, 1), (1, 2, 1), (1, 1, 2)],)


class Countdown:
    def __init__(self, n):
        self.n = n

    def __iter__(self):
        return self

    def __next__(self):
        if self.n == 0:
            raise StopIteration("done")
        self.n -= 1
        return self.n


class Squares:
    def __len__(self):
        return 4

    def __getitem__(self, i):
        if i >= 4:
            raise IndexError(i)
        return i * i

    def __index__(self):
        return 1


def protocols(squares):
    a, b = Countdown(2)
    results = list(squares), list(reversed(squares)), 9 in squares, 1 in Countdown(3), a, b
    try:
        next(Countdown(0))
    except StopIteration as stop:
        return results, stop.value, next(Countdown(0), -1), [5, 6][squares]
    return None


def case_users_iterators_and_sequences():
    return protocols, (Squares(),)


class Odd:
    def __init__(self, n):
        self.n = n

    def __len__(self):
        return self.n

    def __hash__(self):
        return self.n


def measure(odd, out):
    out.extend([hash(odd), hash(-1), hash(2.5), hash(True)])
    return len(odd)


def case_hash_and_negative_length():
    return measure, (Odd(-1), [])


class Tank:
    capacity = 10

    @property
    def full(self):
        return self.capacity

    @classmethod
    def make(cls):
        return cls()

    @staticmethod
    def half(x):
        return x / 2

    def drain(self):
        return 0


def inspect(tank):
    other = Tank.make()
    identities = tank == tank, tank != other, id(tank) == id(other), hash(tank) == hash(tank)
    methods = tank.drain == tank.drain, tank.drain == other.drain, callable(tank.half)
    names = type(tank).__name__, repr(type(tank)), repr(int), Tank.drain.__name__, f"{None}"
    try:
        tank.full = 3
    except AttributeError as error:
        return identities, methods, names, str(error), tank.half(tank.full)
    return None


def case_plain_objects_and_descriptors():
    return inspect, (Tank(),)


class Leak(Exception):
    def __init__(self, rate):
        super().__init__("leak", rate)
        self.rate = rate


def describe_errors():
    errors = [ValueError(), ValueError("a"), KeyError("a"), KeyError(1, 2), Leak(0.5), OSError("b")]
    codes = SystemExit().code, SystemExit(2).code, StopIteration().value
    return [(str(error), repr(error), error.args) for error in errors], codes


def case_text_of_exceptions():
    return describe_errors, ()


def from_nothing():
    containers = set(), frozenset(), {}.copy(), tuple([]), dict([]), list(zip(strict=True))
    return containers, sorted([]), sum([]), [].count(1), {}.get(1), 1 in containers[0]


def case_containers_that_never_hold_anything():
    return from_nothing, ()


def classify(table, row):
    cursor = iter(row)
    views = isinstance(table.keys(), abc.Set), isinstance(table.values(), abc.Iterable)
    pairs = list(zip(cursor, cursor, strict=True))
    return views, isinstance(cursor, abc.Iterator), cursor == cursor, cursor == iter(row), pairs


def case_views_and_iterators_have_their_abstract_classes():
    return classify, ({1: 2}, (1, 2, 3, 4))
