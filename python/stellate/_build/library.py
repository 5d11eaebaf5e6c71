"""The modules of the library that an executable may import, as it sees them."""

from __future__ import annotations

import importlib
import importlib.util
import sys
import types
from collections.abc import Callable

from .. import _core

# These need no stand-ins: they hold constants, or matter only while classes are made.
_DECLARATIVE = {"__future__", "abc", "collections.abc", "numbers", "numpy.typing", "string"}
_DECLARATIVE |= {"stellate"}
_SYS_CONSTANTS = """
    byteorder exit float_info getrecursionlimit hexversion intern maxsize maxunicode platform
    setrecursionlimit version version_info
""".split()
_TIME_ZONE = ("altzone", "daylight", "timezone", "tzname")
# The prelude's entry sets these.
SET_AT_START = ("argv", "stdin", "stdout", "stderr", "__stdin__", "__stdout__", "__stderr__")


class Unavailable(Exception):
    """A module cannot be imported."""

    def __init__(self, module: str, reason: str) -> None:
        super().__init__(reason)
        self.module = module


def _facade(name: str, is_kept: Callable[[str], bool]) -> types.ModuleType:
    """A module without what describes the process or the machine that builds the program."""
    real = vars(importlib.import_module(name))

    def unsupported(attribute: str) -> object:
        # The compiler refuses by name what only `__getattr__` finds.
        if attribute in real and attribute not in SET_AT_START and attribute[:2] != "__":
            return object()
        raise AttributeError(attribute)

    module = types.ModuleType(name)
    vars(module).update({key: real[key] for key in real if is_kept(key)}, __getattr__=unsupported)
    return module


system = _facade("sys", _SYS_CONSTANTS.__contains__)
_FACADES = {"sys": system, "time": _facade("time", lambda name: name not in _TIME_ZONE)}

# The number of each of the runtime's loops, under a name such as `exp_float64`.
loops = types.ModuleType("loops")
vars(loops).update(_core.standalone_loops())


def load(name: str) -> types.ModuleType:
    if name.startswith("."):
        raise Unavailable(name, "attempted relative import with no known parent package")
    top = name.partition(".")[0]
    if top not in sys.modules and importlib.util.find_spec(top) is None:
        raise Unavailable(name, f"No module named {top!r}")
    # C functions are called by their addresses in this process.
    if name == "ctypes" or not (name in _DECLARATIVE or _core.is_mirrored(name)):
        raise Unavailable(name, "executables do not support it")
    return _FACADES.get(name) or importlib.import_module(name)
