"""Evolving DNA, as a biologist writes it: strings, lookup tables, a memo and deep copies."""

import copy
import random
from operator import attrgetter

SMALL = 12

BASES = "TCAG"
AMINO = "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"
CODONS = dict(zip((a + b + c for a in BASES for b in BASES for c in BASES), AMINO))
TRANSITION = {"A": "G", "G": "A", "C": "T", "T": "C"}
TARGET = "MKVLAAGW"

_proteins = {}


def translate(dna):
    """The protein up to the first stop codon."""
    if dna not in _proteins:
        protein = "".join([CODONS[dna[i:i + 3]] for i in range(0, len(dna) - 2, 3)])
        _proteins[dna] = protein.split("*")[0]
    return _proteins[dna]


def gc_content(dna):
    return (dna.count("G") + dna.count("C")) / len(dna) * 100


class Organism(object):
    born = 0

    def __init__(self, dna, parent=None):
        Organism.born += 1
        self.name = "org" + str(Organism.born).zfill(4)
        self.dna = dna
        self.mutations = []
        self.parent = parent

    def __repr__(self):
        return "<{} {!r}>".format(self.name, translate(self.dna))

    def __len__(self):
        return len(self.dna)

    def score(self):
        matches = [a == b for a, b in zip(translate(self.dna), TARGET)]
        self.fitness = 1.8 ** matches.count(True)
        if not self.dna.startswith("ATG"):
            self.fitness *= 0.5
        return self.fitness

    def mutate(self, rate):
        letters = list(self.dna)
        for site, old in enumerate(letters):
            if random.uniform(0, 1) > rate:
                continue
            if random.randint(1, 3) < 3:
                new = TRANSITION[old]
            else:
                new = random.choice(BASES.replace(old, ""))
            letters[site] = new
            self.mutations.append(old + str(site + 1) + new)
        self.dna = "".join(letters)


def mate(mother, father):
    cut = random.randrange(1, len(mother))
    child = Organism(mother.dna[:cut] + father.dna[cut:], parent=mother.name)
    child.mutations = [m for m in mother.mutations if int(m[1:-1]) <= cut]
    return child


def consensus(population):
    columns = zip(*[organism.dna for organism in population])
    return "".join(max(BASES, key=column.count) for column in columns)


def setup(size):
    founders = [Organism("".join(random.choices(BASES, k=3 * len(TARGET)))) for _ in range(30)]
    return founders, size


def run(population, generations):
    hall_of_fame = []
    for generation in range(generations):
        weights = [organism.score() for organism in population]
        population.sort(key=attrgetter("fitness"), reverse=True)
        weights.sort(reverse=True)
        if hall_of_fame == [] or population[0].fitness > hall_of_fame[-1].fitness:
            hall_of_fame.append(copy.deepcopy(population[0]))
            print("generation", generation, population[0], "GC {0:5.1f}%".format(gc_content(population[0].dna)))
        children = [mate(*random.choices(population, weights, k=2)) for _ in population[2:]]
        for child in children:
            child.mutate(rate=0.03)
        population[2:] = children
    return hall_of_fame, consensus(population).lower()


def report(result, population, generations):
    return str(result)
