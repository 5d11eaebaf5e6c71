"""Looks at the stack at each tick of processor time, and alerts the sites that it finds there.

A signal needs no thread, which scripts could notice and which `fork` would not survive.
"""

from __future__ import annotations

import functools
import os
import signal
import types
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from .pace import TICK, Budget

if TYPE_CHECKING:
    from .sites import Site

SIGNAL = signal.SIGVTALRM
# A site that has been reached this recently can be expected again soon.
_LIVELY = 0.3
# Only so many of the outermost frames and of the innermost are looked at.
_FRAMES_SEEN = 50


class Sampler:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        # The sites in each code object, the outermost first, by the code's `id`.
        self.sites: dict[int, list[Site]] = {}
        self.is_paused = False
        # Time that was spent on copying, which the loops around the next sample are charged with.
        self.uncharged = 0.0
        # When each frame was first sampled. Holding the frames would keep their variables alive.
        self._births: dict[int, tuple[int, float]] = {}

    def start(self) -> None:
        signal.signal(SIGNAL, self._tick)
        signal.siginterrupt(SIGNAL, False)
        _set_timer(TICK)
        os.register_at_fork(after_in_child=functools.partial(_set_timer, TICK))
        os.execv, os.execve = _without_timer(os.execv), _without_timer(os.execve)

    def stop(self) -> None:
        self.is_paused = True
        _set_timer(0)

    def age_of(self, frame: types.FrameType | None) -> float:
        """How much work the frame is known to have done."""
        work = self._budget.work
        return work - self._births.get(id(frame), (0, work))[1]

    def sites_around(self, frame: types.FrameType | None) -> Iterator[Site]:
        for outer in _stack(frame):
            yield from self._sites_in(outer)

    def _sites_in(self, frame: types.FrameType) -> list[Site]:
        sites = self.sites.get(id(frame.f_code), [])
        line = (frame.f_lineno or 0) if sites else 0
        return [site for site in sites if line in site.lines]

    def _tick(self, number: int, frame: types.FrameType | None) -> None:
        if self.is_paused:
            return
        self.is_paused = True
        try:
            self._sample(_stack(frame))
        except RecursionError:
            # The script is near the limit, and may yet stay within it.
            return
        finally:
            self.is_paused = False

    def _sample(self, stack: list[types.FrameType]) -> None:
        seconds, self.uncharged = TICK + self.uncharged, 0.0
        self._budget.now += seconds
        now, work = self._budget.now, self._budget.work
        births: dict[int, tuple[int, float]] = {}
        ages: dict[Site, list[float]] = {}
        born = 0.0
        for depth, frame in enumerate(stack):
            # Addresses are reused, but no frame is older than its caller.
            old_depth, old_birth = self._births.get(id(frame), (depth, work))
            born = max(born, old_birth) if old_depth == depth else work
            births[id(frame)] = depth, born
            for site in self._sites_in(frame):
                ages.setdefault(site, []).append(work - born)
        self._births = births
        ends_at, is_covered = 0.0, False
        outer: list[Site] = []
        for site, site_ages in ages.items():
            if outer:
                ends_at = max(ends_at, outer[-1].pace.ends_at_given(site.pace))
            site.outer.update(outer)
            outer.append(site)
            site.pace.sample(seconds, ends_at, is_covered)
            site.alert(site_ages)
            ends_at = max(ends_at, site.pace.ends_at)
            is_covered |= not site.refusal and now - site.pace.reached_at < _LIVELY


def _stack(frame: types.FrameType | None) -> list[types.FrameType]:
    """The frames that lead to this one, the outermost first."""
    frames = []
    while frame is not None:
        frames.append(frame)
        frame = frame.f_back
    del frames[_FRAMES_SEEN:-_FRAMES_SEEN]
    return frames[::-1]


def _set_timer(interval: float) -> None:
    signal.setitimer(signal.ITIMER_VIRTUAL, interval, interval)


def _without_timer(execute: Callable[..., Any]) -> Any:
    """The timer would outlive `exec`, and its signal would end the new program."""

    @functools.wraps(execute)
    def wrapper(*arguments: Any, **keywords: Any) -> None:
        _set_timer(0)
        try:
            execute(*arguments, **keywords)
        finally:
            _set_timer(TICK)

    return wrapper
