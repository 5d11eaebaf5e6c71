"""`types.SimpleNamespace`."""

from typing import Any

from .intrinsics import keyword_items, set_field

MIRRORS = "types"


class SimpleNamespace:
    """Takes only keywords, and cannot be compared or shown."""

    _has_attributes = True
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, /, **attributes: Any) -> None:
        _set_each(self, keyword_items(attributes))


def _set_each(namespace: Any, pairs: Any) -> None:
    if len(pairs) != 0:
        set_field(namespace, pairs[0][0], pairs[0][1])
        _set_each(namespace, pairs[1:])
