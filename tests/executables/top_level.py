"""Names that are bound, rebound and read at the top level, in the order that Python gives."""

import functools
import sys
from math import *

import stellate

SIZE = int(sys.argv[1]) if len(sys.argv) > 1 else 4
RATE = 2 * pi / 3
TABLE = {"a": [1, 2], "b": [3]}
STEP = 1


def show_step():
    print("step", STEP, max(1, 2))


def advance(by=STEP, seen=[]):
    seen.append(by)
    return seen


def bump():
    global counter
    counter = 10


show_step()
bump()
counter = 0
STEP = 5
show_step()
print(advance(), advance(), counter)


def max(*values):
    return "mine"


show_step()


def scaled(x, factor=SIZE):
    return x * factor


def twice(function):
    return lambda x: function(function(x))


@twice
def increment(x):
    return x + 1


@functools.lru_cache(maxsize=8)
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


@stellate.jit
def triangle(n):
    return sum(range(n + 1))


TABLE["a"].append(SIZE)
LENGTH = len(TABLE["a"])
print(scaled(3), increment(1), fib(60), triangle(SIZE), RATE, TABLE, LENGTH, cbrt(27.000001))
print([cbrt(SIZE * i + 0.3) for i in range(40)])

d = 12
for b in range(1, SIZE):
    print(d)
    d = d / b
e = [e, d]
print(e, __name__, __doc__)

if SIZE > 100:

    def pick():
        return "large"
else:

    def pick():
        return "small"


try:
    import a_module_that_is_missing
except ImportError:
    print("missing", pick())

adders = []
for k in range(3):

    def add(x, k=k):
        return x + k

    adders.append(add)
print([adder(10) for adder in adders])
sys.setrecursionlimit(10**6)


def depth(n):
    return 0 if n == 0 else 1 + depth(n - 1)


print(depth(200_000), sys.getrecursionlimit())
sys.exit(3)
