"""Runs an ensemble in batches, on a Dask client or a `concurrent.futures` executor."""

from __future__ import annotations

import concurrent.futures as futures
import functools
import itertools
import time
from collections.abc import Callable
from typing import Any

from .jobs import Batch, Job, NewDefinition, Report, run_batch, serve
from .ledger import Ledger
from .threads import usable_cores

# Long enough to hide a scheduler's millisecond, and short enough to lose little in a crash.
_SECONDS_PER_BATCH = 0.2
_LARGEST_BATCH = 4096
# One batch runs while the next is on its way.
_BATCHES_PER_WORKER = 2
# A cluster that has started small may have grown by then.
_SECONDS_BETWEEN_COUNTS = 2

# Takes a finished future, and gives its report, unless the batch has had to be sent again.
Reader = Callable[[Any], Report | None]


def run_on_executor(ledger: Ledger, executor: Any, workers: int | None, total: int | None) -> None:
    scheduler = _Scheduler(ledger, executor, workers, total)
    try:
        scheduler.run()
    finally:
        for future in scheduler.pending:
            future.cancel()


class _Scheduler:
    def __init__(
        self, ledger: Ledger, executor: Any, workers: int | None, total: int | None
    ) -> None:
        self._ledger, self._workers = ledger, workers
        self._client = executor if hasattr(executor, "get_executor") else None
        self._executor = executor.get_executor(pure=False) if self._client else executor
        if not hasattr(self._executor, "submit"):
            raise TypeError(
                f"executor must be a Dask Client or a concurrent.futures.Executor, not {executor!r}"
            )
        self._runs_left = None if total is None else total - len(ledger.results)
        self._batch_size = 1
        self._job: Job | None = None
        self._copies_sent = 0
        self.pending: dict[futures.Future[Any], Reader] = {}

    def run(self) -> None:
        capacity, counted = self._capacity(), time.monotonic()
        while True:
            if time.monotonic() > counted + _SECONDS_BETWEEN_COUNTS:
                capacity, counted = self._capacity(), time.monotonic()
            while len(self.pending) < capacity and (batch := self._take(capacity)):
                self._submit(batch, capacity)
            if not self.pending:
                return
            done, _ = futures.wait(self.pending, _SECONDS_BETWEEN_COUNTS, futures.FIRST_COMPLETED)
            # If a worker has died, what the others have finished is still kept.
            for future in sorted(done, key=lambda it: it.cancelled() or bool(it.exception())):
                if report := self.pending.pop(future)(future.result()):
                    self._record(report)

    def _capacity(self) -> int:
        if self._client and not self._workers:
            return _BATCHES_PER_WORKER * max(1, sum(self._client.nthreads().values()))
        workers = self._workers or getattr(self._executor, "_max_workers", None) or usable_cores()
        return _BATCHES_PER_WORKER * workers

    def _take(self, capacity: int) -> Batch:
        """Batches shrink towards the end, so that all workers finish together."""
        size = self._batch_size
        if self._runs_left is not None:
            size = max(1, min(size, self._runs_left // capacity))
            self._runs_left -= size
        return list(itertools.islice(iter(self._ledger.take, None), size))

    def _submit(self, batch: Batch, capacity: int) -> None:
        runner = self._ledger.runner
        if isinstance(self._executor, futures.ThreadPoolExecutor):
            self.pending[self._executor.submit(run_batch, runner, batch)] = lambda report: report
            return
        examples = [arguments for _, arguments in batch]
        job = self._job or Job(runner, examples)
        try:
            packed = job.pack(batch)
        except NewDefinition:
            job, self._copies_sent = Job(runner, job.examples + examples), 0
            packed = job.table.dumps(batch)
        self._job = job
        self._copies_sent += 1
        self._send(job, packed, with_job=self._copies_sent <= capacity)

    def _send(self, job: Job, packed: bytes, with_job: bool) -> None:
        future = self._executor.submit(serve, job.token, job.payload if with_job else None, packed)
        self.pending[future] = functools.partial(self._read, job, packed)

    def _read(self, job: Job, packed: bytes, answer: bytes | None) -> Report | None:
        if answer is None:
            self._send(job, packed, with_job=True)
            return None
        report: Report = job.table.loads(answer)
        return report

    def _record(self, report: Report) -> None:
        for index, outcome in report.finished:
            self._ledger.finish(index, outcome)
        if report.failure:
            self._ledger.fail(*report.failure)
        fitting = _SECONDS_PER_BATCH * len(report.finished) / max(report.seconds, 1e-6)
        self._batch_size = max(1, min(int(fitting), 4 * self._batch_size, _LARGEST_BATCH))
