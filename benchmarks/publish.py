"""Time the simulations under every engine, and put the table and the chart in docs/performance.md.

It measures as race.py does, and adds `checks=False` and CPython. CPython would take too long at the
full size, so it is compared with C at the small one.
"""

import argparse
import math
import os
import platform
import re
import runpy
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import race
from chart import dot_plot

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "performance.md"
GENERATED = re.compile(r"(?<=<!-- make bench -->\n).*?(?=<!-- end -->)", re.DOTALL)
UNCHECKED_DRIVER = race.DRIVER.replace("stellate.jit(run)", "stellate.jit(run, checks=False)")
MEAN = "geometric mean"

# Each column's format. Times relative to C come first.
RELATIVE = {"Stellate": ".2f", "checks=False": ".2f", "Numba": ".2f", "CPython": ".0f"}
COLUMNS = {"C (s)": ".3f", **RELATIVE, "First call (s)": ".3f", "Numba's first (s)": ".2f"}

Row = dict[str, float]


def compilers() -> list[str]:
    found = [name for name in race.C_COMPILERS if shutil.which(name)]
    return [name for name in found if name != "clang" or "clang-22" not in found]


def time_c(program: Path, sizes: list[int], repeat: int) -> list[tuple[float, str]]:
    """For each size, the seconds and the output of the faster compiler's build."""
    with tempfile.TemporaryDirectory() as folder:
        binaries = [str(Path(folder, compiler)) for compiler in compilers()]
        for compiler, binary in zip(compilers(), binaries, strict=True):
            source = program.with_suffix(".c")
            subprocess.run([compiler, *race.C_FLAGS, source, "-o", binary, "-lm"], check=True)
        runs = [[race.measure([b, str(size)], repeat) for b in binaries] for size in sizes]
    return [min((figures["seconds"], output) for figures, output in row) for row in runs]


def measure(program: Path, repeat: int) -> Row:
    constants = runpy.run_path(str(program))
    sizes = [constants["SIZE"], constants["SMALL"]]
    (seconds, expected), (small_seconds, small_expected) = time_c(program, sizes, repeat)
    unchecked = [sys.executable, "-c", UNCHECKED_DRIVER, str(program), "stellate"]
    runs = {
        "Stellate": race.drive(program, "stellate", repeat),
        "checks=False": race.measure(unchecked, repeat),
        "Numba": race.drive(program.with_name(f"{program.stem}_numba.py"), "numba", repeat),
    }
    plain, plain_output = race.measure([sys.executable, str(program), str(sizes[1])], 1)
    agreement = {
        "Stellate": runs["Stellate"][1] == expected,
        "checks=False": runs["checks=False"][1] == expected,
        "CPython": plain_output == small_expected,
    }
    if differing := [engine for engine, agrees in agreement.items() if not agrees]:
        raise race.Failed(f"{program.stem}: the output of {differing[0]} differs from C's")
    return {
        "C (s)": seconds,
        **{engine: figures["seconds"] / seconds for engine, (figures, _) in runs.items()},
        "CPython": plain["seconds"] / small_seconds,
        "First call (s)": runs["Stellate"][0]["first"],
        "Numba's first (s)": runs["Numba"][0]["first"],
    }


def table_row(name: str, row: Row) -> str:
    cells = [name, *(format(row[column], spec) for column, spec in COLUMNS.items())]
    return table_line([f"**{cell}**" for cell in cells] if name == MEAN else cells)


def table_line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table_head() -> Iterator[str]:
    yield table_line(["Program", *COLUMNS])
    yield "|---|" + "--:|" * len(COLUMNS)


def circumstances(repeat: int) -> str:
    processor = platform.processor() or platform.machine()
    if (cpuinfo := Path("/proc/cpuinfo")).exists():
        model = re.search(r"model name\s*: (.*)", cpuinfo.read_text())
        processor = model[1] if model else processor
    tools = [f"CPython {platform.python_version()}"]
    tools += [f"{package} {version(package)}" for package in ("llvmlite", "numba", "numpy")]
    for compiler in compilers():
        number = subprocess.check_output([compiler, "-dumpversion"], text=True).strip()
        tools.append(f"{compiler.partition('-')[0]} {number}")
    machine = f"{processor} with {os.cpu_count()} cores, under {platform.system()}"
    return f"Best of {repeat} runs on {machine}.\n{', '.join(tools)}."


def publish(rows: dict[str, Row], repeat: int) -> None:
    lines = [*table_head(), *(table_row(name, row) for name, row in rows.items())]
    section = "\n".join([*lines, "", circumstances(repeat), ""])
    PAGE.write_text(GENERATED.sub(lambda _: section, PAGE.read_text("utf-8")), "utf-8")
    points = {name: {engine: row[engine] for engine in RELATIVE} for name, row in rows.items()}
    PAGE.with_suffix(".svg").write_text(dot_plot(points), "utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="time only these, and leave the docs alone")
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--mean", type=float, default=math.inf, help="fail above this mean ratio")
    options = parser.parse_args()
    names = options.names or sorted(twin.stem for twin in HERE.glob("simulations/*.c"))
    print(*table_head(), sep="\n")
    rows = {}
    for name in names:
        rows[name] = measure(HERE / "simulations" / f"{name}.py", options.repeat)
        print(table_row(name, rows[name]), flush=True)
    rows[MEAN] = {key: statistics.geometric_mean(r[key] for r in rows.values()) for key in COLUMNS}
    print(table_row(MEAN, rows[MEAN]))
    if not options.names:
        publish(rows, options.repeat)
    return int(rows[MEAN]["Stellate"] > options.mean)


if __name__ == "__main__":
    sys.exit(main())
