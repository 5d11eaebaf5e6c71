"""`np.random`: every distribution, each bit generator, seeding, sampling and their errors."""

import copy
import math

import numpy as np
from numpy.random import MT19937, PCG64, PCG64DXSM, SFC64, Generator, RandomState, SeedSequence


def continuous(rng, n):
    """Each line of parameters takes another branch of its algorithm."""
    drawn = [rng.uniform(-1, 3, n), rng.normal(1, 2, n), rng.exponential(3, n)]
    drawn += [rng.standard_normal(40 * n), rng.standard_exponential(40 * n), rng.random(n)]
    for a, b in [(0.3, 0.8), (1.0, 1.0), (4.5, 0.2), (1e-3, 2e-3), (1e-110, 2e-110)]:
        drawn += [rng.gamma(a, b, n), rng.beta(a, b, n), rng.standard_gamma(a, n)]
    for a, b in [(0.5, 30.0), (3.0, 2.0), (2.0, 1e-3)]:
        drawn += [rng.chisquare(a, n), rng.noncentral_chisquare(a, b, n), rng.standard_t(a, n)]
        drawn += [rng.f(a, b, n), rng.noncentral_f(a, 4.0, b, n), rng.lognormal(a, b, n)]
        drawn += [rng.pareto(a, n), rng.weibull(a, n), rng.power(a, n), rng.rayleigh(a, n)]
        drawn += [rng.laplace(a, b, n), rng.gumbel(a, b, n), rng.logistic(a, b, n)]
        drawn += [rng.wald(a, b, n), rng.triangular(-b, 0.0, a, n), rng.standard_cauchy(n)]
    return drawn + [rng.vonmises(3.1, kappa, n) for kappa in (1e-9, 1e-6, 4.0, 1e7)]


def case_legacy_continuous():
    return continuous, (RandomState(1), 300)


def case_generator_continuous():
    return continuous, (np.random.default_rng(2), 300)


def discrete(rng, n):
    drawn = [rng.poisson(mean, n) for mean in (0.0, 1.5, 10.0, 25.5, 1e6)]
    for trials, p in [(0, 0.5), (5, 1.0), (10, 0.3), (100, 0.9), (1000, 0.4), (10**17, 5e-17)]:
        drawn += [rng.binomial(trials, p, n), rng.multinomial(trials, [p / 2, 0, 1 - p / 2], 9)[0]]
    for p in (0.01, 0.5, 0.9):
        drawn += [rng.geometric(p, n), rng.logseries(p, n), rng.negative_binomial(3, p, n)]
        drawn.append(rng.zipf(1.1 + p, n))
    for good, bad, taken in [(5, 7, 4), (50, 70, 40), (700, 500, 1000), (10, 12, 15)]:
        drawn.append(rng.hypergeometric(good, bad, taken, n))
    return drawn, rng.dirichlet([1, 2, 0.3]), rng.dirichlet([0.01, 0.02, 0.05], 9)


def case_legacy_discrete():
    return discrete, (RandomState(3), 500)


def case_generator_discrete():
    return discrete, (np.random.default_rng(4), 500)


def scalar_types(rng):
    reals = np.random.rand(), np.random.randn(), np.random.ranf(), rng.random(), rng.normal()
    counts = np.random.randint(9), rng.integers(9), np.random.poisson(), rng.binomial(9.0, 0.5)
    narrow = rng.integers(2, dtype=bool), np.random.randint(9, dtype=np.uint8)
    return reals, counts, narrow, rng.random(dtype=np.float32), rng.random(()), rng.choice(9)


def case_scalar_types_and_the_spare_halves_left_behind():
    return scalar_types, (np.random.default_rng(5),)


def case_spare_halves_from_before_the_call():
    rng = np.random.default_rng(6)
    rng.integers(9)
    np.random.randn()
    return (lambda rng: (rng.integers(9), np.random.randn())), (rng,)


def integers(draw):
    words = [draw(low, high, 9) for low, high in [(5, 6), (0, 2**32), (-3, 2**32), (-9, 2**62)]]
    whole = draw(-(2**63), 2**63, 3), draw(0, 2**64, 3, np.uint64), draw(2**64, dtype=np.uint64)
    pieces = draw(-100, 100, 21, np.int8), draw(0, 2**16, 5, np.uint16), draw(0, 2, 40, bool)
    return words, whole, pieces, draw([0, 1, 5], np.array([[6], [99]])), draw(2.5, 7.5)


def case_legacy_integers():
    return integers, (RandomState(7).randint,)


def case_generator_integers():
    return integers, (np.random.default_rng(8).integers,)


def single_precision(rng, out):
    rng.standard_normal(out=out)
    fractions = rng.random(5, np.float32), rng.standard_exponential(5, method="inv")
    return fractions, rng.standard_normal(20_000, "f4"), rng.standard_exponential(20_000, "f4")


def case_single_precision_and_out():
    return single_precision, (np.random.default_rng(9), np.zeros((2, 3), order="F"))


def broadcast(rng, means, counts):
    reals = rng.normal(means, [[1.0], [2.0]]), rng.uniform(means, 9, (2, 3))
    return reals, rng.poisson(means[::-1]), rng.binomial(counts, 0.3), rng.exponential(means[:0])


def case_parameters_that_are_arrays():
    return broadcast, (np.random.default_rng(10), np.array([0.5, 2.0, 8.0]), np.arange(4) * 90)


def choices(rng, weights, grid):
    ones = rng.choice([-1, 1]), rng.choice((0.5, 1.5)), rng.choice(range(3, 30, 4))
    weighted = rng.choice(4, p=weights), rng.choice(4, 20, p=weights), rng.choice([1, 2.5])
    distinct = rng.choice(4, 3, False, weights), rng.choice(50, (2, 3), False)
    many = rng.choice(20_000, 500, False), rng.choice(grid[0], 5), rng.choice(0, 0)
    order = list(range(9))
    rng.shuffle(order)
    rng.shuffle(grid)
    rng.shuffle(grid[:, 1])
    return ones, weighted, distinct, many, order, rng.permutation(grid), rng.permutation(7)


def case_legacy_choices():
    return choices, (RandomState(11), [0.1, 0, 0.5, 0.4], np.arange(12.0).reshape(4, 3))


def case_generator_choices():
    weights = np.array([0.1, 0, 0.5, 0.4], np.float32)
    return choices, (np.random.default_rng(12), weights, np.arange(12.0).reshape(4, 3))


def along_axes(rng, grid):
    rng.shuffle(grid, axis=1)
    return rng.choice(grid), rng.choice(grid, 2, axis=1), rng.permutation(grid, -1)


def case_sampling_along_an_axis():
    return along_axes, (np.random.default_rng(13), np.arange(12).reshape(3, 4))


class Agent:
    def __init__(self, wealth):
        self.wealth = wealth


def trade(agents):
    for _ in range(20):
        giver, taker = np.random.choice(agents, 2, replace=False)
        giver.wealth -= 1
        taker.wealth += 1
    for rank, agent in enumerate(np.random.permutation(agents)):
        agent.wealth += rank
    return np.random.choice(agents), np.random.choice(agents, 3).tolist()


def case_choosing_objects():
    return trade, ([Agent(wealth) for wealth in range(5)],)


def label(states):
    counts = dict.fromkeys(states, 0)
    for _ in range(20):
        counts[np.random.choice(states, p=[0.5, 0.3, 0.2])] += 1
    one = np.random.choice(states)
    print(one, [one], f"{one:>9}", one == "ill", one in states, one + "!", one.upper(), len(one))
    return counts, one, np.random.choice(states, 4)


def case_choosing_strings():
    return label, (["well", "ill", "immune"],)


def draw_kinds(rng):
    return rng.random(3), rng.integers(0, 9, 3), rng.integers(0, 2**40), rng.normal()


def case_bit_generators_from_outside():
    kinds = PCG64DXSM, SFC64, MT19937, np.random.Philox
    return (lambda rngs: [draw_kinds(rng) for rng in rngs]), ([Generator(it(1)) for it in kinds],)


def make_generators(seed):
    made = [Generator(it) for it in (PCG64(seed), PCG64DXSM(seed), SFC64(seed), MT19937(seed))]
    made.append(np.random.default_rng([seed, 2**40, 3, 4, 5]))
    made.append(np.random.default_rng(2**70))
    return [draw_kinds(rng) for rng in made], made


def case_generators_made_inside_leave_with_their_state():
    return make_generators, (14,)


def seed_legacy(seed):
    first, second, third = RandomState(seed), RandomState([seed, 2]), RandomState(PCG64(seed))
    saved = first.get_state()
    drawn = first.randn(), second.rand(), third.randn()
    second.set_state(saved)
    np.random.seed(np.array([seed]))
    return drawn, first, second, np.random.rand(), np.random.get_bit_generator().seed_seq


def case_legacy_seeding():
    return seed_legacy, (15,)


def spawn(parent):
    children = parent.spawn(2)
    grandchildren = children[1].spawn(2)
    keyed = SeedSequence(5, spawn_key=(1, 2), pool_size=8)
    drawn = [rng.random() for rng in children + grandchildren]
    return drawn, grandchildren, keyed.generate_state(3), parent.spawn(1)[0].random()


def case_spawning():
    parent = np.random.default_rng(SeedSequence(2**127 + 1, spawn_key=(7,)))
    parent.spawn(3)
    return spawn, (parent,)


def branch(rngs):
    for rng in rngs:
        rng.standard_normal()
        rng.choice(9)
    twins = copy.deepcopy(rngs)
    return [rng.standard_normal() + rng.choice(9) for rng in twins + rngs], twins


def case_deep_copies_repeat_the_stream():
    return branch, ([np.random.default_rng(19), RandomState(20)],)


def correlated(rng, mean, cov):
    drawn = np.random.multivariate_normal(mean, cov, 4), rng.multivariate_normal(mean, cov)
    return drawn, rng.multivariate_normal(mean, cov, (2, 3), method="cholesky")


def case_multivariate_normal():
    return correlated, (np.random.default_rng(21), np.ones(2), np.array([[1, 0.5], [0.5, 2]]))


def populate(steps):
    agents, sizes = [], []
    for step in range(steps):
        if step > 0:
            agents.append(Agent(0))
            sizes.append(step)
        for agent in np.random.permutation(agents):
            agent.wealth = step + np.random.permutation(sizes)[0]
    return agents


def case_sampling_from_lists_that_start_empty():
    return populate, (5,)


def jump(rng):
    rng.bit_generator.advance(-3).advance(2**100 + 5)
    return Generator(rng.bit_generator.jumped(3)).random(), np.random.default_rng().random() < 1


def case_advancing_and_jumping():
    return jump, (np.random.default_rng(16),)


def complaints(rng, integers, bad):
    attempts = (
        lambda: rng.normal(0.0, -0.0),
        lambda: rng.normal(0.0, bad),
        lambda: rng.normal(bad, 1.0, 1),
        lambda: rng.normal(bad, 1.0, 3),
        lambda: rng.uniform(0.0, math.inf),
        lambda: rng.uniform(1.0, 0.0),
        lambda: rng.poisson(math.nan),
        lambda: rng.poisson(bad),
        lambda: rng.binomial(3, 1.5),
        lambda: rng.binomial(-1, 0.5),
        lambda: rng.hypergeometric(1, 1, 3),
        lambda: rng.multinomial(3, [0.6, 0.6, 0.1]),
        lambda: rng.random(-1),
        lambda: integers(0),
        lambda: integers(5, 5),
        lambda: integers(0, 257, None, np.uint8),
        lambda: rng.choice(0),
        lambda: rng.choice([1, 2][:0]),
        lambda: rng.choice(2, 3, False),
        lambda: rng.choice(2, p=bad),
        lambda: rng.choice(2, p=[0.5, 0.6]),
        lambda: rng.choice(3, p=[0.5, 0.5]),
        lambda: rng.choice(2, 2, False, [0.0, 1.0]),
        lambda: np.random.seed(-1),
    )
    for attempt in attempts:
        try:
            attempt()
        except (ValueError, OverflowError) as error:
            print(type(error).__name__, error)


def case_legacy_errors():
    rng = RandomState(17)
    return complaints, (rng, rng.randint, np.array([2.0, -1.0]))


def case_generator_errors():
    rng = np.random.default_rng(18)
    return complaints, (rng, rng.integers, np.array([2.0, -1.0]))
