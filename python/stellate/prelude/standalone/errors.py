"""Raises the errors of the system."""

from io import UnsupportedOperation
from typing import Any, NoReturn

from ..intrinsics import allocate, native, rarely


class SystemErrorMembers:
    """An executable's `OSError` has these members too."""

    errno = None
    strerror = None
    filename = None

    def __str__(self: Any) -> Any:
        if self.errno is None or self.strerror is None:
            return BaseException.__str__(self)
        text = "[Errno " + str(self.errno) + "] " + str(self.strerror)
        return text if self.filename is None else text + ": " + repr(self.filename)


def checked(status: int, filename: Any = None) -> int:
    """The result of a native that gives minus the number of an error."""
    if status < 0:
        rarely()
        _raise(-status, filename)
    return status


def refuse_operation(message: str) -> NoReturn:
    raise _blank(UnsupportedOperation, (message,))


def _raise(number: int, filename: Any) -> NoReturn:
    # Ctrl-C makes a read fail.
    native.process_check_signals()
    name = native.system_error_name(number)
    if name == "EILSEQ":
        raise UnicodeError("the text is not valid in UTF-8")
    if name == "EPIPE":
        _raise_as(BrokenPipeError, number, filename)
    if filename is not None:
        if name == "ENOENT":
            _raise_as(FileNotFoundError, number, filename)
        if name == "EEXIST":
            _raise_as(FileExistsError, number, filename)
        if name == "EACCES":
            _raise_as(PermissionError, number, filename)
        if name == "EISDIR":
            _raise_as(IsADirectoryError, number, filename)
        if name == "ENOTDIR":
            _raise_as(NotADirectoryError, number, filename)
    _raise_as(OSError, number, filename)


def _raise_as(cls: Any, number: int, filename: Any) -> NoReturn:
    text = native.system_error_text(number)
    error = _blank(cls, (number, text))
    error.errno, error.strerror, error.filename = number, text, filename
    raise error


def _blank(cls: Any, args: Any) -> Any:
    error = allocate(cls)
    error._args = args
    error._cause = None
    return error
