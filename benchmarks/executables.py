"""Times executables: against the JIT, or with and without the removal of guards on unions.

python benchmarks/executables.py jit [--cpu native]
python benchmarks/executables.py shifting
"""

import argparse
import ast
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent
NEEDS_BIGINT = {"pi_spigot"}
SHIFTING_SIZE = 50
# Compiling is left out of the time.
JITTED = """
import runpy, sys, time, stellate
program = runpy.run_path(sys.argv[1])
run = stellate.jit(program["run"], bigint=sys.argv[3] == "True")
arguments = program["setup"](int(sys.argv[2]))
run.compile(*arguments)
started = time.perf_counter()
outcome = run(*arguments)
print(f"seconds={time.perf_counter() - started}", file=sys.stderr)
print(program["report"](outcome, *arguments))
"""


def build(script: Path, target: Path, *flags: str) -> str:
    command = [sys.executable, "-m", "stellate", "build", str(script), "-o", str(target), *flags]
    subprocess.run(command, check=True)
    return str(target)


def race(repeats: int, *commands: list[str]) -> list[float]:
    """The best of the seconds that each command reports. All must print the same."""
    seconds: list[list[float]] = [[] for _ in commands]
    outputs = set()
    for _ in range(repeats):
        for times, command in zip(seconds, commands, strict=True):
            done = subprocess.run(command, capture_output=True, text=True, check=True)
            outputs.add(done.stdout)
            times.append(float(done.stderr.rpartition("seconds=")[2]))
    if len(outputs) != 1:
        sys.exit(f"the outputs differ: {outputs}")
    return [min(times) for times in seconds]


def full_size(script: Path) -> str:
    lines = script.read_text(encoding="utf-8").splitlines()
    return str(ast.literal_eval(next(line for line in lines if line.startswith("SIZE = "))[7:]))


def start_up(folder: Path) -> float:
    command = [build(HERE / "simulations/heat.py", folder / "start"), "1"]
    times = []
    for _ in range(21):
        started = time.perf_counter()
        subprocess.run(command, capture_output=True, check=True)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def against_jit(folder: Path, repeats: int, cpu: str) -> None:
    print("| Program | JIT, s | Executable, s | Ratio |\n|---|--:|--:|--:|")
    ratios = []
    for script in sorted((HERE / "simulations").glob("*.py")):
        if not script.stem.endswith("_numba"):
            bigint, size = script.stem in NEEDS_BIGINT, full_size(script)
            model = build(script, folder / "model", "--cpu", cpu, *["--bigint"] * bigint)
            jitted = [sys.executable, "-c", JITTED, str(script), size, str(bigint)]
            jit, built = race(repeats, jitted, [model, size])
            ratios.append(built / jit)
            print(f"| {script.stem} | {jit:.3f} | {built:.3f} | {ratios[-1]:.2f} |", flush=True)
    print(f"| geometric mean | | | {statistics.geometric_mean(ratios):.2f} |")
    print(f"\nA run of heat with one step takes {start_up(folder) * 1e3:.1f} ms.")


def shifting(folder: Path, repeats: int, cpu: str) -> None:
    print("| Program | Guards kept, s | Guards removed, s | Gain |\n|---|--:|--:|--:|")
    for script in sorted((HERE / "mixed_numbers").glob("*.py")):
        models = [
            build(script, folder / "kept", "--cpu", cpu, "--keep-guards"),
            build(script, folder / "removed", "--cpu", cpu),
        ]
        kept, removed = race(repeats, *([model, str(SHIFTING_SIZE)] for model in models))
        print(f"| {script.stem} | {kept:.3f} | {removed:.3f} | {kept / removed:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("comparison", choices=["jit", "shifting"])
    parser.add_argument("--cpu", choices=["baseline", "native"], default="baseline")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compare = against_jit if options.comparison == "jit" else shifting
        compare(Path(folder), options.repeats, options.cpu)


if __name__ == "__main__":
    main()
