"""Time what a call costs before the work starts: dispatch, copying, and the first call's compiling.

Usage: python benchmarks/startup.py [PROGRAM.py ...]
"""

import importlib.util
import os
import statistics
import subprocess
import sys
import tempfile
import timeit
import warnings
from pathlib import Path

import numpy as np

import stellate

# Runs in a child, and prints the seconds of the program's first call.
FIRST_CALL = """
import contextlib, importlib, io, pathlib, sys, time
import stellate
path = pathlib.Path(sys.argv[1])
sys.path.insert(0, str(path.parent))
model = importlib.import_module(path.stem)
run, arguments = stellate.jit(model.run), model.setup(model.SMALL)
with contextlib.redirect_stdout(io.StringIO()):
    start = time.perf_counter()
    run(*arguments)
    seconds = time.perf_counter() - start
print(seconds)
"""


def scalars(a, b):
    return a + b


def arrays(x, y, index):
    x[index] = y[index]


class Particle:
    ATTRIBUTES = 4

    def __init__(self, x):
        self.x, self.y, self.vx, self.vy = x, x, 1.0, -1.0


def move(particles):
    for particle in particles:
        particle.x += particle.vx
        particle.y += particle.vy


def nanoseconds(function, arguments, number):
    function(*arguments)
    names = {f"a{index}": argument for index, argument in enumerate(arguments)}
    timer = timeit.Timer(f"function({', '.join(names)})", globals={"function": function, **names})
    return min(timer.repeat(7, number)) / number * 1e9


def report_calls():
    compilers = {"Stellate": stellate.jit}
    if importlib.util.find_spec("numba"):
        compilers["Numba"] = importlib.import_module("numba").njit
    print(f"| A call, in ns | {' | '.join(compilers)} |\n|---|{'---|' * len(compilers)}")
    for label, function, arguments in [
        ("Two scalars", scalars, (1.0, 2)),
        ("Two arrays and a scalar", arrays, (np.zeros(10), np.ones(10), 3)),
    ]:
        times = [nanoseconds(jit(function), arguments, 100_000) for jit in compilers.values()]
        print(f"| {label} | {' | '.join(f'{time:.0f}' for time in times)} |")


def report_copying():
    print("\n| Objects | ns an attribute, in and back |\n|---|---|")
    compiled = stellate.jit(move)
    for count in (10**2, 10**4, 10**6):
        particles = [Particle(float(index)) for index in range(count)]
        with warnings.catch_warnings(action="ignore"):
            time = nanoseconds(compiled, (particles,), max(1, 10**5 // count))
        print(f"| {count:,} | {time / count / Particle.ATTRIBUTES:.0f} |")


def first_call(program, cache):
    command = [sys.executable, "-c", FIRST_CALL, program]
    environment = os.environ | {"STELLATE_CACHE_DIR": cache}
    return float(subprocess.check_output(command, env=environment))


def report_cache(programs):
    print("\n| First call, in ms | Empty cache | Later process | Ratio |\n|---|---|---|---|")
    ratios = []
    for program in programs:
        with tempfile.TemporaryDirectory() as cache:
            cold = first_call(program, cache)
            warm = min(first_call(program, cache) for _ in range(2))
        ratios.append(cold / warm)
        print(f"| {program.stem} | {cold * 1e3:.0f} | {warm * 1e3:.0f} | {ratios[-1]:.1f} |")
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.1f} |")


def main():
    programs = [Path(argument).resolve() for argument in sys.argv[1:]]
    report_calls()
    report_copying()
    twins = sorted((Path(__file__).parent / "simulations").glob("*.c"))
    report_cache(programs or [twin.with_suffix(".py") for twin in twins])


if __name__ == "__main__":
    main()
