"""What the synthesised methods of named tuples rest on."""

from typing import Any

from .intrinsics import pack

MIRRORS = "stellate._generated"


def pack_tuple(cls: Any, *items: Any) -> Any:
    return pack(cls, *items)
