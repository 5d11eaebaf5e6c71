"""Draws from a Mersenne Twister: any object with `_state` and `_position`.

The state is the runtime's `Twister`: 624 words, padding, and then the tempered outputs. A refill
keeps the last of the old outputs just before the new ones.
"""

from typing import Any

from .intrinsics import (
    int_to_float,
    load_private,
    machine_ints,
    native,
    new_memory,
    rarely,
    select,
    trailing_zeros,
)

WORDS = 624
STATE_SIZE = 5024
_OUTPUTS = 2528


def new_state() -> Any:
    return new_memory(STATE_SIZE)


@machine_ints
def next_word(generator: Any) -> Any:
    state, position = generator._state, generator._position
    if position >= WORDS:
        rarely()
        native.twister_refill(state)
        position = 0
    generator._position = position + 1
    return load_private("u32", state, _OUTPUTS + 4 * position)


@machine_ints
def next_float(generator: Any) -> float:
    """One of the multiples of 2**-53 in [0, 1), made from two words."""
    state, position = generator._state, generator._position
    if position >= WORDS - 1:
        rarely()
        native.twister_refill(state)
        position -= WORDS
    generator._position = position + 2
    high = load_private("u32", state, _OUTPUTS + 4 * position) >> 5
    low = load_private("u32", state, _OUTPUTS + 4 * position + 4) >> 6
    return int_to_float(high << 26 | low) * 1.1102230246251565e-16


@machine_ints
def skip_words_from(generator: Any, bound: int) -> None:
    """Pass over up to four words that are at least `bound`, with no branch to mispredict."""
    state, position = generator._state, generator._position
    if position <= WORDS - 4:
        at = _OUTPUTS + 4 * position
        first = select(load_private("u32", state, at) < bound, 1, 0)
        second = select(load_private("u32", state, at + 4) < bound, 2, 0)
        third = select(load_private("u32", state, at + 8) < bound, 4, 0)
        fourth = select(load_private("u32", state, at + 12) < bound, 8, 0)
        generator._position = position + trailing_zeros(first | second | third | fourth | 16)
