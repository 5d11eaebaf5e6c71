"""Makes functions and classes, and leaves what is not constant in them to the running program."""

from __future__ import annotations

import ast
import copy
import dataclasses
import enum
import types
from collections.abc import Callable
from typing import Any

from .._errors import CompileError
from .._source import GENERATED_SOURCE
from .constants import Constants, NotConstant, RunsUsersCode
from .sources import bound_names, mentioned_names

Function = ast.FunctionDef | ast.AsyncFunctionDef
# Gives a value a global name that no program uses.
Hide = Callable[[Any], str]

_DEFAULT_SOURCE = "def default():\n    return holder.value\n"
_INNER_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def constant_function(node: Function, scope: Constants) -> Any:
    """What the statement binds, if all of its defaults and decorators are constant."""
    if not all(map(scope.is_inert_decorator, node.decorator_list)):
        raise NotConstant
    if not all(scope.is_constant(default) for _, default in _defaults(node)):
        raise NotConstant
    try:
        return scope.define(_without_annotations(node))
    except Exception:
        raise NotConstant from None


def _defaults(node: Function) -> list[tuple[str, ast.expr]]:
    arguments = node.args
    positional = (arguments.posonlyargs + arguments.args)[::-1]
    pairs: list[tuple[ast.arg, ast.expr | None]] = [
        *reversed(list(zip(positional, reversed(arguments.defaults), strict=False))),
        *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
    ]
    return [(parameter.arg, default) for parameter, default in pairs if default]


def _without_annotations(node: Function) -> Function:
    node = copy.copy(node)
    node.returns, node.args = None, copy.deepcopy(node.args)
    for parameter in ast.walk(node.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    return node


class ClassMaker:
    """Makes one class. `steps` is the source that completes it when the program runs."""

    def __init__(self, node: ast.ClassDef, outer: Constants, hide: Hide) -> None:
        self.steps: list[str] = []
        self._node = node
        self._outer = outer
        self._scope = outer.of_class()
        self._hide = hide
        # The running program finds the class here, as `cls`.
        self._holder = types.ModuleType(node.name)
        self._path = f"{hide(self._holder)}.cls"
        self.late_names: set[str] = set()
        self._late_methods: set[str] = set()
        self._late_data: list[ast.stmt] = []
        self._nested: list[ClassMaker] = []

        decorators = node.decorator_list
        late = [at for at, it in enumerate(decorators) if not outer.is_inert_decorator(it)]
        count = max(late, default=-1) + 1
        self.late_decorators, self._decorators = decorators[:count], decorators[count:]

    def make(self) -> type:
        reduced = self._reduce()
        try:
            cls: type = self._outer.define(reduced)
        except RunsUsersCode as function:
            raise self._refusal(self._node, f"making it would run `{function}`") from None
        except Exception as error:
            raise self._refusal(self._node, f"{type(error).__name__}: {error}") from None
        self._complete(cls)
        return cls

    def _reduce(self) -> ast.ClassDef:
        """The definition with only what is constant."""
        for base in (*self._node.bases, *(keyword.value for keyword in self._node.keywords)):
            if not self._outer.is_constant(base):
                raise self._refusal(base, f"`{ast.unparse(base)}` is not a constant")
        reduced = copy.copy(self._node)
        reduced.decorator_list = self._decorators
        reduced.body = [self._statement(statement) for statement in self._node.body]
        return reduced

    def _complete(self, cls: type) -> None:
        vars(self._holder)["cls"] = cls
        if self._late_data and issubclass(cls, (enum.Enum, tuple)):
            raise self._refusal(self._late_data[0], "this value is not a constant")
        for name in self._late_methods:
            type.__delattr__(cls, name)
        for nested in self._nested:
            nested._complete(vars(cls)[self._mangled(nested._node.name)])

    def _statement(self, node: ast.stmt) -> ast.stmt:
        # The steps find such a value in the finished class.
        for name in bound_names(node) & self._scope.own - self._scope.known.keys():
            if not (isinstance(node, Function) and self._mangled(name) in self._late_methods):
                raise self._refusal(node, f"this replaces `{name}`, which is not a constant")
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()):
                return node
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                return self._method(node)
            case ast.Assign() | ast.AnnAssign():
                return self._attribute(node)
            case ast.ClassDef():
                nested = ClassMaker(node, self._scope, self._hide)
                if not nested.late_decorators:
                    reduced = nested._reduce()
                    self._scope.forget(node.name)
                    self._nested.append(nested)
                    self.steps += nested.steps
                    self.late_names |= nested.late_names
                    return reduced
        raise self._refusal(node, "its body may hold only assignments and plain definitions")

    def _method(self, node: Function) -> ast.stmt:
        name, reduced = self._mangled(node.name), _without_annotations(node)
        if name not in self._late_methods:
            try:
                self._scope.learn(node.name, constant_function(node, self._scope))
                return reduced
            except NotConstant:
                pass

        holder = types.ModuleType(node.name)
        function = f"{self._hide(holder)}.function"
        note = self._hide(lambda made: vars(holder).setdefault("function", made))
        for parameter, default in _defaults(node):
            key, value = f"default:{self._mangled(parameter)}", self._late(default)
            self.steps.append(f"{self._hide(setattr)}({function}, {key!r}, {value})")
        reduced.args.defaults = []
        reduced.args.kw_defaults = [None] * len(node.args.kwonlyargs)
        # The function's code records the line of its first decorator.
        noting = ast.copy_location(ast.Name(note, ast.Load()), (*node.decorator_list, node)[0])
        is_inert = all(map(self._scope.is_inert_decorator, node.decorator_list))
        if is_inert and name not in self._late_methods:
            reduced.decorator_list = [*node.decorator_list, noting]
        else:
            # What a class is, such as iterable or hashable, must be settled with the class.
            if name.endswith("__") and name != "__init__":
                raise self._refusal(node, f"the decorators of `{name}` are not built in")
            reduced.decorator_list = [noting]
            for decorator in reversed(node.decorator_list):
                function = f"({self._late(decorator)})({function})"
            self.steps.append(f"{self._path}.{name} = {function}")
            self._late_methods.add(name)
            self.late_names.add(node.name)
        self._scope.forget(node.name)
        return reduced

    def _attribute(self, node: ast.Assign | ast.AnnAssign) -> ast.stmt:
        node = copy.copy(node)
        if isinstance(node, ast.AnnAssign):
            if not self._scope.is_constant(node.annotation):
                node.annotation = ast.Constant(ast.unparse(node.annotation))
            if node.value is None:
                return node
        try:
            for name, value in self._scope.assignment(node).items():
                self._scope.learn(name, value)
        except NotConstant:
            return self._late_attribute(node)
        return node

    def _late_attribute(self, node: ast.Assign | ast.AnnAssign) -> ast.stmt:
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        names = [target.id for target in targets if isinstance(target, ast.Name)]
        is_special = any(name.endswith("__") or name in self._scope.own for name in names)
        if node.value is None or len(names) < len(targets) or is_special:
            raise self._refusal(node, "this value is not a constant")
        value = self._late(node.value)
        self._scope.forget(*names)
        self._late_data.append(node)
        self.late_names.update(names)
        places = [f"{self._path}.{self._mangled(name)}" for name in names]
        reduced: ast.stmt = ast.Pass()
        if isinstance(node, ast.AnnAssign):
            reduced = ast.AnnAssign(node.target, node.annotation, None, node.simple)
            if (call := self._dataclass()) and "ClassVar" not in ast.unparse(node.annotation):
                # With slots, the class keeps no default.
                places *= "slots=True" not in ast.unparse(call)
                reduced.value, place = self._late_field(node.value)
                places.append(place)
        self.steps.append(" = ".join([*places, value]))
        return ast.copy_location(reduced, node)

    def _dataclass(self) -> ast.expr | None:
        found = (it for it in self._decorators if _names(self._outer, it, dataclasses.dataclass))
        return next(found, None)

    def _late_field(self, value: ast.expr) -> tuple[ast.expr, str]:
        """A field whose factory reads a variable, and that variable."""
        if _names(self._scope, value, dataclasses.field):
            raise self._refusal(value, "the arguments of this `field` are not constants")
        holder = types.ModuleType("default")
        vars(holder).update({GENERATED_SOURCE: _DEFAULT_SOURCE, "holder": holder})
        exec(compile(_DEFAULT_SOURCE, "<default>", "exec", dont_inherit=True), vars(holder))
        field = self._hide(dataclasses.field(default_factory=holder.default))
        return ast.Name(field, ast.Load()), f"{self._hide(holder)}.value"

    def _late(self, node: ast.expr) -> str:
        """The source of an expression of the class's body, for use outside of it."""
        for part in ast.walk(node):
            if isinstance(part, _INNER_SCOPES) and mentioned_names(part) & self._scope.own:
                raise self._refusal(part, "this refers to another of its attributes")
            if isinstance(part, ast.NamedExpr):
                raise self._refusal(part, "this assigns within an expression")
        node = copy.deepcopy(node)
        for part in ast.walk(node):
            if isinstance(part, ast.Name) and part.id in self._scope.known:
                part.id = self._hide(self._scope.known[part.id])
            elif isinstance(part, ast.Name):
                prefix = f"{self._path}." if part.id in self._scope.own else ""
                part.id = prefix + self._mangled(part.id)
            elif isinstance(part, ast.Attribute):
                part.attr = self._mangled(part.attr)
        return ast.unparse(node)

    def _mangled(self, name: str) -> str:
        owner = self._node.name.lstrip("_")
        is_private = name.startswith("__") and not name.endswith("__")
        return f"_{owner}{name}" if is_private and owner else name

    def _refusal(self, node: ast.AST, reason: str) -> CompileError:
        headline = f"cannot make the class `{self._node.name}` ahead of time: {reason}"
        return self._outer.source.error("class", node, headline)


def _names(scope: Constants, node: ast.expr, function: Any) -> bool:
    """Whether the expression is this function, or a call to it."""
    callee = node.func if isinstance(node, ast.Call) else node
    return scope.is_constant(callee) and scope.value(callee) is function
