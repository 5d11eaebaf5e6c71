"""What a `TextFile` holds in an executable, in place of a stream of the interpreter."""

from typing import Any

from ..intrinsics import check, is_instance, native, unsupported
from .errors import checked, refuse_operation


class File:
    """A descriptor, whose buffers the runtime holds."""

    def __init__(self, number: int, name: str, can_read: bool, can_write: bool) -> None:
        self._number = number
        self._name = name
        self._can_read = can_read
        self._can_write = can_write

    @property
    def name(self) -> Any:
        return self._name

    @property
    def closed(self) -> Any:
        return self._number < 0

    def __enter__(self) -> Any:
        check(self._number >= 0, ValueError, "I/O operation on closed file.")
        return self._number

    def read(self, size: Any) -> Any:
        return self._read(-1 if size is None else size, False)

    def readline(self, size: Any) -> Any:
        return self._read(size, True)

    def _read(self, size: int, is_line: bool) -> Any:
        number = self.__enter__()
        if not self._can_read:
            refuse_operation("not readable")
        text = native.stream_read(number, size, is_line)
        checked(native.stream_read_status())
        return text

    def write(self, text: str) -> None:
        number = self.__enter__()
        if not self._can_write:
            refuse_operation("not writable")
        checked(native.stream_write(number, text))

    def seek(self, cookie: int, whence: int) -> Any:
        check(0 <= whence <= 2, ValueError, "invalid whence ({}, should be 0, 1 or 2)", whence)
        if whence != 0 and cookie != 0:
            origin = "cur" if whence == 1 else "end"
            refuse_operation("can't do nonzero " + origin + "-relative seeks")
        check(cookie >= 0, ValueError, "negative seek position {}", cookie)
        return checked(native.stream_seek(self.__enter__(), cookie, whence))

    def tell(self) -> Any:
        return checked(native.stream_tell(self.__enter__()))

    def isatty(self) -> Any:
        return native.stream_is_terminal(self.__enter__())

    def flush(self) -> None:
        checked(native.stream_flush(self.__enter__()))

    def close(self) -> None:
        number, self._number = self._number, -1
        if number >= 0:
            checked(native.stream_close(number))


def open_file(
    path: Any, mode: str, buffering: int, encoding: Any, errors: Any, newline: Any
) -> Any:
    if not is_instance(path, str):
        unsupported("an executable opens files only by a `str`, not by '{}'", path)
    purposes = known = 0
    for letter in mode:
        purposes += letter in "rwax"
        known += letter in "rwax+t" and mode.count(letter) == 1
    check("b" not in mode, NotImplementedError, "an executable cannot open binary files")
    if purposes != 1 or known != len(mode):
        raise ValueError("invalid mode: " + repr(mode))
    check(buffering != 0, ValueError, "can't have unbuffered text I/O")
    check("\0" not in path, ValueError, "embedded null byte")
    is_utf8 = encoding is None or encoding.lower() in ("utf-8", "utf8", "utf_8")
    is_strict = errors is None or errors == "strict"
    check(is_utf8 and is_strict, NotImplementedError, "an executable's files are strict UTF-8")
    newlines = 0 if newline is None else 1 if newline == "" else 2 if newline == "\n" else -1
    check(newlines >= 0, NotImplementedError, "an executable's files end lines with '\\n'")
    number = checked(native.stream_open(path, mode, newlines, buffering == 1), path)
    return File(number, path, "r" in mode or "+" in mode, "r" not in mode or "+" in mode)


class Memory:
    """An `io.StringIO`. Writing at the end adds a piece, and anything else joins the pieces."""

    def __init__(self, initial: Any, newline: Any) -> None:
        check(newline == "\n", NotImplementedError, "an executable's StringIO takes no `newline`")
        text = "" if initial is None else initial
        self._pieces = [text]
        self._length = len(text)
        self._position = 0
        self._is_closed = False

    @property
    def closed(self) -> Any:
        return self._is_closed

    def __enter__(self) -> None:
        check(not self._is_closed, ValueError, "I/O operation on closed file")

    def getvalue(self) -> Any:
        self.__enter__()
        if len(self._pieces) > 1:
            self._pieces = ["".join(self._pieces)]
        return self._pieces[0]

    def read(self, size: Any) -> Any:
        return self._read_to(self._length, size)

    def readline(self, size: Any) -> Any:
        return self._read_to(self.getvalue().find("\n", self._position) + 1 or self._length, size)

    def _read_to(self, end: int, size: Any) -> Any:
        if size is not None and size >= 0:
            end = min(end, self._position + size)
        text = self.getvalue()[self._position : end]
        self._position += len(text)
        return text

    def write(self, text: str) -> None:
        self.__enter__()
        start, end = self._position, self._position + len(text)
        if start == self._length:
            self._pieces.append(text)
        elif text:
            old = self.getvalue()
            self._pieces = [old[:start].ljust(start, "\0"), text, old[end:]]
        if text:
            self._position, self._length = end, max(end, self._length)

    def seek(self, position: int, whence: int) -> Any:
        self.__enter__()
        check(0 <= whence <= 2, ValueError, "Invalid whence ({}, should be 0, 1 or 2)", whence)
        check(whence == 0 or position == 0, OSError, "Can't do nonzero cur-relative seeks")
        check(position >= 0, ValueError, "Negative seek position {}", position)
        self._position = (position, self._position, self._length)[whence]
        return self._position

    def tell(self) -> Any:
        return self.seek(0, 1)

    def isatty(self) -> Any:
        self.__enter__()
        return False

    def flush(self) -> None:
        pass

    def close(self) -> None:
        self._is_closed = True
