"""A program as it is before its first statement runs. The compiler asks it what it cannot see."""

from __future__ import annotations

import importlib
import random
import sys
import types
from pathlib import Path
from typing import Any

from . import library
from .modules import Module, Remainder
from .sources import Source, Sources, absolute_name

_USUAL_RECURSION_LIMIT = 1000
# The stack is reserved at the start, and takes memory only as far as it is used.
_RAISED_RECURSION_LIMIT = 1 << 21


class Skeleton:
    def __init__(self, script: Path, bigint: bool) -> None:
        self.sources = Sources(script)
        self.bigint = bigint
        self.modules: dict[str, Module] = {}
        goes_deep = "setrecursionlimit" in self.sources.words
        self.recursion_limit = _RAISED_RECURSION_LIMIT if goes_deep else _USUAL_RECURSION_LIMIT
        # The modules that every run imports, and whether that is so for the one being loaded.
        self._certain: set[str] = set()
        self._is_certain = True
        self._add(self.sources.main)
        for module in self.modules.values():
            module.finish()

    def paths(self) -> list[Path]:
        return [source.path for source in self.sources.all]

    def load(self, name: str, is_certain: bool) -> list[Module]:
        """One of the user's modules after the packages around it, or nothing for any other."""
        package, _, stem = name.rpartition(".")
        chain = self.load(package, is_certain) if package.strip(".") else []
        source = self.sources.find(name)
        if source is None:
            if chain:
                raise library.Unavailable(name, f"No module named {name!r}")
            return []
        outer = self._is_certain
        self._is_certain &= is_certain
        self._certain |= {name} if self._is_certain else set()
        if name not in self.modules:
            self._add(source, chain[-1] if chain else None, stem)
        self._is_certain = outer
        return [*chain, self.modules[name]]

    def _add(self, source: Source, package: Module | None = None, stem: str = "") -> None:
        self.modules[source.name] = module = Module(source, self)
        if package:
            package.adopt(stem, module)
        module.load()

    def entry_arguments(self) -> list[Any]:
        """The script's top level, and the global random generators, which each run seeds afresh."""
        numpy_generator = None
        if {"numpy", "random"} <= self.sources.words and "numpy" in sys.modules:
            legacy = importlib.import_module("numpy.random.mtrand")
            legacy.seed(0)
            numpy_generator = legacy._rand
        # Any fixed state will do, and makes the build repeatable.
        random.seed(0)
        return [self.modules["__main__"].body, vars(random)["_inst"], numpy_generator]

    def remainder_of(self, function: types.FunctionType) -> Remainder | None:
        """The top level of a module, if the function stands for one."""
        return next((it.remainder() for it in self.modules.values() if it.body is function), None)

    def import_late(self, name: str, importer: dict[str, Any]) -> types.ModuleType | str:
        """The module for an import in compiled code, or the reason why there is none."""
        name = absolute_name(name, importer.get("__package__") or "")
        if name in self._certain:
            return self.modules[name].live
        if self.sources.find(name):
            return "a function can import it only if the top level of the program does so too"
        try:
            return library.load(name)
        except library.Unavailable as reason:
            return str(reason)
