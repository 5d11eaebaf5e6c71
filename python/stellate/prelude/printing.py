"""`print`, `input` and `open`, which go through the interpreter's own streams."""

from typing import Any

from .files import TextFile
from .intrinsics import (
    any_foreign,
    call_host,
    forget,
    is_foreign,
    is_instance,
    is_known,
    is_packed,
    unsupported,
)
from .substrings import text_argument

MIRRORS = "builtins"


def print(
    *args: Any, sep: Any = " ", end: Any = "\n", file: Any = None, flush: Any = False
) -> None:
    """A stream gets the whole line in one `write`."""
    separator = text_argument(" " if sep is None else sep, "sep must be None or a string, not {}")
    ending = text_argument("\n" if end is None else end, "end must be None or a string, not {}")
    if file is None or is_foreign(file):
        _emit(_line(args, separator) + ending, file, forget(bool(flush)))
    elif is_instance(file, TextFile):
        _emit(_line(args, separator) + ending, file._stream, forget(bool(flush)))
    else:
        _write_each(file, args, separator, False)
        file.write(ending)
        if flush:
            file.flush()


def _emit(text: str, stream: Any, flush: bool) -> None:
    call_host("nothing", None, "builtins.print", end=text, file=stream, flush=flush)


def _line(values: Any, separator: str) -> Any:
    if not is_packed(values):
        return separator.join([str(value) for value in values])
    if len(values) == 0:
        return ""
    if len(values) == 1:
        return str(values[0])
    return str(values[0]) + separator + _line(values[1:], separator)


def _write_each(file: Any, values: Any, separator: str, follows: bool) -> None:
    """Write to an object of the program, which sees each piece as it does in CPython."""
    if len(values) != 0:
        if follows:
            file.write(separator)
        file.write(str(values[0]))
        _write_each(file, values[1:], separator, True)


def input(prompt: Any = "", /) -> Any:
    return call_host("nothing", forget(""), "builtins.input", str(prompt))


def open(
    file: Any,
    mode: Any = "r",
    buffering: Any = -1,
    encoding: Any = None,
    errors: Any = None,
    newline: Any = None,
) -> Any:
    """Text files only."""
    if is_known(mode) and _is_among(mode, ("rb", "wb", "ab", "xb", "r+b", "rb+", "w+b", "wb+")):
        unsupported("compiled code cannot open binary files")
    options = (forget(mode), forget(buffering), forget(encoding), forget(errors), forget(newline))
    function = "stellate._files.open_text"
    return TextFile(call_host("nothing", any_foreign(), function, forget(file), *options))


def _is_among(mode: str, modes: Any) -> bool:
    return len(modes) != 0 and (mode == modes[0] or _is_among(mode, modes[1:]))
