"""`stellate.verify`."""

import itertools
import random

import numpy as np
import pytest

import stellate

CLOCK = 0


class Cell:
    born = 0
    ids = itertools.count(1)

    def __init__(self, mass):
        Cell.born += 1
        self.id = next(Cell.ids)
        self.mass = mass
        self.children = []


def grow(cell, field, seen):
    global CLOCK
    CLOCK += 1
    cell.children.append(Cell(random.random()))
    field[1] += cell.children[-1].mass
    seen.add(len(seen) * 8)
    return cell.children[-1], list(seen)


def test_it_leaves_the_state_of_one_run():
    cell, field, seen = Cell(1.0), np.zeros(3), {1, 2}
    born, clock = Cell.born, CLOCK
    random.seed(3)
    child, _ = stellate.verify(stellate.jit(grow), cell, field, seen=seen)
    twin = random.Random(3)
    assert cell.children == [child]
    assert child.mass == field[1] == twin.random()
    assert (Cell.born - born, CLOCK - clock, child.id - cell.id) == (1, 1, 1)
    assert (seen, random.random()) == ({1, 2, 16}, twin.random())


def test_the_same_exception_is_raised_again():
    def fail(log):
        log.append(1)
        return log[5]

    log = [0]
    with pytest.raises(IndexError):
        stellate.verify(fail, log)
    assert log == [0, 1]


def differing(interpreted, compiled):
    """A function with a side effect that `verify` cannot undo, so its two calls differ."""
    return stellate.python(iter([interpreted, compiled]).__next__, returns=float, isolated=True)


def set_mass(cell, field, source):
    cell.children[0].mass = source()


def set_element(cell, field, source):
    field[1, 0] = source()


def set_global(cell, field, source):
    global CLOCK
    CLOCK = source()


def alias(cell, field, source):
    return [cell.children if source() else [cell.children[0]]]


@pytest.mark.parametrize(
    ("function", "values", "message"),
    [
        (set_mass, (0.0, -0.0), "cell.children[0].mass is 0.0 in the interpreter, and -0.0"),
        (set_element, (1.0, 2.0), "field[1, 0] is np.float64(1.0) in the interpreter"),
        (set_global, (1.0, 2.0), "CLOCK is 1.0 in the interpreter, and 2.0 compiled"),
        (alias, (1.0, 0.0), "result[0] is one list in the interpreter, and another"),
    ],
)
def test_it_names_the_first_difference(function, values, message, monkeypatch):
    monkeypatch.setitem(globals(), "CLOCK", 0)
    cell = Cell(1.0)
    cell.children.append(Cell(2.0))
    with pytest.raises(AssertionError) as caught:
        stellate.verify(function, cell, np.zeros((2, 2)), differing(*values))
    assert message in str(caught.value)


def test_it_reports_an_overflow_that_only_compiled_code_has():
    with pytest.raises(AssertionError, match=r"the exception is None .* OverflowError"):
        stellate.verify(lambda n: n * n, 2**40)
