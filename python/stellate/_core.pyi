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
    def _run_privately(self, arguments: tuple[Any, ...], copies: object) -> tuple[Any] | None: ...
    @property
    def _compilations(self) -> int: ...

def set_interpreting(is_interpreting: bool) -> bool:
    """Make this thread's jitted functions run in the interpreter or not; give the old setting."""

def compile_standalone(skeleton: Any, options: Any) -> tuple[str, bytes]:
    """The LLVM IR of a program for an executable, and the image that its runtime loads."""

def is_mirrored(module: str) -> bool:
    """Whether the prelude has stand-ins for a module."""

def standalone_loops() -> list[tuple[str, int]]:
    """The names and numbers of the runtime's stand-ins for NumPy's loops."""

def stream_keys(seed: int, index: int) -> list[list[int]]:
    """`SeedSequence(seed, spawn_key=(index,)).generate_state(8)`, in two halves."""

def seed_python_stream(generator: object, seed: int, index: int) -> None:
    """Set the words of a `random.Random` as `seed_run` does those of the global one."""

def numpy_stream_state(seed: int, index: int) -> bytes:
    """The words and the position that `seed_run` gives NumPy's global generator."""

def set_layout(keys: set[Any] | frozenset[Any]) -> tuple[list[list[Any] | None], int] | None:
    """A set's table, unless another process might hash its keys differently."""

def set_from_layout(cls: type, entries: list[list[Any] | None], finger: int) -> Any:
    """A set or a frozenset with that table."""

def forget_other_threads() -> None:
    """Drop their claims on random generators, in the child of a fork."""

def copy_set(source: set[Any], target: set[Any]) -> None:
    """Give `target` the contents of `source`, in the same order now and after further changes."""
