"""Compiles plain Python simulations to native code, with the same results."""

from ._core import __version__ as __version__
from ._ensemble import ensemble, seed_run
from ._errors import CompileError
from ._interpreter import python
from ._jit import jit
from ._verify import verify

__all__ = ["CompileError", "ensemble", "jit", "python", "seed_run", "verify"]
