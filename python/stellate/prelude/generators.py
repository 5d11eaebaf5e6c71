"""Generators and closure cells, which the front end creates."""

from typing import Any

from .intrinsics import PYTHON, check, done, forget, is_done, is_instance, machine_ints, type_error

MIRRORS = "types"

# A positive state is the number of the `yield` at which the generator is suspended.
_FRESH = 0
_RUNNING = -1
_FINISHED = -2


class CellType:
    """Only closures can make or read one."""

    _contents: Any


@machine_ints
class GeneratorType:
    """Cannot enter or leave compiled code, and is not closed when it is collected."""

    def __init__(self, resume: Any) -> None:
        self._resume = resume
        self._state = forget(_FRESH)
        self._result = None

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        return self._item_or_stop(self._step())

    def send(self, value: Any, /) -> Any:
        if value is not None:
            message = "can't send non-None value to a just-started generator"
            check(self._state != _FRESH, TypeError, message)
        return self._item_or_stop(self._advance(value, None))

    def throw(self, error: Any, /) -> Any:
        if is_instance(error, type):
            error = error()
        if not is_instance(error, BaseException):
            message = "exceptions must be classes or instances deriving from BaseException, not {}"
            type_error(message, error)
        return self._item_or_stop(self._advance(None, error))

    def close(self) -> Any:
        try:
            item = self._advance(None, GeneratorExit())
        except GeneratorExit:
            return None
        check(is_done(item), RuntimeError, "generator ignored GeneratorExit")
        return self._result if PYTHON >= (3, 13) else None

    def _step(self) -> Any:
        return self._advance(None, None)

    def _advance(self, sent: Any, thrown: Any) -> Any:
        """Run to the next `yield` and return its item, or return `done()` and leave `_result`."""
        state = self._state
        if state < 0:
            check(state != _RUNNING, ValueError, "generator already executing")
            if thrown is not None:
                raise thrown
            self._result = None
            return done()
        self._state = _RUNNING
        try:
            item = self._resume(self, state, sent, thrown)
        except StopIteration:
            self._state = _FINISHED
            check(False, RuntimeError, "generator raised StopIteration")
            raise
        except BaseException:
            self._state = _FINISHED
            raise
        if is_done(item):
            self._state = _FINISHED
        return item

    def _item_or_stop(self, item: Any) -> Any:
        if not is_done(item):
            return item
        result = self._result
        if result is None:
            raise StopIteration
        raise StopIteration(result)
