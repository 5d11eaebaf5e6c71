"""Calls from several threads at once."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import stellate


@stellate.jit
def wait_for_flag(flags, rng):
    flags[0] = 1
    drawn = rng.random()
    while not is_raised(flags):
        pass
    return drawn


is_raised = stellate.python(lambda flags: bool(flags[1]), returns=bool, isolated=True)


def test_threads_compile_and_run_one_function():
    triangle = stellate.jit(lambda n: sum([i for i in range(n)]))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(triangle, range(40))) == [n * (n - 1) // 2 for n in range(40)]


def test_threads_take_turns_with_one_generator():
    @stellate.jit
    def draw(rng, count):
        return [rng.random() for _ in range(count)]

    rng, twin = random.Random(1), random.Random(1)
    with ThreadPoolExecutor(4) as pool:
        batches = list(pool.map(draw, [rng] * 8, [20_000] * 8))
    drawn = sorted(number for batch in batches for number in batch)
    assert drawn == sorted(twin.random() for _ in range(160_000))


def test_the_interpreter_drawing_meanwhile_is_an_error():
    flags, rng = np.zeros(2, dtype=np.int64), random.Random(1)

    def interfere():
        while not flags[0]:
            pass
        rng.random()
        flags[1] = 1

    wait_for_flag.compile(flags, rng)
    thread = threading.Thread(target=interfere, daemon=True)
    thread.start()
    with pytest.raises(RuntimeError, match="both got the same numbers"):
        wait_for_flag(flags, rng)
    thread.join()
