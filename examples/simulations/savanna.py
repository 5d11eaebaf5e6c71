"""Predators and prey, as a software engineer writes them: dataclasses, enums and abstract bases."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import ClassVar

SMALL = 30


class Fate(Enum):
    STARVED = auto()
    EATEN = auto()


@dataclass(frozen=True, order=True)
class Cell:
    row: int
    col: int

    def around(self, size: int) -> Iterator[Cell]:
        for delta in (-1, 1):
            yield replace(self, row=(self.row + delta) % size)
            yield replace(self, col=(self.col + delta) % size)


@dataclass(eq=False)
class Animal(ABC):
    cell: Cell
    energy: float = 5
    fate: Fate | None = None
    breeds_at: ClassVar[float] = 9

    @property
    def alive(self) -> bool:
        return self.fate is None

    @abstractmethod
    def feed(self, world: World) -> float: ...

    def act(self, world: World) -> Animal | None:
        self.cell = world.rng.choice(list(self.cell.around(world.size)))
        self.energy += self.feed(world) - 1
        if self.energy <= 0:
            self.fate = Fate.STARVED
        elif self.energy >= self.breeds_at:
            self.energy /= 2
            return type(self)(self.cell, energy=self.energy)
        return None


class Gazelle(Animal):
    def feed(self, world: World) -> float:
        grass, world.grass[self.cell] = world.grass[self.cell], 0.0
        return min(grass, 3)


class Lion(Animal):
    breeds_at = 20

    def feed(self, world: World) -> float:
        here = world.occupants.get(self.cell, [])
        prey = next((a for a in here if isinstance(a, Gazelle) and a.alive), None)
        if prey is None:
            return 0
        prey.fate = Fate.EATEN
        return prey.energy


@dataclass
class World:
    size: int
    rng: random.Random
    animals: list[Animal] = field(default_factory=list)
    grass: dict[Cell, float] = field(default_factory=dict)
    occupants: dict[Cell, list[Animal]] = field(default_factory=dict)
    deaths: Counter[tuple[str, Fate]] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.grass = {Cell(r, c): 2.0 for r in range(self.size) for c in range(self.size)}
        for species, count in {Gazelle: 40, Lion: 6}.items():
            self.animals.extend(species(cell) for cell in self.rng.sample(sorted(self.grass), count))

    def step(self) -> None:
        self.occupants = defaultdict(list)
        for animal in self.animals:
            self.occupants[animal.cell].append(animal)
        self.rng.shuffle(self.animals)
        born = [child for a in self.animals if a.alive and (child := a.act(self)) is not None]
        self.deaths.update((type(a).__name__, a.fate) for a in self.animals if a.fate)
        self.animals = [a for a in self.animals if a.alive] + born
        for cell in self.grass:
            self.grass[cell] += 0.4


def setup(size: int) -> tuple[World, int]:
    return World(size=10, rng=random.Random(4)), size


def run(world: World, days: int) -> list[dict[str, int]]:
    census = []
    for _ in range(days):
        world.step()
        census.append(dict(Counter(type(animal).__name__ for animal in world.animals)))
    return census


def report(census: list[dict[str, int]], world: World, days: int) -> str:
    return f"{census[-1]} {world.deaths.most_common()}"


if __name__ == "__main__":
    import stellate

    arguments = setup(SMALL)
    print(report(stellate.jit(run)(*arguments), *arguments))
