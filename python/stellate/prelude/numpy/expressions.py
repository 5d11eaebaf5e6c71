"""Element-wise work that has been checked but not done, as a tree of value classes.

A tree is part of its type, so one loop over it compiles to straight-line code. Each node has:

- `_cls`, `_shape`: the class of its elements, and its shape.
- `_get(index, dense)`: the raw element at an index, which may have more leading axes than the
  node. If `dense` (which is known), neighbours along the last axis are adjacent in memory.
- `_all(test, argument)`: whether `test(leaf, argument)` holds for all the memory that it reads.
- `_flipped(rank, flip)`: the node, with all `rank` axes reversed if `flip`; only good for `_get`.
- `_weights()`, `_is_row_major()`: its say in the memory order of a result.
"""

from typing import Any

from ..intrinsics import (
    is_instance,
    is_known,
    items_of,
    machine_ints,
    offset,
    pack,
    select,
    value_class,
)
from . import reductions
from .axes import backwards, both, increased, inner_product, padded
from .broadcasting import common_order, stretched
from .elements import box, cast, from_operand, read, write
from .evaluation import evaluate
from .kinds import class_of, is_scalar
from .layout import has_unit_stride, is_known_zero
from .operators import ArrayOperators
from .scalars import bool_


@value_class
class Expression(ArrayOperators):
    _get: Any

    @property
    def _cls(self) -> Any:
        return items_of(self)[0]

    @property
    def _shape(self) -> Any:
        return items_of(self)[1]

    def _defer(self) -> Any:
        return self

    def _force(self) -> Any:
        """The array, or the scalar, that NumPy would have computed."""
        if len(self._shape) == 0:
            return box(self._cls, self._get((), False))
        return evaluate(self, self._cls, self._order())

    def _order(self) -> Any:
        return common_order(len(self._shape), (self,))

    sum = reductions.sum
    any = reductions.any
    all = reductions.all


@value_class
class Constant(Expression):
    def __new__(cls, element_class: Any, raw: Any) -> Any:
        return pack(cls, element_class, (), raw)

    def _get(self, index: Any, dense: bool) -> Any:
        return items_of(self)[2]

    def _all(self, test: Any, argument: Any) -> bool:
        return True

    def _flipped(self, rank: int, flip: bool) -> Any:
        return self

    def _weights(self) -> Any:
        return ()

    def _is_row_major(self) -> bool:
        return True


@machine_ints
@value_class
class Elements(Expression):
    """The memory of an array. An axis of length 1 has a stride of 0."""

    def __new__(cls, element_class: Any, shape: Any, strides: Any, data: Any) -> Any:
        steps = stretched(shape, strides)
        is_row_major = (
            len(shape) < 2 or has_unit_stride(element_class, strides) or is_known_zero(steps[-1])
        )
        return pack(cls, element_class, shape, steps, data, is_row_major)

    @property
    def _strides(self) -> Any:
        return items_of(self)[2]

    @property
    def _data(self) -> Any:
        return items_of(self)[3]

    def _is_row_major(self) -> Any:
        return items_of(self)[4]

    def _at(self, index: Any, dense: bool) -> Any:
        strides = self._strides
        if dense and len(strides) > 0 and not is_known(strides[-1]):
            return inner_product(index, (*strides[:-1], self._cls._size))
        return inner_product(index, strides)

    def _get(self, index: Any, dense: bool) -> Any:
        return read(self._cls, self._data, self._at(index, dense))

    def _set(self, index: Any, dense: bool, raw: Any) -> None:
        write(self._cls, self._data, self._at(index, dense), raw)

    def _lane(self, index: Any, axis: int) -> Any:
        """The elements along one axis, from `index` on."""
        data = offset(self._data, self._at(index, False))
        return Elements(self._cls, (self._shape[axis],), (self._strides[axis],), data)

    def _like(self, other: Any) -> Any:
        """The same memory, taken to be row-major only if the other's is, so that both can merge."""
        return pack(Elements, *items_of(self)[:4], other._is_row_major())

    def _all(self, test: Any, argument: Any) -> Any:
        return test(self, argument)

    def _flipped(self, rank: int, flip: bool) -> Any:
        strides = flipped(padded(self._strides, rank, 0), flip)
        return pack(Elements, self._cls, (), strides, self._data, False)

    def _weights(self) -> Any:
        return self._strides


@machine_ints
@value_class
class Applied(Expression):
    """A ufunc of one to three operands, which are cast to `_input` first."""

    def __new__(cls, ufunc: Any, input_class: Any, shape: Any, operands: Any) -> Any:
        order = common_order(len(shape), operands)
        output_class = ufunc._output_class(input_class)
        return pack(cls, output_class, shape, order, ufunc, input_class, operands)

    def _order(self) -> Any:
        return items_of(self)[2]

    @property
    def _ufunc(self) -> Any:
        return items_of(self)[3]

    @property
    def _input(self) -> Any:
        return items_of(self)[4]

    @property
    def _operands(self) -> Any:
        return items_of(self)[5]

    def _get(self, index: Any, dense: bool) -> Any:
        _, _, _, ufunc, cls, operands = items_of(self)
        first_class = bool_ if ufunc._has_condition else cls
        first = cast(first_class, operands[0]._cls, operands[0]._get(index, dense))
        if len(operands) == 1:
            return ufunc._apply(cls, first)
        second = cast(cls, operands[1]._cls, operands[1]._get(index, dense))
        if len(operands) == 2:
            return ufunc._apply(cls, first, second)
        third = cast(cls, operands[2]._cls, operands[2]._get(index, dense))
        return ufunc._apply(cls, first, second, third)

    def _all(self, test: Any, argument: Any) -> Any:
        return _all_of(self._operands, test, argument)

    def _flipped(self, rank: int, flip: bool) -> Any:
        operands = _all_flipped(self._operands, rank, flip)
        return pack(Applied, self._cls, (), (), self._ufunc, self._input, operands)

    def _weights(self) -> Any:
        return stretched(self._shape, increased(self._order(), 1))

    def _is_row_major(self) -> Any:
        order = self._order()
        return len(order) < 2 or is_known_zero(order[-1])


def _all_of(operands: Any, test: Any, argument: Any) -> Any:
    if len(operands) == 1:
        return operands[0]._all(test, argument)
    return both(operands[0]._all(test, argument), _all_of(operands[1:], test, argument))


def _all_flipped(operands: Any, rank: int, flip: bool) -> Any:
    if len(operands) == 0:
        return ()
    return (operands[0]._flipped(rank, flip), *_all_flipped(operands[1:], rank, flip))


def flipped(items: Any, flip: bool) -> Any:
    return select(flip, backwards(items), items)


def elements_of(array: Any) -> Any:
    return Elements(array._cls, array._shape, array._strides, array._data)


def as_expression(operand: Any, cls: Any = None) -> Any:
    """A number, an array or an expression as an expression. A number is converted to `cls`."""
    if is_instance(operand, Expression):
        return operand
    if not is_scalar(operand):
        return elements_of(operand)
    if cls is None:
        return as_expression(operand, class_of(operand))
    return Constant(cls, from_operand(cls, operand))


def deferred(operand: Any) -> Any:
    """An operand on which operators and ufuncs build expressions, if it is an array."""
    return operand if is_scalar(operand) else operand._defer()


def forced(value: Any) -> Any:
    return value._force() if is_instance(value, Expression) else value
