"""`csv`. The interpreter splits and quotes the fields, as it reads and writes the file."""

from typing import Any

from .files import TextFile
from .intrinsics import any_foreign, call_host, done, forget, is_done, is_instance, unsupported
from .support import Iterator, step

MIRRORS = "csv"


def _stream_of(file: Any) -> Any:
    if not is_instance(file, TextFile):
        unsupported("in compiled code `csv` takes a text file, not a {}", file)
    return file._stream


def writer(csvfile: Any, /, *args: Any, **fmtparams: Any) -> Any:
    """Only to a text file."""
    stream = _stream_of(csvfile)
    return _Writer(call_host("nothing", any_foreign(), "csv.writer", stream, *args, **fmtparams))


class _Writer:
    def __init__(self, real: Any) -> None:
        self._real = real

    def writerow(self, row: Any, /) -> Any:
        fields = [_field(value) for value in row]
        function = "stellate._files.invoke"
        return call_host("nothing", forget(0), function, self._real, "writerow", fields)

    def writerows(self, rows: Any, /) -> None:
        for row in rows:
            self.writerow(row)


def _field(value: Any) -> Any:
    """Numbers and None stay as they are, since some dialects quote by type."""
    return value if value is None or is_instance(value, (int, float, complex)) else str(value)


def reader(csvfile: Any, /, *args: Any, **fmtparams: Any) -> Any:
    """Only from a text file, and not with a `quoting` that converts fields."""
    stream = _stream_of(csvfile)
    return _Reader(call_host("nothing", any_foreign(), "csv.reader", stream, *args, **fmtparams))


class _Reader(Iterator):
    def __init__(self, real: Any) -> None:
        self._real = real

    def _step(self) -> Any:
        row = call_host(
            "nothing", [""] if forget(True) else None, "builtins.next", self._real, None
        )
        return done() if row is None else row

    @property
    def line_num(self) -> Any:
        return call_host("nothing", forget(0), "builtins.getattr", self._real, "line_num")


class DictWriter:
    """Only to a text file."""

    def __init__(
        self,
        f: Any,
        fieldnames: Any,
        restval: Any = "",
        extrasaction: str = "raise",
        *args: Any,
        **kwds: Any,
    ) -> None:
        if extrasaction not in ("raise", "ignore"):
            raise ValueError(f"extrasaction ({extrasaction}) must be 'raise' or 'ignore'")
        self._names = fieldnames
        self._default = restval
        self._is_strict = extrasaction == "raise"
        self._writer = writer(f, *args, **kwds)

    def writeheader(self) -> Any:
        return self._writer.writerow(self._names)

    def writerow(self, rowdict: Any) -> Any:
        if self._is_strict and (extra := [repr(key) for key in rowdict if key not in self._names]):
            raise ValueError("dict contains fields not in fieldnames: " + ", ".join(extra))
        return self._writer.writerow([rowdict.get(key, self._default) for key in self._names])

    def writerows(self, rowdicts: Any) -> None:
        for row in rowdicts:
            self.writerow(row)


class DictReader(Iterator):
    """Has the limits of `reader`."""

    def __init__(
        self,
        f: Any,
        fieldnames: Any = None,
        restkey: Any = None,
        restval: Any = None,
        *args: Any,
        **kwds: Any,
    ) -> None:
        self._names = fieldnames
        self._rest_key = restkey
        self._default = restval
        self._reader = reader(f, *args, **kwds)

    @property
    def fieldnames(self) -> Any:
        if self._names is None:
            self._names = next(self._reader, None)
        return self._names

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        return Iterator.__next__(self)

    def _step(self) -> Any:
        names = self.fieldnames
        while names is not None and not is_done(row := step(self._reader)):
            if row:
                record = dict(zip(names, row, strict=False))
                if len(row) > len(names):
                    record[self._rest_key] = row[len(names) :]
                for name in names[len(row) :]:
                    record[name] = self._default
                return record
        return done()
