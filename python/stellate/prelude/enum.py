"""`enum`. Members are ordinary objects, which the host made along with their class."""

from typing import Any

from .intrinsics import PYTHON, is_instance, name_of, type_error

MIRRORS = "enum"


class EnumType(type):
    """Cannot create enumerations."""

    _member_map_: Any
    _member_names_: Any
    _value2member_map_: Any
    _missing_: Any

    def __call__(cls, value: Any) -> Any:
        if is_instance(value, cls):
            return value
        for member in cls._member_map_.values():
            if member._value_ == value:
                return member
        member = cls._missing_(value)
        if member is None:
            raise ValueError(f"{value!r} is not a valid {name_of(cls)}")
        return member

    def __getitem__(cls, name: str) -> Any:
        return cls._member_map_[name]

    def __iter__(cls) -> Any:
        return map(cls._member_map_.__getitem__, cls._member_names_)

    def __reversed__(cls) -> Any:
        return map(cls._member_map_.__getitem__, reversed(cls._member_names_))

    def __len__(cls) -> int:
        return len(cls._member_names_)

    def __bool__(cls) -> bool:
        return True

    def __contains__(cls, value: Any) -> bool:
        if is_instance(value, cls):
            return True
        if PYTHON >= (3, 12):
            return any(member._value_ == value for member in cls._member_map_.values())
        if not is_instance(value, Enum):
            type_error("unsupported operand type(s) for 'in': '{}' and 'EnumType'", value)
        return False

    @property
    def __members__(cls) -> Any:
        """A copy, not a view."""
        return dict(cls._member_map_)

    def __repr__(cls) -> str:
        return f"<enum {name_of(cls)!r}>"


class Enum:
    _name_: Any
    _value_: Any
    _sort_order_: int

    @property
    def name(self) -> Any:
        return self._name_

    @property
    def value(self) -> Any:
        return self._value_

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    def _content(self) -> Any:
        """What the methods of `str` work on, if the enumeration derives from that."""
        return self._value_

    def __hash__(self) -> int:
        # CPython hashes the name, with a salt. Any number will do, and this one is at hand.
        return self._sort_order_

    def __repr__(self) -> str:
        return f"<{name_of(type(self))}.{self._name_}: {self._value_!r}>"

    def __str__(self) -> str:
        return f"{name_of(type(self))}.{self._name_}"

    def __format__(self, format_spec: str, /) -> str:
        return format(str(self), format_spec)


class StrEnum(Enum):
    def __repr__(self) -> str:
        return Enum.__repr__(self)


class IntEnum(Enum):
    """Does arithmetic through its operators, but has none of the named methods of `int`."""

    def __repr__(self) -> str:
        return Enum.__repr__(self)

    def __str__(self) -> str:
        return str(self._value_)

    def __format__(self, format_spec: str, /) -> str:
        return format(self._value_, format_spec)

    def __hash__(self) -> int:
        return hash(self._value_)

    def __index__(self) -> Any:
        return self._value_

    __int__ = __index__
    __pos__ = __index__
    __trunc__ = __index__
    __floor__ = __index__
    __ceil__ = __index__

    def __bool__(self) -> bool:
        return bool(self._value_)

    def __float__(self) -> float:
        return float(self._value_)

    def __neg__(self) -> Any:
        return -self._value_

    def __abs__(self) -> Any:
        return abs(self._value_)

    def __invert__(self) -> Any:
        return ~self._value_

    def __eq__(self, other: Any, /) -> Any:
        return self._value_ == other

    def __ne__(self, other: Any, /) -> Any:
        return self._value_ != other

    def __lt__(self, other: Any, /) -> Any:
        return self._value_ < other

    def __le__(self, other: Any, /) -> Any:
        return self._value_ <= other

    def __gt__(self, other: Any, /) -> Any:
        return self._value_ > other

    def __ge__(self, other: Any, /) -> Any:
        return self._value_ >= other

    def __add__(self, other: Any, /) -> Any:
        return self._value_ + other

    def __radd__(self, other: Any, /) -> Any:
        return other + self._value_

    def __sub__(self, other: Any, /) -> Any:
        return self._value_ - other

    def __rsub__(self, other: Any, /) -> Any:
        return other - self._value_

    def __mul__(self, other: Any, /) -> Any:
        return self._value_ * other

    def __rmul__(self, other: Any, /) -> Any:
        return other * self._value_

    def __truediv__(self, other: Any, /) -> Any:
        return self._value_ / other

    def __rtruediv__(self, other: Any, /) -> Any:
        return other / self._value_

    def __floordiv__(self, other: Any, /) -> Any:
        return self._value_ // other

    def __rfloordiv__(self, other: Any, /) -> Any:
        return other // self._value_

    def __mod__(self, other: Any, /) -> Any:
        return self._value_ % other

    def __rmod__(self, other: Any, /) -> Any:
        return other % self._value_

    def __pow__(self, other: Any, /) -> Any:
        return self._value_**other

    def __rpow__(self, other: Any, /) -> Any:
        return other**self._value_

    def __lshift__(self, other: Any, /) -> Any:
        return self._value_ << other

    def __rlshift__(self, other: Any, /) -> Any:
        return other << self._value_

    def __rshift__(self, other: Any, /) -> Any:
        return self._value_ >> other

    def __rrshift__(self, other: Any, /) -> Any:
        return other >> self._value_

    def __and__(self, other: Any, /) -> Any:
        return self._value_ & other

    def __rand__(self, other: Any, /) -> Any:
        return other & self._value_

    def __or__(self, other: Any, /) -> Any:
        return self._value_ | other

    def __ror__(self, other: Any, /) -> Any:
        return other | self._value_

    def __xor__(self, other: Any, /) -> Any:
        return self._value_ ^ other

    def __rxor__(self, other: Any, /) -> Any:
        return other ^ self._value_
