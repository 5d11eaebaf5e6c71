"""Programs at the edges of what the optimiser rewrites."""

import itertools

import numpy as np

WORD_MAX = 2**63 - 1
EDGES = [0, 1, -1, 2, -2, 7, -7, 10, 2**31, 2**32 + 1, -(2**32), WORD_MAX, -WORD_MAX]


def divisions(numbers):
    results = []
    for a in [*numbers, -WORD_MAX - 1]:
        results += [a // 8, a % 8, a // 10, a % 10, a // -3, a % -3, a % -1, a // WORD_MAX]
        results += [a * a % 1000003, a * 6364136223846793005 % (2**61 - 1), a * -48271 % 7]
        for b in numbers:
            if b:
                results += [a % b, (a // 2 + 1) % b, a * 48271 % b]
            if b not in (0, -1):
                results.append(a // b)
    return results


def case_division():
    return divisions, (EDGES,)


def smooth(values, out):
    n = len(values)
    for i in range(n):
        out[i] = values[(i - 1) % n] + 2 * values[i] + values[(i + 1) % n] + values[i - 2]
    return out


def smooth_all(sizes):
    return [sum(smooth(np.arange(n) ** 2 % 97, np.zeros(n)) * np.arange(n)) for n in sizes]


def case_borders_and_strips():
    return smooth_all, ([0, 2, 3, 17, 16383, 16384, 16385, 40000],)


def overrun(source, target, count):
    for i in range(count):
        target[i] = source[i] + 1.0


def case_failure_in_a_late_strip_keeps_earlier_stores():
    return overrun, (np.arange(20000.0), np.zeros(19990), 30000)


def shift(values):
    later = values[1:]
    for i in range(len(later)):
        later[i] = values[i] + 1
    for i in range(len(values) - 1, -len(values) - 1, -3):
        values[i] *= 2


def case_overlapping_views_and_negative_indices():
    return shift, (np.zeros(100, dtype=np.int64),)


def shrink(values):
    total = 0
    for i in range(len(values)):
        total += values[i] + values[i - 1] + values[0] + values[-1]
        if i == 20:
            values.pop()
    return total


def case_length_changes_inside_the_loop():
    return shrink, (list(range(50)),)


class Node:
    def __init__(self, weight, following):
        self.weight = weight
        self.following = following


def rarely_followed(node, flags):
    total = 0
    for i in range(len(flags)):
        if flags[i] > 0:
            total += node.following.following.weight * flags[i - 1] * flags[i]
    return total


def case_hoisting_does_not_follow_none():
    def run(short, long):
        return rarely_followed(short, [0] * 40), rarely_followed(long, [1, 0] * 20 + [3, 3])

    return run, (Node(1, None), Node(1, Node(2, Node(3, None))))


def conditional_sums(values, limit):
    above = below = count = 0
    for value in values:
        if value > limit:
            count += 1
            above += value
        if not value >= -limit:
            below -= value
    return above, below, count


def case_conditional_additions():
    return conditional_sums, ([WORD_MAX - 20, 5, -9, 12, 4, -WORD_MAX // 2, 7], 6)


def round_trips(numbers):
    return [(2.0 * round(x), 1.0 * int(x), float(int(x // 1))) for x in numbers]


def case_rounding_through_an_int_loses_the_sign_of_zero():
    return round_trips, ([-0.0, -0.4, 0.5, -0.5, 1.5, -2.5, 2.0**62, -(2.0**63)],)


class Vector:
    def __init__(self, x, y):
        self.x = x
        self.y = y

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)


class Body:
    def __init__(self, position):
        self.position = position


def bodies():
    origin = Vector(0.0, 0.0)
    return [Body(origin), Body(origin), Body(Vector(1.0, 2.0))], origin, Vector(0.5, 0.25)


def drift(group, origin, step):
    for turn in range(9):
        for body in group:
            body.position += step
        group[turn % 3].position = origin


def case_overwriting_spares_shared_objects():
    return drift, bodies()


def drift_with_trail(group, origin, step):
    trail = []
    for _ in range(4):
        for body in group:
            body.position += step
            body.position += origin
        trail.append(group[0].position)
        group[1].position = group[2].position
    return trail


def case_objects_that_are_kept_are_not_overwritten():
    return drift_with_trail, bodies()


def displacements(group, origin, step):
    total = origin.x
    for _ in range(4):
        for body in group:
            before = body.position
            body.position += step
            total += body.position.x - before.x
    return total


def case_an_object_read_after_its_replacement_is_not_overwritten():
    return displacements, bodies()


def running_best(steps):
    here = best = Vector(0.0, 0.0)
    for step in steps:
        here += Vector(step, 1.0)
        if here.x > best.x:
            best = here
    return here.x, best.x, best.y


def case_two_objects_from_one_allocation():
    return running_best, ([1.0, 2.0, -5.0, 1.0, 0.5],)


def staircase(count):
    for i in range(count):
        yield i
        for j in range(i):
            if j % 2:
                yield -j
        yield 100


def resumed_inside_loops(items):
    pairs = sum(1 for _ in itertools.combinations(items, 2))
    return pairs, [number for number in staircase(len(items))]


def case_generators_with_several_states():
    return resumed_inside_loops, ([0.5, 2.0, 7.0, 1.0, 3.0],)


def churn(values, rounds):
    """Collects many times while the loop holds its buffers by index alone."""
    total = 0
    for _ in range(rounds):
        copy = values[:]
        for i in range(-len(copy) + 7, len(copy) - 7):
            total += copy[i + 7] + len([i] * 600)
    return total


def case_indexed_buffers_survive_collection():
    return churn, (list(range(300)), 60)


def guarded_overrun(source, target):
    reached = -1
    try:
        for i in range(len(source)):
            target[i] = source[i - 1] * 2
            reached = i
    except IndexError as error:
        return reached, str(error)
    return reached, ""


def case_a_loop_inside_try_fails_in_its_turn():
    return guarded_overrun, (list(range(20000)), [0] * 17000)
