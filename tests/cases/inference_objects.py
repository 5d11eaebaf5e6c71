"""The corners of attribute lookup, operator dispatch and class hierarchies."""

import abc
import functools
from typing import Generic, TypeVar

T = TypeVar("T")


class Settings:
    def __init__(self, **values):
        self.dt = 0.1
        for name, value in values.items():
            setattr(self, name, value)

    def on_tick(self, x):
        return x + self.dt

    def on_reset(self, x):
        return 0


def configure(live, events):
    made = Settings(dt=0.5, steps=3, label="run")
    for name in ("dt", "gain"):
        setattr(live, name, getattr(live, name) * 2)
    handled = [getattr(made, "on_" + event)(1.0) for event in events]
    return made, handled, [hasattr(live, name) for name in ("gain", "loss")]


def case_attribute_names_computed_at_run_time():
    return configure, (Settings(gain=4), ["tick", "reset"])


class Positive:
    def __set_name__(self, owner, name):
        self.label = name

    def __get__(self, instance, owner):
        return self if instance is None else instance.stored

    def __set__(self, instance, value):
        if value <= 0:
            raise ValueError(self.label + " must be positive")
        instance.stored = value


class Star:
    mass = Positive()

    def __init__(self, mass):
        self.mass = mass


class Proxy:
    def __init__(self, target):
        object.__setattr__(self, "target", target)
        object.__setattr__(self, "writes", [])

    def __getattr__(self, name):
        return getattr(self.target, name)

    def __setattr__(self, name, value):
        self.writes.append(name)
        setattr(self.target, name, value)


def burn(star):
    proxy = Proxy(star)
    proxy.mass -= 0.5
    seen = proxy.mass, hasattr(proxy, "radius"), getattr(proxy, "radius", -1), Star.mass.label
    try:
        proxy.mass = 0
    except ValueError as error:
        return seen, str(error), proxy.writes


def case_descriptors_and_attribute_hooks():
    return burn, (Star(2),)


@functools.total_ordering
class Money:
    def __init__(self, cents):
        self.cents = cents

    def __add__(self, other):
        return Money(self.cents + other.cents) if isinstance(other, Money) else NotImplemented

    def __radd__(self, other):
        return self if other == 0 else NotImplemented

    def __eq__(self, other):
        return self.cents == other.cents if isinstance(other, Money) else NotImplemented

    def __lt__(self, other):
        return self.cents < other.cents

    def __hash__(self):
        return self.cents

    def __bool__(self):
        return self.cents != 0


class Debt(Money):
    def __radd__(self, other):
        return Money(other.cents - self.cents) if isinstance(other, Money) else self


def account(items):
    total = sum(items)
    tests = total != 5, total == Money(2), items[0] >= items[1], max(items), not Money(0)
    try:
        total + 1.5
    except TypeError as error:
        return total, tests, str(error), len(set(items))


def case_reflected_operators_and_subclass_priority():
    return account, ([Money(5), Debt(3), Money(5)],)


class Stack(Generic[T], abc.ABC):
    made = 0

    def __new__(cls, *items):
        cls.made += 1
        return super().__new__(cls)

    def __init__(self, *items):
        self.items = list(items)

    @classmethod
    def twice(cls, item):
        return cls(item, item)

    def clone(self):
        return type(self)(*self.items)


class Tall(Stack):
    @classmethod
    def twice(cls, item):
        return super().twice(item * 2)


def build(kinds):
    stacks = [kind.twice(k) for k, kind in enumerate(kinds)]
    clones = [stack.clone() for stack in stacks]
    return clones, [clone.__class__.__name__ for clone in clones], Stack.made, Tall.made


def case_classes_as_values_with_new_and_class_methods():
    return build, ([Stack, Tall, Stack],)


class History(list):
    def __init__(self, limit):
        super().__init__()
        self.limit = limit

    def append(self, item):
        super().append(item)
        del self[: -self.limit]


def remember(live, n):
    fresh = History(2)
    for k in range(n):
        live.append(k)
        fresh.append(k / 2)
    return fresh, fresh.limit, live.limit, sum(live)


def case_subclass_of_list_with_attributes():
    return remember, (History(3), 6)


def counted(function):
    calls = [0]

    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        calls[0] += 1
        return function(*args, **kwargs), calls[0]

    return wrapper


class Clock:
    @counted
    def tick(self, by=1):
        self.now = by
        return by


def schedule(clocks):
    actions = [(clock.tick, k) for k, clock in enumerate(clocks)]
    return [action(by=k) for action, k in actions], actions[0][0] == clocks[0].tick


def case_decorated_methods_stored_as_callbacks():
    return schedule, ([Clock(), Clock()],)


class Gauge:
    offset = 1

    @property
    def level(self):
        return self.reading

    def __getattr__(self, name):
        if name == "level":
            return -1
        raise AttributeError(name)


def read_twice(gauge):
    before = gauge.level
    gauge.reading = 2.5
    return before, gauge.level


def case_attribute_error_in_a_property_goes_on_to_getattr():
    return read_twice, (Gauge(),)


def drop_offset(times):
    for _ in range(times):
        del Gauge.offset


def case_deleting_a_missing_class_attribute_raises():
    return drop_offset, (2,)
