"""`random`. The module's functions are bound methods of its hidden `Random`.

Each method consumes the stream and rounds exactly as CPython's does, so the order of operations
is not free to change.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from .integers import to_big
from .intrinsics import (
    PYTHON,
    PYTHON_PATCH,
    allocate,
    assume,
    check,
    float_sqrt,
    float_to_word,
    forget,
    is_instance,
    is_word,
    join_words,
    leading_zeros,
    load_private,
    low_word,
    machine_ints,
    move_memory,
    native,
    promotes_ints,
    shift_left,
    store_private,
    type_error,
    unsigned_shift_right,
    unsupported,
)
from .support import Missing, as_integer, index
from .twister import STATE_SIZE, WORDS, new_state, next_float, next_word, skip_words_from

MIRRORS = "random"

# If only words below this are accepted, a branch on each one is mispredicted too often.
_OFTEN_REJECTED = 0xD800_0000
_TAU = 6.283185307179586
# 4 * exp(-1/2) / sqrt(2), log(4) and 1 + log(4.5)
_RATIO_BOUND = 1.7155277699214135
_LOG_4 = 1.3862943611198906
_SQUEEZE = 2.504077396776274


class Random:
    """A subclass may not replace `random` or `getrandbits` and then draw integers."""

    VERSION = 3

    _state: Any
    _position: int
    _gauss_next: Any

    def __new__(cls, /, *args: Any, **keywords: Any) -> Any:
        self = allocate(cls)
        self._state = new_state()
        self._position = forget(0)
        self._gauss_next = None
        return self

    def __init__(self, x: Any = None) -> None:
        self.seed(x)

    # State

    def seed(self, a: Any = None, version: int = 2) -> None:
        """A string needs version 2."""
        if a is None:
            native.twister_seed_unpredictably(self._state)
        elif is_instance(a, int):
            native.twister_seed_int(self._state, to_big(int(a)))
        elif is_instance(a, float):
            check(a == a, RuntimeError, "the seed is NaN, whose hash depends on its address")
            native.twister_seed_int(self._state, to_big(join_words(0, hash(a))))
        elif is_instance(a, str):
            if version != 2:
                unsupported("seeding from a str needs version 2")
            encodable = native.twister_seed_text(self._state, a)
            check(encodable, UnicodeError, "surrogates not allowed")
        elif is_instance(a, (bytes, bytearray)):
            unsupported("compiled code cannot seed from bytes")
        elif PYTHON >= (3, 13):
            type_error(
                "The only supported seed types are:\nNone, int, float, str, bytes, and bytearray."
            )
        else:
            type_error(
                "The only supported seed types are: None,\nint, float, str, bytes, and bytearray."
            )
        self._position = WORDS
        self._gauss_next = None

    def getstate(self) -> Any:
        words = [load_private("u32", self._state, 4 * at) for at in range(WORDS)]
        words.append(self._position)
        return self.VERSION, tuple(words), self._gauss_next

    def setstate(self, state: Any) -> None:
        """Takes only the states of Python 3."""
        version, words, gauss_next = state
        message = "state with version {} passed to Random.setstate() of version 3"
        check(version == 3, ValueError, message, version)
        self._gauss_next = gauss_next
        if not is_instance(words, tuple):
            type_error("state vector must be a tuple")
        check(len(words) == WORDS + 1, ValueError, "state vector is the wrong size")
        for at in range(WORDS):
            check(words[at] >= 0, OverflowError, "can't convert negative value to unsigned int")
        position = index(words[WORDS])
        check(0 <= position <= WORDS, ValueError, "invalid state")
        for at in range(WORDS):
            store_private("u32", self._state, 4 * at, low_word(words[at]))
        native.twister_temper(self._state)
        self._position = position

    def _duplicate(self) -> Any:
        twin = type(self)()
        move_memory(twin._state, self._state, STATE_SIZE)
        twin._position = self._position
        twin._gauss_next = self._gauss_next
        return twin

    # Integers

    def getrandbits(self, k: Any, /) -> Any:
        """More than 64 bits need `bigint=True`."""
        count = index(k)
        if PYTHON >= (3, 14):
            check(count >= 0, ValueError, "Cannot convert negative int")
        check(count >= 0, ValueError, "number of bits must be non-negative")
        if count == 0:
            return 0
        if count < 64:
            return _bits(self, count)
        if promotes_ints():
            return _many_bits(self, forget(count))
        check(count == 64, OverflowError, "{} random bits need `bigint=True`", count)
        return _wide_bits(self, count)

    def randrange(self, start: Any, stop: Any = None, step: Any = Missing) -> Any:
        """Python 3.11's warning about floats is not issued."""
        first = _bound(start, "arg 1")
        if stop is None:
            if step is not Missing:
                check(step == 1, TypeError, "Missing a non-None stop argument")
            check(first > 0, ValueError, "empty range for randrange()")
            return _below(self, first)
        end = _bound(stop, "stop")
        if step is Missing:
            return _between(self, first, end)
        stride = _bound(step, "step")
        if stride == 1:
            return _between(self, first, end)
        check(stride != 0, ValueError, "zero step for randrange()")
        count = -((first - end) // stride)
        if PYTHON >= (3, 12):
            _require_range(count > 0, "empty range in randrange({}, {}, {})", first, end, stride)
        else:
            check(count > 0, ValueError, "empty range for randrange()")
        return first + stride * _below(self, count)

    def randint(self, a: Any, b: Any) -> Any:
        """Python 3.11's warning about floats is not issued."""
        first, last = _bound(a, "arg 1"), _bound(b, "stop")
        if PYTHON >= (3, 14):
            _require_range(first <= last, "empty range in randint({}, {})", first, last, 0)
        return _between(self, first, last + 1)

    # Sequences

    def choice(self, seq: Any) -> Any:
        length = len(seq)
        check(length != 0, IndexError, "Cannot choose from an empty sequence")
        return seq[_below(self, length)]

    @machine_ints
    def shuffle(self, x: Any) -> None:
        last = len(x) - 1
        while last > 0:
            other = _below(self, last + 1)
            x[last], x[other] = x[other], x[last]
            last -= 1

    def sample(self, population: Any, k: Any, *, counts: Any = None) -> Any:
        if not is_instance(population, Sequence):
            type_error("Population must be a sequence.  For dicts or sets, use sorted(d).")
        if counts is None:
            return _sample(self, population, forget(index(k)))
        ends = list(accumulate(counts))
        message = "The number of counts does not match the population"
        check(len(ends) == len(population), ValueError, message)
        total = 0 if _allows_no_counts() and not ends else ends.pop()
        if not is_instance(total, int):
            type_error("Counts must be integers")
        if _allows_no_counts():
            check(total >= 0, ValueError, "Counts must be non-negative")
        else:
            check(total > 0, ValueError, "Total of counts must be greater than zero")
        return [population[bisect_right(ends, at)] for at in self.sample(range(total), k=k)]

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: Any = 1
    ) -> Any:
        length = len(population)
        if cum_weights is not None:
            check(weights is None, TypeError, "Cannot specify both weights and cumulative weights")
            return _weighted(self, population, cum_weights, k)
        if weights is None:
            return [population[math.floor(self.random() * length)] for _ in range(k)]
        if is_instance(weights, int):
            raise TypeError(f"The number of choices must be a keyword argument: k={weights!r}")
        return _weighted(self, population, list(accumulate(weights)), k)

    # Distributions

    def random(self) -> float:
        return next_float(self)

    def uniform(self, a: Any, b: Any) -> Any:
        return a + (b - a) * self.random()

    def expovariate(self, lambd: Any = Missing) -> Any:
        if lambd is not Missing:
            return -_log_of_draw(self) / lambd
        if PYTHON < (3, 12):
            type_error("Random.expovariate() missing 1 required positional argument: 'lambd'")
        return -_log_of_draw(self)

    def gauss(self, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
        """The Box-Muller transform, which keeps its second deviate for the next call."""
        deviate = self._gauss_next
        if deviate is None:
            angle = self.random() * _TAU
            radius = float_sqrt(-2.0 * _log_of_draw(self))
            deviate = native.cos(angle) * radius
            self._gauss_next = native.sin(angle) * radius
        else:
            self._gauss_next = None
        return mu + deviate * sigma

    def normalvariate(self, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
        """Kinderman and Monahan's ratio of uniforms."""
        while True:
            height = self.random() - 0.5
            base = 1.0 - self.random()
            deviate = _RATIO_BOUND * height / base
            if deviate * deviate / 4.0 <= -math.log(base):
                return mu + deviate * sigma

    def lognormvariate(self, mu: Any, sigma: Any) -> float:
        return math.exp(self.normalvariate(mu, sigma))

    def triangular(self, low: Any = 0.0, high: Any = 1.0, mode: Any = None) -> Any:
        draw = self.random()
        try:
            peak = 0.5 if mode is None else (mode - low) / (high - low)
        except ZeroDivisionError:
            return low
        if draw > peak:
            return high + (low - high) * math.sqrt((1.0 - draw) * (1.0 - peak))
        return low + (high - low) * math.sqrt(draw * peak)

    def vonmisesvariate(self, mu: Any, kappa: Any) -> Any:
        """Best and Fisher's rejection from a wrapped Cauchy distribution."""
        if kappa <= 1e-6:
            return _TAU * self.random()
        spread = 0.5 / kappa
        envelope = spread + math.sqrt(1.0 + spread * spread)
        while True:
            cosine = math.cos(math.pi * self.random())
            gap = cosine / (envelope + cosine)
            draw = self.random()
            if draw < 1.0 - gap * gap or draw <= (1.0 - gap) * math.exp(gap):
                break
        inverse = 1.0 / envelope
        projection = (inverse + cosine) / (1.0 + inverse * cosine)
        clockwise = self.random() <= 0.5
        angle = math.acos(projection)
        return (mu - angle if clockwise else mu + angle) % _TAU

    def gammavariate(self, alpha: Any, beta: Any) -> Any:
        message = "gammavariate: alpha and beta must be > 0.0"
        check(not (alpha <= 0.0 or beta <= 0.0), ValueError, message)
        if alpha > 1.0:
            return _gamma_above_one(self, forget(alpha)) * beta
        if alpha == 1.0:
            return -_log_of_draw(self) * beta
        return _gamma_below_one(self, forget(alpha)) * beta

    def betavariate(self, alpha: Any, beta: Any) -> Any:
        part = self.gammavariate(forget(alpha), 1.0)
        return part / (part + self.gammavariate(forget(beta), 1.0)) if part else 0.0

    def paretovariate(self, alpha: Any) -> Any:
        return (1.0 - self.random()) ** (-1.0 / alpha)

    def weibullvariate(self, alpha: Any, beta: Any) -> Any:
        return alpha * (-_log_of_draw(self)) ** (1.0 / beta)

    def binomialvariate(self, n: Any = 1, p: Any = 0.5) -> Any:
        """From Python 3.12."""
        if PYTHON < (3, 12):
            unsupported("`binomialvariate` needs Python 3.12")
        check(not n < 0, ValueError, "n must be non-negative")
        check(not (p < 0.0 or p > 1.0), ValueError, "p must be in the range 0.0 <= p <= 1.0")
        if p == 0.0:
            return 0
        if p == 1.0:
            return n
        if n == 1:
            return as_integer(self.random() < p)
        if p > 0.5:
            return n - _binomial(self, forget(n), forget(1.0 - p))
        return _binomial(self, forget(n), forget(p))


# Integers


@machine_ints
def _bits(generator: Any, count: int) -> Any:
    """A word of 1 to 64 random bits."""
    if count <= 32:
        return unsigned_shift_right(next_word(generator), 32 - count)
    low = next_word(generator)
    return shift_left(unsigned_shift_right(next_word(generator), 64 - count), 32) | low


def _wide_bits(generator: Any, count: int) -> int:
    """An `int` of 1 to 127 random bits, held in 128."""
    low = _bits(generator, min(count, 64))
    return join_words(_bits(generator, count - 64) if count > 64 else 0, low)


def _many_bits(generator: Any, count: int) -> Any:
    number = 0
    for done in range(0, count, 32):
        number |= _bits(generator, min(count - done, 32)) << done
    return number


def _below(generator: Any, limit: Any) -> Any:
    """An integer in `range(limit)`, by rejection. The limit is positive."""
    cls = type(generator)
    if cls.random is not Random.random or cls.getrandbits is not Random.getrandbits:
        unsupported("`{}` replaces the source of its random integers", generator)
    if is_word(limit):
        return _word_below(generator, limit)
    while True:
        number = (_many_bits if promotes_ints() else _wide_bits)(generator, limit.bit_length())
        if number < limit:
            return number


@machine_ints
def _word_below(generator: Any, limit: int) -> Any:
    count = 64 - leading_zeros(limit)
    if count <= 32 and (bound := shift_left(limit, 32 - count)) < _OFTEN_REJECTED:
        skip_words_from(generator, bound)
    while True:
        number = _bits(generator, count)
        if number < limit:
            assume(number >= 0)
            return number


def _between(generator: Any, first: Any, end: Any) -> Any:
    width = end - first
    if PYTHON >= (3, 12):
        _require_range(width > 0, "empty range in randrange({}, {})", first, end, 0)
    else:
        _require_range(width > 0, "empty range for randrange() ({}, {}, {})", first, end, width)
    return first + _below(generator, width)


def _require_range(holds: bool, message: str, first: Any, second: Any, third: Any) -> None:
    if is_word(first) and is_word(second) and is_word(third):
        check(holds, ValueError, message, first, second, third)
    elif not holds:
        raise ValueError(message.format(first, second, third))


def _bound(value: Any, role: str) -> Any:
    if is_word(value):
        return value
    if PYTHON < (3, 12) and is_instance(value, float):
        check(int(value) == value, ValueError, "non-integer " + role + " for randrange()")
        return int(value)
    return as_integer(value)


# Sequences


def _allows_no_counts() -> bool:
    if PYTHON >= (3, 13):
        return PYTHON >= (3, 14) or PYTHON_PATCH >= 3
    return PYTHON >= (3, 12) and PYTHON_PATCH >= 10


@machine_ints
def _sample(generator: Any, population: Any, count: int) -> Any:
    length = len(population)
    check(0 <= count <= length, ValueError, "Sample larger than population or is negative")
    # CPython copies the population if that is smaller than a set of `count` items would be.
    table = 0
    if count > 5:
        table = 4
        while table < 3 * count:
            table *= 4
    chosen = []
    if length <= 21 + table:
        pool = list(population)
        for left in range(length, length - count, -1):
            at = _below(generator, left)
            chosen.append(pool[at])
            pool[at] = pool[left - 1]
        return chosen
    # An open table of the positions taken, each plus one so that zero means a free slot.
    mask = (table or 16) - 1
    taken = [0] * (mask + 1)
    while len(chosen) < count:
        at = _below(generator, length)
        slot = at & mask
        while taken[slot] != 0 and taken[slot] != at + 1:
            slot = (slot + 1) & mask
        if taken[slot] == 0:
            taken[slot] = at + 1
            chosen.append(population[at])
    return chosen


def _weighted(generator: Any, population: Any, ends: Any, count: Any) -> Any:
    length = len(population)
    check(len(ends) == length, ValueError, "The number of weights does not match the population")
    total = ends[-1] + 0.0
    check(not total <= 0.0, ValueError, "Total of weights must be greater than zero")
    check(math.isfinite(total), ValueError, "Total of weights must be finite")
    return [
        population[bisect_right(ends, generator.random() * total, 0, length - 1)]
        for _ in range(count)
    ]


# Distributions


def _log_of_draw(generator: Any) -> Any:
    """The logarithm of a draw from (0, 1]."""
    if type(generator) is Random:
        return native.log(1.0 - next_float(generator))
    return math.log(1.0 - generator.random())


def _gamma_above_one(generator: Any, shape: Any) -> Any:
    """Cheng's algorithm GB."""
    root = math.sqrt(2.0 * shape - 1.0)
    while True:
        draw = generator.random()
        if 1e-7 < draw < 0.9999999:
            level = draw * draw * (1.0 - generator.random())
            logit = math.log(draw / (1.0 - draw)) / root
            candidate = shape * math.exp(logit)
            margin = shape - _LOG_4 + (shape + root) * logit - candidate
            if margin + _SQUEEZE - 4.5 * level >= 0.0 or margin >= math.log(level):
                return candidate


def _gamma_below_one(generator: Any, shape: Any) -> Any:
    """Ahrens and Dieter's algorithm GS."""
    top = (math.e + shape) / math.e
    while True:
        point = top * generator.random()
        if point <= 1.0:
            candidate = point ** (1.0 / shape)
            if generator.random() <= math.exp(-candidate):
                return candidate
        else:
            candidate = -math.log((top - point) / shape)
            if generator.random() <= candidate ** (shape - 1.0):
                return candidate


def _binomial(generator: Any, trials: Any, chance: Any) -> Any:
    """The chance is at most a half."""
    if trials * chance < 10.0:
        return _binomial_by_gaps(generator, trials, chance)
    check(chance == chance, AssertionError, "")
    return _binomial_by_rejection(generator, trials, chance)


def _binomial_by_gaps(generator: Any, trials: Any, chance: Any) -> int:
    """Devroye's algorithm BG, which jumps from one success to the next."""
    rate = math.log2(1.0 - chance)
    successes = used = 0
    while rate:
        draw = generator.random()
        if PYTHON >= (3, 14) and draw == 0.0:
            continue
        used += math.floor(math.log2(draw) / rate) + 1
        if used > trials:
            break
        successes += 1
    return successes


def _binomial_by_rejection(generator: Any, trials: Any, chance: Any) -> int:
    """Hoermann's algorithm BTRS, in the notation of the paper."""
    deviation = math.sqrt(trials * chance * (1.0 - chance))
    b = 1.15 + 2.53 * deviation
    a = -0.0873 + 0.0248 * b + 0.01 * chance
    while True:
        u = generator.random() - 0.5
        edge = 0.5 - math.fabs(u)
        if PYTHON >= (3, 14) and edge == 0.0:
            continue
        point = (2.0 * a / edge + b) * u + (trials * chance + 0.5)
        if not 0.0 <= point < trials + 1:
            continue
        k = float_to_word(point)
        v = generator.random()
        if edge >= 0.07 and v <= 0.92 - 4.2 / b:
            return k
        mode = math.floor((trials + 1) * chance)
        v *= (2.83 + 5.1 / b) * deviation / (a / (edge * edge) + b)
        weight = math.lgamma(mode + 1) + math.lgamma(trials - mode + 1)
        weight = weight - math.lgamma(k + 1) - math.lgamma(trials - k + 1)
        if math.log(v) <= weight + (k - mode) * math.log(chance / (1.0 - chance)):
            return k
