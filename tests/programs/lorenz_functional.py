"""Chaos in a functional style: streams, partial application, named tuples and no mutation."""

import operator
from collections import namedtuple
from functools import partial, reduce
from itertools import accumulate, chain, islice, pairwise, starmap, takewhile
from math import fsum, log, sqrt
from statistics import mean

SMALL = 400

State = namedtuple("State", "t y")
Tableau = namedtuple("Tableau", ["rows", "weights"])

RK4 = Tableau(rows=((), (0.5,), (0, 0.5), (0, 0, 1)), weights=(1 / 6, 1 / 3, 1 / 3, 1 / 6))
HEUN = Tableau(rows=((), (1,)), weights=(0.5, 0.5))


def lorenz(sigma, rho, beta, point):
    x, y, z = point
    return sigma * (y - x), x * (rho - z) - y, x * y - beta * z


def compose(*functions):
    return lambda value: reduce(lambda result, f: f(result), reversed(functions), value)


def iterate(f, x):
    while True:
        yield x
        x = f(x)


def add(u, v):
    return tuple(map(operator.add, u, v))


def scale(k, v):
    return tuple(k * component for component in v)


def combine(origin, coefficients, slopes, dt):
    return reduce(add, (scale(c * dt, k) for c, k in zip(coefficients, slopes)), origin)


def stepper(tableau, field, dt):
    def step(state):
        def stage(slopes, row):
            return [*slopes, field(combine(state.y, row, slopes, dt))]

        slopes = reduce(stage, tableau.rows, [])
        return state._replace(t=state.t + dt, y=combine(state.y, tableau.weights, slopes, dt))

    return step


def distance(u, v):
    return sqrt(fsum((a - b) ** 2 for a, b in zip(u, v, strict=True)))


def maxima(values):
    return (b for (a, b), (_, c) in pairwise(pairwise(values)) if a < b >= c)


def crossings(states):
    signs = map(compose(partial(operator.lt, 0), operator.itemgetter(0), lambda s: s.y), states)
    return sum(starmap(operator.ne, pairwise(signs)))


def lyapunov(step, start, count, gap=1e-6):
    twins = zip(iterate(step, start), iterate(step, State(0, add(start.y, (gap, 0, 0)))))
    gaps = takewhile(lambda d: d < 1, (distance(a.y, b.y) for a, b in islice(twins, count)))
    return mean(log(after / before) for before, after in pairwise(gaps))


def setup(size):
    return State(t=0, y=(1, 1, 20)), size


def run(start, count):
    field = partial(lorenz, 10, 28, 8 / 3)
    fine, coarse = (stepper(tableau, field, dt=0.01) for tableau in (RK4, HEUN))
    path = list(islice(iterate(fine, start), count))
    lengths = accumulate(starmap(distance, pairwise(state.y for state in path)), initial=0.0)
    return {
        "peaks": sorted(maxima(z for _, (*_, z) in path), reverse=True)[:3],
        "crossings": crossings(chain(path, [start])),
        "length": max(lengths),
        "exponent": lyapunov(coarse, start, count) / 0.01,
        "end": path[-1],
    }


def report(result, start, count):
    return repr(result)
