"""`sys`. Its plain values, such as `maxsize`, `argv` and `stdout`, need no stand-in."""

from typing import Any, NoReturn

from .intrinsics import call_host, forget, is_instance

MIRRORS = "sys"


def exit(status: Any = None, /) -> NoReturn:
    if status is None:
        raise SystemExit
    if is_instance(status, tuple):
        raise SystemExit(*status)
    raise SystemExit(status)


def getrecursionlimit() -> Any:
    return call_host("nothing", forget(0), "sys.getrecursionlimit")


def setrecursionlimit(limit: Any, /) -> None:
    """Takes effect in the interpreter, and from the next call of compiled code."""
    call_host("nothing", None, "sys.setrecursionlimit", forget(limit))


def intern(string: str, /) -> str:
    return string
