"""Time the first call of generated programs, to show that compile time grows linearly.

Usage: python benchmarks/compile_scaling.py [LINES ...]
"""

import importlib.util
import sys
import tempfile
import time
from pathlib import Path

import stellate

REACTOR = """
class Reactor{k}:
    def __init__(self, volume):
        self.volume = volume
        self.level = 0
        self.history = []

    def rate(self, inflow):
        if self.level > self.volume:
            return -{k}.5 * self.level / self.volume
        return math.sqrt(abs(inflow)) + {k}

    def step(self, inflow, dt):
        for _ in range({k} % 3 + 1):
            self.level += dt * self.rate(inflow)
        self.history.append(self.level)
        return max(self.history[-1], inflow)


def stage{k}(inflow, steps):
    reactor = Reactor{k}({k} + 1.0)
    outflow = 0.0
    for step in range(steps):
        outflow += reactor.step(inflow + step, 0.01)
    return outflow / len(reactor.history)

"""


def program(lines: int) -> str:
    stages = range(lines // (REACTOR.count("\n") + 1))
    calls = "".join(f"    flow = stage{k}(flow, steps)\n" for k in stages)
    definitions = "".join(REACTOR.format(k=k) for k in stages)
    return f"import math\n{definitions}\ndef run(flow, steps):\n{calls}    return flow\n"


def first_call_seconds(lines: int, folder: Path) -> float:
    path = folder / f"plant_{lines}.py"
    path.write_text(program(lines), encoding="utf-8")
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    started = time.perf_counter()
    result = stellate.jit(module.run, cache=False)(1.0, 10)
    seconds = time.perf_counter() - started
    assert result == module.run(1.0, 10)
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        first_call_seconds(30, Path(folder))  # Loads LLVM and the prelude.
        for lines in map(int, sys.argv[1:] or ["1000", "10000"]):
            seconds = first_call_seconds(lines, Path(folder))
            print(f"{lines:6} lines  {seconds:6.2f} s  {1000 * seconds / lines:.2f} ms a line")


if __name__ == "__main__":
    main()
