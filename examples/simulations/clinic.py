"""A clinic as a discrete-event model, whose processes are generators on a home-made scheduler."""

import heapq
import itertools
import random
from collections import deque

SMALL = 300


class Interrupt(Exception):
    pass


class Environment:
    def __init__(self):
        self.now = 0
        self._agenda = []
        self._ids = itertools.count()

    def schedule(self, process, delay=0, value=None):
        heapq.heappush(self._agenda, (self.now + delay, next(self._ids), process, value))

    def run(self, until):
        while self._agenda and self._agenda[0][0] <= until:
            self.now, _, process, value = heapq.heappop(self._agenda)
            try:
                if isinstance(value, Interrupt):
                    command = process.throw(value)
                else:
                    command = process.send(value)
            except StopIteration:
                continue
            if isinstance(command, (int, float)):
                self.schedule(process, command)
            else:
                command.request(process)


class Resource:
    def __init__(self, env, capacity, room):
        self.env, self.free, self.room = env, capacity, room
        self.queue = deque()

    def request(self, process):
        if self.free:
            self.free -= 1
            self.env.schedule(process, value=self)
        elif len(self.queue) < self.room:
            self.queue.append(process)
        else:
            self.env.schedule(process, value=Interrupt("no room"))

    def __enter__(self):
        return self

    def __exit__(self, *exc_info):
        if self.queue:
            self.env.schedule(self.queue.popleft(), value=self)
        else:
            self.free += 1


def visit(env, resource, minutes):
    asked = env.now
    with (yield resource):
        waited = env.now - asked
        yield minutes
    return waited


def patient(env, name, desks, stats):
    try:
        waited = yield from visit(env, desks["nurse"], random.triangular(2, 9, 4))
        if random.random() < 0.6:
            waited += yield from visit(env, desks["doctor"], random.lognormvariate(2.4, 0.4))
    except Interrupt as why:
        stats["turned away"].append("%s (%s)" % (name, why))
    else:
        stats["waits"].append(waited)


def arrivals(env, desks, stats, gap):
    for number in itertools.count(1):
        yield random.expovariate(1 / gap)
        env.schedule(patient(env, f"patient {number:03d}", desks, stats))


def setup(size):
    return (size,)


def run(minutes):
    env = Environment()
    desks = dict(nurse=Resource(env, 1, room=3), doctor=Resource(env, capacity=2, room=2))
    stats = {"waits": [], "turned away": []}
    env.schedule(arrivals(env, desks, stats, gap=4.5))
    env.run(until=minutes)
    waits = sorted(stats["waits"])
    print(f"{len(waits)} seen, median wait {waits[len(waits) // 2]:.1f} min")
    print(*stats["turned away"][:3], sep="; ")
    return stats


def report(stats, minutes):
    return f"{sum(stats['waits'])!r} {len(stats['turned away'])}"


if __name__ == "__main__":
    import stellate

    arguments = setup(SMALL)
    print(report(stellate.jit(run)(*arguments), *arguments))
