"""The host's NumPy version, for the algorithms of `Generator` that differ between releases."""

from stellate._streams import NUMPY_VERSION


def is_at_least(minor: int, patch: int = 0) -> bool:
    """Whether it is NumPy 2.`minor`.`patch` or later."""
    return NUMPY_VERSION >= 20000 + 100 * minor + patch
