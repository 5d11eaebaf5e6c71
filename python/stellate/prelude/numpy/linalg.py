"""Norms, linear systems and decompositions. What has no direct loop runs in the interpreter."""

from typing import Any

from .. import support
from ..intrinsics import each_type, is_instance, takes_deferred, unsupported
from . import loops
from .arithmetic import absolute, conjugate, power, reciprocal
from .axes import backwards, is_tuple, repeated
from .broadcasting import broadcast_shape
from .conversion import as_array, as_matrix, is_matrix, unwrapped
from .elementary import sqrt
from .elements import INFINITY
from .expressions import Expression
from .hosted import computed_like
from .kinds import COMPLEX, REAL, promote
from .layout import new_array
from .logic import isnan
from .products import dot
from .reductions import count_nonzero, max, min, sum
from .scalars import complex128, float64
from .views import raveled

MIRRORS = "numpy.linalg"


@takes_deferred
def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    """The norms of vectors, and the Frobenius norm."""
    if is_instance(x, Expression) and len(x._shape) == 1 and x._cls._kind == REAL:
        if ord is None and axis is None and not keepdims:
            vector = x._force()
            return sqrt(dot(vector, vector))
    return each_type(_norm, as_array(unwrapped(x)), ord, axis, keepdims)


def _inexact(cls: Any) -> Any:
    return cls if cls._kind >= REAL else float64


def _norm(given: Any, order: Any, axis: Any, keepdims: bool) -> Any:
    array = as_array(given, _inexact(given._cls))
    rank = len(array._shape)
    is_frobenius = order is None or (is_instance(order, str) and order == "fro")
    if axis is None and (is_frobenius or (rank == 1 and order == 2)):
        length = sqrt(_square_sum(raveled(array, "K")))
        return as_array(length).reshape(repeated(1, rank)) if keepdims else length
    is_of_matrices = rank != 1 if axis is None else is_tuple(axis) and len(axis) != 1
    if is_frobenius or (not is_of_matrices and order == 2):
        squares = conjugate(array) * array if array._cls._kind == COMPLEX else array * array
        return sqrt(sum(squares.real, axis, keepdims=keepdims))
    if is_of_matrices or is_instance(order, str):
        unsupported("a norm of matrices other than the Frobenius norm")
    return _vector_norm(absolute(array), order, axis, keepdims)


def _square_sum(line: Any) -> Any:
    if line._cls._kind == COMPLEX:
        return dot(line.real, line.real) + dot(line.imag, line.imag)
    return dot(line, line)


def _vector_norm(sizes: Any, order: Any, axis: Any, keepdims: bool) -> Any:
    if order == INFINITY:
        return max(sizes, axis, keepdims=keepdims, initial=0)
    if order == -INFINITY:
        return min(sizes, axis, keepdims=keepdims)
    if order == 0:
        return count_nonzero(sizes, axis, keepdims=keepdims).astype(sizes._cls)
    if order == 1:
        return sum(sizes, axis, keepdims=keepdims)
    power(sizes, order, sizes)
    return sum(sizes, axis, keepdims=keepdims) ** reciprocal(sizes._cls(order))


def solve(a: Any, b: Any) -> Any:
    return each_type(_solve, as_array(a), as_array(b))


def _solve(matrix: Any, right: Any) -> Any:
    cls = promote(_inexact(matrix._cls), _inexact(right._cls))
    if len(right._shape) == 1:
        shape = matrix._shape[:-1]
    else:
        shape = broadcast_shape(matrix._shape[:-2], right._shape[:-2]) + right._shape[-2:]
    result = new_array(cls, shape)
    if _suits_lapack(matrix, cls) and 1 <= len(right._shape) <= 2 and len(right) == len(matrix):
        name = "solve1" if len(right._shape) == 1 else "solve"
        loops.solve_into(result, name, right._shape, as_array(matrix, cls), as_array(right, cls))
        if _has_succeeded(result):
            return result
    return computed_like(result, "linalg.solve", matrix, right)


def _suits_lapack(matrix: Any, cls: Any) -> Any:
    """Whether it is one square matrix, whose result needs no cast from double precision."""
    if len(matrix._shape) != 2 or (cls is not float64 and cls is not complex128):
        return False
    return matrix._shape[0] == matrix._shape[1] and matrix._shape[0] > 0


def _has_succeeded(result: Any) -> Any:
    """A singular matrix gives NaNs. NumPy's function then raises the error."""
    return result.size > 0 and not isnan(result.flat[0])


def inv(a: Any) -> Any:
    inverse = each_type(_inv, as_array(unwrapped(a)))
    return as_matrix(inverse) if is_matrix(a) else inverse


def _inv(matrix: Any) -> Any:
    result = new_array(_inexact(matrix._cls), matrix._shape)
    if _suits_lapack(matrix, result._cls):
        loops.solve_into(result, "inv", matrix._shape[:1], as_array(matrix, result._cls))
        if _has_succeeded(result):
            return result
    return computed_like(result, "linalg.inv", matrix)


def matrix_power(a: Any, n: int) -> Any:
    """A negative power needs floats."""
    return each_type(_matrix_power, as_array(a), support.index(n))


def _matrix_power(base: Any, exponent: int) -> Any:
    if exponent == 1 and len(base._shape) >= 2 and base._shape[-1] == base._shape[-2]:
        return base
    return computed_like(new_array(base._cls, base._shape), "linalg.matrix_power", base, exponent)


def cholesky(a: Any, /) -> Any:
    return each_type(_cholesky, as_array(a))


def _cholesky(matrix: Any) -> Any:
    return computed_like(new_array(_inexact(matrix._cls), matrix._shape), "linalg.cholesky", matrix)


def det(a: Any) -> Any:
    return each_type(_det, as_array(a))


def _det(matrix: Any) -> Any:
    result = new_array(_inexact(matrix._cls), matrix._shape[:-2])
    if _suits_lapack(matrix, result._cls):
        loops.solve_into(result, "det", matrix._shape[:1], as_array(matrix, result._cls))
        return result[()]
    return computed_like(result, "linalg.det", matrix)[()]


def pinv(a: Any) -> Any:
    return each_type(_pinv, as_array(a))


def _pinv(matrix: Any) -> Any:
    shape = matrix._shape[:-2] + backwards(matrix._shape[-2:])
    return computed_like(new_array(_inexact(matrix._cls), shape), "linalg.pinv", matrix)


def eigvalsh(a: Any) -> Any:
    return each_type(_eigvalsh, as_array(a))


def _eigvalsh(matrix: Any) -> Any:
    return computed_like(_room_for_eigenvalues(matrix), "linalg.eigvalsh", matrix)


def eigh(a: Any) -> Any:
    """The result is a plain tuple."""
    return each_type(_eigh, as_array(a))


def _eigh(matrix: Any) -> Any:
    vectors = new_array(_inexact(matrix._cls), matrix._shape)
    return computed_like((_room_for_eigenvalues(matrix), vectors), "linalg.eigh", matrix)


def _room_for_eigenvalues(matrix: Any) -> Any:
    cls = _inexact(matrix._cls)
    return new_array(cls._part if cls._kind == COMPLEX else cls, matrix._shape[:-1])
