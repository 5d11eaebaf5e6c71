"""What surrounds the compiler: the examples, the generated reference and the runtime's archive."""

import importlib.resources
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def output_of(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_demo_agrees_with_cpython():
    output = output_of(sys.executable, ROOT / "examples/kinetic_monte_carlo.py", "5000")
    assert "The results are identical." in output


def test_the_reference_is_current():
    generated = output_of(sys.executable, ROOT / "tools/reference.py")
    is_current = generated == (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert is_current, "run `make reference`"


def test_the_runtime_links_without_python(tmp_path):
    package = importlib.resources.files("stellate")
    archive = package / "libstellate_runtime.a"
    if Path(str(package)).is_relative_to(ROOT / "python") and not archive.is_file():
        pytest.skip("only a wheel has the archive")
    source, program = tmp_path / "main.c", tmp_path / "main"
    source.write_text(LINKED_PROGRAM)
    output_of("cc", source, archive, "-lm", "-lpthread", "-ldl", "-o", program)
    assert output_of(program) == "24\n"


LINKED_PROGRAM = r"""
#include <stdio.h>

double stellate_lanczos_gamma(double);
void stellate_refill(void);

int main(void) {
    /* Referring to the allocator pulls in the collector too. */
    void (*volatile allocator)(void) = stellate_refill;
    printf("%g\n", stellate_lanczos_gamma(5.0));
    return allocator == NULL;
}
"""
