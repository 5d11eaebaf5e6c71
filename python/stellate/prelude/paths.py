"""The paths of `pathlib`. The interpreter holds the real ones, and works on them."""

from typing import Any

from .intrinsics import any_foreign, call_host, forget, is_instance, unsupported

_INVOKE = "stellate._files.invoke"


class FilePath:
    def __init__(self, path: Any) -> None:
        self._path = path

    def _ask(self, like: Any, method: str, *arguments: Any) -> Any:
        return call_host("nothing", forget(like), _INVOKE, self._path, method, *arguments)

    def _read(self, like: Any, attribute: str) -> Any:
        return call_host("nothing", forget(like), "builtins.getattr", self._path, attribute)

    def __getattr__(self, name: str) -> Any:
        unsupported("`Path." + name + "` is not supported in compiled code")

    # Names

    def __str__(self) -> Any:
        return self._ask("", "__str__")

    __fspath__ = __str__

    def __repr__(self) -> Any:
        return self._ask("", "__repr__")

    def __eq__(self, other: Any, /) -> Any:
        if not is_instance(other, FilePath):
            return NotImplemented
        return self._ask(False, "__eq__", other._path)

    def __hash__(self) -> Any:
        return self._ask(0, "__hash__")

    def __truediv__(self, name: Any, /) -> Any:
        return FilePath(call_host("nothing", any_foreign(), "operator.truediv", self._path, name))

    def with_suffix(self, suffix: Any) -> Any:
        return FilePath(self._ask(any_foreign(), "with_suffix", suffix))

    @property
    def parent(self) -> Any:
        return FilePath(self._read(any_foreign(), "parent"))

    @property
    def name(self) -> Any:
        return self._read("", "name")

    @property
    def stem(self) -> Any:
        return self._read("", "stem")

    @property
    def suffix(self) -> Any:
        return self._read("", "suffix")

    # Files

    def open(self, /, *arguments: Any, **keywords: Any) -> Any:
        return open(self._path, *arguments, **keywords)

    def read_text(self, encoding: Any = None, errors: Any = None) -> Any:
        with open(self._path, encoding=encoding, errors=errors) as file:
            return file.read()

    def write_text(
        self, data: Any, encoding: Any = None, errors: Any = None, newline: Any = None
    ) -> Any:
        return self._ask(0, "write_text", data, encoding, errors, newline)

    def exists(self) -> Any:
        return self._ask(False, "exists")

    def is_file(self) -> Any:
        return self._ask(False, "is_file")

    def is_dir(self) -> Any:
        return self._ask(False, "is_dir")

    def mkdir(self, mode: Any = 0o777, parents: Any = False, exist_ok: Any = False) -> None:
        self._ask(None, "mkdir", mode, parents, exist_ok)

    def unlink(self, missing_ok: Any = False) -> None:
        self._ask(None, "unlink", missing_ok)
