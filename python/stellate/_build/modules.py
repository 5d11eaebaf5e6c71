"""Splits the top level of a module into what is made now and what runs in the executable.

A name is bound *early*, in the skeleton, if the program cannot tell that from binding it at its
statement. Otherwise the statement stays, or a step takes its place that binds what was made now.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import dis
import enum
import sys
import types
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from . import library
from .constants import Constants, NotConstant, is_declaration
from .definitions import ClassMaker, constant_function
from .sources import (
    DEFINITIONS,
    Source,
    bound_name,
    bound_names,
    declared_global,
    mentioned_names,
    names_in_definitions,
    own_nodes,
)

if TYPE_CHECKING:
    from .skeleton import Skeleton

_STARTED = "__stellate_started__"
_BODY = "__stellate_body__"
_STORES = ("STORE_NAME", "STORE_GLOBAL")
_IMPORT_HINT = "docs/executables.md lists the supported modules; `stellate run` allows any"


class Remainder(NamedTuple):
    """What is left to run: the file, with some statements replaced."""

    path: str
    text: str
    globals: list[str]
    prologue: str
    replacements: list[tuple[tuple[int, int], str]]


class Reach(enum.IntEnum):
    """How often a statement runs."""

    ONCE = 0
    PERHAPS = 1
    REPEATEDLY = 2


class Module:
    def __init__(self, source: Source, skeleton: Skeleton) -> None:
        self.source = source
        self.live = types.ModuleType(source.name, ast.get_docstring(source.tree, clean=False))
        namespace = vars(self.live)
        namespace.update(__file__=str(source.path), __package__=source.package or None)
        exec(f"def {_BODY}(): pass", namespace)
        self.body: types.FunctionType = namespace[_BODY]
        # While this is set, another module that imports this one sees it half done.
        self.is_loading = True
        self._skeleton = skeleton
        self._scope = Constants(source, skeleton.sources, namespace, skeleton.bigint)
        # What the module holds when the program starts.
        self._initial = namespace | {_STARTED: False}
        self._replacements: dict[tuple[int, int], str] = {}
        self._assigned_by_functions = declared_global(source.tree)
        self._shared = names_in_definitions(source.tree) | {*vars(builtins), *namespace}
        # The names that the code which runs has used so far, and those that it may have used.
        self._used: set[str] = set()
        self._reachable: set[str] = set()
        self._starred: set[str] = set()
        self._has_run = False
        self._is_exposed = False

    def load(self) -> None:
        self._block(self.source.tree.body, Reach.ONCE)
        self.is_loading = False

    def finish(self) -> None:
        """Give the live module the values with which the program starts."""
        sources = self._skeleton.sources
        defined = {*self._scope.own, *self._assigned_by_functions, *self._initial, *vars(builtins)}
        injected = sources.written if self.source is not sources.main else set()
        self.source.check_names(defined | injected | {"__annotations__", "__static_attributes__"})
        exits = {name: sys.exit for name in ("exit", "quit") if name not in self._scope.own}
        vars(self.live).clear()
        vars(self.live).update(exits | self._initial)

    def remainder(self) -> Remainder:
        shared = [name for name in self._scope.own if not self._is_local(name)]
        replacements = list(self._replacements.items())
        path, text = str(self.source.path), self.source.text
        return Remainder(path, text, [_STARTED, *shared], f"{_STARTED} = True", replacements)

    def adopt(self, name: str, submodule: Module) -> None:
        if not self.is_loading and name in bound_names(self.source.tree):
            raise library.Unavailable(submodule.source.name, "its package binds the same name")
        self._initial[name] = submodule.live
        self._scope.learn(name, submodule.live)

    def _is_local(self, name: str) -> bool:
        """A variable that only the script's top level uses is as fast as a function's own."""
        return self.source.name == "__main__" and name not in self._shared

    def _block(self, statements: list[ast.stmt], reach: Reach) -> None:
        for node in statements:
            try:
                steps = self._statement(node, reach)
            except NotConstant:
                self._leave(node)
                continue
            if steps is not None:
                self._reachable |= names_in_definitions(node)
                column = 0 if isinstance(node, DEFINITIONS) else node.col_offset
                self._replacements[node.lineno, column] = source = "\n".join(steps)
                self._note_running(ast.parse(source))

    def _statement(self, node: ast.stmt, reach: Reach) -> list[str] | None:
        """The steps that replace the statement, or None if it has been dealt with where it is."""
        match node:
            case ast.Import() | ast.ImportFrom():
                try:
                    return self._import(node, reach)
                except library.Unavailable as reason:
                    if reach == Reach.ONCE:
                        headline = f"cannot import `{reason.module}`: {reason}"
                        raise self.source.error("import", node, headline, _IMPORT_HINT) from None
                    raise NotConstant from None
            case ast.ClassDef():
                return self._class(node, reach)
            case ast.FunctionDef() | ast.AsyncFunctionDef() if reach < Reach.REPEATEDLY:
                return self._bind(node.name, constant_function(node, self._scope), reach)
            case ast.Assign() | ast.AnnAssign(value=ast.expr()):
                return self._assignment(node, reach)
            case ast.Pass() | ast.Global() | ast.AnnAssign() | ast.Expr(ast.Constant()):
                return []
            case ast.If() if self._scope.is_constant(node.test):
                self._used |= mentioned_names(node.test)
                self._block(node.body if self._scope.value(node.test) else node.orelse, reach)
                return None
            case _ if type(node).__name__ == "TypeAlias":
                self._scope.forget(*bound_names(node))
                return []
            case _ if hasattr(node, "body") or isinstance(node, ast.Match):
                if not isinstance(node, DEFINITIONS):
                    self._compound(node, reach)
                    return None
        raise NotConstant

    def _leave(self, node: ast.stmt) -> None:
        self._scope.forget(*bound_names(node))
        self._note_running(node)

    def _note_running(self, node: ast.AST) -> None:
        """The names inside a function count as used only once something may have called it."""
        own = list(own_nodes(node))
        self._used |= bound_names(node) | {it.id for it in own if isinstance(it, ast.Name)}
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            self._used.update(*map(mentioned_names, (node.args, *node.decorator_list)))
        self._reachable |= names_in_definitions(node)
        self._has_run |= len(own) > 1 or isinstance(node, DEFINITIONS)

    def _compound(self, node: ast.stmt, reach: Reach) -> None:
        is_loop = isinstance(node, ast.For | ast.While)
        reach = max(reach, Reach.REPEATEDLY if is_loop else Reach.PERHAPS)
        clauses = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
        self._leave(node)
        for clause in clauses:
            for field in ("body", "orelse", "finalbody"):
                self._block(getattr(clause, field, []), reach)
                self._scope.forget(*bound_names(node))

    def _assignment(self, node: ast.Assign | ast.AnnAssign, reach: Reach) -> list[str] | None:
        values = self._scope.assignment(node)
        # Only the interpreter can make a named tuple's class, a `TypeVar` or `list[int]`.
        declares = all(map(is_declaration, values.values()))
        if declares or all(self._may_bind_early(name, reach) for name in values):
            return [step for item in values.items() for step in self._bind(*item, reach)]
        self._note_running(node)
        for name, value in values.items():
            self._learn(name, value)
        return None

    def _class(self, node: ast.ClassDef, reach: Reach) -> list[str]:
        if reach == Reach.REPEATEDLY:
            raise self.source.error("class", node, "cannot define a class in a loop")
        maker = ClassMaker(node, self._scope, self._hide)
        with self._registered():
            cls = maker.make()
        self._skeleton.sources.note_written(maker.late_names)
        if maker.steps and "__set_name__" in self._skeleton.sources.words:
            headline = "cannot call `__set_name__` for an attribute that is not a constant"
            raise self.source.error("class", node, headline)
        if not maker.late_decorators:
            # The steps may still need what the name meant before.
            self._note_running(ast.parse("\n".join(maker.steps)))
            return maker.steps + self._bind(node.name, cls, reach)
        value = self._hide(cls)
        for decorator in reversed(maker.late_decorators):
            value = f"({ast.unparse(decorator)})({value})"
        self._scope.forget(node.name)
        return [*maker.steps, f"{node.name} = {value}"]

    @contextlib.contextmanager
    def _registered(self) -> Iterator[None]:
        """`dataclass` looks up a class's module, to read the annotations that are strings."""
        previous = sys.modules.get(self.source.name)
        sys.modules[self.source.name] = self.live
        try:
            yield
        finally:
            del sys.modules[self.source.name]
            sys.modules.update({self.source.name: previous} if previous else {})

    def _may_bind_early(self, name: str, reach: Reach) -> bool:
        if reach != Reach.ONCE or name in self._used or self._is_local(name):
            return False
        may_be_seen = self._is_exposed or (self._has_run and name in self._reachable)
        may_be_bound = (
            name in self._initial
            or name in vars(builtins)
            or name in self._assigned_by_functions
            or (self._is_exposed and name in self._skeleton.sources.written)
        )
        return not (may_be_seen and may_be_bound)

    def _learn(self, name: str, value: Any) -> None:
        self._scope.learn(name, value)
        if name in self._assigned_by_functions:
            self._scope.forget(name)

    def _bind(self, name: str, value: Any, reach: Reach) -> list[str]:
        self._learn(name, value)
        if self._may_bind_early(name, reach):
            self._initial[name] = value
            return []
        self._used.add(name)
        return [f"{name} = {self._hide(value)}"]

    def _hide(self, value: Any) -> str:
        name = f"__stellate_{len(self._initial)}__"
        self._initial[name] = vars(self.live)[name] = value
        return name

    def _import(self, node: ast.Import | ast.ImportFrom, reach: Reach) -> list[str]:
        steps: list[str] = []
        if isinstance(node, ast.Import):
            for alias in node.names:
                module = self._load(alias.name, reach, steps)
                if alias.asname is None and "." in alias.name:
                    module = self._load(bound_name(alias), reach, [])
                steps += self._bind(bound_name(alias), module, reach)
            return steps
        home = self.source.absolute(node)
        module = self._load(home, reach, steps)
        names = [(alias.name, alias.asname or alias.name) for alias in node.names]
        if names[0][0] == "*":
            if reach != Reach.ONCE:
                raise self.source.error("import", node, "cannot import `*` conditionally")
            names = [(name, name) for name in self._exports(home, module, node)]
            self._starred.update(name for name, _ in names)
        for name, target in names:
            own = self._skeleton.modules.get(home)
            if own and self._skeleton.sources.find(f"{home}.{name}"):
                if name not in bound_names(own.source.tree) or own.is_loading:
                    self._load(f"{home}.{name}", reach, steps)
            is_late = name in (own._scope.own if own else library.SET_AT_START)
            if not is_late and not hasattr(module, name):
                raise library.Unavailable(home, f"it has no `{name}`")
            path = f"{self._hide(module)}.{name}"
            try:
                value = self._scope.value(ast.parse(path, mode="eval").body)
            except NotConstant:
                self._scope.forget(target)
                self._used.add(target)
                steps.append(f"{target} = {path}")
            else:
                steps += self._bind(target, value, reach)
        return steps

    def _exports(self, home: str, module: types.ModuleType, node: ast.stmt) -> list[str]:
        """The names that `import *` binds, and that the program has any use for."""
        own = self._skeleton.modules.get(home)
        namespace = own._initial if own else vars(module)
        if own and "__all__" in own._used:
            raise self.source.error("import", node, f"`{home}.__all__` is not a constant")
        late = own._bound_late() if own else library.SET_AT_START * (module is library.system)
        defined = {*namespace, *late}
        names = namespace.get("__all__", [name for name in defined if not name.startswith("_")])
        return sorted(self._skeleton.sources.words.intersection(names))

    def _bound_late(self) -> set[str]:
        """The names that the running program may bind."""
        steps = dis.get_instructions(self.source.code)
        return self._starred | {step.argval for step in steps if step.opname in _STORES}

    def _load(self, name: str, reach: Reach, steps: list[str]) -> types.ModuleType:
        """Import a module, and add the steps that run it and its packages if they have not run."""
        chain = self._skeleton.load(name, is_certain=reach == Reach.ONCE)
        for module in chain:
            module._is_exposed |= module.is_loading
            if module._has_run or module.is_loading:
                hidden = self._hide(module.live)
                steps.append(f"{hidden}.{_STARTED} or {hidden}.{_BODY}()")
                self._has_run = True
        return chain[-1].live if chain else library.load(name)
