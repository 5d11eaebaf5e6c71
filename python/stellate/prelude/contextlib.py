"""`contextlib`."""

from typing import Any

from .intrinsics import is_done, is_instance, same_object
from .support import step

MIRRORS = "contextlib"


def contextmanager(func: Any) -> Any:
    """What the function returns cannot be used as a decorator."""
    return lambda *args, **keywords: _GeneratorContextManager(func, args, keywords)


class _GeneratorContextManager:
    """The real `contextmanager` calls this too, for functions that were decorated outside."""

    def __init__(self, func: Any, args: Any, kwds: Any) -> None:
        self._generator = func(*args, **kwds)

    def __enter__(self) -> Any:
        value = step(self._generator)
        if is_done(value):
            raise RuntimeError("generator didn't yield")
        return value

    def __exit__(self, kind: Any, error: Any, traceback: Any, /) -> bool:
        if error is None:
            if is_done(step(self._generator)):
                return False
            self._generator.close()
            raise RuntimeError("generator didn't stop")
        try:
            self._generator.throw(error)
        except StopIteration as stop:
            return not same_object(stop, error)
        except BaseException as raised:
            if same_object(raised, error):
                return False
            raise
        self._generator.close()
        raise RuntimeError("generator didn't stop after throw()")


class suppress:
    def __init__(self, *exceptions: Any) -> None:
        self._classes = exceptions

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: Any, traceback: Any, /) -> bool:
        return is_instance(error, self._classes)


class nullcontext:
    def __init__(self, enter_result: Any = None) -> None:
        self._result = enter_result

    def __enter__(self) -> Any:
        return self._result

    def __exit__(self, kind: Any, error: Any, traceback: Any, /) -> None:
        pass


class closing:
    def __init__(self, thing: Any) -> None:
        self._thing = thing

    def __enter__(self) -> Any:
        return self._thing

    def __exit__(self, kind: Any, error: Any, traceback: Any, /) -> None:
        self._thing.close()
