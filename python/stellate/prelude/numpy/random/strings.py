"""`numpy.str_`, which is what `choice` makes of a string."""

from typing import Any

from ...intrinsics import items_of, pack, value_class

MIRRORS = "numpy"


@value_class
class str_:
    """Only as a scalar: compiled arrays do not hold strings."""

    def __new__(cls, value: Any = "") -> Any:
        text = str(value)
        # Arrays pad their strings with null characters, so none can end in one.
        return pack(cls, text.rstrip("\0") if text.endswith("\0") else text)

    def __str__(self) -> Any:
        return items_of(self)[0]

    def __repr__(self) -> str:
        return f"np.str_({items_of(self)[0]!r})"

    item = __str__
