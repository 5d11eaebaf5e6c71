"""Runs an ensemble on threads of this process."""

from __future__ import annotations

import os
import threading

from .ledger import Ledger
from .runner import Arguments


def usable_cores() -> int:
    """The cores that the process may run on, within its container's quota."""
    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    try:
        with open("/sys/fs/cgroup/cpu.max", encoding="ascii") as file:
            quota, period = map(int, file.read().split())
    except (OSError, ValueError):
        return cores
    return min(cores, -(-quota // period))


def run_on_threads(ledger: Ledger, count: int) -> None:
    """The calling thread waits for Ctrl-C, and then does any runs that need the interpreter."""
    handed_back: list[tuple[int, Arguments]] = []

    def work(done: threading.Event) -> None:
        try:
            while not handed_back and (run := ledger.take()):
                try:
                    outcome = ledger.runner.run_privately(*run)
                except BaseException as error:
                    ledger.fail(run[0], error)
                else:
                    ledger.finish(run[0], outcome) if outcome else handed_back.append(run)
        finally:
            done.set()

    # An interrupted `Thread.join` may take its thread for finished.
    started = []
    try:
        for _ in range(count):
            done = threading.Event()
            threading.Thread(target=work, args=(done,), name="stellate-ensemble").start()
            started.append(done)
        for done in started:
            done.wait()
    except BaseException as error:
        ledger.stop(error)
        for done in started:
            done.wait()
        return
    handed_back.sort(key=lambda run: run[0], reverse=True)
    while run := handed_back.pop() if handed_back else ledger.take():
        _run_here(ledger, *run)


def _run_here(ledger: Ledger, index: int, arguments: Arguments) -> None:
    if ledger.runner.is_wanted(index):
        try:
            outcome = ledger.runner.run(index, arguments)
        except (Exception, SystemExit) as error:
            ledger.fail(index, error)
        else:
            ledger.finish(index, outcome)
