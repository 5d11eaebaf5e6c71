"""Gives hooks to the user's own modules as they are imported."""

from __future__ import annotations

import importlib
import os
import pkgutil
import sys
import types
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader

from .. import _source
from .instrument import instrumented
from .session import Session
from .syntax import File


class _Loader(SourceFileLoader):
    def __init__(self, session: Session, name: str, path: str) -> None:
        super().__init__(name, path)
        self._session = session

    def get_code(self, fullname: str) -> types.CodeType | None:
        # The plain code is what goes into `__pycache__`.
        plain, text = super().get_code(fullname), self.get_source(fullname)
        if plain is None or text is None:
            return plain
        return instrumented(self._session, File(self.path, text.split("\n")), plain)


class _Finder:
    def __init__(self, session: Session) -> None:
        self._session = session

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: types.ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        loader = spec and spec.loader
        if spec and type(loader) is SourceFileLoader and not _source.is_installed(loader.path):
            spec.loader = _Loader(self._session, name, loader.path)
        return spec


def instrument_imports(session: Session) -> None:
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder(session))


def search_first(folder: str) -> None:
    """Put the script's folder on the path, as Python does.

    A file there such as `queue.py` hides a standard module from the script, but must not hide it
    from the compiler, nor be hidden by what the compiler has imported.
    """
    if sys.flags.safe_path:
        return
    hidden = {it.name for it in pkgutil.iter_modules([folder])} & sys.stdlib_module_names
    if hidden:
        package = __name__.partition(".")[0]
        for module in pkgutil.iter_modules([os.path.dirname(_source.__file__)]):
            if module.name not in ("__main__", "_cffi", "_numpy", "_arrays", "prelude"):
                importlib.import_module(f"{package}.{module.name}")
    for name in hidden:
        if getattr(getattr(sys.modules.get(name), "__spec__", None), "has_location", False):
            del sys.modules[name]
    sys.path[0] = folder
