"""Measures how ensembles scale with threads, and what each run costs besides its own work.

Usage: python benchmarks/ensemble_scaling.py
"""

import math
import os
import random
import statistics
import time

import numpy as np

import stellate

REPEATS = 7
TABLE = np.ones(10**7)


@stellate.jit
def spider(duration):
    """A one-legged molecular spider, which leaves fresh sites ten times more slowly."""
    position = frontier = 0
    now = 0.0
    while now < duration:
        now -= math.log(1.0 - random.random()) / (0.1 if position == frontier else 1.0)
        frontier = max(frontier, position + 1)
        position += 1 if position == 0 or random.random() < 0.5 else -1
    return position


class Counter:
    def __init__(self):
        self.count = 0


def count(counter):
    counter.count += 1
    return counter


# Runs that do next to nothing, with their arguments.
TRIVIAL = {
    "draws nothing": (lambda x: x + 1, (1,)),
    "draws from `random`": (lambda: random.random(), ()),
    "draws from `np.random`": (lambda: np.random.random(), ()),
    "reads a shared array of 80 MB": (lambda index: TABLE[index], (5,)),
    "changes and returns its argument": (count, (Counter(),)),
}


def seconds(function, params, counts):
    """The median time for each number of threads. They take turns, so noise hits all alike."""
    function.compile(*params[0])
    times = {workers: [] for workers in counts}
    for _ in range(REPEATS):
        for workers in counts:
            start = time.perf_counter()
            stellate.ensemble(function, params, seed=1, workers=workers, progress=False)
            times[workers].append(time.perf_counter() - start)
    return {workers: statistics.median(taken) for workers, taken in times.items()}


def main():
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    counts = sorted({2**power for power in range(cores.bit_length())} | {cores})
    print("| Spider runs | Each, ms | Threads | Seconds | Speed-up |\n|---|---|---|---|---|")
    for runs, duration in [(100, 250_000.0), (1000, 25_000.0)]:
        times = seconds(spider, [(duration,)] * runs, counts)
        for workers, taken in times.items():
            each, gain = 1e3 * times[1] / runs, times[1] / taken
            print(f"| {runs} | {each:.2f} | {workers} | {taken:.3f} | {gain:.2f} |")
    runs = 2000
    print(f"\n| A run that only | µs on 1 thread | µs on {cores} |\n|---|---|---|")
    for name, (function, arguments) in TRIVIAL.items():
        times = seconds(stellate.jit(function), [arguments] * runs, {1, cores})
        print(f"| {name} | {1e6 * times[1] / runs:.1f} | {1e6 * times[cores] / runs:.1f} |")


if __name__ == "__main__":
    main()
