"""Objects of the library whose hidden state has to cross into compiled code and back."""

import array
import copy
import csv
import enum
import functools
import itertools
import math
import random
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np

import stellate


def case_bounded_cache_keeps_its_entries_and_their_ages():
    @functools.lru_cache(maxsize=3)
    def double(number, label=None):
        print("computing", number, label)
        return [2 * number]

    @functools.lru_cache
    def fibonacci(n):
        return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

    @stellate.python
    def probe():
        print([double(number) for number in range(5)], double(7, label="x"))
        print(fibonacci.cache_info().currsize)

    def run():
        results = [double(1), double(3)]
        probe()
        results += [double(random.randrange(6)) for _ in range(40)]
        results.append([fibonacci(80)])
        probe()
        double.cache_clear()
        double(2.5, (1, None))
        probe()
        echo = functools.lru_cache(2)(lambda number: print(number))
        return results, [echo(number) for number in (1, 2, 1, 3, 2, 1)]

    for arguments, keywords in ((1,), {}), ((7,), {"label": "x"}), ((2,), {}):
        double(*arguments, **keywords)
    return run, ()


def case_iterators_resume_on_either_side():
    growing = [1, 2, 3]
    state = SimpleNamespace(
        lights=itertools.cycle("rgy"),
        shifts=itertools.cycle([1, 2, 3]),
        turns=itertools.cycle(range(3)),
        queue=iter(growing),
        mixed=iter((1, 2.0, "a", 4, 5, 6, 7)),
    )
    list(itertools.islice(state.shifts, 4))

    def advance():
        cycles = next(state.lights), next(state.shifts), next(state.turns), next(state.inner)
        print(cycles, next(state.queue, None), next(state.mixed, None), next(state.fresh, None))

    advance_outside = stellate.python(advance)

    def run():
        state.inner = itertools.cycle((1, 2, 3))
        for count in (1, 3, 2):
            state.fresh = iter([4, 5, 6])
            growing.append(count)
            for _ in range(count):
                advance()
            advance_outside()

    return run, ()


class Trait(enum.IntFlag):
    FAST = 1
    TALL = 2
    SHY = 4


def case_int_flag():
    def run(inherited):
        traits = (Trait.FAST | Trait.SHY) & ~Trait.FAST
        inherited |= 2
        print(traits, repr(1 | traits), Trait(0), f"{inherited:03b}", list(inherited))
        return traits, inherited, Trait.TALL in inherited, traits + 1, {inherited: 1}[3]

    return run, (Trait.FAST,)


def case_bytes_and_bytearray():
    def run(genome, bases):
        sieve = bytearray(b"\x01") * 30
        sieve[4::2] = bytes(len(sieve[4::2]))
        sieve += bases
        genome[0] = bases[1]
        genome.extend([1, 255])
        for bad in (3, 256), (9, 1):
            try:
                genome[bad[0]] = bad[1]
            except (IndexError, ValueError) as error:
                print(error)
        print(sieve, bases[:1], "é".encode(), bases.decode(), bases.hex())
        found = sieve.count(0), sieve.find(0, 5), bases in sieve, bases < sieve, bases == b"ACG"
        return sum(sieve), found, {bytes(genome): 1}, list(reversed(bases)), copy.copy(genome) * 2

    return run, (bytearray(3), b"ACG")


def case_typed_arrays():
    show = stellate.python(print)

    def run(reals, words):
        reals[1] += 1
        words.append(2)
        singles, small = array.array("f", [0.1] * 3), array.array("b", range(3))
        for position, value in (0, 200), (3, 1):
            try:
                small[position] = value
            except (IndexError, OverflowError) as error:
                print(error)
        print(reals, singles * 2, small[1:] + small, 1 in small, small.index(2), small.pop())
        show(reals, words, singles)
        return singles.tolist(), small == array.array("b", [0, 1])

    return run, (array.array("d", [1, 2]), array.array("Q"))


def in_folder(run):
    """The folder goes when the function does. Its name differs each time, so it is no argument."""
    folder = tempfile.TemporaryDirectory()
    function = run(Path(folder.name))
    function.folder = folder
    return function, ()


def case_csv_files():
    def make(folder):
        def run():
            with open(folder / "table.csv", "w", newline="") as file:
                writer = csv.writer(file, delimiter=";")
                writer.writerow(["a", "b", "c"])
                writer.writerows([[1, 2.5, None], ("x;y", np.float64(2), True, [1]), []])
                records = csv.DictWriter(file, fieldnames=["a", "b"], delimiter=";")
                records.writeheader()
                records.writerow({"b": 1.5})
            with open(folder / "table.csv") as file:
                rows = list(csv.reader(file, delimiter=";"))
                file.seek(0)
                return rows, list(csv.DictReader(file, delimiter=";"))

        return run

    return in_folder(make)


def case_paths_and_files_that_are_never_closed():
    def save(path, values):
        file = path.open("a")
        for value in values:
            file.write(f"{value}\n")

    def make(folder):
        def run():
            path = Path(folder, "runs") / "first.txt"
            path.parent.mkdir(exist_ok=True)
            path.write_text("0\n")
            save(path, [1, 2])
            text = path.read_text()
            path.unlink()
            return text, path.exists(), path.with_suffix(".csv").name, path == folder

        return run

    return in_folder(make)


def case_nan_where_identity_is_certain():
    def run(values):
        alias = values
        return values == alias, np.float64("nan") in values, values.index(1.0)

    return run, ([math.nan, 1.0],)


def case_whole_floats_as_bounds_of_random_integers():
    def draw(bound):
        try:
            return random.randint(0, bound), random.randrange(bound)
        except (TypeError, ValueError) as error:
            return str(error)

    def run(bounds):
        return [draw(bound) for bound in bounds]

    return run, ([4, 8 / 2, 2.5],)
