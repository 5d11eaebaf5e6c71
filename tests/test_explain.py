"""`explain` and the map for `perf`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import stellate


class Link:
    def __init__(self, rest):
        self.rest = rest


def walk(table, steps):
    spare = Link(None)
    chain, at = None, 0
    for _ in range(steps):
        at = table[at]
        chain = Link(chain)  # <b>kept & linked</b>
    return chain, spare


def explained(function, *args):
    return stellate.jit(function).compile(*args).explain()


def notes_under(report, source):
    lines = str(report).splitlines()
    after = lines[next(at for at, line in enumerate(lines) if source in line) + 1 :]
    count = next(at for at, line in enumerate(after) if not line.startswith("      |"))
    return "\n".join(after[:count])


def test_lines_show_their_types_and_their_costs_in_loops():
    report = explained(walk, list(range(100)), 1000)
    assert "at: int" in notes_under(report, "at = table[at]")
    assert "in a loop: checks for IndexError" in notes_under(report, "at = table[at]")
    assert "allocates Link" in notes_under(report, "chain = Link(chain)")
    assert "allocates" not in notes_under(report, "spare = Link(None)")


def test_calls_into_python_stand_out():
    tell = stellate.python(lambda step: None)

    def run(steps):
        for step in range(steps):
            tell(step)
        return steps

    assert "calls into Python" in notes_under(explained(run, 1000), "tell(step)")


def test_html_escapes_the_source():
    html = explained(walk, [0], 1)._repr_html_()
    assert "&lt;b&gt;kept &amp; linked&lt;/b&gt;" in html
    assert "<b>" not in html


PROFILED = """
import os, stellate
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)
stellate.jit(fib)(10)
print(os.getpid())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="perf runs on Linux")
def test_perf_learns_the_names_of_functions(tmp_path):
    script = tmp_path / "profiled.py"
    script.write_text(PROFILED)
    environment = {**os.environ, "STELLATE_PERF": "1"}
    process = int(subprocess.check_output([sys.executable, script], env=environment))
    symbols = Path(f"/tmp/perf-{process}.map")
    names = [line.split(" ", 2)[2] for line in symbols.read_text().splitlines()]
    symbols.unlink()
    assert any(name.startswith("py.fib.") for name in names), names
