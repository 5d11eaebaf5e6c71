"""Runs random programs under CPython and Stellate, and shrinks those on which the two differ."""

import argparse
import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from differential import difference
from random_programs import is_allowed, program

# Deleting a definition leads to these, which are no longer the failure that we began with.
BROKEN_PROGRAM = re.compile(r"CPython: (NameError|UnboundLocalError|AttributeError|TypeError)")


def problem_with(source: str) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "random_program.py")
        path.write_text(source, encoding="utf-8")
        os.environ["STELLATE_CACHE_DIR"] = folder
        problem: str | None = difference(path, "case_random")
    return problem


def symptom(problem: str | None) -> str:
    """A summary that stays the same while a program shrinks."""
    if problem is None:
        return "same"
    if is_allowed(problem):
        return "allowed"
    if BROKEN_PROGRAM.search(problem):
        return "broken program"
    headline = re.search(r"error\[.*|PanicException.*", problem)
    return re.sub(r"\d+", "N", headline[0] if headline else problem.splitlines()[0])


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def smaller(lines: list[str], start: int) -> Iterator[list[str]]:
    """The program without the clause that starts at a line, or with its body in its place."""
    depth = indentation(lines[start])
    after = (at for at in range(start + 1, len(lines)) if indentation(lines[at]) <= depth)
    end = next(after, len(lines))
    rest = end
    while rest < len(lines) and (
        indentation(lines[rest]) > depth
        or (indentation(lines[rest]) == depth and re.match(r" *(el|except|finally)", lines[rest]))
    ):
        rest += 1
    yield lines[:start] + lines[rest:]
    if end > start + 1 and depth > 0:
        yield lines[:start] + [line[4:] for line in lines[start + 1 : end]] + lines[rest:]


def is_valid(source: str) -> bool:
    try:
        compile(source, "<random>", "exec")
    except SyntaxError:
        return False
    return "def case_random" in source


def shrink(source: str, still_fails: Callable[[str], bool]) -> str:
    lines, size = source.splitlines(), None
    while len(lines) != size:
        size, at = len(lines), 0
        while at < len(lines):
            texts = ("\n".join(candidate) + "\n" for candidate in smaller(lines, at))
            if found := next(
                (text for text in texts if is_valid(text) and still_fails(text)), None
            ):
                lines = found.splitlines()
            else:
                at += 1
    return "\n".join(lines) + "\n"


def save(seed: int, source: str, kind: str, folder: Path, *, shrinks: bool) -> Path:
    if shrinks:
        source = shrink(source, lambda text: symptom(problem_with(text)) == kind)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"seed_{seed}.py"
    path.write_text(source, encoding="utf-8")
    return path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--start", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--shrink", action="store_true", help="shrink the first of each failure")
    parser.add_argument("--out", type=Path, default=Path("target/fuzz"), help="where failures go")
    options = parser.parse_args()
    tally: Counter[str] = Counter()
    for seed in range(options.start, options.start + options.count):
        source = program(seed)
        kind = symptom(problem_with(source))
        tally[kind] += 1
        if kind not in ("same", "allowed"):
            shrinks = options.shrink and tally[kind] == 1
            print(f"{save(seed, source, kind, options.out, shrinks=shrinks)}: {kind}", flush=True)
    print(*(f"{count:5} {kind}" for kind, count in tally.most_common()), sep="\n")
    return int(tally["same"] + tally["allowed"] < options.count)


if __name__ == "__main__":
    sys.exit(main())
