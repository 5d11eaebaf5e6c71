"""Tells Linux's `perf` the Python names of compiled functions, if `STELLATE_PERF` is set."""

import os
import struct
import warnings
from collections.abc import Iterator
from typing import NamedTuple

_ELF_64_LITTLE_ENDIAN = b"\x7fELF\x02\x01"
_SECTION = struct.Struct("<4xI16xQQI20x")  # kind, offset, size, linked section
_SYMBOL = struct.Struct("<IBxHQQ")  # name, kind, section, offset, size
_SYMBOL_TABLE = 2
_FUNCTION = 2


class _Function(NamedTuple):
    name: str
    section: int
    offset: int
    size: int


def announce(code: bytes, entry_symbol: str, entry_address: int) -> None:
    """List the functions of a loaded object file in the map that `perf report` reads."""
    if not os.environ.get("STELLATE_PERF") or not code.startswith(_ELF_64_LITTLE_ENDIAN):
        return
    functions = list(_functions(code))
    entry = next(function for function in functions if function.name == entry_symbol)
    base = entry_address - entry.offset
    # The linker tells us only the entry's address, which places the rest of its section.
    lines = "".join(
        f"{base + function.offset:x} {function.size:x} {function.name}\n"
        for function in functions
        if function.section == entry.section
    )
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW
    try:
        with open(os.open(f"/tmp/perf-{os.getpid()}.map", flags, 0o600), "wb") as file:
            file.write(lines.encode())
    except OSError as error:
        warnings.warn(f"cannot write the map for perf: {error}", RuntimeWarning, stacklevel=2)


def _functions(code: bytes) -> Iterator[_Function]:
    start, count = struct.unpack_from("<40xQ12xH", code)
    sections = list(_SECTION.iter_unpack(code[start : start + count * _SECTION.size]))
    _, table, length, linked = next(row for row in sections if row[0] == _SYMBOL_TABLE)
    names = sections[linked][1]
    for name, kind, section, offset, size in _SYMBOL.iter_unpack(code[table : table + length]):
        if kind & 0xF == _FUNCTION:
            text = code[names + name : code.index(0, names + name)].decode(errors="replace")
            yield _Function(text, section, offset, size)
