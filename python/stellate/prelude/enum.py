"""`enum`. Members are ordinary objects, which the host made along with their class."""

from typing import Any

from .intrinsics import PYTHON, check, is_instance, name_of, type_error

MIRRORS = "enum"


class EnumType(type):
    """Cannot create enumerations."""

    _member_map_: Any
    _member_names_: Any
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
    def __index__(self) -> Any:
        """The methods of `int` work on this."""
        return self._value_

    def __repr__(self) -> str:
        return Enum.__repr__(self)

    def __str__(self) -> str:
        return str(self._value_)

    def __format__(self, format_spec: str, /) -> str:
        return format(self._value_, format_spec)


class Flag(Enum):
    """A value has to be a combination of the members that have one bit."""

    _singles_mask_: int
    _value2member_map_: Any

    @classmethod
    def _missing_(cls: Any, value: Any) -> Any:
        known = cls._value2member_map_
        if value in known:
            return known[value]
        message = "in compiled code, the flag {} has to combine members of one bit"
        check(value & ~cls._singles_mask_ == 0, ValueError, message, value)
        combined = known[value] = object.__new__(cls)
        combined._value_ = value
        combined._name_ = "|".join([flag._name_ or "" for flag in combined]) or None
        return combined

    def __iter__(self: Any) -> Any:
        return (flag for flag in type(self) if flag._value_ & self._value_)

    def __len__(self) -> Any:
        return self._value_.bit_count()

    def __bool__(self) -> bool:
        return bool(self._value_)

    def __hash__(self) -> int:
        return hash(self._value_)

    def __contains__(self, other: Any, /) -> Any:
        if not is_instance(other, type(self)):
            type_error("unsupported operand type(s) for 'in': '{}' and '{}'", other, self)
        return other._value_ & self._value_ == other._value_

    def _operand(self, other: Any) -> Any:
        return other._value_ if is_instance(other, type(self)) else None

    def __or__(self: Any, other: Any, /) -> Any:
        bits = self._operand(other)
        return NotImplemented if bits is None else type(self)(self._value_ | bits)

    def __and__(self: Any, other: Any, /) -> Any:
        bits = self._operand(other)
        return NotImplemented if bits is None else type(self)(self._value_ & bits)

    def __xor__(self: Any, other: Any, /) -> Any:
        bits = self._operand(other)
        return NotImplemented if bits is None else type(self)(self._value_ ^ bits)

    def __invert__(self: Any) -> Any:
        return type(self)(self._singles_mask_ & ~self._value_)

    def __repr__(self) -> str:
        if self._name_ is None:
            return f"<{name_of(type(self))}: {self._value_}>"
        return Enum.__repr__(self)

    def __str__(self) -> str:
        if self._name_ is None:
            return f"{name_of(type(self))}({self._value_})"
        return Enum.__str__(self)


class IntFlag(Flag):
    """A value has to be a combination of the members that have one bit."""

    def __index__(self) -> Any:
        return self._value_

    def _operand(self, other: Any) -> Any:
        return int(other) if is_instance(other, int) else None

    def __or__(self, other: Any, /) -> Any:
        return Flag.__or__(self, other)

    def __and__(self, other: Any, /) -> Any:
        return Flag.__and__(self, other)

    def __xor__(self, other: Any, /) -> Any:
        return Flag.__xor__(self, other)

    __ror__ = __or__
    __rand__ = __and__
    __rxor__ = __xor__

    def __invert__(self) -> Any:
        return Flag.__invert__(self)

    def __repr__(self) -> str:
        return Flag.__repr__(self)

    def __str__(self) -> str:
        return str(self._value_)

    def __format__(self, format_spec: str, /) -> str:
        return format(self._value_, format_spec)
