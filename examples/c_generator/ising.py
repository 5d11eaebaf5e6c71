"""The Ising model, driven by a random generator written in C, under CPython and then compiled.

The C functions are declared once with ctypes. CPython calls them through ctypes, and compiled code
calls them directly.
"""

import ctypes
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import stellate

State = ctypes.c_uint64 * 4


def build_library() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(__file__).with_name("xoshiro.c"), Path(folder, "xoshiro.so")
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", target], check=True)
        return ctypes.CDLL(str(target))


lib = build_library()
lib.xoshiro_seed.argtypes = [ctypes.POINTER(ctypes.c_uint64), ctypes.c_uint64]
lib.xoshiro_seed.restype = None
lib.xoshiro_uniform.argtypes = [ctypes.POINTER(ctypes.c_uint64)]
lib.xoshiro_uniform.restype = ctypes.c_double


class Xoshiro:
    def __init__(self, seed: int) -> None:
        self.state = State()
        lib.xoshiro_seed(self.state, seed)

    def random(self) -> float:
        return lib.xoshiro_uniform(self.state)

    def below(self, count: int) -> int:
        return int(self.random() * count)


def magnetisation(rng: Xoshiro, width: int, temperature: float, steps: int) -> float:
    """The mean spin over a run of the Metropolis algorithm."""
    spins = [[1] * width for _ in range(width)]
    total, accumulated = width * width, 0
    for _ in range(steps):
        y, x = rng.below(width), rng.below(width)
        row, above, below = spins[y], spins[y - 1], spins[(y + 1) % width]
        cost = 2 * row[x] * (row[x - 1] + row[(x + 1) % width] + above[x] + below[x])
        if cost <= 0 or rng.random() < math.exp(-cost / temperature):
            row[x] = -row[x]
            total += 2 * row[x]
        accumulated += total
    return accumulated / (steps * width * width)


def timed(simulate: Callable[..., float], steps: int) -> tuple[float, tuple[float, list[int]]]:
    """The seconds taken, and the outcome: the result and the generator's final state."""
    rng = Xoshiro(seed=1)
    started = time.perf_counter()
    result = simulate(rng, 64, 2.2, steps)
    return time.perf_counter() - started, (result, list(rng.state))


def main(steps: int) -> int:
    print(f"Trying {steps:,} spin flips")
    plain_seconds, expected = timed(magnetisation, steps)
    print(f"  CPython   {plain_seconds:7.3f} s")
    compiled = stellate.jit(magnetisation)
    timed(compiled, steps)
    seconds, outcome = timed(compiled, steps)
    print(f"  Stellate  {seconds:7.3f} s, {plain_seconds / seconds:.0f} times as fast")
    print(f"The mean spin is {outcome[0]:.4f}.")
    print("The results are identical." if outcome == expected else "The results DIFFER.")
    return int(outcome != expected)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000))
