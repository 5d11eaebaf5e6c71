"""Attributes that are reached through `__dict__` or computed names, or that functions hold."""

import functools
import itertools
import random
from collections import namedtuple
from dataclasses import dataclass, field
from types import SimpleNamespace

import stellate

SETTINGS = {"steps": 3, "rate": 2.5}
Body = namedtuple("Body", "x mass")


class Magnitude:
    def __set_name__(self, owner, name):
        self.name = name

    def __get__(self, instance, owner=None):
        return instance.__dict__[self.name]

    def __set__(self, instance, value):
        instance.__dict__[self.name] = abs(value)


class Guarded:
    def __set_name__(self, owner, name):
        self.name = "_" + name

    def __get__(self, instance, owner=None):
        return getattr(instance, self.name)

    def __set__(self, instance, value):
        setattr(instance, self.name, max(value, 0))


class Model:
    size = Magnitude()
    low = Guarded()
    high = Guarded()

    def __init__(self, **options):
        self.__dict__.update(options)

    def __eq__(self, other):
        return vars(self) == vars(other)


def case_instance_dictionary_bypasses_descriptors():
    def run(live):
        model = Model(size=-1, speed=2.0)
        model.size -= 3
        model.low, model.high = -1, 2.5
        twin = Model()
        twin.__dict__.update(model.__dict__)
        vars(live)["extra"] = vars(live).setdefault("count", 7)
        found = "speed" in vars(model), vars(model).get("absent", 0), len(vars(live))
        return model, model.low, model == twin, twin == live, found, hasattr(1, "__dict__")

    return run, (Model(count=1),)


def case_keywords_from_a_dictionary():
    def scale(value, steps, rate=1):
        return value * steps * rate

    def run():
        options = SimpleNamespace(**SETTINGS)
        return (
            options.rate,
            options == SimpleNamespace(rate=2.5, steps=3),
            Model(**SETTINGS).steps,
            "{steps} at {rate:.2f}".format(**SETTINGS),
            functools.partial(scale, **SETTINGS)(2, rate=4),
            functools.partial(scale, 2, steps=1)(**SETTINGS),
        )

    return run, ()


def case_computed_field_of_named_tuple_and_union_of_classes():
    def run(bodies):
        values = [getattr(body, name) for body in bodies for name in body._fields]
        return values, [isinstance(value, str | int | None) for value in values]

    return run, ([Body(1, 2.5), Body(None, 3.5)],)


def counted(function):
    def wrapper(*arguments):
        wrapper.calls += 1
        return function(*arguments)

    wrapper.calls = 0
    return wrapper


class Walker:
    @counted
    def step(self):
        return random.random()


def remember(key):
    if not hasattr(remember, "seen"):
        remember.seen = []
    remember.seen.append(key)


def case_attributes_of_functions():
    @stellate.python
    def report(function):
        print(function.calls, Walker.step.calls, remember.seen)
        function.calls *= 10

    def run():
        magnitude, walker = counted(abs), Walker()
        for turn in range(3):
            remember(magnitude(-walker.step() * turn))
            report(magnitude)
        return magnitude.calls, walker.step.calls, getattr(magnitude, "absent", None)

    return run, ()


def case_attributes_of_a_function_wrapped_inside():
    def run():
        @functools.wraps(remember)
        def tally(amount):
            tally.total += amount

        tally.total = 0
        tally(2)
        tally(0.5)
        return tally.total, tally.__name__, hasattr(tally, "absent"), hasattr([].append, "absent")

    return run, ()


@dataclass
class Ticket:
    number: int = field(default_factory=itertools.count(5).__next__)


def case_bound_special_methods_of_builtins():
    def run(look_up):
        return Ticket(), Ticket(), look_up("rate")

    return run, (SETTINGS.__getitem__,)
