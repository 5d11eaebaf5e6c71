"""Keeps machine code on disk, so that a later process need not wait for LLVM.

The key is the digest of the LLVM text itself, with all else that decides what LLVM makes of it. The
text follows from every function, constant, type and option that the call reaches, so no entry can
be stale. Whatever goes wrong with the folder only makes compiling slower.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
import stat
import sys
import threading
from collections.abc import Iterator

_SUFFIX = ".stellate"
_DIGEST_SIZE = 32
LIMIT_BYTES = 256 * 2**20
# A full cache is cut down to this share, so that the next write need not do it again.
_SHARE_KEPT = 0.8


def machine_code(text: str, uses_cache: bool) -> bytes:
    """The object code for a module of LLVM text."""
    from . import _llvm  # The commands that only look at the folder have no need of LLVM.

    if not uses_cache:
        return _llvm.compile_object(text)
    key = _digest(_toolchain(), text.encode())
    path = os.path.join(folder(), key.hex() + _SUFFIX)
    code = _read(path, key)
    if code is None:
        code = _llvm.compile_object(text)
        with contextlib.suppress(OSError):
            _write(path, _digest(key, code) + code)
    return code


def folder() -> str:
    if chosen := os.environ.get("STELLATE_CACHE_DIR"):
        return chosen
    usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(usual), "stellate")


def entries() -> Iterator[tuple[str, os.stat_result]]:
    """The path and status of each file of ours, finished or not. The folder may hold others."""
    with contextlib.suppress(OSError), os.scandir(folder()) as files:
        for file in files:
            if file.name.endswith(_SUFFIX):
                with contextlib.suppress(OSError):
                    yield file.path, file.stat(follow_symlinks=False)


def clear() -> int:
    """Remove all entries, and say how many there were."""
    paths = [path for path, _ in entries()]
    for path in paths:
        with contextlib.suppress(FileNotFoundError):
            os.remove(path)
    return len(paths)


def _digest(first: bytes, second: bytes) -> bytes:
    return hashlib.sha256(first + second).digest()


@functools.cache
def _toolchain() -> bytes:
    """A digest of the versions, the processor, and the settings that `_llvm` gives LLVM."""
    import llvmlite

    from . import __version__, _llvm

    llvm = llvmlite.binding
    facts = (
        __version__,
        llvmlite.__version__,
        llvm.llvm_version_info,
        llvm.get_process_triple(),
        llvm.get_host_cpu_name(),
        llvm.get_host_cpu_features().flatten(),
    )
    with open(_llvm.__file__, "rb") as settings:
        return _digest(repr(facts).encode(), settings.read())


def _is_private(status: os.stat_result) -> bool:
    """The code will run, so nobody else may have written it."""
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _read(path: str, key: bytes) -> bytes | None:
    try:
        with open(path, "rb") as file:
            contents = file.read() if _is_private(os.fstat(file.fileno())) else b""
    except OSError:
        return None
    checksum, code = contents[:_DIGEST_SIZE], contents[_DIGEST_SIZE:]
    if checksum != _digest(key, code):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return code


def _write(path: str, contents: bytes) -> None:
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    draft = f"{path}.{os.getpid()}.{threading.get_ident()}{_SUFFIX}"
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(contents)
        os.replace(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(draft)
    _trim()


def _trim() -> None:
    """Remove the entries that have gone unused for longest, if there are too many."""
    oldest_first = sorted(entries(), key=lambda entry: entry[1].st_mtime)
    size = sum(status.st_size for _, status in oldest_first)
    if size <= LIMIT_BYTES:
        return
    for path, status in oldest_first:
        if size <= _SHARE_KEPT * LIMIT_BYTES:
            break
        with contextlib.suppress(FileNotFoundError):
            os.remove(path)
        size -= status.st_size
