"""Bulky, rare operations, which NumPy itself carries out in the interpreter."""

from typing import Any

from ..intrinsics import call_host


def computed_like(result: Any, name: str, *arguments: Any) -> Any:
    """Fill an array, or a tuple of them, with what NumPy's function of this name returns.

    Results that lived in the interpreter could not be freed before the compiled call ends.
    """
    call_host("nothing", None, "stellate._numpy.compute_into", result, name, *arguments)
    return result
