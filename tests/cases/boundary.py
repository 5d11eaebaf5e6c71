"""Values of every kind that cross into compiled code and back."""

import collections
import dataclasses
import enum
import math
import random
import types
from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np


def same(*values):
    return values


def case_scalars_come_back_unchanged():
    numbers = (True, -(2**63), 2**64 - 1, -(2**127), -0.0, math.inf, 1 - 2j, range(1, 9, 2))
    return same, (None, *numbers, slice(1, None), "", "\ufeffé\U0001f600\ud800", b"raw", len, int)


def case_numpy_scalars_come_back_unchanged():
    ints = (np.int8(-3), np.uint16(65535), np.int32(-7), np.uint64(2**64 - 1), np.bool_(True))
    return same, (*ints, np.float32(0.1), np.float64(-0.0), np.complex64(1 + 2j))


def regroup(long, nested):
    chain = None
    for x in long:
        chain = (x, chain)
    return long[3], len(long), nested[0][0][0][0][0][0], tuple(x * 2 for x in long), long


def case_long_and_deep_tuples():
    return regroup, (tuple(range(50)), ((((((1.5,),),),),),))


class Slotted:
    __slots__ = ("next", "size", "spare")


def relink(a, b):
    del a.size
    b.size = 2.5
    a.next = Slotted()
    a.next.next = b
    return hasattr(a, "spare"), hasattr(b, "spare")


def case_slots_are_set_and_deleted():
    a, b = Slotted(), Slotted()
    a.size, b.spare = 1, "kept"
    return relink, (a, b)


class Logged:
    def __setattr__(self, name, value):
        object.__setattr__(self, name, value + 1)


def bump(logged):
    logged.x = 10
    fresh = Logged()
    fresh.y = 20
    return fresh


def case_copying_back_bypasses_setattr():
    return bump, (Logged(),)


def churn(plain, counter, ordered, default, queue):
    del plain["a"]
    plain["a"] = 5
    counter["x"] += 2
    ordered["z"] = 1
    default[3].append(1.5)
    queue.append(9)
    queue.rotate(1)
    return collections.deque(queue, 2), dict(plain), collections.defaultdict(int)


def case_mappings_and_deques():
    ordered = collections.OrderedDict(p=1, q=2)
    ordered.move_to_end("p")
    others = collections.defaultdict(list), collections.deque([1, 2, 3], maxlen=3)
    return churn, ({"a": 1, "b": 2}, collections.Counter("xxy"), ordered, *others)


def grow(numbers, words):
    numbers.add(1000)
    numbers.discard(8)
    words.add("new")
    nested = {frozenset([frozenset([1, 2]), frozenset([3])]): 1}
    return list(numbers), numbers.pop(), nested, frozenset(words)


def case_sets_keep_their_tables():
    numbers = set(range(0, 400, 8))
    numbers -= set(range(16, 380, 8))
    return grow, (numbers, {"old"})


class Stack(list):
    def push(self, item):
        self.append(item)
        self.pushes += 1


def push_both(stack):
    stack.push(2.0)
    other = Stack([1.0])
    other.pushes = 0
    other.push(3.0)
    return other


def case_subclass_of_list_has_items_and_attributes():
    stack = Stack([0.5])
    stack.pushes = 0
    return push_both, (stack,)


def fork(rng):
    other = random.Random(rng.getrandbits(20))
    other.gauss(0, 1)
    return other, rng.gauss(0, 1)


def case_generators_cross_both_ways():
    return fork, (random.Random(5),)


class Phase(enum.Enum):
    SOLID = 1
    LIQUID = 2


class Point(NamedTuple):
    x: float
    y: float = 0.0

    def norm(self):
        return math.hypot(self.x, self.y)


@dataclasses.dataclass(frozen=True, order=True)
class Site:
    row: int
    column: int = 0


@dataclasses.dataclass
class Sample:
    where: Point
    phase: Phase = Phase.SOLID
    visited: set = dataclasses.field(default_factory=set)
    scale: dataclasses.InitVar[float] = 1.0
    size: float = dataclasses.field(init=False)

    def __post_init__(self, scale):
        self.size = scale * self.where.norm()


def melt(sample):
    sample.phase = Phase.LIQUID
    sample.visited.add(Site(2, 1))
    copy = Sample(sample.where._replace(y=4.0), scale=2.0)
    return copy, repr(copy.where), repr(Site(1)), Site(1) < Site(1, 2), Point._make([1.0, 2.0])


def case_generated_methods():
    return melt, (Sample(Point(3.0), visited={Site(1)}),)


def thaw(site):
    site.row = 3


def case_frozen_dataclass_raises():
    return thaw, (Site(1),)


T = TypeVar("T")


class Holder(ABC, Generic[T]):
    def __init__(self, item):
        self.item = item

    @abstractmethod
    def weight(self): ...


class Crate(Holder[float]):
    def weight(self):
        return 2 * self.item


def weigh(crate):
    return Crate(crate.weight()), isinstance(crate, Holder)


def case_abstract_and_generic_bases():
    return weigh, (Crate(1.5),)


def views(grid, frozen):
    grid[1, 1] = frozen[2]
    made = np.zeros((2, 3))
    made[1, 2] = 7.0
    return grid, made, np.zeros(5000), np.zeros((0, 2))


def case_arrays_are_shared_and_made():
    frozen = np.arange(9, dtype=np.float32)[::-2]
    frozen.flags.writeable = False
    return views, (np.asfortranarray(np.ones((3, 5)))[:, ::2], frozen)


def advance(settings):
    settings.time += settings.step
    return types.SimpleNamespace(time=settings.time, label="copy")


def case_simple_namespaces():
    return advance, (types.SimpleNamespace(time=0, step=0.5),)


class Mover(Protocol):
    def move(self): ...


class Walker(Mover):
    def move(self):
        return 1


def walk():
    return Walker().move()


def case_subclass_of_a_protocol():
    return walk, ()
