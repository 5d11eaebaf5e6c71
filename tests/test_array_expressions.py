"""Random array expressions give NumPy's results: the same bits, dtype, shape and memory order.

`ARRAY_SEEDS=100:200 pytest tests/test_array_expressions.py` tries other seeds.
"""

import importlib.util
import os
import random
import sys
from dataclasses import dataclass

import numpy as np
import pytest

import stellate

SEEDS = range(*map(int, os.environ.get("ARRAY_SEEDS", "0:4").split(":")))
TRIALS_PER_SEED = 12

DTYPES = "? i1 u1 i2 u2 i4 u4 i8 i8 u8 f4 f4 f8 f8 f8 c8 c16".split()
LENGTHS = [0, 1, 1, 2, 3, 3, 4, 5, 7, 9, 17, 40]
SPECIAL_FLOATS = [np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 1e30, 1e-40]
NUMBERS = ["0", "1", "2", "3", "-1", "7", "300", "0.5", "-2.5", "2.0", "1e10", "True", "2j"]
OPERATORS = "+ + - - * * / // % ** & | ^ << >>".split()
COMPARISONS = "< <= == != > >=".split()
UNARY = """
    abs negative invert sqrt square sign floor ceil trunc rint isnan isinf isfinite logical_not conj
    exp log sin cos tanh arctan log1p
""".split()
BINARY = "maximum minimum fmod power arctan2 hypot logical_and logical_xor multiply".split()
REDUCTIONS = "sum sum sum mean prod max min any all var argmax argmin cumsum".split()


@dataclass
class Operand:
    """A recipe for a scalar or an array, which may be transposed, reversed or strided."""

    seed: int
    dtype: str
    shape: tuple[int, ...]

    def build(self):
        rng = np.random.default_rng(self.seed)
        rank = len(self.shape)
        axes = rng.permutation(rank) if rng.random() < 0.4 else np.arange(rank)
        steps = rng.choice([1, 1, 1, 1, 2, -1, -2], rank)
        spare = rng.integers(0, 2, rank)
        stored = (np.array(self.shape, int) * abs(steps) + spare)[axes]
        base = self.values(rng, tuple(stored)).transpose(np.argsort(axes))
        strided = base[(*(slice(None, None, step) for step in steps), ...)]
        return strided[tuple(slice(length) for length in self.shape)]

    def values(self, rng, shape):
        dtype = np.dtype(self.dtype)
        if dtype.kind == "b":
            return np.array(rng.random(shape) < 0.5)
        if dtype.kind in "iu":
            limits = np.iinfo(dtype)
            large = rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)
            small = rng.integers(max(limits.min, -4), 9, shape, dtype)
            return np.where(rng.random(shape) < 0.25, large, small)
        values = np.empty(shape, dtype)
        chance = rng.choice([0.0, 0.2])
        for part in (values.real, values.imag) if dtype.kind == "c" else (values,):
            special = rng.choice(SPECIAL_FLOATS, shape)
            part[...] = np.where(rng.random(shape) < chance, special, rng.normal(0, 3, shape))
        return values


class Trial:
    """The body of one random function, and its operands."""

    def __init__(self, rng):
        self.rng = rng
        self.shape = tuple(rng.choice(LENGTHS) for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 3])))
        self.operands = []
        self.body = rng.choice([self.value, self.value, self.reduction, self.update])()

    def operand(self, shape):
        self.operands.append(Operand(self.rng.getrandbits(32), self.rng.choice(DTYPES), shape))
        return f"x{len(self.operands) - 1}"

    def leaf(self):
        rng = self.rng
        if self.operands and rng.random() < 0.25:
            return f"x{rng.randrange(len(self.operands))}"
        if rng.random() < 0.6:
            return self.operand(self.shape)
        kept = self.shape[rng.randint(0, len(self.shape)) :]
        return self.operand(tuple(1 if rng.random() < 0.3 else length for length in kept))

    def expression(self, depth):
        rng = self.rng
        if depth == 0:
            return self.leaf()
        first = self.expression(depth - 1)
        form = rng.random()
        if form < 0.2:
            return f"np.{rng.choice(UNARY)}({first})"
        second = f"({rng.choice(NUMBERS)})" if rng.random() < 0.3 else self.expression(depth // 2)
        left, right = (first, second) if rng.random() < 0.6 else (second, first)
        if form < 0.3:
            return f"np.{rng.choice(BINARY)}({left}, {right})"
        if form < 0.36:
            return f"np.where({self.leaf()}, {left}, {right})"
        return f"({left} {rng.choice(COMPARISONS if form < 0.46 else OPERATORS)} {right})"

    def value(self):
        return f"return {self.expression(self.rng.randint(1, 3))}"

    def reduction(self):
        rng = self.rng
        axis = rng.choice([None, *range(-len(self.shape), len(self.shape))])
        source = self.expression(rng.randint(0, 1))
        return f"return np.{rng.choice(REDUCTIONS)}({source}, {axis})"

    def update(self):
        rng = self.rng
        self.shape = self.shape or (rng.choice(LENGTHS),)
        target = self.operand(self.shape)
        key = rng.choice([":", "::-1", "...", f"{target}.real > 0"])
        source = self.expression(rng.randint(0, 2))
        if "real" in key:
            return f"{target}[{key}] = ({source} + 0 * {target})[{key}] != 0"
        return f"{target}[{key}] {rng.choice(OPERATORS)}= {source}"

    def definition(self, name):
        parameters = ", ".join(f"x{number}" for number in range(len(self.operands)))
        return f"def {name}({parameters}):\n    {self.body}\n"

    def arguments(self):
        return tuple(operand.build() for operand in self.operands)

    def is_supported(self):
        """Whether NumPy accepts the types, and never resorts to float16."""
        scope = {"np": WithoutFloat16()}
        exec(self.definition("trial"), scope)
        try:
            scope["trial"](*self.arguments())
        except TypeError:
            return False
        except (ValueError, OverflowError):
            return self.rng.random() < 0.3
        return True


class WithoutFloat16:
    def __getattr__(self, name):
        def call(*arguments):
            result = getattr(np, name)(*arguments)
            if result.dtype == np.float16:
                raise TypeError
            return result

        return call


def frozen(value):
    if isinstance(value, tuple):
        return [frozen(item) for item in value]
    if isinstance(value, np.ndarray):
        axes = [axis for axis in range(value.ndim) if value.shape[axis] > 1 and value.size]
        order = sorted(axes, key=lambda axis: abs(value.strides[axis]))
        return value.dtype.name, value.shape, order, repr(value.tolist())
    return repr(value)


def outcome(function, number, trials):
    arguments = tuple(trial.arguments() for trial in trials)
    try:
        result = frozen(function(np.full(5, number), arguments)[number])
    except (ValueError, OverflowError) as error:
        result = type(error)
    return result, frozen(arguments[number])


def module_of(trials, path):
    """A module whose `run` carries out the chosen trial, so that one compilation serves all."""
    source = "import numpy as np\n"
    calls = ""
    for number, trial in enumerate(trials):
        source += trial.definition(f"trial{number}")
        call = f"trial{number}(*arguments[{number}])"
        calls += f"        {call} if chosen[0] == {number} else None,\n"
    path.write_text(f"{source}def run(chosen, arguments):\n    return (\n{calls}    )\n")
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", SEEDS)
def test_same_as_numpy(seed, tmp_path):
    rng = random.Random(seed)
    trials = []
    while len(trials) < TRIALS_PER_SEED:
        if (trial := Trial(rng)).is_supported():
            trials.append(trial)
    run = module_of(trials, tmp_path / f"array_trials_{seed}.py").run
    compiled = stellate.jit(run)
    for number, trial in enumerate(trials):
        expected = outcome(run, number, trials)
        assert outcome(compiled, number, trials) == expected, (trial.body, trial.operands)
