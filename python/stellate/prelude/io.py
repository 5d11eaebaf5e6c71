"""`io`."""

from typing import Any

from .files import TextFile
from .intrinsics import any_foreign, call_host, forget

MIRRORS = "io"


def StringIO(initial_value: Any = "", newline: Any = "\n") -> Any:
    """Can only be called, not tested for or derived from."""
    arguments = forget(initial_value), forget(newline)
    return TextFile(call_host("nothing", any_foreign(), "io.StringIO", *arguments))
