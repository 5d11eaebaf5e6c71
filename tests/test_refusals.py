"""What a refusal says, and which programs must not be refused."""

import json
import math

import pytest

import stellate


class Cell:
    def __init__(self, rate):
        self.rate = rate
        self.visits = 0

    def chance(self, dt):
        self.visits += 1
        return self.rate * dt


class Tissue:
    def __init__(self, rates):
        self.cells = [Cell(rate) for rate in rates]

    def step(self, dt):
        return [cell.chance(dt) for cell in self.cells]


def run(tissue, steps):
    for _ in range(steps):
        tissue.step(0.1)


def refusal(function, *args):
    with pytest.raises(stellate.CompileError) as caught:
        stellate.jit(function)(*args)
    return caught.value


def test_wrong_operand_is_traced_to_its_live_value_and_nothing_runs():
    tissue = Tissue(["0.1"])
    error = refusal(run, tissue, 3)
    lines = str(error).splitlines()
    assert lines[0] == "error[operand-types]: cannot multiply a str by a float"
    assert "note: `tissue.cells[0].rate` holds a str when the call starts" in lines
    assert "note: CPython would raise TypeError on reaching this line" in lines
    chain = lines[lines.index("calls from the entry:") + 1 :][:3]
    signatures = [line.strip().split("  ")[0] for line in chain]
    assert signatures == [
        "run(tissue: Tissue, steps: int)",
        "Tissue.step(self, dt: float)",
        "Cell.chance(self, dt: float)",
    ]
    assert error.line == Cell.chance.__code__.co_firstlineno + 2
    assert tissue.cells[0].visits == 0


def test_wrong_operand_is_traced_to_its_assignment_and_the_hint_compiles():
    def as_read(text):
        return Cell(text).chance(0.5)

    def converted(text):
        return Cell(float(text)).chance(0.5)

    report = str(refusal(as_read, "0.25"))
    assert "`rate` is given a str here" in report
    assert "`float(...)`" in report
    assert stellate.jit(converted)("0.25") == 0.125


def misspelt(cell):
    return cell.vists


def undefined(x):
    return x + nowhere  # noqa: F821


def too_many(cell):
    return cell.chance(0.1, 0.2)


def serialised(x):
    return json.dumps(x)


def same_number(a, b):
    return a is b


def computed_name(names):
    return [getattr(math, name) for name in names]


def root_of_text(text):
    return math.sqrt(text)


@pytest.mark.parametrize(
    ("function", "args", "code", "phrase"),
    [
        (misspelt, [Cell(1.0)], "missing-attribute", "did you mean `visits`?"),
        (undefined, [1], "undefined-name", "`nowhere` is not defined"),
        (too_many, [Cell(1.0)], "arguments", "takes 2 positional arguments but 3 were given"),
        (serialised, [1], "foreign", "stellate.python("),
        (same_number, [1, 2], "value-identity", "compare them with `==`"),
        (computed_name, [["sin", "cos"]], "computed-name", "must be known"),
        (root_of_text, ["4"], "operand-types", "must be real number, not str"),
    ],
)
def test_refusal_points_at_the_users_line(function, args, code, phrase):
    error = refusal(function, *args)
    assert (error.code, error.line) == (code, function.__code__.co_firstlineno + 1)
    assert phrase in str(error)
    assert "prelude" not in str(error)


def test_independent_problems_are_reported_together():
    def two_problems(x):
        if x > 0:
            return json.dumps(x)
        return x.real_part

    report = str(refusal(two_problems, 1))
    assert "error[foreign]" in report
    assert "error[missing-attribute]" in report


def test_type_error_that_is_handled_or_avoided_is_not_refused():
    def careful(values, placeholder):
        try:
            total = "a" + len(values)
        except TypeError:
            total = 0
        for value in values:
            if not isinstance(value, str) or len(values) > 5:
                total += value
        return total + placeholder.size if len(values) > 5 else total

    assert stellate.jit(careful)([1, "x", 2.5], None) == 3.5


@pytest.mark.parametrize("flag", [False, 0, None, ""])
def test_unsupported_code_behind_a_false_flag_is_pruned(flag):
    def simulate(steps, dump):
        total = 0
        for step in range(steps):
            total += step
            if dump:
                json.dumps(total)
        return total

    assert stellate.jit(simulate)(5, flag) == 10
