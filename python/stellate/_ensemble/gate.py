"""A lock that threads share if they come with the same key."""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Callable, Iterator

Undo = Callable[[], None]


class Gate:
    def __init__(self) -> None:
        self._reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self._lock = threading.Lock()
        self._emptied = threading.Condition(self._lock)
        self._key: object = None
        self._inside = 0
        self._waiting = 0
        self._undo: Undo | None = None

    def enter(self, key: object, prepare: Callable[[], Undo] | None = None) -> None:
        """The first thread to enter calls `prepare`, and the last to leave calls its result."""
        with self._lock:
            while self._inside and self._key != key:
                self._waiting += 1
                try:
                    self._emptied.wait()
                finally:
                    self._waiting -= 1
            if not self._inside:
                self._key, self._undo = key, prepare() if prepare else None
            self._inside += 1

    def leave(self) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                if self._waiting:
                    self._emptied.notify_all()
                if self._undo:
                    self._undo()

    def is_held_alone(self) -> bool:
        """Whether this very thread is inside `alone`."""
        return bool(self._inside) and self._key is threading.current_thread()

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        self.enter(threading.current_thread())
        try:
            yield
        finally:
            self.leave()
