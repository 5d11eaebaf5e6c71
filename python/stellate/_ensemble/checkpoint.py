"""The file that keeps finished runs. `docs/ensembles.md` describes its format.

Every later release must open what this one writes. The file is only ever appended to, so a process
that is killed can spoil nothing but the line that it was writing.
"""

from __future__ import annotations

import base64
import fcntl
import io
import json
import os
import pickle
import time
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

from .._core import __version__
from .runner import Arguments, Outcome, Runner
from .survey import Survey

FORMAT = "stellate-ensemble"
VERSION = 1
_PROTOCOL = 5
_LONGEST_HEADER = 2**16
_SECONDS_BETWEEN_SYNCS = 5
# The fields of the header that must agree, and how to say that one does not.
_IDENTITY = {
    "seed": "the seed {}",
    "start": "start={}",
    "runs": "{} runs",
    "code": "other code or globals",
    "parameters": "other parameters",
}


class Checkpoint:
    def __init__(
        self, path: str | os.PathLike[str], runner: Runner, start: int, params: Sequence[Arguments]
    ) -> None:
        self._path = os.fspath(path)
        survey = Survey.around(runner.function)
        self._header = {
            "format": FORMAT,
            "version": VERSION,
            "written_by": __version__,
            "function": runner.function.__qualname__,
            "seed": runner.seed,
            "start": start,
            "runs": len(params),
            "code": survey.digest([runner.function]),
            "parameters": survey.digest(params),
        }
        self._definitions = survey.definitions
        self._numbers = {id(value): number for number, value in enumerate(survey.definitions)}
        self._file = open(self._path, "a+b")
        self._synced = time.monotonic()
        try:
            self._lock()
            self._check_or_write_header()
        except BaseException:
            self._file.close()
            raise

    def _lock(self) -> None:
        try:
            # Unlike `flock`, this lock is not inherited by workers, which may outlive a kill.
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise self._refusal("is in use by another process") from None
        except OSError:
            # Some cluster file systems have no locks.
            return

    def _refusal(self, problem: str) -> ValueError:
        return ValueError(
            f"the checkpoint {self._path} {problem}; it has been left as it is, so choose another "
            "path or delete it"
        )

    def _check_or_write_header(self) -> None:
        self._file.seek(0)
        line = self._file.readline(_LONGEST_HEADER)
        if not line:
            self._append(self._header)
            return
        found = _parsed(line)
        if found.get("format") != FORMAT:
            raise self._refusal("is some other kind of file")
        if found.get("version") != VERSION:
            raise self._refusal(f"has format version {found.get('version')}, of a later Stellate")
        for field, difference in _IDENTITY.items():
            if found.get(field) != self._header[field]:
                raise self._refusal("was written for " + difference.format(found.get(field)))

    def read(self) -> Iterator[tuple[int, Outcome]]:
        """The finished runs. A damaged line is passed over, so its run is done again."""
        self._file.seek(0)
        line = self._file.readline()
        for line in self._file:
            match _parsed(line):
                case {"run": index, "streams": [*streams], "result": str(text), "crc32": checksum}:
                    if checksum == _checksum(index, streams, text):
                        unpickler = _Unpickler(io.BytesIO(base64.b64decode(text)))
                        unpickler.definitions = self._definitions
                        yield index, Outcome(unpickler.load(), streams)
        if not line.endswith(b"\n"):
            self._file.write(b"\n")

    def write(self, index: int, outcome: Outcome) -> None:
        pickler = _Pickler(buffer := io.BytesIO(), _PROTOCOL)
        pickler.numbers = self._numbers
        pickler.dump(outcome.result)
        text, streams = base64.b64encode(buffer.getbuffer()).decode(), sorted(outcome.fingerprints)
        checksum = _checksum(index, streams, text)
        self._append({"run": index, "streams": streams, "result": text, "crc32": checksum})

    def _append(self, entry: dict[str, Any]) -> None:
        self._file.write(json.dumps(entry).encode() + b"\n")
        self._file.flush()
        if time.monotonic() > self._synced + _SECONDS_BETWEEN_SYNCS:
            os.fsync(self._file)
            self._synced = time.monotonic()

    def close(self) -> None:
        with self._file:
            self._file.flush()
            os.fsync(self._file)


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        entry = json.loads(line)
    except ValueError:
        return {}
    return entry if isinstance(entry, dict) else {}


def _checksum(index: int, streams: list[str], text: str) -> int:
    return zlib.crc32(" ".join([str(index), *streams, text]).encode())


class _Pickler(pickle.Pickler):
    numbers: dict[int, int]

    def persistent_id(self, value: Any) -> int | None:
        return self.numbers.get(id(value))


class _Unpickler(pickle.Unpickler):
    definitions: list[Any]

    def persistent_load(self, number: int) -> Any:
        return self.definitions[number]
