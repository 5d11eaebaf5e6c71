"""`str.format`. The runtime turns the template into steps, which are carried out here."""

from typing import Any

from .arguments import forget_all
from .intrinsics import (
    check,
    each_type,
    forget,
    get_attribute,
    has_attribute,
    has_method,
    is_instance,
    is_known,
    is_packed,
    load_private,
    native,
    offset,
    split_known,
)
from .numerals import checked

# The runtime's `Step`: its size, and where its fields lie.
_STEP_SIZE = 56
_ACTION = 0
_TEXT = 8
_NUMBER = 24
_CONVERSION = 32
_SPEC = 40

# The runtime's `Action`.
_FINISH = 0
_FAIL = 1
_PLAIN = 2
_GATHER = 3
_FIELD = 4
_NESTED = 5
_ATTRIBUTE = 6
_ITEM = 7

_UNKNOWN_PATH = "in compiled code, only a literal template can name attributes and items"


def fill(template: str, args: Any, keywords: Any) -> Any:
    """The keywords are a mapping, or a tuple of (known name, value) pairs."""
    if is_known(template):
        names = _names_after(split_known(template, "{")[1:])
        return _fill(forget(template), names, forget_all(args), keywords)
    return _fill(template, (), forget_all(args), keywords)


def _names_after(openings: Any) -> Any:
    """What the fields that start these known texts reach into: attribute names, and None for items.

    Only those are compiled, so that the other attributes of an argument may hold anything.
    """
    if len(openings) == 0:
        return ()
    field = split_known(split_known(split_known(openings[0], "}")[0], ":")[0], "!")[0]
    items = (None,) * (len(split_known(field, "[")) - 1)
    return items + _bare(split_known(field, ".")[1:]) + _names_after(openings[1:])


def _bare(parts: Any) -> Any:
    return () if len(parts) == 0 else (split_known(parts[0], "[")[0], *_bare(parts[1:]))


def _fill(template: str, names: Any, args: Any, keywords: Any) -> Any:
    step = native.template_steps(template)
    text = set_aside = forget("")
    while (action := _read(step, _ACTION)) != _FINISH:
        if action == _PLAIN:
            text += _span(template, step, _TEXT)
        elif action == _GATHER:
            text, set_aside = "", text
        elif action in (_FIELD, _NESTED):
            if action == _NESTED:
                text, spec = set_aside, text
            else:
                spec = _span(template, step, _SPEC)
            field = (template, step, spec, names)
            number = _read(step, _NUMBER)
            if number >= 0:
                text += _positional(field, args, number, number)
            else:
                text += _keyword(field, keywords, _span(template, step, _TEXT))
        elif action == _FAIL:
            checked(native.template_failure(template))
        step = offset(step, _STEP_SIZE)
    return text


def _read(step: Any, at: int) -> Any:
    return load_private("i64", step, at)


def _span(template: str, step: Any, at: int) -> Any:
    return template[_read(step, at) : _read(step, at + 8)]


def _positional(field: Any, args: Any, skip: int, number: int) -> Any:
    if is_packed(args) and len(args) > 0:
        if skip == 0:
            return _render(field, args[0])
        return _positional(field, args[1:], skip - 1, number)
    message = "Replacement index {} out of range for positional args tuple"
    check(skip < len(args), IndexError, message, number)
    return "" if is_packed(args) else _render(field, args[skip])


def _keyword(field: Any, keywords: Any, name: str) -> Any:
    if not is_instance(keywords, tuple):
        return _render(field, keywords[name])
    if len(keywords) == 0:
        raise KeyError(name)
    if keywords[0][0] == name:
        return _render(field, forget(keywords[0][1]))
    return _keyword(field, keywords[1:], name)


def _render(field: Any, value: Any) -> Any:
    return each_type(_follow, field, field[1], value, field[3])


def _follow(field: Any, previous: Any, value: Any, budget: Any) -> Any:
    """Take the steps after `previous` that lead into the value, at most one for each name."""
    template, start, spec, names = field
    step = offset(previous, _STEP_SIZE)
    if _read(step, _ACTION) < _ATTRIBUTE:
        return _convert(value, _read(start, _CONVERSION), spec)
    if len(budget) == 0:
        raise NotImplementedError(_UNKNOWN_PATH)
    return _enter(field, step, value, _span(template, step, _TEXT), names, budget[1:])


def _enter(field: Any, step: Any, value: Any, key: str, names: Any, budget: Any) -> Any:
    is_item = _read(step, _ACTION) == _ITEM
    if len(names) == 0:
        kind = type(value).__name__
        if is_item:
            raise TypeError(f"'{kind}' object is not subscriptable")
        raise AttributeError(f"'{kind}' object has no attribute '{key}'")
    name = names[0]
    if name is None:
        if is_item and has_method(value, "__getitem__"):
            return each_type(_follow, field, step, _item(value, step, key), budget)
    elif not is_item and name == key and has_attribute(value, name):
        return each_type(_follow, field, step, get_attribute(value, name), budget)
    return _enter(field, step, value, key, names[1:], budget)


def _item(container: Any, step: Any, key: str) -> Any:
    number = _read(step, _NUMBER)
    if is_instance(container, dict) and number < 0:
        return container[key]
    check(number >= 0, TypeError, "in compiled code, only a dict takes a name as a template's key")
    return container[number]


def _convert(value: Any, conversion: int, spec: str) -> Any:
    if conversion == 0:
        return format(value, spec)
    letter = chr(conversion)
    if letter == "s":
        return format(str(value), spec)
    if letter not in "ra":
        shown = letter if 32 < conversion < 127 else f"\\x{conversion:x}"
        raise ValueError("Unknown conversion specifier " + shown)
    text = repr(value)
    return format(text if letter == "r" else native.str_escape_beyond_ascii(text), spec)
