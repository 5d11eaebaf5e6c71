"""The decorator, its errors, and where it finds source."""

import importlib
import inspect
import linecache
import os
import pickle
import subprocess
import sys
import traceback

import pytest

import stellate


@stellate.jit
def scaled(x, /, factor=2, *, shift=0):
    """Scale and shift."""
    return x * factor + shift


class Counter:
    def __init__(self):
        self.count = 0

    @stellate.jit
    def add(self, amount):
        self.count += amount
        return self

    @stellate.jit
    @classmethod
    def starting_at(cls, count):
        return cls().add(count)


def run_python(*arguments, **environment):
    command = [sys.executable, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_looks_like_the_function():
    assert (scaled.__name__, scaled.__doc__) == ("scaled", "Scale and shift.")
    assert inspect.signature(scaled) == inspect.signature(scaled.py_func)
    assert pickle.loads(pickle.dumps(scaled)) is scaled
    assert pickle.loads(pickle.dumps(stellate.jit(run_python))).py_func is run_python


def test_keywords_and_defaults():
    assert (scaled(3), scaled(3, shift=1), scaled(3, shift=1, factor=3)) == (6, 7, 10)
    with pytest.raises(TypeError, match=r"scaled\(\).*'size'"):
        scaled(3, size=1)


def test_methods():
    counter = Counter.starting_at(2)
    assert counter.add(3) is counter
    assert counter.count == 5


def test_bad_uses_of_the_decorator():
    with pytest.raises(TypeError, match="written in Python"):
        stellate.jit(len)
    with pytest.raises(TypeError, match="checks must be True or False"):
        stellate.jit(checks="no")


def test_a_callee_keeps_its_own_options():
    def square(n):
        return n * n

    unbounded = stellate.jit(square, bigint=True)
    assert stellate.jit(lambda n: unbounded(n) > 0)(2**40)
    with pytest.raises(OverflowError, match="bigint=True"):
        stellate.jit(lambda n: square(n) > 0)(2**40)


def test_compiling_does_not_run():
    counter = Counter()
    code = Counter.add.compile(counter, 3)
    assert counter.count == 0
    assert "define" in code.inspect("llvm")
    assert "stellate_entry" in code.inspect("asm")
    assert code.inspect("dot").startswith("digraph")
    assert "add" in code.inspect("ir")
    with pytest.raises(ValueError, match="choose"):
        code.inspect("c")


def test_a_refusal_has_fields_and_pickles():
    def inner(x):
        return os.getpid() + x

    with pytest.raises(stellate.CompileError) as caught:
        stellate.jit(lambda x: inner(x))(1)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line) == (__file__, inner.__code__.co_firstlineno + 1)
    assert str(error).startswith(f"error[{error.code}]")
    assert "stellate.python" in str(error)
    assert error.calls[-1].signature.endswith("inner(x: int)")


class Rejected(Exception):
    def __init__(self, limit):
        super().__init__("too many", limit)
        self.limit = limit


def ratio(a, b):
    return a / b


def checked_ratio(a, b):
    try:
        return ratio(a, b)
    except ZeroDivisionError as error:
        raise Rejected(a) from error


def test_a_traceback_names_the_users_lines():
    def outer(b):
        return 1 + ratio(1, b)

    with pytest.raises(ZeroDivisionError, match="division by zero") as caught:
        stellate.jit(outer)(0)
    frames = traceback.extract_tb(caught.value.__traceback__)[1:]
    assert [(frame.filename, frame.name, frame.line) for frame in frames] == [
        (__file__, "outer", "return 1 + ratio(1, b)"),
        (__file__, "ratio", "return a / b"),
    ]
    assert "return a / b" in str(caught.getrepr())


def test_an_exception_keeps_its_arguments_attributes_and_cause():
    with pytest.raises(Rejected) as caught:
        stellate.jit(checked_ratio)(7, 0)
    assert (caught.value.args, caught.value.limit) == (("too many", 7), 7)
    assert repr(caught.value.__cause__) == "ZeroDivisionError('division by zero')"


def test_exit_keeps_its_code():
    with pytest.raises(SystemExit) as caught:
        stellate.jit(lambda code: sys.exit(code))(3)
    assert caught.value.code == 3


def test_asserts_that_pytest_has_rewritten():
    @stellate.jit
    def positive(x):
        assert x > 0, "not positive"
        return x

    assert positive(1) == 1
    with pytest.raises(AssertionError, match="not positive"):
        positive(0)


def test_source_that_was_edited_after_loading(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setitem(sys.modules, "edited", None)
    del sys.modules["edited"]
    file = tmp_path / "edited.py"
    file.write_bytes(b"# coding: latin-1\r\ndef f():\r\n    return '\xe9'\r\n")
    module = importlib.import_module("edited")
    assert stellate.jit(module.f)() == "é"
    file.write_text("# changed\ndef f():\n    return 'new'\n")
    linecache.clearcache()
    with pytest.raises(stellate.CompileError, match="not the code that Python loaded"):
        stellate.jit(module.f)()
    assert stellate.jit(importlib.reload(module).f)() == "new"


def test_a_notebook_cell(monkeypatch):
    cell = "import math\ndef f(x):\n    return math.floor(x)\n"
    monkeypatch.setitem(linecache.cache, "<cell>", (0, None, cell.splitlines(True), "<cell>"))
    namespace = {}
    exec("import math", namespace)
    exec(compile(cell.replace("import math", ""), "<cell>", "exec"), namespace)
    assert stellate.jit(namespace["f"])(2.5) == 2


def test_no_source():
    with pytest.raises(stellate.CompileError, match="cannot find the source"):
        stellate.jit(eval("lambda: 1"))()


def test_a_command_has_source_and_numpy_is_not_imported():
    script = "import stellate, sys; print(stellate.jit(lambda x: [x])(2), 'numpy' in sys.modules)"
    assert run_python("-c", script) == "[2] False\n"


def test_disabling():
    script = "import stellate, os; print(stellate.jit(lambda: os.getpid() > 0)())"
    assert run_python("-c", script, STELLATE_DISABLE="1") == "True\n"


def test_the_command_line():
    assert run_python("-m", "stellate", "--version") == f"stellate {stellate.__version__}\n"
    assert "usage: stellate" in run_python("-m", "stellate", "--help")
