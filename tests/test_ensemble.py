"""Ensembles on threads: exactness, privacy, random streams and failures."""

import collections
import copy
import ctypes
import dataclasses
import enum
import itertools
import os
import random
import re
import runpy
import signal
import threading
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import stellate

STEPS = 0
HISTORY = [0.5]
FIELD = np.zeros(4)
NOTHING = object()


class Phase(enum.Enum):
    COLD = 1
    HOT = 2


@dataclasses.dataclass
class Walker:
    created = 0

    rate: float
    trail: list = dataclasses.field(default_factory=lambda: [0.0])
    visits: collections.Counter = dataclasses.field(default_factory=collections.Counter)
    phase: Phase = Phase.COLD

    def hop(self):
        global STEPS
        STEPS += 1
        Walker.created += 1
        self.trail.append(self.trail[-1] + random.gauss(0, self.rate) + np.random.normal())
        self.visits[int(self.trail[-1])] += 1
        self.phase = Phase.HOT


@stellate.jit
def walk(walker, steps):
    for _ in range(steps):
        walker.hop()
    HISTORY.append(random.random())
    FIELD[steps % 4] += np.random.random()
    return walker, STEPS, Walker.created, HISTORY, FIELD.tolist()


def replayed(function, params, seed, start=0):
    """What CPython gives for each run, from the same starting state."""
    global STEPS, HISTORY, FIELD
    results = []
    for index, arguments in enumerate(params, start):
        before = STEPS, HISTORY, FIELD, Walker.created
        HISTORY, FIELD = HISTORY.copy(), FIELD.copy()
        stellate.seed_run(seed, index)
        results.append(function.py_func(*copy.deepcopy(arguments)))
        STEPS, HISTORY, FIELD, Walker.created = before
    return results


@pytest.mark.parametrize("seed", [0, 7, 2**32, 2**200 + 5])
@pytest.mark.parametrize("index", [0, 3, 2**40])
def test_the_streams_come_from_a_seed_sequence(seed, index):
    words = np.random.SeedSequence(seed, spawn_key=(index,)).generate_state(8)
    stellate.seed_run(seed, index)
    assert np.random.random() == np.random.RandomState(words[4:]).random_sample()
    assert random.random() == random.Random(int.from_bytes(words[:4], "little")).random()


@pytest.mark.parametrize("workers", [1, 2, 5])
def test_runs_are_private_and_give_what_cpython_gives(workers):
    walker = Walker(0.5)
    params = [(walker, steps) for steps in range(1, 40)]
    expected = replayed(walk, params, seed=11, start=100)
    random.gauss(0, 1)
    streams = random.getstate(), repr(np.random.get_state())
    assert stellate.ensemble(walk, iter(params), seed=11, start=100, workers=workers) == expected
    assert (walker, STEPS, HISTORY, Walker.created) == (Walker(0.5), 0, [0.5], 0)
    assert not FIELD.any()
    assert streams == (random.getstate(), repr(np.random.get_state()))
    assert walk._compilations == 1


class Grid:
    def __init__(self, table):
        self.state = np.zeros((2, 3))
        self.row = self.state[1]
        self.backwards = self.row[::-1]
        self.layers = [np.zeros(2), np.zeros(2)]
        self.table = table
        self.unused = [self, NOTHING, threading.Lock()]

    @stellate.jit
    def relax(self, amount):
        self.row[0] += amount + self.table[5] + (self.table[:4].reshape(2, 2) @ np.ones(2))[0]
        for layer in self.layers:
            layer += self.backwards[2]
        return self, self.row, self.table[3:]


def test_written_arrays_are_private_and_others_are_shared():
    grid = Grid(np.arange(10.0))
    results = stellate.ensemble(grid.relax, [(1.0,), (2.0,)], seed=0)
    for total, (twin, row, tail) in zip([7.0, 8.0], results, strict=True):
        assert twin.state.tolist() == [[0, 0, 0], [total, 0, 0]]
        assert [layer.tolist() for layer in twin.layers] == [[total, total]] * 2
        assert twin.row is row
        assert np.shares_memory(twin.backwards, row)
        assert twin.table is grid.table
        assert np.shares_memory(tail, grid.table)
        assert twin.unused == [twin, *grid.unused[1:]]
    assert not grid.state.any()
    assert not np.any(grid.layers)


def deepest(array, depth):
    return deepest(array[::-1], depth - 1) if depth else array


def handed_on(*arrays):
    yield from arrays


@stellate.jit
def write_indirectly(swapped, spare, keyed, captured, output, ordered, either, recursed, yielded):
    for _ in range(len(swapped)):
        swapped, spare = spare, swapped
        swapped[0] += 1
    {"key": keyed}["key"][0] = 9.0
    (lambda: captured.fill(9.0))()
    np.add(output, 1.0, out=output)
    ordered.sort()
    for item in [1, either]:
        if not isinstance(item, int):
            item[0] = 9.0
    deepest(recursed, len(recursed))[0] = 9.0
    for array in handed_on(yielded):
        np.random.shuffle(array)
    return [array.tolist() for array in (swapped, keyed, captured, output, ordered, yielded)]


def test_no_way_of_writing_reaches_the_original_array():
    arrays = [np.array([3.0, 2.0, 1.0]) for _ in range(9)]
    params = [arrays] * 4
    assert stellate.ensemble(write_indirectly, params, seed=1) == replayed(
        write_indirectly, params, seed=1
    )
    assert [array.tolist() for array in arrays] == [[3.0, 2.0, 1.0]] * 9


@stellate.jit
def draw(rng):
    return rng.random()


@pytest.mark.parametrize("make", [random.Random, np.random.default_rng, np.random.RandomState])
def test_generators_are_private_and_never_shared(make):
    generators = [make(seed) for seed in range(5)]
    expected = [make(seed).random() for seed in range(5)]
    assert stellate.ensemble(draw, zip(generators), seed=0) == expected
    assert [generator.random() for generator in generators] == expected
    for params in ([(make(1),)] * 2, [(make(1),), (make(1),)]):
        with pytest.raises(ValueError, match="runs 0 and 1 would draw the same numbers"):
            stellate.ensemble(draw, params, seed=0)


def test_a_returned_generator_has_moved_on():
    def advance(rng):
        return rng.random(), rng

    reference = np.random.default_rng(3)
    [(first, rng)] = stellate.ensemble(advance, [(np.random.default_rng(3),)], seed=0)
    assert [first, rng.random()] == reference.random(2).tolist()


def test_a_generator_that_moves_on_between_runs_is_not_shared():
    rng = random.Random(1)
    params = ((rng,) for _ in range(3) if rng.random())
    with pytest.raises(ValueError, match="would draw the same numbers"):
        stellate.ensemble(draw, params, seed=0, workers=1)


def test_generators_may_be_made_on_the_way():
    results = stellate.ensemble(draw, ((random.Random(n),) for n in range(1000)), seed=0)
    assert results == [random.Random(n).random() for n in range(1000)]


def test_a_generator_in_a_closure_is_not_shared():
    rng = np.random.default_rng(1)
    with pytest.raises(ValueError, match="would draw the same numbers"):
        stellate.ensemble(lambda: rng.normal(), [()] * 3, seed=0)


def test_a_run_can_derive_a_generator_from_its_stream():
    run = stellate.jit(lambda: np.random.default_rng(random.getrandbits(63)).normal())
    assert stellate.ensemble(run, [()] * 3, seed=4) == replayed(run, [()] * 3, seed=4)


def test_memory_of_c_is_refused():
    with pytest.raises(TypeError, match="private copy of the C memory"):
        stellate.ensemble(lambda cell: cell.value, [(ctypes.c_double(1),)], seed=0)


@stellate.python(returns=float)
def interpreted_draw():
    HISTORY.append(random.random())
    return HISTORY[-1]


@stellate.jit
def call_back(counts):
    counts[0] += random.random() + interpreted_draw()
    return counts, HISTORY


def test_runs_that_call_the_interpreter_are_exact_too():
    params = [(np.zeros(1),)] * 6
    assert stellate.ensemble(call_back, params, seed=2) == replayed(call_back, params, seed=2)
    assert (params[0][0][0], HISTORY) == (0, [0.5])


def test_a_counter_that_cannot_be_put_back_is_refused():
    with pytest.raises(TypeError, match=r"own copy of an `itertools\.count`"):
        stellate.ensemble(
            lambda ids: next(ids) + interpreted_draw(), [(itertools.count(),)], seed=0
        )


def test_it_runs_in_the_interpreter_when_disabled(monkeypatch):
    monkeypatch.setenv("STELLATE_DISABLE", "1")
    run, params = stellate.jit(walk.py_func), [(Walker(1.0), 3)] * 3
    assert stellate.ensemble(run, params, seed=2) == replayed(run, params, seed=2)
    assert run._compilations == 0


@stellate.jit
def spin(steps):
    total = 1 / steps
    for _ in range(steps):
        total += random.random()
    return total


def test_a_failure_names_the_first_run_and_keeps_the_rest():
    params = [(100_000,), (5,), (0,), (0,), (10**15,)]
    with pytest.raises(ZeroDivisionError) as caught:
        stellate.ensemble(spin, params, seed=9, start=10, workers=5)
    assert caught.value.run_index == 12
    assert "stellate.seed_run(9, 12)\n    spin.py_func(*params[2])" in caught.value.__notes__[0]
    assert caught.value.finished_runs == dict(enumerate(replayed(spin, params[:2], 9, 10), 10))


def test_ctrl_c_stops_the_running_runs():
    def params():
        yield from [(5,), (10**15,)]
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        yield (10**15,)

    with pytest.raises(KeyboardInterrupt) as caught:
        stellate.ensemble(spin, params(), seed=0, workers=2)
    assert list(caught.value.finished_runs) == [0]


def test_pending_runs_take_no_memory():
    spin.compile(1)
    tracemalloc.start()
    with pytest.raises(ZeroDivisionError):
        stellate.ensemble(spin, ((steps,) for steps in range(-50, 10**12)), seed=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**22


def test_runs_overlap():
    def wait():
        deadline = time.time() + 0.3
        while time.time() < deadline:
            pass
        return deadline

    first, second = stellate.ensemble(wait, [(), ()], seed=0, workers=2)
    assert abs(first - second) < 0.3


def test_the_progress_bar_shows_by_request(capsys):
    stellate.ensemble(spin, [(1,)] * 7, seed=0)
    assert capsys.readouterr().err == ""
    stellate.ensemble(spin, [(1,)] * 7, seed=0, progress=True)
    assert re.search(r"7/7 \[\d+:\d+<00:00, .*run", capsys.readouterr().err)


@pytest.mark.parametrize(
    ("error", "message", "keywords"),
    [
        (TypeError, "seed must be an integer", {"seed": None}),
        (ValueError, "seed must not be negative", {"seed": -1}),
        (ValueError, "start must not be negative", {"start": -1}),
        (ValueError, "at least 1", {"workers": 0}),
        (TypeError, "executor must be", {"executor": "dask"}),
        (TypeError, r"write `\(value,\)`", {"params": [1, 2]}),
        (stellate.CompileError, "getpid", {"run": lambda steps: os.getpid()}),
    ],
)
def test_mistakes_are_reported(error, message, keywords):
    with pytest.raises(error, match=message):
        stellate.ensemble(**{"run": spin, "params": [(1,)], "seed": 0} | keywords)


def test_no_runs_give_no_results():
    assert stellate.ensemble(spin, [], seed=0) == []


def test_the_example_plots_a_sweep(tmp_path):
    pytest.importorskip("matplotlib")
    example = runpy.run_path(str(Path(__file__).parent.parent / "examples/spider_sweep.py"))
    observations = example["sweep"](4)
    stellate.seed_run(2024, 11)
    assert observations[2, 3].tolist() == example["squared_displacements"].py_func(0.01).tolist()
    example["plot"](observations, tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
