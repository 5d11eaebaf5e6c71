"""The random streams of a run."""

from __future__ import annotations

import copy
import functools
import hashlib
import operator
import random
import sys
import threading
from typing import Any

from .. import _core
from .objects import per_class

PYTHON_STREAM: random.Random = random.random.__self__  # type: ignore[attr-defined]

_FEW = 256


def natural(name: str, value: Any) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if number < 0:
        raise ValueError(f"{name} must not be negative, but is {number}")
    return number


def seed_globals(seed: int, index: int) -> None:
    python_key, numpy_key = _core.stream_keys(seed, index)
    random.seed(sum(word << 32 * place for place, word in enumerate(python_key)))
    if _numpy():
        numpy_stream().seed(numpy_key)


@functools.cache
def _numpy() -> Any:
    try:
        import numpy.random
    except ImportError:
        return None
    return numpy


def numpy_stream() -> Any:
    """The generator behind the functions of `np.random`, if that has been imported."""
    return getattr(sys.modules.get("numpy.random.mtrand"), "_rand", None)


def global_streams() -> list[Any]:
    """The generators that `seed_run` seeds."""
    return [PYTHON_STREAM, numpy_stream()] if _numpy() else [PYTHON_STREAM]


class StandIns(threading.local):
    """Each thread's generators in place of the global ones. Making one takes longer than a run."""

    def __init__(self) -> None:
        self._python = random.Random(0)
        self._numpy: _NumpyStandIn | None = None

    def python(self, seed: int, index: int) -> random.Random:
        generator: Any = self._python
        _core.seed_python_stream(generator, seed, index)
        generator.gauss_next = None
        return self._python

    def numpy(self, seed: int, index: int) -> Any:
        stand_in = self._numpy = self._numpy or _NumpyStandIn()
        return stand_in.seeded(seed, index)


class _NumpyStandIn:
    def __init__(self) -> None:
        from .._streams import state_views

        self._generator = _numpy().random.RandomState(0)
        self._views = state_views(self._generator)

    def seeded(self, seed: int, index: int) -> Any:
        if self._views is None:
            self._generator.seed(_core.stream_keys(seed, index)[1])
        else:
            words, spare = self._views
            words[:], spare[:] = _core.numpy_stream_state(seed, index), bytes(len(spare))
        return self._generator


class Fingerprints:
    """Gives a generator the same fingerprint for every run, even if it moves on in between."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Any, str]] = {}
        self._limit = _FEW

    def of(self, generator: Any) -> str:
        if id(generator) not in self._known:
            if len(self._known) > self._limit:
                self._forget_dead()
            self._known.setdefault(id(generator), (generator, fingerprint(generator)))
        return self._known[id(generator)][1]

    def _forget_dead(self) -> None:
        """NumPy's generators allow no weak references."""
        unused = (object(), "")
        for key, entry in list(self._known.items()):
            if sys.getrefcount(entry[0]) <= sys.getrefcount(unused[0]):
                self._known.pop(key, None)
        self._limit = 2 * len(self._known) + _FEW


@per_class
def kind_of(cls: type) -> str | None:
    """The name of the class of generator that this is or derives from."""
    if issubclass(cls, random.Random):
        return "Random"
    module = sys.modules.get("numpy.random")
    names = ("Generator", "RandomState", "BitGenerator", "SeedSequence")
    return next((name for name in names if issubclass(cls, getattr(module, name, ()))), None)


def duplicate(stream: Any, part: Any) -> Any:
    """A generator in the same state. `part` gives the copy of one that it is built on."""
    cls = type(stream)
    match kind_of(cls):
        case "Random":
            twin = random.Random.__new__(cls)
            vars(twin).update(vars(stream))
            random.Random.setstate(twin, random.Random.getstate(stream))
        case "Generator":
            twin = cls(part(stream.bit_generator))
        case "RandomState":
            twin = cls(part(stream._bit_generator))
            twin.set_state(stream.get_state(legacy=False))
        case "SeedSequence":
            twin = cls(**stream.state)
        case _ if cls.__module__.startswith("numpy.") and kind_of(type(stream.seed_seq)):
            twin = cls(part(stream.seed_seq))
            twin.state = stream.state
        case _:
            twin = copy.deepcopy(stream)
    return twin


def fingerprint(stream: Any) -> str:
    """The same for generators that would give the same numbers, in any process."""
    state: Any
    match kind_of(type(stream)):
        case "Random":
            state = hash(random.Random.getstate(stream)[1])
        case "Generator":
            return fingerprint(stream.bit_generator)
        case "RandomState":
            return fingerprint(stream._bit_generator)
        case "SeedSequence":
            state = stream.pool.tolist()
        case _:
            state = _plain(stream.state)
    return hashlib.blake2b(repr(state).encode(), digest_size=8).hexdigest()


def _plain(state: Any) -> Any:
    if isinstance(state, dict):
        return [_plain(part) for part in state.values()]
    return state.tobytes() if hasattr(state, "tobytes") else state
