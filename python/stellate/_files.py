"""The interpreter's side of text files in compiled code."""

from typing import Any


def invoke(stream: Any, method: str, *arguments: Any) -> Any:
    """Call a method and return its result."""
    return getattr(stream, method)(*arguments)


def perform(stream: Any, method: str, *arguments: Any) -> None:
    """Call a method for its effect."""
    getattr(stream, method)(*arguments)
