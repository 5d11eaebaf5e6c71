"""Every method of `random`, with its stream and its errors."""

import copy
import random

HAS_BINOMIAL = hasattr(random, "binomialvariate")


def integers(n):
    out = []
    for limit in (1, 2, 6, 1000, 2**31, 2**32, 2**32 + 1, 2**62 + 5):
        for _ in range(n):
            out.append(random.randrange(limit))
            out.append(random.randint(-limit // 2, limit // 2))
            out.append(random.randrange(limit, -3, -7))
            out.append(random.randrange(-5, limit, 4))
    wide = random.randrange(2**64), random.randint(0, 2**63 - 1)
    return out, wide, [random.getrandbits(k) for k in range(65)]


def case_integers_of_every_width():
    return integers, (20,)


def straddle(n):
    return [(random.getrandbits(1), random.random()) for _ in range(n)]


def case_a_float_straddles_the_refill():
    return straddle, (1300,)


def empty_ranges(bounds):
    out = []
    for start, stop, step in bounds:
        for kind in range(4):
            try:
                if kind == 0:
                    out.append(random.randrange(start, stop, step))
                elif kind == 1:
                    out.append(random.randint(start, stop))
                elif kind == 2:
                    out.append(random.randrange(stop))
                else:
                    out.append(random.choice([0] * stop))
            except (ValueError, IndexError) as error:
                out.append(str(error))
    return out


def case_empty_ranges():
    return empty_ranges, ([(3, 3, 1), (3, 0, 2), (0, 3, -1), (0, 3, 0), (2, -1, 1)],)


def distributions(n):
    out = []
    for _ in range(n):
        out += [random.uniform(1, 3), random.expovariate(2), random.gauss(), random.gauss(1, 2)]
        out += [random.gauss(0.5, 0.1), random.normalvariate(1, 3), random.lognormvariate(0, 1)]
        out += [random.triangular(), random.triangular(1, 5, 2), random.triangular(2, 2, 2)]
        out += [random.vonmisesvariate(1.0, kappa) for kappa in (0.0, 0.3, 20.0)]
        out += [random.gammavariate(shape, 2.0) for shape in (0.3, 1.0, 4.5)]
        out += [random.betavariate(0.5, 3), random.paretovariate(2), random.weibullvariate(1, 1.5)]
    return out


def case_distributions():
    return distributions, (150,)


def binomials(n):
    if not HAS_BINOMIAL:
        return [random.random()]
    settings = [(1, 0.3), (20, 0.1), (20, 0.9), (500, 0.3), (10**7, 0.6), (5, 0.0), (5, 1.0)]
    return [random.binomialvariate(trials, p) for trials, p in settings for _ in range(n)]


def case_binomials():
    return binomials, (200,)


def samples(sizes):
    out = [random.sample(range(n), k) for n in sizes for k in (0, 1, 5, 6, 21, 22) if k <= n]
    words = random.sample("abcdef", 3), random.sample(["x", "y"], counts=[4, 2], k=5)
    return out, words, random.sample((1.5, 2.5, 3.5), 2)


def case_samples_on_both_sides_of_the_pool_threshold():
    return samples, ([0, 6, 21, 22, 85, 86, 277, 278, 10**9],)


def weighted(items, weights):
    out = [random.choices(items, k=9), random.choices(items, cum_weights=[1, 1, 5], k=9)]
    for row in weights:
        try:
            out.append(random.choices(items, row, k=9))
        except ValueError as error:
            out.append([str(error)])
    return out


def case_choices():
    rows = [[0.1, 0.0, 0.7], [1.0, 2.0], [0.0, 0.0, 0.0], [1.0, float("inf"), 1.0]]
    return weighted, (["a", "b", "c"], rows)


def seeded(seeds):
    return [random.Random(seed).random() for seed in seeds], random.Random().random() < 1


def case_seeds_of_each_type():
    return seeded, ([0, -7, 2**32, -(2**63), 2**64 - 1, True, 0.5, -2.75, "", "run 1", "é☃"],)


def replay(rng):
    rng.gauss(0, 1)
    state, twin = rng.getstate(), copy.deepcopy(rng)
    first = [rng.gauss(0, 1) for _ in range(5)]
    rng.setstate(state)
    return state, first, [rng.gauss(0, 1) for _ in range(5)], twin.gauss(0, 1), twin


def case_states_are_saved_restored_and_copied():
    return replay, (random.Random(3),)


class Dice(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.rolls = 0

    def roll(self):
        self.rolls += 1
        return self.randint(1, 6)


def play(dice):
    return [dice.roll() + Dice(9).roll() for _ in range(10)]


def case_subclass():
    return play, (Dice(4),)
