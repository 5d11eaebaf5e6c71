"""`copy`, `enum` and the functions of `dataclasses`."""

import copy
import dataclasses
from collections import defaultdict, deque
from dataclasses import dataclass, field
from enum import Enum, Flag, IntEnum, StrEnum, auto


class Cell:
    def __init__(self, genes):
        self.genes = genes
        self.neighbours = []
        self.history = deque([0.5], maxlen=3)
        self.counts = defaultdict(int, born=1)
        self.place = (1, [2.5])


def divide(cell):
    shallow, deep = copy.copy(cell), copy.deepcopy(cell)
    deep.genes[0] += 1
    deep.counts["moved"] += 1
    shallow.genes[1] += 1
    return shallow, deep, deep.neighbours[0].neighbours[0] is deep


def case_copies_keep_cycles_and_sharing():
    first = Cell([1, 2])
    second = Cell(first.genes)
    first.neighbours.append(second)
    second.neighbours.append(first)
    second.marked = True
    return divide, (first,)


def copy_containers(grid, table):
    return copy.deepcopy(grid), copy.copy(grid), copy.deepcopy(table), copy.copy({1, 2})


def case_copies_of_containers():
    return copy_containers, ([[0] * 2] * 2, {"a": {1, 5}, "b": set()})


class Agent:
    def __init__(self, world, memory):
        self.world = world
        self.memory = memory

    def __copy__(self):
        return Agent(self.world, [])

    def __deepcopy__(self, memo):
        twin = memo[id(self)] = Agent(self.world, [])
        twin.memory = copy.deepcopy(self.memory, memo)
        return twin


def clone(agent):
    return copy.copy(agent), copy.deepcopy([agent, agent])


def case_classes_customise_their_copies():
    return clone, (Agent(["shared"], [1.5]),)


class Phase(Enum):
    SOLID = 1
    LIQUID = 2
    FROZEN = 1

    def melted(self):
        return Phase(self.value + 1)


def phases(phase):
    texts = str(phase), repr(phase), f"{phase:>14}", repr(Phase), list(Phase.__members__)
    members = list(Phase), list(reversed(Phase)), len(Phase), Phase["FROZEN"], phase in Phase
    try:
        phase.melted().melted()
    except ValueError as error:
        return texts, members, {phase: 1}[Phase.FROZEN], copy.deepcopy(phase), str(error)


def case_enum():
    return phases, (Phase.SOLID,)


class Spin(IntEnum):
    DOWN = -1
    NONE = 0
    UP = 1


def spins(row):
    sums = sum(row), row[0] * row[1], 2.5 * row[0], -row[0], abs(row[0]), float(row[1])
    texts = str(row[0]), repr(row[0]), f"{row[1]:+d}", "%d" % row[0]  # noqa: UP031
    return sums, texts, sorted(row), [bool(spin) for spin in row], {1: "up"}[row[1]], 1 == row[1]


def case_int_enum():
    return spins, ([Spin.DOWN, Spin.UP, Spin.NONE],)


class Species(StrEnum):
    FOX = auto()
    HARE = auto()


def species(animal):
    texts = str(animal), repr(animal), f"{animal:>5}", animal.upper(), "a " + animal
    return texts, animal == "fox", {"fox": 1}[animal], Species("hare"), "/".join(Species)


def case_str_enum():
    return species, (Species.FOX,)


class Role(str, Enum):  # noqa: UP042
    PREY = "prey"
    HUNTER = "hunter"


def roles(role):
    return str(role), repr(role), f"{role}", role == "prey", role.title(), Role("hunter")


def case_enum_that_mixes_in_str():
    return roles, (Role.PREY,)


class Wall(Flag):
    NORTH = auto()
    EAST = auto()
    SOUTH = auto()


def walls(wall):
    corner = wall | Wall.EAST
    texts = str(corner), repr(corner), repr(corner & Wall.SOUTH), str(corner ^ corner)
    return texts, list(corner), len(corner), ~corner, wall in corner, corner is Wall(3)


def case_flag():
    return walls, (Wall.NORTH,)


@dataclass(frozen=True)
class Point:
    x: float
    y: float = 0.0


@dataclass
class Track:
    name: str
    start: Point
    steps: list = field(default_factory=list)


def unfold(track):
    moved = dataclasses.replace(track, start=dataclasses.replace(track.start, y=2.0))
    kinds = dataclasses.is_dataclass(track), dataclasses.is_dataclass(3)
    return moved, dataclasses.astuple(track), dataclasses.asdict(track), kinds


def case_replace_astuple_and_asdict():
    return unfold, (Track("a", Point(1.0), [Point(2.0, 3.0)]),)


@dataclass(frozen=True, slots=True)
class Gene:
    alleles: list


class Clock:
    def __init__(self):
        self.ticks = 0
        self.callback = self.tick
        self.rule = abs

    def tick(self):
        self.ticks += 1


def copy_with_methods(clock, gene):
    twin = copy.deepcopy(clock)
    twin.callback()
    return twin.ticks, twin.rule(-2), copy.deepcopy(gene), copy.copy(gene)


def case_a_copied_method_is_bound_to_the_copy():
    return copy_with_methods, (Clock(), Gene([1]))
