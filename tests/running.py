"""Runs scripts under Python and under the command line, for the tests of `stellate run`."""

import subprocess
import sys
import textwrap


def write(folder, source, name="script.py"):
    (folder / name).write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8")


def python(folder, *arguments, stdin=""):
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=False,
    )


def stellate(folder, *arguments, stdin=""):
    return python(folder, "-m", "stellate", *arguments, stdin=stdin)


def without_carets(text):
    """Compiled code knows the line of an error, but not its columns."""
    return [line for line in text.splitlines() if line.strip(" ^~")]


def assert_same(folder, source, option, *arguments, stdin=""):
    """Check that the script does under `run` what it does under Python, and give that run."""
    write(folder, source)
    expected = python(folder, "script.py", *arguments, stdin=stdin)
    actual = stellate(folder, "run", option, "script.py", *arguments, stdin=stdin)
    assert without_carets(actual.stderr) == without_carets(expected.stderr)
    assert actual.stdout == expected.stdout
    assert actual.returncode == expected.returncode
    return actual
