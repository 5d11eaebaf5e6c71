"""`stellate run` as a stand-in for `python`, its notes, and `stellate explain`."""

import signal

import pytest
from running import assert_same, python, stellate, write

FOREIGN_LOOP = """
    import zlib
    total = 0
    print("before")
    for i in range(3):
        total += zlib.crc32(b"x", i)
    print(total)
"""


def test_the_script_finds_what_python_gives_it(tmp_path):
    write(tmp_path, "NAME = 'my own queue'", "queue.py")
    write(tmp_path, "NAME = 'my own argparse'", "argparse.py")
    source = """
        '''Documented.'''
        import argparse, pickle, queue, sys
        class Point: pass
        def documented():
            'Also documented.'
            return list(locals()), len([])
        total = 0
        for line in range(int(input())):
            total += line
        print(sys.argv, sys.path[0], __name__, __file__, __doc__, __spec__, __package__)
        print(sorted(globals()), total, sys.stdin.read(), queue.NAME, argparse.NAME)
        print(type(pickle.loads(pickle.dumps(Point()))), documented.__doc__, documented())
        sys.exit(3)
    """
    (tmp_path / "elsewhere").mkdir()
    write(tmp_path, source)
    arguments = ["../script.py", "--quiet", "--", "-h", "a b"]
    expected = python(tmp_path / "elsewhere", *arguments, stdin="5\nrest")
    actual = stellate(tmp_path / "elsewhere", "run", "--strict", *arguments, stdin="5\nrest")
    assert (actual.stdout, actual.stderr, actual.returncode) == (expected.stdout, "", 3)


@pytest.mark.parametrize("option", ["--quiet", "--strict"])
def test_tracebacks_have_only_the_users_frames(tmp_path, option):
    write(tmp_path, "def share(n):\n    return 12 // n", "helpers.py")
    source = """
        import traceback
        from helpers import share
        def shares(n):
            total = 0
            while True:
                total += share(n)
                n -= 1
        def sink(n):
            return share(n) if n == 0 else sink(n - 1)
        try:
            shares(3)
        except ZeroDivisionError:
            traceback.print_exc()
        try:
            sink(2)
        except ZeroDivisionError:
            for i in range(2, -1, -1):
                share(i)
    """
    assert "During handling" in assert_same(tmp_path, source, option).stderr


@pytest.mark.parametrize(
    ("statement", "status"),
    [("sys.exit('failed')", 1), ("sys.exit(4)", 4), ("raise KeyboardInterrupt", -signal.SIGINT)],
)
def test_a_compiled_loop_can_end_the_script(tmp_path, statement, status):
    source = f"""
        import atexit, sys
        atexit.register(lambda: print("reached", i))
        for i in range(9):
            if i == 4:
                {statement}
    """
    assert assert_same(tmp_path, source, "--strict").returncode == status


def test_iterators_notice_no_hooks(tmp_path):
    source = """
        class Cursor:
            left = 2
            def __next__(self):
                self.left -= 1
                if self.left < 0:
                    raise StopIteration
                return self.left
        class Rows:
            def __iter__(self):
                print("opened")
                return Cursor()
        def noisy():
            try:
                yield 1
            finally:
                print("closed")
        def main():
            for row in Rows():
                print(row)
            for item in noisy():
                break
            print("after")
        main()
        for item in 5:
            pass
    """
    assert_same(tmp_path, source, "--quiet")


def test_a_missing_file_is_reported(tmp_path):
    for command in ("run", "explain"):
        done = stellate(tmp_path, command, "absent.py")
        assert done.stderr == "stellate: cannot open 'absent.py': No such file or directory\n"
        assert done.returncode == 2


def test_a_syntax_error_is_shown_as_python_shows_it(tmp_path):
    done = assert_same(tmp_path, "print('early')\nfor x in range(3)\n    pass", "--quiet")
    assert "SyntaxError" in done.stderr
    assert done.returncode == 1


def test_short_loops_are_named_and_llvm_stays_unloaded(tmp_path):
    source = """
        import sys
        for i in range(3):
            for j in range(3):
                pass
        print("llvmlite.binding" in sys.modules)
    """
    write(tmp_path, source)
    done = stellate(tmp_path, "run", "script.py")
    assert done.stdout == "False\n"
    assert done.stderr.splitlines()[1:] == ["  script.py:2: too short to repay compiling"]


def test_strict_ends_the_script_at_a_loop_that_cannot_be_compiled(tmp_path):
    write(tmp_path, FOREIGN_LOOP)
    done = stellate(tmp_path, "run", "--strict", "script.py")
    assert (done.stdout, done.returncode) == ("before\n", 1)
    assert done.stderr.startswith("stellate: error: cannot compile the loop at script.py:4\n")
    assert "script.py:5" in done.stderr


def test_strict_fails_even_if_the_script_catches_everything(tmp_path):
    write(tmp_path, "import zlib\ntry:\n for i in [1]: zlib.crc32(b'x', i)\nexcept: pass")
    assert stellate(tmp_path, "run", "--strict", "script.py").returncode == 1


def test_loops_that_share_objects_with_a_thread_stay_interpreted(tmp_path):
    source = """
        import threading
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        for i in range(3):
            pass
    """
    write(tmp_path, source)
    assert "another thread" in stellate(tmp_path, "run", "--strict", "script.py").stderr


def test_ints_are_unbounded_unless_the_user_opts_out(tmp_path):
    source = """
        x = 1
        try:
            for i in range(50):
                x *= 7
        except OverflowError as error:
            print(error)
        print(x)
    """
    assert assert_same(tmp_path, source, "--strict").stdout == f"{7**50}\n"
    assert "64 bits" in stellate(tmp_path, "run", "--strict", "--int64", "script.py").stdout


def test_explain_reports_types_and_refusals_on_the_users_lines(tmp_path):
    write(tmp_path, FOREIGN_LOOP + "    for k in range(4):\n        total += k / 2\n")
    done = stellate(tmp_path, "explain", "script.py")
    assert "Did not compile the loop at script.py:4" in done.stdout
    assert "Compiled the loop at script.py:7" in done.stdout
    assert "8 |         total += k / 2\n" in done.stdout
    assert "total: float" in done.stdout
    assert "loop_" not in done.stdout
    assert done.returncode == 0


def test_a_hot_loop_without_hooks_is_named_and_fails_a_strict_run(tmp_path):
    source = """
        def main():
            for i in range(10**7):
                pass
            print(locals())
        main()
    """
    write(tmp_path, source)
    done = stellate(tmp_path, "run", "--strict", "script.py")
    assert (done.stdout, done.returncode) == ("{'i': 9999999}\n", 1)
    assert done.stderr.endswith("script.py:2\n`main` inspects its own variables\n")
