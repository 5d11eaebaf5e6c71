"""Every case in `cases/`, and every benchmark at its small size, behaves as under CPython."""

from pathlib import Path

import pytest
from differential import PROGRAM, cases_in, difference

TESTS = Path(__file__).parent
CASES = [
    pytest.param(path, case, id=f"{path.stem}-{case.removeprefix('case_')}")
    for path in sorted(TESTS.glob("cases/*.py"))
    for case in cases_in(path)
]
BENCHMARKS = [
    pytest.param(path, PROGRAM, id=f"benchmark-{path.stem}")
    for path in sorted(TESTS.parent.glob("benchmarks/simulations/*.py"))
    if not path.stem.endswith("_numba")
]


@pytest.mark.parametrize(("path", "case"), CASES + BENCHMARKS)
def test_same_as_cpython(path, case):
    if problem := difference(path, case):
        pytest.fail(problem, pytrace=False)
