"""The text of containers, which may contain themselves."""

from typing import Any

from .intrinsics import identity, native


def describe(container: Any, opening: str, closing: str, ellipsis: str, texts: Any) -> str:
    """The `texts` of the items between brackets, or `ellipsis` inside the container's own text."""
    if not native.repr_enter(identity(container)):
        return ellipsis
    try:
        return opening + ", ".join(list(texts)) + closing
    finally:
        native.repr_leave()
