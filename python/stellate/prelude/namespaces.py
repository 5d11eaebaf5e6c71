"""`types.SimpleNamespace`."""

from typing import Any

from .attribute_views import AttributeView, set_each
from .intrinsics import is_instance, keyword_items

MIRRORS = "types"


class SimpleNamespace:
    """Takes only keywords, and cannot be shown."""

    _has_attributes = True
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, /, **attributes: Any) -> None:
        set_each(self, keyword_items(attributes))

    def __eq__(self, other: Any, /) -> Any:
        if not is_instance(other, SimpleNamespace):
            return NotImplemented
        return AttributeView(self) == AttributeView(other)

    def __ne__(self, other: Any, /) -> Any:
        return not self == other if is_instance(other, SimpleNamespace) else NotImplemented
