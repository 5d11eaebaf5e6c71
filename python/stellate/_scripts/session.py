"""The state that all the sites of one run share."""

from __future__ import annotations

import signal
import sys
import threading
import types
from typing import TYPE_CHECKING

from .. import _source
from .notes import Notes
from .pace import Budget
from .sampler import SIGNAL, Sampler

if TYPE_CHECKING:
    from .sites import Site

_EAGER_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>")


class Session:
    """With `is_eager`, every loop is compiled when it is reached, however short it is."""

    def __init__(self, *, is_eager: bool, is_strict: bool, bigint: bool) -> None:
        self.is_eager = is_eager
        self.is_strict = is_strict
        self.bigint = bigint
        self.budget = Budget()
        self.sampler = Sampler(self.budget)
        self.sites: list[Site] = []
        self.notes = Notes(self.sites)
        # The names through which functions, in any of the user's files, may reach a global.
        self.shared_names: set[str] = set()

    def add_file(self, module: types.CodeType, sites: dict[tuple[str, int], list[Site]]) -> None:
        """Make known a file's code, and its sites by the name and first line of their code."""
        for code in (module, *_source.nested_codes(module)):
            if found := sites.get((code.co_name, code.co_firstlineno)):
                self.sampler.sites[id(code)] = found
                self.sites += found
            if code is not module and code.co_name not in _EAGER_COMPREHENSIONS:
                self.shared_names.update(code.co_names)

    def may_switch(self) -> bool:
        """Sites hold the state of one switch, so only the main thread makes them, one at a time."""
        return not self.sampler.is_paused and threading.current_thread() is threading.main_thread()

    def rival(self) -> str | None:
        """What might use the script's objects while compiled code works on copies of them."""
        # A progress bar's monitor touches only the bar.
        threads = threading.enumerate()
        bystanders = sum(type(it).__module__ == "tqdm._monitor" for it in threads)
        if len(sys._current_frames()) - bystanders > 1:
            return "another thread is running, and would not see its changes"
        for number in signal.valid_signals() - {SIGNAL}:
            if _source.is_users_function(_function_of(signal.getsignal(number))):
                return "the script handles a signal, and the handler would not see its changes"
        return None


def _function_of(handler: object) -> object:
    """The function behind a bound method or a `partial`."""
    return getattr(handler, "__func__", None) or getattr(handler, "func", handler)
