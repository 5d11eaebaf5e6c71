"""The functions of `typing` that run."""

from typing import Any

MIRRORS = "typing"


def cast(typ: Any, val: Any) -> Any:
    return val


def assert_type(val: Any, typ: Any, /) -> Any:
    return val
