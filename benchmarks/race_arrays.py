#!/usr/bin/env python3
"""Time the programs in `arrays/` under NumPy, Numba and Stellate, from the same source.

Each time is the best of --repeat runs, after a small run that compiles. Stellate's result must be
identical to NumPy's. Numba is left out if it is not installed.
"""

from __future__ import annotations

import argparse
import importlib.util
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

import stellate

# How many times faster than NumPy and than Numba each program has to be.
TARGETS = {"particles": {"numpy": 30.0, "numba": 3.0}, "wave": {"numpy": 3.0, "numba": 1.0}}


def load(name: str) -> ModuleType:
    path = Path(__file__).parent / "arrays" / f"{name}.py"
    spec = importlib.util.spec_from_file_location(f"arrays_{name}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def timed(run: Callable[..., Any], model: ModuleType, repeat: int) -> tuple[float, Any]:
    run(*model.setup(model.SMALL))
    times = []
    for _ in range(repeat):
        arguments = model.setup(model.SIZE)
        start = time.perf_counter()
        result = run(*arguments)
        times.append(time.perf_counter() - start)
    return min(times), result


def race(name: str, repeat: int) -> bool:
    model = load(name)
    ours, result = timed(stellate.jit(model.run), model, repeat)
    seconds, expected = timed(model.run, model, repeat)
    peers = {"numpy": seconds}
    if importlib.util.find_spec("numba"):
        peers["numba"], _ = timed(importlib.import_module("numba").njit(model.run), model, repeat)
    is_same = np.array_equal(result, expected)
    figures = "  ".join(f"{peer} {time:.4f} s ({time / ours:.1f}x)" for peer, time in peers.items())
    print(f"{name:10}stellate {ours:.4f} s  {figures}{'' if is_same else '  WRONG RESULT'}")
    return is_same and all(time / ours >= TARGETS[name][peer] for peer, time in peers.items())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeat", type=int, default=3)
    options = parser.parse_args()
    passed = [race(name, options.repeat) for name in TARGETS]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
