"""An object's `__dict__`. Compiled objects do not record the order of their attributes."""

from typing import Any, NoReturn

from .intrinsics import (
    field_names,
    is_done,
    is_instance,
    is_packed,
    keyword_items,
    own_field,
    set_own_field,
    unsupported,
)
from .support import same


class AttributeView:
    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def __getitem__(self, name: Any, /) -> Any:
        value = own_field(self._owner, name)
        if is_done(value):
            raise KeyError(name)
        return value

    def get(self, name: Any, default: Any = None, /) -> Any:
        value = own_field(self._owner, name)
        return default if is_done(value) else value

    def __contains__(self, name: Any, /) -> bool:
        return not is_done(own_field(self._owner, name))

    def __len__(self) -> int:
        return _count(self._owner, field_names(self._owner))

    def __setitem__(self, name: Any, value: Any, /) -> None:
        set_own_field(self._owner, name, value)

    def setdefault(self, name: Any, default: Any = None, /) -> Any:
        if is_done(own_field(self._owner, name)):
            set_own_field(self._owner, name, default)
        return self[name]

    def update(self, source: Any = (), /, **keywords: Any) -> None:
        if is_instance(source, AttributeView):
            _copy(self._owner, source._owner, field_names(source._owner))
        else:
            set_each(self._owner, source.items() if is_instance(source, dict) else source)
        set_each(self._owner, keyword_items(keywords))

    def __eq__(self, other: Any, /) -> Any:
        if not is_instance(other, AttributeView):
            unsupported("compiled code cannot compare a `__dict__` with a {}", other)
        mine, theirs = self._owner, other._owner
        return len(self) == len(other) and _agree(mine, theirs, field_names(mine))

    def _in_order(self, /, *args: Any) -> NoReturn:
        unsupported("compiled code can only look up, set and compare the entries of a `__dict__`")

    __iter__ = _in_order
    __repr__ = _in_order
    __delitem__ = _in_order
    __copy__ = _in_order
    __deepcopy__ = _in_order
    keys = _in_order
    values = _in_order
    items = _in_order
    copy = _in_order
    pop = _in_order
    clear = _in_order


def set_each(target: Any, pairs: Any) -> None:
    if not is_packed(pairs):
        for name, value in pairs:
            set_own_field(target, name, value)
    elif len(pairs) != 0:
        set_own_field(target, pairs[0][0], pairs[0][1])
        set_each(target, pairs[1:])


def _count(owner: Any, names: Any) -> int:
    if len(names) == 0:
        return 0
    return _count(owner, names[1:]) + (not is_done(own_field(owner, names[0])))


def _copy(target: Any, source: Any, names: Any) -> None:
    if len(names) != 0:
        value = own_field(source, names[0])
        if not is_done(value):
            set_own_field(target, names[0], value)
        _copy(target, source, names[1:])


def _agree(left: Any, right: Any, names: Any) -> bool:
    if len(names) == 0:
        return True
    mine, theirs = own_field(left, names[0]), own_field(right, names[0])
    if not is_done(mine) and (is_done(theirs) or not same(mine, theirs)):
        return False
    return _agree(left, right, names[1:])
