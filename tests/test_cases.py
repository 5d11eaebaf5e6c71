"""Every case, program and benchmark behaves as under CPython; the last two at their small size."""

from pathlib import Path

import pytest
from differential import PROGRAM, cases_in, difference

TESTS = Path(__file__).parent
CASES = [
    pytest.param(path, case, id=f"{path.stem}-{case.removeprefix('case_')}")
    for path in sorted(TESTS.glob("cases/*.py"))
    for case in cases_in(path)
]
FOLDERS = {
    "program": TESTS / "programs",
    "example": TESTS.parent / "examples/simulations",
    "benchmark": TESTS.parent / "benchmarks/simulations",
}
PROGRAMS = [
    pytest.param(path, PROGRAM, id=f"{kind}-{path.stem}")
    for kind, folder in FOLDERS.items()
    for path in sorted(folder.glob("*.py"))
    if not path.stem.endswith("_numba")
]


@pytest.mark.parametrize(("path", "case"), CASES + PROGRAMS)
def test_same_as_cpython(path, case):
    if problem := difference(path, case):
        pytest.fail(problem, pytrace=False)
