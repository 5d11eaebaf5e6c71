"""Compiled code is never stale, and is not compiled again without need."""

import cmath
import math
import random
import sys

import numpy as np
import pytest

import stellate

SCALE = 2.0
PLOT = False


class Body:
    drag = 0.5

    def __init__(self, speed):
        self.speed = speed

    def force(self, factor=1.0):
        return -self.drag * self.speed * factor * SCALE


class Heavy:
    def force(self):
        return 100.0


class Probe(Body):
    pass


def push(body):
    return body.force()


@pytest.fixture
def compiled():
    function = stellate.jit(push)
    assert function(Probe(3.0)) == -3.0
    return function


CHANGES = {
    "global": lambda patch: patch.setitem(globals(), "SCALE", 7),
    "class attribute": lambda patch: patch.setattr(Body, "drag", 0.25),
    "override": lambda patch: patch.setattr(Probe, "drag", 4.0, raising=False),
    "method": lambda patch: patch.setattr(Body, "force", Heavy.force),
    "default": lambda patch: patch.setattr(Body.force, "__defaults__", (3.0,)),
    "code": lambda patch: patch.setattr(Body.force, "__code__", (lambda s, f: f).__code__),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_to_the_program_is_seen(compiled, monkeypatch, change):
    CHANGES[change](monkeypatch)
    assert compiled(Probe(3.0)) == push(Probe(3.0)) != -3.0
    monkeypatch.undo()
    assert compiled(Probe(3.0)) == -3.0


def test_new_bases_are_seen(compiled):
    class Changing(Body):
        pass

    assert compiled(Changing(3.0)) == -3.0
    Changing.__bases__ = (Heavy, Body)
    assert compiled(Changing(3.0)) == 100.0


def test_an_attribute_that_shadows_the_class_is_seen(compiled):
    slick, stuck = Probe(3.0), Probe(3.0)
    slick.drag = 0
    stuck.force = lambda: 1.5
    assert (compiled(slick), compiled(stuck)) == (0.0, 1.5)


def test_a_missing_attribute_is_seen():
    compiled, broken = stellate.jit(lambda bodies: bodies[-1].speed), Probe(1.0)
    assert compiled([Probe(2.0), broken]) == 1.0
    del broken.speed
    with pytest.raises(AttributeError, match="speed"):
        compiled([Probe(2.0), broken])


def test_each_type_of_argument_gets_its_own_code():
    double = stellate.jit(lambda x: x + x)
    values = [2, 2.0, True, np.float64(2), "ab", 2**70, (1,)]
    for value in values * 2:
        assert repr(double(value)) == repr(value + value)
    assert double._compilations == len(values)


def test_new_aliasing_is_seen():
    @stellate.jit
    def transfer(source, target):
        target.append(1)
        return len(source)

    shared = [0]
    assert (transfer([0], [0]), transfer(shared, shared)) == (1, 2)


def test_names_are_resolved_to_objects(monkeypatch):
    root = stellate.jit(lambda x: math.sqrt(abs(x)))
    assert root(-4.0) == 2.0
    monkeypatch.setattr(math, "sqrt", cmath.sqrt)
    assert repr(root(-4.0)) == "(2+0j)"
    monkeypatch.setitem(globals(), "abs", lambda x: x)
    assert root(-4.0) == 2j


def test_a_patched_method_of_the_library_is_the_users(monkeypatch):
    draw = stellate.jit(lambda rng: rng.uniform(1.0, 2.0))
    assert draw(random.Random(1)) == random.Random(1).uniform(1.0, 2.0)
    monkeypatch.setattr(random.Random, "uniform", lambda self, low, high: -low)
    assert draw(random.Random(1)) == -1.0


def test_a_sweep_does_not_compile_for_each_value(compiled, monkeypatch):
    for step in range(6):
        monkeypatch.setitem(globals(), "SCALE", step + 0.5)
        monkeypatch.setattr(Body, "drag", step + 0.25)
        assert compiled(Probe(float(step))) == push(Probe(float(step)))
    assert compiled._compilations == 2


def test_a_sweep_over_sizes_does_not_compile_for_each():
    total = stellate.jit(lambda values, array: sum(values) + len(array))
    for size in range(1, 7):
        assert total([1] * size, np.zeros(size)) == 2 * size
    assert total._compilations == 2


def test_a_fresh_closure_does_not_compile_again():
    apply = stellate.jit(lambda function: function(2.0))
    for k in range(3):
        assert apply(lambda x, k=k: x * k + len(CHANGES)) == 2.0 * k + len(CHANGES)
    assert apply._compilations == 1


def test_a_misfit_found_late_changes_nothing():
    @stellate.jit
    def accelerate(bodies):
        for body in bodies:
            body.speed += 1

    accelerate([Body(1)])
    bodies = [Body(1), Body(2), Body(0.5)]
    accelerate(bodies)
    assert [body.speed for body in bodies] == [2, 3, 1.5]


def test_unsupported_code_behind_a_false_setting_is_pruned(monkeypatch):
    @stellate.jit
    def run(steps, plot_every, mode):
        if PLOT or plot_every or mode == "plot":
            sys.setprofile(None)
        return steps + 1

    assert [run(steps, 0, "quiet") for steps in range(5)] == [1, 2, 3, 4, 5]
    assert run._compilations == 2
    with pytest.raises(stellate.CompileError, match="setprofile"):
        run(1, 10, "quiet")
    monkeypatch.setitem(globals(), "PLOT", True)
    with pytest.raises(stellate.CompileError, match="setprofile"):
        run(1, 0, "quiet")
