"""Decides when a site is worth compiling, and when its copying costs more than it saves.

Compiling needs evidence that it will be repaid, or else must fit in a tenth of the script's time.
All times are in seconds.
"""

from __future__ import annotations

import collections
import math
import time

TICK = 0.01
# Fewer samples than this are mostly noise.
SETTLED = 3 * TICK
# No iteration is quicker in the interpreter.
QUICKEST_ITERATION = 4e-8
# An object is looked at while compiling, and then copied in and back.
COST_PER_OBJECT = 2e-7

_GAMBLED_SHARE = 0.1
_LOADING_LLVM = 0.08
_COMPILING = 0.04
_COMPILING_PER_LINE = 0.0015
_MOST_LINES = 500
# How much faster compiled code is taken to be, until a site shows otherwise.
_SPEED_UP = 8
# A run of a statement or call that is shorter than this would feel the hooks.
_NEGLIGIBLE = 3e-5
# One that is longer is unlikely to be outweighed by its copying.
_SUBSTANTIAL = 2e-3
_ENTRIES_TIMED = 32
_TIMINGS = 3
# The most that a site may lose to copying, and the most that it may have in hand against that.
_MOST_LOSS = 0.02
_MOST_GAIN = 0.05


class Budget:
    """The time that the script has taken, and what compiling has made of it."""

    def __init__(self) -> None:
        # Only ticks in the interpreter move this clock.
        self.now = 0.0
        # What the interpreter would have needed for the work that compiled code has done.
        self.saved = 0.0
        self.gambled = 0.0
        self.has_compiled = False

    def cost(self, lines: int) -> float:
        """A guess at the time to compile something in a file of this length."""
        loading = 0.0 if self.has_compiled else _LOADING_LLVM
        return loading + _COMPILING + _COMPILING_PER_LINE * min(lines, _MOST_LINES)

    @property
    def work(self) -> float:
        """What the script has done so far, in the interpreter's time."""
        return self.now + self.saved

    def affords(self, cost: float, time_ahead: float) -> bool:
        return self.gambled + cost <= _GAMBLED_SHARE * (self.work + time_ahead)


class Pace:
    """What is known of the time that one site takes."""

    def __init__(self, budget: Budget, overhead: float) -> None:
        self._budget = budget
        # The time sampled inside the site, and when it was first and last sampled or reached.
        self.heat = 0.0
        self._first_sampled = 0.0
        self.reached_at = -math.inf
        # When the site's current run is expected to end, and that of the loops around it.
        self.ends_at = 0.0
        self._outer_ends_at = 0.0
        # A site further out is being reached too, and would do better.
        self._is_covered = False
        # What one switch costs, and what switching has gained lately.
        self.overhead = overhead
        self._balance = 0.0
        self._speed_up = _SPEED_UP
        # The latest timings. The least counts, since the process may have been kept waiting.
        self._durations: collections.deque[float] = collections.deque(maxlen=_TIMINGS)
        self._first_sight: tuple[tuple[int, int], float, float] | None = None
        self._entries = 0
        self._items, self._items_from = 0.0, 0.0
        self._start_timing()

    def sample(self, seconds: float, outer_ends_at: float, is_covered: bool) -> None:
        if not self.heat:
            self._first_sampled = self._budget.now - seconds
        self.heat += seconds
        self._outer_ends_at = outer_ends_at
        self._is_covered = is_covered

    def time_again(self) -> None:
        if self._timed_entries >= _ENTRIES_TIMED:
            self._start_timing()

    def _start_timing(self) -> None:
        self._timed_entries = 0
        self._timed_from = time.perf_counter()
        self._heat_before = self.heat

    def count_entry(self) -> bool:
        """Note that the site has been entered, and say whether to go on counting."""
        self._entries += 1
        self._timed_entries += 1
        if self._timed_entries == _ENTRIES_TIMED and self.heat:
            interval = (time.perf_counter() - self._timed_from) / _ENTRIES_TIMED
            self._durations.append(interval * self._share)
        return self._timed_entries < _ENTRIES_TIMED

    @property
    def _share(self) -> float:
        return self.heat / max(self._budget.now - self._first_sampled, TICK)

    @property
    def duration(self) -> float:
        """The time of one run of the site in the interpreter."""
        sampled = self._sampled_while_timing
        if sampled >= SETTLED or not self._durations:
            return sampled / max(self._timed_entries, 1)
        return min(self._durations)

    @property
    def _sampled_while_timing(self) -> float:
        return self.heat - self._heat_before if self._timed_entries < _ENTRIES_TIMED else 0.0

    @property
    def _is_timed(self) -> bool:
        return len(self._durations) == _TIMINGS or self._sampled_while_timing >= SETTLED

    @property
    def is_negligible(self) -> bool:
        return self._is_timed and self.duration < _NEGLIGIBLE

    def time_left(self, frame_id: int, distance: float | None) -> float | None:
        """Extrapolate the loop's progress since it was first seen in this run."""
        run, now = (frame_id, self._entries), self._budget.now
        if distance is None:
            return None
        if self._first_sight is None or self._first_sight[0] != run:
            self._first_sight = (run, now, distance)
        _, then, first_distance = self._first_sight
        if now - then < SETTLED or not 0 < first_distance - distance < math.inf:
            return None
        return distance * (now - then) / (first_distance - distance)

    def expect_items(self, count: float) -> None:
        """A comprehension of this length starts. It has no hook by which to show its progress."""
        self._items, self._items_from = count, self._budget.now

    def ends_at_given(self, inner: Pace) -> float:
        """When a comprehension will end, if each of its items runs the inner site once."""
        return self._items_from + self._items * inner.duration if inner._is_timed else 0.0

    def is_repaid_by(self, time_left: float, cost: float) -> bool:
        """Whether the current run alone is worth the switch."""
        return time_left >= 2 * (cost + self.overhead)

    def is_repaid_by_repeats(self, cost: float) -> bool:
        """Whether the runs that an interpreted loop has still to make are worth the switch."""
        if not self.outlasts_copying:
            return False
        if not cost:
            return True
        is_safe = not self._is_covered and self.duration >= _SUBSTANTIAL
        return is_safe and self._share * self._time_ahead >= 2 * cost

    def is_worth_a_gamble(self, cost: float) -> bool:
        is_hot = self.heat >= cost and not self._is_covered
        return is_hot and self._budget.affords(cost, self._time_ahead)

    @property
    def outlasts_copying(self) -> bool:
        return self._is_timed and self.duration >= 4 * self.overhead

    @property
    def _time_ahead(self) -> float:
        return max(self._outer_ends_at - self._budget.now, 0.0)

    def account(self, running: float, copying: float) -> bool:
        """Note a run in compiled code, and say whether the next should be one too."""
        gain = self._speed_up * running - copying
        self._budget.saved += _SPEED_UP * running
        self.overhead = (self.overhead + copying) / 2
        self._balance = min(self._balance + gain, _MOST_GAIN)
        if self._balance >= -_MOST_LOSS:
            return True
        # The interpreter is timed afresh. If it proves slower after all, the guess was too low.
        self._balance = 0.0
        self._durations.clear()
        self._speed_up *= 2
        self.overhead = copying
        self._start_timing()
        return False
