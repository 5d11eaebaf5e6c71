"""The functions of `dataclasses`. The host writes each class's `_field_names` and `_replace`."""

from collections import defaultdict
from copy import deepcopy
from typing import Any

from .intrinsics import (
    each_type,
    get_attribute,
    has_attribute,
    has_method,
    is_instance,
    is_packed,
    items_of,
    pack,
    type_error,
)

MIRRORS = "dataclasses"


def is_dataclass(obj: Any) -> bool:
    return has_attribute(obj, "%field_names")


def replace(obj: Any, /, **changes: Any) -> Any:
    _require_instance(obj, "replace() should be called on dataclass instances")
    return type(obj)._replace(obj, **changes)


def astuple(obj: Any) -> Any:
    """Takes no `tuple_factory`."""
    _require_instance(obj, "astuple() should be called on dataclass instances")
    return _unfold(obj, _as_tuple)


def asdict(obj: Any) -> Any:
    """Takes no `dict_factory`."""
    _require_instance(obj, "asdict() should be called on dataclass instances")
    return _unfold(obj, _as_dict)


def _is_instance(value: Any) -> bool:
    return has_method(value, "%field_names")


def _require_instance(value: Any, message: str) -> None:
    if not _is_instance(value):
        type_error(message)


def _as_tuple(names: Any, values: Any) -> Any:
    return values


def _as_dict(names: Any, values: Any) -> Any:
    return dict(zip(names, values, strict=True))


def _unfold(value: Any, gather: Any) -> Any:
    return each_type(_unfold_one, value, gather)


def _unfold_one(value: Any, gather: Any) -> Any:
    if _is_instance(value):
        names = type(value)._field_names
        return gather(names, _unfold_all(_values(value, names), gather))
    if is_instance(value, tuple) and is_packed(value):
        return pack(type(value), *_unfold_all(items_of(value), gather))
    if is_instance(value, (list, tuple)):
        return type(value)([_unfold(item, gather) for item in value])
    if is_instance(value, dict):
        pairs = [(_unfold(key, gather), _unfold(item, gather)) for key, item in value.items()]
        if is_instance(value, defaultdict):
            return type(value)(value.default_factory, pairs)
        return type(value)(pairs)
    return deepcopy(value)


def _values(value: Any, names: Any) -> Any:
    return () if len(names) == 0 else (get_attribute(value, names[0]), *_values(value, names[1:]))


def _unfold_all(items: Any, gather: Any) -> Any:
    return () if len(items) == 0 else (_unfold(items[0], gather), *_unfold_all(items[1:], gather))
