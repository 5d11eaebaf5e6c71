"""The class of `...`, which indexes arrays."""

from typing import Any

from .intrinsics import pack, value_class

MIRRORS = "types"


@value_class
class EllipsisType:
    def __new__(cls) -> Any:
        return pack(cls)

    def __repr__(self) -> str:
        return "Ellipsis"
