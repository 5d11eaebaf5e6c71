"""Classes whose parts are constant, and some whose parts only a run can compute."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections import namedtuple
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import ClassVar, NamedTuple

SCALE = len(sys.argv) + 0.5
Pair = namedtuple("Pair", ["left", "right"])


class State(Enum):
    SICK = auto()
    WELL = auto()


class Point(NamedTuple):
    x: float
    y: float = 1.5


@dataclass
class Settings:
    made: ClassVar[int] = 0
    scale: float = SCALE
    state: State = State.WELL
    history: list[float] = field(default_factory=lambda: [0.0] * 2)


def logged(method):
    def wrapper(self, *arguments):
        print("calling")
        return method(self, *arguments)

    return wrapper


class Shape(ABC):
    count = 0
    corners = 4
    instances = []
    unit = SCALE * 2
    double = unit * 2

    class Kind(Enum):
        ROUND = 1

    def __init__(self, size=SCALE):
        self.__size = size
        Shape.count += 1
        self.instances.append(self)

    @property
    def size(self):
        return self.__size

    @size.setter
    def size(self, size):
        self.__size = size

    @abstractmethod
    def area(self): ...

    def describe(self):
        return f"{type(self).__name__} {self.area()}"


REGISTRY = []


def register(cls):
    REGISTRY.append(cls.__name__)
    return cls


@register
class Disc(Shape):
    corners = int(SCALE) - int(SCALE)

    def area(self):
        return 3 * self.size**2

    @logged
    def describe(self):
        return "a " + super().describe()


CORNERS = Disc.corners
print(CORNERS)
disc = Disc()
disc.size += 1
BEFORE = Shape.count
print(disc.describe(), Disc(2.0).area(), BEFORE, len(Shape.instances), Shape.double, REGISTRY)
print(Settings(), Settings(scale=2.0).scale, Settings.scale, Settings.made, Shape.Kind.ROUND)
print(list(State), State(2), Point(1.0), Pair(1, "b")._replace(left=2))
