"""Keeps account of an ensemble: the runs that are due, those that are done, and what went wrong."""

from __future__ import annotations

import sys
import threading
import warnings
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from .._errors import CompileError
from .runner import Arguments, Outcome, Runner

if TYPE_CHECKING:
    from .checkpoint import Checkpoint


class Ledger:
    """Any thread may call `take`, `finish` and `fail`."""

    def __init__(self, runner: Runner, start: int, params: Iterable[Arguments], call: str) -> None:
        """`call` is the text of a call in the interpreter, up to the run's own arguments."""
        self._call = call
        self.runner = runner
        self.results: dict[int, Any] = {}
        self.checkpoint: Checkpoint | None = None
        self.progress_bar: Any = None
        self._start = start
        self._due: Iterator[tuple[int, Arguments]] = enumerate(params, start)
        self._next = start
        self._stream_users: dict[str, int] = {}
        self._failure: BaseException | None = None
        self._taking = threading.Lock()
        self._recording = threading.Lock()

    def resume(self, checkpoint: Checkpoint) -> None:
        for index, outcome in checkpoint.read():
            self.finish(index, outcome)
        self.checkpoint = checkpoint

    def take(self) -> tuple[int, Arguments] | None:
        """The next run to do, unless there is none or the ensemble has failed."""
        with self._taking:
            try:
                while self.runner.is_wanted(self._next) and (run := next(self._due, None)):
                    self._next += 1
                    if run[0] not in self.results:
                        return run
            except BaseException as error:
                self.stop_before(self._next, error)
        return None

    def finish(self, index: int, outcome: Outcome) -> None:
        try:
            with self._recording:
                for fingerprint in outcome.fingerprints:
                    if (other := self._stream_users.setdefault(fingerprint, index)) != index:
                        raise _shared_stream(*sorted((other, index)))
                self.results[index] = outcome.result
                if self.checkpoint:
                    self.checkpoint.write(index, outcome)
                if self.progress_bar is not None:
                    self.progress_bar.update()
        except Exception as error:
            self.stop_before(index, error)

    def fail(self, index: int, error: BaseException) -> None:
        """Note that a run has raised."""
        note = f"This is run {index} of the ensemble."
        if not isinstance(error, CompileError):
            note += (
                " To replay it in the interpreter:\n"
                f"    stellate.seed_run({self.runner.seed}, {index})\n"
                f"    {self._call}*params[{index - self._start}])"
            )
        error.add_note(note)
        vars(error)["run_index"] = index
        self.stop_before(index, error)

    def stop_before(self, index: int, error: BaseException) -> None:
        """Earlier runs go on, so that the failure that counts does not depend on timing."""
        with self._recording:
            if self.runner.is_wanted(index):
                self.runner.last_wanted, self._failure = index - 1, error

    def stop(self, error: BaseException) -> None:
        self.runner.last_wanted, self._failure = -1, error

    def close(self) -> list[Any]:
        """The results in order, or else the failure, which then carries those that there are."""
        if self._failure is None:
            return [self.results[index] for index in range(self._start, self._next)]
        vars(self._failure)["finished_runs"] = dict(sorted(self.results.items()))
        if self.results:
            kept = ", and in the checkpoint" if self.checkpoint else ""
            self._failure.add_note(
                f"The results of {len(self.results)} finished runs are in this exception's "
                f"`finished_runs`{kept}."
            )
        raise self._failure


def _shared_stream(first: int, second: int) -> ValueError:
    return ValueError(
        f"runs {first} and {second} would draw the same numbers: their arguments or globals hold "
        "random generators in the same state. Give each run its own, as from `rng.spawn(n)`, or "
        "draw from `random` or `np.random`, which the ensemble seeds for each run"
    )


def progress_bar(wanted: bool | None, total: int | None, done: int) -> Any:
    if wanted is None:
        ipython = sys.modules.get("IPython")
        is_notebook = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
        wanted = is_notebook or (sys.stderr is not None and sys.stderr.isatty())
    if not wanted:
        return None

    # Without widgets, tqdm falls back to text with a warning that the user can do nothing about.
    with warnings.catch_warnings(action="ignore"):
        from tqdm.auto import tqdm

    return tqdm(total=total, initial=done, unit="run")
