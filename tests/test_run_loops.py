"""Loops that `stellate run` cuts out of their scopes. `--strict` has each one compiled."""

from pathlib import Path

import pytest
from running import assert_same, python, stellate, write


def test_variables_and_control_flow_in_functions(tmp_path):
    source = """
        import json
        count = 0
        def search(limit, wanted, *rest, SITE=1, **options):
            global count
            label = json.dumps(options)
            for i in range(limit):
                count += SITE
                if i % 2:
                    continue
                if i == wanted:
                    return "found", i
                if i > 6:
                    late = i
                    break
            else:
                print("exhausted", json.dumps(rest))
            try:
                return label, i, late
            except UnboundLocalError as error:
                return str(error)
        print(search(9, 4), search(3, -1, 1, a=2), search(20, -1), search(0, 0), count)

        def interrupted():
            total, scratch = 0, 5
            try:
                while total < 100:
                    total += 1.5
                    del scratch
                    assert total < 6, total
                    scratch = total
            except AssertionError as error:
                print(error, total)
            try:
                print(scratch)
            except NameError as error:
                print(error)
        interrupted()
    """
    assert_same(tmp_path, source, "--strict")


def test_closures_and_classes(tmp_path):
    source = """
        class Base:
            def rate(self):
                return 2
        class Model(Base):
            def __init__(self):
                self.__level = 0
            def advance(self, steps):
                __gain = 1
                for _ in range(steps):
                    __gain += 1
                    self.__level += super().rate() * __gain
                return self.__level, __gain
        print(Model().advance(4))

        def main():
            hits, getters = 0, []
            def hit():
                nonlocal hits
                hits += 1
            for k in range(3):
                hit()
                hits *= 2
                getters.append(lambda: k + hits)
            hit()
            print([get() for get in getters])
        main()
    """
    assert_same(tmp_path, source, "--strict")


def test_the_top_level_and_its_text(tmp_path):
    write(tmp_path, "table = []\nfor n in range(4): table.append(n * n)", "squares.py")
    source = '''
        for first in (1, 2): loop_ending = first
        import squares
        def scaled():
            return step * 10
        text, total, step = "", 0, 0
        if squares.table:
        \tfor step in squares.table:  # é
        \t\ttext += """{é}
          '\\\\ \\r kept as it is
        """
        \t\ttotal += (scaled() +
        1)
        \telse:
        \t\tprint("done")
        print(repr(text), total, step, loop_ending, squares.n, sorted(globals()))
    '''
    assert_same(tmp_path, source, "--strict")


@pytest.mark.parametrize("name", ["fib", "gillespie", "nqueens", "queue_network", "spider_1d"])
def test_the_benchmarks_print_what_python_prints(tmp_path, name):
    script = Path(__file__).parent.parent / "benchmarks" / "simulations" / f"{name}.py"
    done = stellate(tmp_path, "run", "--strict", script, "6")
    assert (done.stdout, done.returncode) == (python(tmp_path, script, "6").stdout, 0)
