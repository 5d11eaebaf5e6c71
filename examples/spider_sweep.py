"""Sweeps the cleavage rate of a molecular spider, and plots its mean squared displacement.

The spider has one leg on a strip of substrate. It leaves a fresh site at the rate `kcat`, cleaving
it, and a visited site at the rate 1.

    python examples/spider_sweep.py [RUNS_PER_RATE] [PLOT.png]
"""

import math
import random
import sys

import numpy as np

import stellate

RATES = [1.0, 0.1, 0.01]
TIMES = np.logspace(0, 5, 51)


class Spider:
    def __init__(self, kcat):
        self.kcat = kcat
        self.position = 0
        self.frontier = 0  # The sites from here on are fresh.

    def waiting_time(self):
        rate = self.kcat if self.position == self.frontier else 1.0
        return -math.log(1.0 - random.random()) / rate

    def hop(self):
        if self.position == self.frontier:
            self.frontier += 1
        self.position += 1 if self.position == 0 or random.random() < 0.5 else -1


@stellate.jit
def squared_displacements(kcat):
    """One trajectory, observed at each of the times."""
    spider, observations = Spider(kcat), np.zeros(len(TIMES))
    next_hop = spider.waiting_time()
    for k, time in enumerate(TIMES):
        while next_hop < time:
            spider.hop()
            next_hop += spider.waiting_time()
        observations[k] = spider.position**2
    return observations


def sweep(runs, **options):
    """The observations by rate, run and time."""
    params = [(kcat,) for kcat in RATES for _ in range(runs)]
    results = stellate.ensemble(squared_displacements, params, seed=2024, **options)
    return np.reshape(results, (len(RATES), runs, len(TIMES)))


def plot(observations, path):
    from matplotlib.figure import Figure

    figure = Figure(layout="constrained")
    axes = figure.subplots()
    for kcat, runs in zip(RATES, observations, strict=True):
        mean, error = runs.mean(axis=0), runs.std(axis=0, ddof=1) / math.sqrt(len(runs))
        axes.loglog(TIMES, mean, label=f"$k_{{cat}}$ = {kcat:g}")
        axes.fill_between(TIMES, mean - 2 * error, mean + 2 * error, alpha=0.3)
    axes.set(xlabel="time", ylabel="mean squared displacement, with two standard errors")
    axes.legend()
    figure.savefig(path)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    path = sys.argv[2] if len(sys.argv) > 2 else "spider_sweep.png"
    plot(sweep(runs), path)
    print(f"Plotted {len(RATES) * runs} runs in {path}")
