"""Ints that true division turns into floats, in the terms of a series."""

import sys
import time


def exponential(x, terms):
    term = total = 1
    for k in range(1, terms):
        term = term * x / k
        total += term
    return total


def run(count):
    total = 0
    for i in range(count):
        total += exponential(i % 3, 8 + i % 5)
    return total


started = time.process_time()
print(run(int(sys.argv[1]) * 100_000))
print(f"seconds={time.process_time() - started:.6f}", file=sys.stderr)
