"""Kinetic Monte Carlo of crystal growth, run under CPython and then compiled.

Atoms land on a square lattice, hop between columns and evaporate. The more neighbours an atom has,
the harder it is to move. Columns are grouped by that number, so every step performs an event: this
is the rejection-free method of Bortz, Kalos and Lebowitz.
"""

import math
import random
import sys
import time

import stellate


class Column:
    def __init__(self) -> None:
        self.height = 0
        self.neighbours: list[Column] = []
        self.bonds = 4
        self.slot = 0

    def count_bonds(self) -> int:
        return sum(1 for other in self.neighbours if other.height >= self.height)


class Surface:
    def __init__(self, width: int) -> None:
        self.columns = [Column() for _ in range(width * width)]
        for index, column in enumerate(self.columns):
            y, x = divmod(index, width)
            column.slot = index
            column.neighbours = [
                self.columns[(y + dy) % width * width + (x + dx) % width]
                for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))
            ]
        self.by_bonds: list[list[Column]] = [[], [], [], [], list(self.columns)]

    def add(self, column: Column, atoms: int) -> None:
        column.height += atoms
        self.regroup(column)
        for other in column.neighbours:
            self.regroup(other)

    def regroup(self, column: Column) -> None:
        bonds = column.count_bonds()
        if bonds != column.bonds:
            old, new = self.by_bonds[column.bonds], self.by_bonds[bonds]
            last = old.pop()
            if last is not column:
                old[column.slot], last.slot = last, column.slot
            column.bonds, column.slot = bonds, len(new)
            new.append(column)


class Process:
    """Something that happens to each of some columns, at the same rate."""

    def __init__(self, columns: list[Column], rate: float) -> None:
        self.columns = columns
        self.rate = rate

    def total_rate(self) -> float:
        return self.rate * len(self.columns)

    def happen(self, surface: Surface, column: Column) -> None:
        raise NotImplementedError


class Landing(Process):
    def happen(self, surface: Surface, column: Column) -> None:
        surface.add(column, 1)


class Evaporation(Process):
    def happen(self, surface: Surface, column: Column) -> None:
        surface.add(column, -1)


class Hop(Evaporation):
    def happen(self, surface: Surface, column: Column) -> None:
        super().happen(surface, column)
        surface.add(random.choice(column.neighbours), 1)


class Growth:
    def __init__(self, width: int, temperature: float) -> None:
        self.surface = Surface(width)
        self.time = 0.0
        self.processes: list[Process] = [Landing(self.surface.columns, 0.1)]
        for bonds, columns in enumerate(self.surface.by_bonds):
            freedom = math.exp(-bonds / temperature)
            self.processes += [Hop(columns, 50 * freedom), Evaporation(columns, 0.5 * freedom)]

    def run(self, steps: int) -> None:
        for _ in range(steps):
            total = sum(process.total_rate() for process in self.processes)
            self.time += random.expovariate(total)
            draw = random.random() * total
            for process in self.processes:
                draw -= process.total_rate()
                if draw < 0:
                    process.happen(self.surface, random.choice(process.columns))
                    break


class CompiledGrowth(Growth):
    # In a program of your own, write `@stellate.jit` above `def run`.
    run = stellate.jit(Growth.run)


def grow(kind: type[Growth], steps: int) -> tuple[float, tuple[float, list[int], float]]:
    """The seconds taken, and the outcome: the clock, every height and the next random number."""
    random.seed(1)
    growth = kind(width=48, temperature=0.4)
    started = time.perf_counter()
    growth.run(steps)
    seconds = time.perf_counter() - started
    heights = [column.height for column in growth.surface.columns]
    return seconds, (growth.time, heights, random.random())


def main(steps: int) -> int:
    print(f"Growing a crystal for {steps:,} events")
    plain_seconds, expected = grow(Growth, steps)
    print(f"  CPython   {plain_seconds:7.3f} s")
    first_seconds, _ = grow(CompiledGrowth, steps)
    seconds, outcome = grow(CompiledGrowth, steps)
    print(f"  Stellate  {seconds:7.3f} s, {plain_seconds / seconds:.0f} times as fast", end=" ")
    print(f"({first_seconds:.3f} s on the first call, which compiles)")
    clock, heights, _ = outcome
    print(f"At time {clock!r} the mean height is {sum(heights) / len(heights):.4f}.")
    print("The results are identical." if outcome == expected else "The results DIFFER.")
    return int(outcome != expected)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 500_000))
