"""Text streams. The interpreter holds the real ones, and does the reading and the writing."""

from typing import Any

from .intrinsics import call_host, done, forget, is_instance, type_error
from .substrings import plain
from .support import Iterator


class TextFile(Iterator):
    """What `open` returns, and any text stream that is passed in, such as `sys.stderr`."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def read(self, size: Any = -1, /) -> Any:
        return _invoke(self, "", "read", forget(size))

    def readline(self, size: Any = -1, /) -> Any:
        return _invoke(self, "", "readline", forget(size))

    def readlines(self) -> Any:
        """Takes no hint."""
        return list(self)

    def _step(self) -> Any:
        line = self.readline()
        return line if line else done()

    def write(self, text: Any, /) -> Any:
        if not is_instance(text, str):
            type_error("write() argument must be str, not {}", text)
        _perform(self, "write", forget(plain(text)))
        return len(text)

    def writelines(self, lines: Any, /) -> None:
        for line in lines:
            self.write(line)

    def seek(self, cookie: Any, whence: Any = 0, /) -> Any:
        return _invoke(self, 0, "seek", forget(cookie), forget(whence))

    def tell(self) -> Any:
        return _invoke(self, 0, "tell")

    def getvalue(self) -> Any:
        """For an `io.StringIO`."""
        return _invoke(self, "", "getvalue")

    def isatty(self) -> Any:
        return _invoke(self, False, "isatty")

    def flush(self) -> None:
        _perform(self, "flush")

    def close(self) -> None:
        _perform(self, "close")

    @property
    def closed(self) -> Any:
        return call_host("nothing", forget(False), "builtins.getattr", self._stream, "closed")

    @property
    def name(self) -> Any:
        """Only if it is a string."""
        return call_host("nothing", forget(""), "builtins.getattr", self._stream, "name")

    def __enter__(self) -> Any:
        _perform(self, "__enter__")
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any, /) -> None:
        self.close()


def _invoke(file: Any, like: Any, method: str, *arguments: Any) -> Any:
    function = "stellate._files.invoke"
    return call_host("nothing", forget(like), function, file._stream, method, *arguments)


def _perform(file: Any, method: str, *arguments: Any) -> None:
    call_host("nothing", None, "stellate._files.perform", file._stream, method, *arguments)
