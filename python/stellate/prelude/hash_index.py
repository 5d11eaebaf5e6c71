"""The table that leads from a hash to a dict's entry. It does not depend on the types of the keys.

Each slot is a word: 32 well-mixed bits of the hash (the tag) above the entry's number plus one, or
0 if it is free. The tag alone places a slot, and rejects other keys without reading their entries.
Probing is linear, and a removal shifts later slots back, so there are no tombstones.
"""

from typing import Any

from .intrinsics import (
    check,
    leading_zeros,
    load_private,
    machine_ints,
    mul_high,
    new_memory,
    shift_left,
    store_private,
    unsigned_shift_right,
    wrapping_mul,
)

_LOW_HALF = 0xFFFF_FFFF
# 2**64 over the golden ratio, as a signed word.
_MIXER = -0x61C8_8646_80B5_83EB
# Tables get up to this many spare slots: probes are shorter, and a small table stays in the cache.
_SPARE_SLOTS = 8192
_MOST_ENTRIES = 0x7FFF_FFFF


def tag_of(code: int) -> int:
    return (mul_high(code, _MIXER) ^ wrapping_mul(code, _MIXER)) & _LOW_HALF


@machine_ints
def read_slot(table: Any, slot: int) -> Any:
    return load_private("i64", table, 8 * slot)


@machine_ints
def _write_slot(table: Any, slot: int, word: int) -> None:
    store_private("i64", table, 8 * slot, word)


def tag_in(word: int) -> int:
    return unsigned_shift_right(word, 32)


@machine_ints
def entry_in(word: int) -> int:
    return (word & _LOW_HALF) - 1


@machine_ints
def new_table(capacity: int) -> tuple[Any, int]:
    """An empty table for this many entries, and its mask. It always keeps a free slot."""
    check(capacity <= _MOST_ENTRIES, MemoryError, "a dict cannot hold so many items")
    wanted = capacity + capacity // 2 + (capacity if capacity < _SPARE_SLOTS else _SPARE_SLOTS)
    slots = shift_left(1, 64 - leading_zeros(wanted | 1))
    return new_memory(8 * slots), slots - 1


@machine_ints
def link(table: Any, mask: int, code: int, entry: int) -> None:
    """Add an entry that the table does not hold."""
    tag = tag_of(code)
    slot = tag & mask
    while read_slot(table, slot) != 0:
        slot = (slot + 1) & mask
    _write_slot(table, slot, shift_left(tag, 32) | (entry + 1))


@machine_ints
def unlink(table: Any, mask: int, code: int, entry: int) -> None:
    """Remove an entry that the table holds."""
    hole = tag_of(code) & mask
    while entry_in(read_slot(table, hole)) != entry:
        hole = (hole + 1) & mask
    slot = hole
    while True:
        slot = (slot + 1) & mask
        word = read_slot(table, slot)
        if word == 0:
            break
        if (slot - tag_in(word)) & mask >= (slot - hole) & mask:
            _write_slot(table, hole, word)
            hole = slot
    _write_slot(table, hole, 0)
