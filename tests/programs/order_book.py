"""A market, as a quant writes it: messages, `match`, callbacks, decorators and exceptions."""

import bisect
import functools
import math
import random
from collections import deque
from enum import IntEnum
from typing import NamedTuple

SMALL = 400
CALLS = {}


class Side(IntEnum):
    BUY = 1
    SELL = -1


class Trade(NamedTuple):
    price: int
    size: int
    aggressor: Side = Side.BUY


class Rejected(ValueError):
    def __init__(self, reason, **details):
        super().__init__(reason)
        self.details = details


def counted(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        CALLS[function.__name__] = CALLS.get(function.__name__, 0) + 1
        return function(*args, **kwargs)

    return wrapper


@functools.total_ordering
class Order:
    def __init__(self, number, side, price, size):
        self.number, self.side, self.price, self.size = number, side, price, size

    def _key(self):
        return -self.side * self.price, self.number

    def __eq__(self, other):
        return self.number == other.number

    def __lt__(self, other):
        return self._key() < other._key()


class Book:
    def __init__(self):
        self.resting = {side: [] for side in Side}
        self.listeners = []
        self.last = 1000

    def __contains__(self, number):
        return any(order.number == number for orders in self.resting.values() for order in orders)

    @counted
    def submit(self, order, *, rest=True):
        if not 0 < order.size <= 40:
            raise Rejected("bad size", size=order.size)
        opposite = self.resting[Side(-order.side)]
        while order.size and opposite and order.side * (order.price - opposite[0].price) >= 0:
            size = min(order.size, opposite[0].size)
            order.size -= size
            opposite[0].size -= size
            self.last = opposite[0].price
            for listener in self.listeners:
                listener(Trade(self.last, size, aggressor=order.side))
            if not opposite[0].size:
                del opposite[0]
        if order.size and rest:
            bisect.insort(self.resting[order.side], order)

    def handle(self, number, message):
        match message:
            case ("limit", side, price, size):
                self.submit(Order(number, side, price, size))
            case ("market", side, size):
                self.submit(Order(number, side, side * math.inf, size), rest=False)
            case ("cancel", target) if target in self:
                for orders in self.resting.values():
                    orders[:] = filter(lambda order: order.number != target, orders)
            case (verb, *_):
                raise Rejected(f"cannot {verb}")


def flow(book, count):
    for number in range(count):
        side, size = random.choice(list(Side)), int(random.paretovariate(1.1) * 3)
        if (u := random.random()) < 0.6:
            yield "limit", side, round(book.last - side * random.gauss(2, 3)), size
        else:
            yield ("market", side, size) if u < 0.8 else ("cancel", random.randint(0, number))


def setup(size):
    return Book(), size


def run(book, count):
    tape, recent, rejections = [], deque(maxlen=10), {}
    book.listeners = [tape.append, lambda trade: recent.append(trade.price * trade.size)]
    for number, message in enumerate(flow(book, count)):
        try:
            book.handle(number, message)
        except Rejected as error:
            rejections.setdefault(error.args[0], []).append(error.details.get("size"))
    book.listeners.clear()
    prices, sizes, _ = zip(*tape)
    print(f"volume {sum(sizes):,} in [{min(prices)}, {max(prices)}], last by {tape[-1].aggressor.name}")
    return tape[-3:], sum(recent), {reason: len(sizes) for reason, sizes in rejections.items()}


def report(result, book, count):
    return str(result)
