"""`+=` on a local that may hold a string. `owned` says that nothing else refers to that string."""

from typing import Any

from .intrinsics import each_type, native


def append(left: Any, right: Any, owned: bool) -> Any:
    """The result, and whether it is owned."""
    return each_type(_append, left, right, owned)


def _append(left: Any, right: Any, owned: bool) -> Any:
    if type(left) is str and type(right) is str:
        return native.str_append(left, right, owned), True
    left += right
    return left, False


def stays_owned(callee: Any, owned: bool) -> bool:
    """After it has been passed to this function."""
    return callee is len and owned
