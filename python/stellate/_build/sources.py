"""Finds and parses the user's files, and gathers what they may rebind."""

from __future__ import annotations

import ast
import dis
import importlib.util
import os
import sys
import tokenize
import types
import warnings
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import Any

from .._errors import CompileError
from .._source import is_installed, nested_codes

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_SCOPES = (*DEFINITIONS, ast.Lambda)
_ANY_NAME = "*"
_NEVER_THE_USERS = {*sys.builtin_module_names, "numpy", "stellate"}


class Source:
    """One module. A package with no `__init__.py` has a folder for its path, and no text."""

    def __init__(self, name: str, path: Path) -> None:
        self.name = name
        self.path = path
        self.is_package = name != "__main__" and (path.is_dir() or path.name == "__init__.py")
        self.package = name if self.is_package else name.rpartition(".")[0]
        self.text = ""
        try:
            if not (self.is_package and path.is_dir()):
                with tokenize.open(path) as file:
                    self.text = file.read()
            self.tree: ast.Module = self.compile(self.text, "exec", ast.PyCF_ONLY_AST)
            self.code: types.CodeType = self.compile(self.tree, "exec")
        except OSError as error:
            raise CompileError(f"error: cannot read {path}: {error.strerror}") from None
        except (SyntaxError, ValueError) as error:
            line, column = getattr(error, "lineno", 1) or 1, getattr(error, "offset", 1) or 1
            headline = f"syntax error: {getattr(error, 'msg', error)}"
            raise self.error_at("syntax", line, column, headline) from None

    def compile(self, source: Any, mode: str, flags: int = 0) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return compile(source, str(self.path), mode, flags, dont_inherit=True)

    def error(self, code: str, node: Any, headline: str, hint: str = "") -> CompileError:
        before = self.text.split("\n")[node.lineno - 1].encode()[: node.col_offset]
        return self.error_at(code, node.lineno, len(before.decode()) + 1, headline, hint)

    def error_at(
        self, code: str, line: int, column: int, headline: str, hint: str = ""
    ) -> CompileError:
        shown = "".join(self.text.split("\n")[line - 1 : line])
        margin = " " * len(str(line))
        message = (
            f"error[{code}]: {headline}\n{margin}--> {self.path}:{line}:{column}\n"
            f"{margin} |\n{line} | {shown}\n{margin} | {'^':>{column}}"
        )
        message += f"\n{margin} = help: {hint}" if hint else ""
        return CompileError(message, code, str(self.path), line, column)

    def absolute(self, node: ast.ImportFrom) -> str:
        """The module that is imported from. Its dots stay if it lies outside of any package."""
        return absolute_name("." * node.level + (node.module or ""), self.package)

    def check_names(self, defined: Container[str]) -> None:
        """Refuse the first use of a global that nothing defines."""
        undefined = []
        for code in (self.code, *nested_codes(self.code)):
            steps = [] if code.co_name == "__annotate__" else list(dis.get_instructions(code))
            own = {step.argval for step in steps if step.opname == "STORE_NAME"}
            for step in steps:
                if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.positions:
                    name, (line, _, column, _) = step.argval, step.positions
                    if name not in own and name not in defined:
                        undefined.append((line or 1, column or 0, name))
        if undefined:
            line, column, name = min(undefined)
            place = types.SimpleNamespace(lineno=line, col_offset=column)
            raise self.error("undefined-name", place, f"`{name}` is not defined")


class Sources:
    """The script, and each module of the user's that any of its imports may lead to."""

    def __init__(self, script: Path) -> None:
        self.main = Source("__main__", script.absolute())
        extra = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        self._roots = [script.resolve().parent, *(Path(it).absolute() for it in extra)]
        self._found: dict[str, Source | CompileError | None] = {"__main__": None}
        self.all = [self.main]
        for source in self.all:
            for name in _imported_modules(source):
                self._look_up(name)

        nodes = [node for source in self.all for node in ast.walk(source.tree)]
        self.words = {word for node in nodes for word in _words(node)}
        owners = {"cls"} | {node.name for node in nodes if isinstance(node, ast.ClassDef)}
        owners |= {bound_name(node) for node in nodes if isinstance(node, ast.alias)}
        writes = [write for node in nodes for write in _attribute_writes(node)]
        self.written = {name for root, name in writes if root != "self"}
        self._written_in_owners = {name for root, name in writes if root in owners}

    def find(self, name: str) -> Source | None:
        found = self._look_up(name)
        if isinstance(found, CompileError):
            raise found
        return found

    def may_be_replaced(self, attribute: str, value: object) -> bool:
        """Whether some code may assign this attribute of a module or a class."""
        is_code = callable(value) or isinstance(value, types.ModuleType)
        written = self._written_in_owners if is_code else self.written
        return attribute in written or _ANY_NAME in self._written_in_owners

    def note_written(self, attributes: Iterable[str]) -> None:
        """The running program gives these to a class, which until then may inherit others."""
        for attribute in attributes:
            self.written.add(attribute)
            self._written_in_owners.add(attribute)

    def _look_up(self, name: str) -> Source | CompileError | None:
        if name not in self._found:
            path = self._path_of(name)
            try:
                self._found[name] = source = Source(name, path) if path else None
                self.all += [source] if source else []
            except CompileError as error:
                # It matters only if the import is reached.
                self._found[name] = error
        return self._found[name]

    def _path_of(self, name: str) -> Path | None:
        package, _, stem = name.rpartition(".")
        if not stem or name.startswith(".") or name in _NEVER_THE_USERS:
            return None
        folders = self._roots[:1] + [it for it in self._roots[1:] if not is_installed(f"{it}/_")]
        if package:
            parent = self._look_up(package)
            if not isinstance(parent, Source) or not parent.is_package:
                return None
            folders = [parent.path if parent.path.is_dir() else parent.path.parent]
        files = [it / tail for it in folders for tail in (f"{stem}/__init__.py", f"{stem}.py")]
        found = [file for file in files if file.is_file()]
        if not found and (package or name not in sys.stdlib_module_names):
            found = [folder / stem for folder in folders if (folder / stem).is_dir()]
        return found[0] if found else None


def absolute_name(name: str, package: str) -> str:
    try:
        return importlib.util.resolve_name(name, package)
    except ImportError:
        return name


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all within it, except the insides of functions and classes."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, _SCOPES):
            pending += ast.iter_child_nodes(node)


def bound_names(node: ast.AST) -> set[str]:
    """The names that a statement may bind or delete, with the targets of its comprehensions."""
    names = set()
    for part in own_nodes(node):
        if isinstance(part, ast.Name):
            names |= set() if isinstance(part.ctx, ast.Load) else {part.id}
        elif isinstance(part, ast.alias):
            names.add(bound_name(part))
        else:
            # Definitions, handlers and patterns.
            names |= {getattr(part, field, None) or "*" for field in ("name", "rest")}
    return names - {"*"}


def mentioned_names(node: ast.AST) -> set[str]:
    return declared_global(node) | {it.id for it in ast.walk(node) if isinstance(it, ast.Name)}


def declared_global(node: ast.AST) -> set[str]:
    return {name for it in ast.walk(node) if isinstance(it, ast.Global) for name in it.names}


def names_in_definitions(node: ast.AST) -> set[str]:
    scopes = [part for part in own_nodes(node) if isinstance(part, _SCOPES)]
    return {name for scope in scopes for name in mentioned_names(scope)}


def _imported_modules(source: Source) -> Iterator[str]:
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (module := source.absolute(node))
            yield from (f"{module}.{alias.name}" for alias in node.names)


def _words(node: ast.AST) -> Iterator[str]:
    for field in ("id", "attr", "name", "module"):
        if isinstance(word := getattr(node, field, None), str):
            yield from word.split(".")


def _attribute_writes(node: ast.AST) -> Iterator[tuple[str, str]]:
    """The variable from which the owner is reached, and the attribute's name."""
    match node:
        case ast.Attribute(value=owner, attr=name, ctx=ast.Store() | ast.Del()):
            pass
        case ast.Call(ast.Name("setattr" | "delattr"), [owner, ast.Constant(str(name)), *_]):
            pass
        case ast.Call(ast.Name("setattr" | "delattr"), [owner, *_]):
            name = _ANY_NAME
        case _:
            return
    is_direct = isinstance(owner, ast.Name)
    while isinstance(owner, ast.Attribute):
        owner = owner.value
    root = owner.id if isinstance(owner, ast.Name) else ""
    yield "" if root == "self" and not is_direct else root, name
