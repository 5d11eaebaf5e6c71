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

PYTHON_STREAM: random.Random = random.random.__self__  # type: ignore[attr-defined]

_per_thread = threading.local()


def natural(name: str, value: Any) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if number < 0:
        raise ValueError(f"{name} must not be negative, but is {number}")
    return number


def seed_globals(seed: int, index: int) -> None:
    keys = _core.stream_keys(seed, index)
    random.seed(_python_key(keys))
    if numpy := _numpy():
        numpy_stream().seed(numpy.frombuffer(keys, "<u4", offset=16))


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


def _python_key(keys: bytes) -> int:
    return int.from_bytes(keys[:16], "little")


def python_stream_of(seed: int, index: int) -> random.Random:
    return random.Random(_python_key(_core.stream_keys(seed, index)))


def numpy_stream_of(seed: int, index: int) -> Any:
    """Each thread reseeds one generator, since making one takes longer than a short run."""
    numpy = _numpy()
    try:
        stream = _per_thread.stream
    except AttributeError:
        stream = _per_thread.stream = numpy.random.RandomState(0)
    stream.seed(numpy.frombuffer(_core.stream_keys(seed, index), "<u4", offset=16))
    return stream


@functools.lru_cache(maxsize=256)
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
