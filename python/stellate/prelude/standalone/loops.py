"""Takes the place of NumPy's own loops in `numpy.loops`."""

from typing import Any

from stellate._build.library import loops

from ..intrinsics import get_attribute, has_attribute, native, unsupported


def entry(name: str, cls: Any) -> Any:
    key = name + "_" + cls._name
    if not has_attribute(loops, key):
        unsupported("an executable has no loop for `numpy." + name + "` of " + cls._name)
    return native.standalone_loop(get_attribute(loops, key))


def calls_libm(name: str) -> Any:
    return True
