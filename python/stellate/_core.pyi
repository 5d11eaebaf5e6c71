"""The extension module, written in `crates/bindings`."""

from collections.abc import Callable
from typing import Any, Literal, Self, final

__version__: str

@final
class Explanation:
    """The source with its inferred types, and with what still costs time in loops."""

    def _repr_html_(self) -> str: ...

@final
class Compiled:
    """A function compiled for the types of one call."""

    def inspect(self, form: Literal["ir", "llvm", "asm", "dot"]) -> str:
        """The code as text."""
    def explain(self) -> Explanation:
        """A report of the types, and of what still costs time, by source line."""
    @property
    def _timings(self) -> list[tuple[str, float]]: ...

class Dispatcher:
    """Finds the compiled code that fits a call, or compiles it."""

    def __new__(
        cls,
        function: Callable[..., Any],
        *,
        checks: bool,
        fastmath: bool,
        bigint: bool,
        cache: bool,
    ) -> Self: ...
    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any: ...
    def compile(self, /, *arguments: Any, **keywords: Any) -> Compiled:
        """Compile for these arguments, without running."""
    @property
    def py_func(self) -> Callable[..., Any]:
        """The plain function."""
    @property
    def _compilations(self) -> int: ...

def set_interpreting(is_interpreting: bool) -> bool:
    """Make this thread's jitted functions run in the interpreter or not; give the old setting."""

def forget_other_threads() -> None:
    """Drop their claims on random generators, in the child of a fork."""

def copy_set(source: set[Any], target: set[Any]) -> None:
    """Give `target` the contents of `source`, in the same order now and after further changes."""
