"""The builtins that consume an iterable.

Each has a single loop over it, so that a generator is inlined only once.
"""

from typing import Any

from .intrinsics import (
    PYTHON,
    done,
    float_abs,
    is_done,
    is_instance,
    is_packed,
    is_word,
    type_error,
)
from .sequences import greater, less
from .sorting import sort_items
from .support import Missing

MIRRORS = "builtins"


def any(iterable: Any, /) -> bool:
    for item in iterable:
        if item:
            return True
    return False


def all(iterable: Any, /) -> bool:
    for item in iterable:
        if not item:
            return False
    return True


def sorted(iterable: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    result: Any = list(iterable)
    sort_items(result._items, result._length, key, bool(reverse))
    return result


def min(*args: Any, key: Any = None, default: Any = Missing) -> Any:
    if key is None and default is Missing and is_packed(args) and len(args) == 2:
        first, second = args
        return second if second < first else first
    return _extreme("min", less, args, key, default)


def max(*args: Any, key: Any = None, default: Any = Missing) -> Any:
    if key is None and default is Missing and is_packed(args) and len(args) == 2:
        first, second = args
        return second if second > first else first
    return _extreme("max", greater, args, key, default)


def _extreme(name: str, beats: Any, args: Any, key: Any, default: Any) -> Any:
    if not args:
        raise TypeError(f"{name} expected at least 1 argument, got 0")
    if len(args) == 1:
        best = _best(args[0], beats, key)
    elif default is not Missing:
        raise TypeError(f"Cannot specify a default for {name}() with multiple positional arguments")
    elif key is None and is_packed(args):
        return _best_packed(args[0], args[1:], beats)
    else:
        best = _best(args, beats, key)
    if not is_done(best):
        return best
    if default is not Missing:
        return default
    if PYTHON >= (3, 12):
        raise ValueError(f"{name}() iterable argument is empty")
    raise ValueError(f"{name}() arg is an empty sequence")


def _best(items: Any, beats: Any, key: Any) -> Any:
    """The first item that no later one beats, or `done()`."""
    best = done()
    if key is None:
        for item in items:
            if is_done(best) or beats(item, best):
                best = item
        return best
    for item in items:
        score = key(item)
        if is_done(best) or beats(score, best[0]):
            best = score, item
    return done() if is_done(best) else best[1]


def _best_packed(best: Any, items: Any, beats: Any) -> Any:
    if not items:
        return best
    return _best_packed(items[0] if beats(items[0], best) else best, items[1:], beats)


def sum(iterable: Any, /, start: Any = 0) -> Any:
    if is_instance(start, str):
        type_error("sum() can't sum strings [use ''.join(seq) instead]")
    if PYTHON >= (3, 12):
        return _compensated_sum(iterable, start)
    total = start
    for item in iterable:
        total = total + item
    return total


def _compensated_sum(items: Any, start: Any) -> Any:
    """Neumaier's summation, for as long as CPython's: while it meets only plain numbers."""
    total = start
    error = imaginary_error = 0.0
    plain = is_word(start) or _is_compensated(start)
    for item in items:
        integer = is_word(item) or is_instance(item, bool)
        if plain and is_instance(total, float) and type(total) is float:
            if is_instance(item, (int, float)) and (
                type(item) is float or (PYTHON >= (3, 14) and is_instance(item, int))
            ):
                total, error = _add(float(total), float(item), error)
                continue
            if integer:
                total = total + item
                continue
        elif plain and is_instance(total, complex) and _is_compensated(total):
            if is_instance(item, (int, float)):
                real, error = _add(total.real, float(item), error)
                total = complex(real, total.imag)
                continue
            if is_instance(item, complex) and type(item) is complex:
                real, error = _add(total.real, item.real, error)
                imaginary, imaginary_error = _add(total.imag, item.imag, imaginary_error)
                total = complex(real, imaginary)
                continue
        # The sum may only move on, from integers to floats and from floats to complex numbers.
        before = _settle(total, error, imaginary_error)
        error = imaginary_error = 0.0
        total = before + item
        if is_word(before):
            plain = plain and ((integer and is_word(total)) or _is_compensated(total))
        else:
            plain = plain and type(before) is float and type(total) is complex
    return _settle(total, error, imaginary_error)


def _is_compensated(total: Any) -> bool:
    return type(total) is float or (PYTHON >= (3, 14) and type(total) is complex)


def _add(total: float, term: float, error: float) -> tuple[float, float]:
    """The rounded sum, and the error with what the rounding lost."""
    rounded = total + term
    if float_abs(total) >= float_abs(term):
        return rounded, error + ((total - rounded) + term)
    return rounded, error + ((term - rounded) + total)


def _settle(total: Any, error: float, imaginary_error: float) -> Any:
    if is_instance(total, float) and type(total) is float:
        return _correct(total, error)
    if is_instance(total, complex) and _is_compensated(total):
        return complex(_correct(total.real, error), _correct(total.imag, imaginary_error))
    return total


def _correct(total: float, error: float) -> float:
    # An error of zero would lose the sign of -0.0, and an infinite one would turn a sum into NaN.
    return total + error if error != 0.0 and error - error == 0.0 else total
