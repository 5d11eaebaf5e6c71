"""Ensembles: many independent runs of one compiled function.

`ledger` deals out the runs and collects their results, `threads` or `executors` schedules them, and
`runner` carries out each. Most of this is imported on first use, since few programs need it.
"""

from __future__ import annotations

import contextlib
import operator
import os
import types
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from .._jit import Jitted, jit

R = TypeVar("R")


def seed_run(seed: int, index: int) -> None:
    """Seed `random` and `np.random` as they are for this run of an ensemble with this seed."""
    from . import streams

    streams.seed_globals(streams.natural("seed", seed), streams.natural("index", index))


def ensemble(
    run: Callable[..., R],
    params: Iterable[Sequence[Any]],
    *,
    seed: int,
    start: int = 0,
    workers: int | None = None,
    executor: Any = None,
    progress: bool | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
) -> list[R]:
    """Call `run` with each tuple of arguments in `params`, in parallel, and list the results.

    The runs are numbered from `start`. Run i gives what `run(*arguments)` would give after
    `seed_run(seed, i)`, and its changes to arguments and globals are its own.

    - `workers` is the number of threads. It defaults to the cores that the process may use.
    - `executor` is a Dask `Client` or a `concurrent.futures.Executor` to use instead of threads.
    - `progress` shows or hides the progress bar, which defaults to terminals and notebooks.
    - `checkpoint` is a file that keeps finished runs, from which the same call resumes.

    The exception of a failed or interrupted ensemble has the results so far in `finished_runs`.
    """
    from .ledger import Ledger, progress_bar
    from .runner import Runner
    from .streams import natural
    from .threads import run_on_threads, usable_cores

    start = natural("start", start)
    if workers is not None and natural("workers", workers) == 0:
        raise ValueError("workers must be at least 1")
    function, receiver = _unbound(run)
    runner = Runner(function, natural("seed", seed))
    # A checkpoint is refused or accepted by all of the parameters, before anything runs.
    params = params if checkpoint is None else list(params)
    total = operator.length_hint(params) or None
    ledger = Ledger(runner, start, _calls(receiver, iter(params)), _call_in_interpreter(run))
    with contextlib.ExitStack() as stack:
        if checkpoint is not None:
            from .checkpoint import Checkpoint

            file = Checkpoint(checkpoint, runner, start, list(_calls(receiver, iter(params))))
            ledger.resume(stack.enter_context(contextlib.closing(file)))
        ledger.progress_bar = progress_bar(progress, total, len(ledger.results))
        if ledger.progress_bar is not None:
            stack.enter_context(ledger.progress_bar)
        try:
            if executor is None:
                run_on_threads(ledger, workers or usable_cores())
            else:
                from .executors import run_on_executor

                run_on_executor(ledger, executor, workers, total)
        except BaseException as error:
            ledger.stop(error)
    return ledger.close()


def _unbound(run: Any) -> tuple[Jitted[..., Any], tuple[Any, ...]]:
    """The compiled function, and what goes before the arguments of each run."""
    if isinstance(run, types.MethodType):
        return _unbound(run.__func__)[0], (run.__self__,)
    return run if isinstance(run, Jitted) else jit(run), ()


def _call_in_interpreter(run: Any) -> str:
    function = getattr(run, "__func__", run)
    name = function.__qualname__.rpartition("<locals>.")[2].replace("<lambda>", "run")
    plain = f"{name}.py_func" if isinstance(function, Jitted) else name
    return f"{plain}(" if function is run else f"{plain}(instance, "


def _calls(receiver: tuple[Any, ...], params: Iterator[Any]) -> Iterator[tuple[Any, ...]]:
    for arguments in params:
        if not isinstance(arguments, (tuple, list)):
            raise TypeError(
                "each item of params must be a tuple of arguments, not a value of type "
                f"{type(arguments).__name__}; for one argument, write `(value,)`"
            )
        yield (*receiver, *arguments)
