"""Passing on a caller's arguments."""

from typing import Any

from .intrinsics import forget, is_packed


def forget_all(values: Any) -> Any:
    """The same tuple with no item known, so that one specialisation serves many calls."""
    if not is_packed(values) or len(values) == 0:
        return values
    return (forget(values[0]), *forget_all(values[1:]))
