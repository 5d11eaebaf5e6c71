"""The `match` statement."""

import enum
from dataclasses import dataclass


def kind(value):
    match value:
        case None:
            return "none"
        case True:
            return "true"
        case 0 | -1 | 2.5 | "zero":
            return "literal"
        case int(n) if n > 9:
            return f"large {n}"
        case int() | float() as number:
            return f"number {number}"
        case str(text):
            return text.upper()
    return "other"


def kinds(values):
    return [kind(value) for value in values]


def case_literals_and_builtin_classes():
    return kinds, ([None, True, False, 1, -1, 2.5, 3.5, 12, "zero", "text", (1, 2)],)


def shape(value):
    match value:
        case []:
            return 0
        case [x] | [0, x]:
            return x
        case [first, *_, 9]:
            return -first
        case [first, *middle, last] if middle:
            return first + len(middle) * last
        case (value, _) if value > 100:
            return 100
        case [_, second]:
            return second
        case _:
            return None


def shapes(lists, tuples):
    return [shape(v) for v in lists], [shape(v) for v in tuples], shape("ab"), shape(range(1, 5))


def case_sequences():
    lists = [[], [4], [0, 5], [3, 1, 9], [1, 2, 3, 4], [7, 8]]
    return shapes, (lists, [(), (1.5,), (2, 9), (1, 2, 3), (5, 6)])


def configure(settings):
    out = []
    for entry in settings:
        match entry:
            case {"kind": 1, "size": size, **rest}:
                out.append((size, rest))
            case {"size": size}:
                out.append((-size, entry))
            case {}:
                out.append((0, entry))
    return out


def case_mappings():
    return configure, ([{"size": 2, "kind": 1, "x": 5}, {"kind": 2, "size": 3}, {"kind": 1}],)


class Spin(enum.Enum):
    UP = 1
    DOWN = 2


@dataclass
class Site:
    x: int
    spin: Spin


class Bond:
    __match_args__ = ("left", "right")

    def __init__(self, left, right):
        self.left, self.right = left, right


def energies(things):
    out = []
    for thing in things:
        match thing:
            case Site(0, Spin.UP):
                out.append(0)
            case Site(x=x, spin=Spin.DOWN):
                out.append(-x)
            case Bond(Site(a), right=Site(b)) if a != b:
                out.append(a * b)
            case Bond(strength=strength):
                out.append(strength)
            case _:
                out.append(99)
    return out


def case_classes():
    up, down = Site(3, Spin.UP), Site(4, Spin.DOWN)
    return energies, ([Site(0, Spin.UP), up, down, Bond(up, down), Bond(up, up)],)
