"""Ensembles on executors and on Dask, and compiled functions in other processes."""

import concurrent.futures as futures
import importlib
import multiprocessing
import os
import random
import signal
import subprocess
import sys

import numpy as np
import pytest

import stellate

MODEL = """
import dataclasses, enum
from random import random

import numpy as np
import stellate

BIAS = 0.0
MISSING = [0]

class Side(enum.Enum):
    LEFT = 1

@dataclasses.dataclass
class Lattice:
    scale = 1.0
    sites: set
    side: Side = Side.LEFT

    def step(self):
        global BIAS
        BIAS += self.scale * self.sites.pop() + random() + np.random.normal()

@stellate.jit
def run(lattice, state, row, marker, extra=MISSING):
    lattice.step()
    row[0] += BIAS
    return lattice, float(state[1, 0]), marker is MISSING, extra is MISSING, 1 / len(row[1:])

def sweep(count):
    sites = set(range(0, 640, 8))
    sites -= set(range(0, 560, 8))
    state = np.zeros((2, 2))
    return [(Lattice(sites), state, state[1], MISSING) for _ in range(count)]
"""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    (folder / "lattice_model.py").write_text(MODEL)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        module = importlib.import_module("lattice_model")
        module.BIAS, module.Lattice.scale = 100.0, 0.25
        yield module


@pytest.fixture(scope="module")
def pool(model):
    with futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        yield pool


def compilations():
    return sys.modules["lattice_model"].run._compilations, sys.modules["lattice_model"].BIAS


def test_a_process_pool_sees_the_callers_state_and_compiles_once(model, pool):
    expected = stellate.ensemble(model.run, model.sweep(200), seed=5)
    assert stellate.ensemble(model.run, model.sweep(200), seed=5, executor=pool) == expected
    assert expected[0][2:] == (True, True, 1.0)
    assert pool.submit(compilations).result() == (1, 0.0)


def test_a_thread_pool_gives_the_same(model):
    with futures.ThreadPoolExecutor(3) as threads:
        results = stellate.ensemble(model.run, iter(model.sweep(50)), seed=5, executor=threads)
    assert results == stellate.ensemble(model.run, model.sweep(50), seed=5)


def test_a_failure_in_a_worker_is_reported(model, pool):
    params = model.sweep(30)
    params[20] = (*params[20][:2], np.zeros(1), model.MISSING)
    with pytest.raises(
        ZeroDivisionError, match=r'(?s)lattice_model.py", line 28.*run 20 '
    ) as caught:
        stellate.ensemble(model.run, params, seed=5, executor=pool)
    assert caught.value.finished_runs.keys() >= set(range(20))


def test_later_runs_may_bring_new_classes_and_closures(pool):
    offset = 1

    class Slow:
        def rate(self):
            return offset + random.random()

    class Fast(Slow):
        def rate(self):
            return 10 * super().rate()

    run = stellate.jit(lambda agent, scale: (type(agent), scale(agent.rate())))
    params = [(cls(), lambda x, k=k: k * x) for cls in (Slow, Fast) for k in range(10)]
    expected = stellate.ensemble(run, params, seed=1)
    assert stellate.ensemble(run, params, seed=1, executor=pool) == expected


def test_workers_do_not_share_a_stream(pool):
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="would draw the same numbers"):
        stellate.ensemble(lambda rng: rng.random(), [(rng,)] * 4, seed=0, executor=pool)


def test_a_worker_with_other_code_is_refused(model, pool, monkeypatch):
    def step(self):
        return None

    pool.submit(importlib.import_module, "lattice_model").exception()
    step.__module__, step.__qualname__ = "lattice_model", "Lattice.step"
    monkeypatch.setattr(model.Lattice, "step", step)
    with pytest.raises(RuntimeError, match=r"another version of `lattice_model\.Lattice\.step`"):
        stellate.ensemble(model.run, model.sweep(2), seed=5, executor=pool)


def test_dask_survives_a_killed_worker(model):
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, distributed.Client(cluster) as client:
        victim = min(client.run(os.getpid).values())

        def params():
            for index, arguments in enumerate(model.sweep(300)):
                if index == 40:
                    os.kill(victim, signal.SIGKILL)
                yield arguments

        results = stellate.ensemble(model.run, params(), seed=5, executor=client)
        assert victim not in client.run(os.getpid).values()
    assert results == stellate.ensemble(model.run, model.sweep(300), seed=5)


NOTEBOOK = """
import linecache

def cell(name, text):
    linecache.cache[name] = len(text), None, text.splitlines(True), name
    exec(compile(text, name, "exec"), globals())

cell("<cell 1>", {model!r})
cell("<cell 2>", "@stellate.jit\\ndef twice(x):\\n    return 2 * helper(x)\\n")
cell("<cell 3>", "def helper(x):\\n    return x + Lattice.scale\\n")

if __name__ == "__main__":
    import concurrent.futures, multiprocessing, pickle, subprocess, sys
    import joblib

    BIAS, Lattice.scale = 3.0, 0.5
    assert pickle.loads(pickle.dumps(twice)) is twice
    load = "import pickle, sys; assert pickle.load(sys.stdin.buffer)(1) == 3"
    subprocess.run([sys.executable, "-c", load], input=pickle.dumps(twice), check=True)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map(twice, [1, 2]) == [3, 5]
    assert joblib.Parallel(2)([joblib.delayed(twice)(1)]) == [3]
    spawn = multiprocessing.get_context("spawn")
    with concurrent.futures.ProcessPoolExecutor(1, spawn) as pool:
        results = stellate.ensemble(run, sweep(20), seed=3, executor=pool)
    assert results == stellate.ensemble(run, sweep(20), seed=3)
"""


def test_functions_travel_from_a_notebook():
    pytest.importorskip("joblib")
    script = NOTEBOOK.format(model=MODEL)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
