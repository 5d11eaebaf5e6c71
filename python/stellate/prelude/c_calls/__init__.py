"""Direct calls to C functions that were declared with ctypes or cffi, or that SciPy exports.

The host turns each declaration into the known variant of the function's object, so the conversion
of every argument is chosen while compiling, and the address stays data. When an argument is of no
use to the function, the host is asked to raise the error that the library itself would.
"""
