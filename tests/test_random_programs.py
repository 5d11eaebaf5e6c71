"""A few random programs behave as under CPython. `tools/fuzz_python.py` tries many more."""

import pytest
from differential import difference
from random_programs import is_allowed, program


@pytest.mark.parametrize("seed", range(8))
def test_same_as_cpython(seed, tmp_path):
    path = tmp_path / "random_program.py"
    path.write_text(program(seed), encoding="utf-8")
    problem = difference(path, "case_random")
    assert problem is None or is_allowed(problem), problem
