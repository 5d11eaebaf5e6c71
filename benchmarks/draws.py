"""Time single random draws in a compiled loop, beside NumPy's C loop that fills an array.

Usage: python benchmarks/draws.py
"""

import time
import timeit
from functools import partial

import numpy as np

import stellate

COUNT = 1_000_000
DRAWS = {
    "rng.random()": lambda rng, size: rng.random(size),
    "rng.normal()": lambda rng, size: rng.normal(size=size),
    "rng.exponential()": lambda rng, size: rng.exponential(size=size),
    "rng.integers(100)": lambda rng, size: rng.integers(100, size=size),
    "rng.gamma(2.5)": lambda rng, size: rng.gamma(2.5, size=size),
    "rng.poisson(3.0)": lambda rng, size: rng.poisson(3.0, size),
    "rng.binomial(20, 0.3)": lambda rng, size: rng.binomial(20, 0.3, size),
    "rng.choice(3, p=[0.2, 0.3, 0.5])": lambda rng, size: rng.choice(3, size, p=[0.2, 0.3, 0.5]),
    "np.random.random()": lambda rng, size: np.random.random(size),
    "np.random.normal()": lambda rng, size: np.random.normal(size=size),
    "np.random.randint(100)": lambda rng, size: np.random.randint(100, size=size),
}


@stellate.jit
def one_by_one(draw, rng):
    total = 0.0
    for _ in range(COUNT):
        total += draw(rng, None)
    return total


def nanoseconds(run):
    return min(timeit.repeat(run, timer=time.thread_time, number=1, repeat=7)) / COUNT * 1e9


def main():
    rng = np.random.default_rng(1)
    print("| Draw | Stellate | NumPy, in bulk |\n|---|---|---|")
    for label, draw in DRAWS.items():
        compiled = nanoseconds(partial(one_by_one, draw, rng))
        print(f"| `{label}` | {compiled:.1f} | {nanoseconds(partial(draw, rng, COUNT)):.1f} |")


if __name__ == "__main__":
    main()
