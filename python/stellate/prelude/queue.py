"""The queues of `queue`, for one thread: a call that would wait for another raises instead."""

from collections import deque
from heapq import heappop, heappush
from queue import Empty, Full
from time import sleep
from typing import Any

from .intrinsics import check, unsupported

MIRRORS = "queue"

_DEADLOCK = "this would wait for ever: other threads cannot reach a queue in compiled code"


class Queue:
    """Other threads cannot use it during the call. Waiting for one raises `RuntimeError`."""

    def __init__(self, maxsize: int = 0) -> None:
        _require_plain(self)
        self._maxsize = maxsize
        self._items = self._new_items()
        self._unfinished = 0

    def _new_items(self) -> Any:
        return deque()

    def _add(self, item: Any) -> None:
        self._items.append(item)

    def _take(self) -> Any:
        return self._items.popleft()

    @property
    def queue(self) -> Any:
        return self._items

    @property
    def maxsize(self) -> int:
        return self._maxsize

    @property
    def unfinished_tasks(self) -> int:
        return self._unfinished

    def qsize(self) -> int:
        return len(self._items)

    def empty(self) -> bool:
        return len(self._items) == 0

    def full(self) -> bool:
        return 0 < self._maxsize <= len(self._items)

    def put(self, item: Any, block: Any = True, timeout: Any = None) -> None:
        if block and timeout is not None and self._maxsize > 0:
            check(not timeout < 0, ValueError, "'timeout' must be a non-negative number")
        if Queue.full(self):
            _wait(block, timeout)
            raise Full
        self._add(item)
        self._unfinished += 1

    def get(self, block: Any = True, timeout: Any = None) -> Any:
        if block and timeout is not None:
            check(not timeout < 0, ValueError, "'timeout' must be a non-negative number")
        if Queue.empty(self):
            _wait(block, timeout)
            raise Empty
        return self._take()

    def put_nowait(self, item: Any) -> None:
        self.put(item, block=False)

    def get_nowait(self) -> Any:
        return self.get(block=False)

    def task_done(self) -> None:
        check(self._unfinished > 0, ValueError, "task_done() called too many times")
        self._unfinished -= 1

    def join(self) -> None:
        check(self._unfinished == 0, RuntimeError, _DEADLOCK)


class LifoQueue(Queue):
    def _new_items(self) -> Any:
        return []

    def _take(self) -> Any:
        return self._items.pop()


class PriorityQueue(Queue):
    def _new_items(self) -> Any:
        return []

    def _add(self, item: Any) -> None:
        heappush(self._items, item)

    def _take(self) -> Any:
        return heappop(self._items)


def _require_plain(queue: Any) -> None:
    """A subclass could replace `_put` and `_get`, which the stand-ins never call."""
    cls = type(queue)
    if cls is not Queue and cls is not LifoQueue and cls is not PriorityQueue:
        unsupported("compiled code cannot create a `{}`, a subclass of a queue", queue)


def _wait(block: Any, timeout: Any) -> None:
    if block:
        check(timeout is not None, RuntimeError, _DEADLOCK)
        if timeout is not None:
            sleep(timeout)
