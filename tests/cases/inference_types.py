"""Programs whose types are hard to settle: unions, narrowing, recursion and aliasing."""

import math


def merge_sort(xs):
    if len(xs) < 2:
        return xs
    left, right = merge_sort(xs[: len(xs) // 2]), merge_sort(xs[len(xs) // 2 :])
    out = []
    while left and right:
        out.append(left.pop(0) if left[0] <= right[0] else right.pop(0))
    return out + left + right


def case_recursion_on_fresh_lists():
    return merge_sort, ([5, 2.5, 9, -1, 7, 2.5, 0],)


def flatten(tree):
    if not isinstance(tree, list):
        return [tree]
    return [leaf for branch in tree for leaf in flatten(branch)]


def nest(depth):
    tree = 0
    for level in range(depth):
        tree = [tree, level * 0.5]
    return tree, flatten(tree)


def case_list_nested_in_a_loop():
    return nest, (12,)


def case_deeply_nested_live_list():
    tree = [1]
    for level in range(30):
        tree = [level, tree, [None]]
    return flatten, (tree,)


def trail(steps):
    path = None
    grown = ()
    for step in range(steps):
        path = (step, path)
        grown += (step,)
    visited = []
    rest = path
    while rest is not None:
        step, rest = rest
        visited.append(step)
    return visited, grown, path


def case_tuples_that_grow_and_nest_in_a_loop():
    return trail, (20,)


def is_even(n):
    return True if n == 0 else is_odd(n - 1)


def is_odd(n):
    return False if n == 0 else is_even(n - 1)


def halve(x, times):
    return x if times == 0 else halve(x / 2, times - 1)


def recursions(n):
    return is_even(n), is_odd(n), halve(n, 0), halve(n, 3)


def case_mutual_recursion_and_changing_argument_types():
    return recursions, (21,)


def late_alias(n):
    ints, floats = [1, 2], [0.5]
    either = ints if n > 3 else floats
    either.append(None)
    either.append("x")
    return ints, floats


def case_lists_that_flow_together_stay_aliased():
    return late_alias, (5,)


def reuse(n):
    x = [n, n]
    x = sum(x)
    if n > 2:
        x = x / 4
    elif n > 1:
        x = str(x)
    else:
        x = None
    if x is None:
        return -1
    if isinstance(x, str):
        return x + "!"
    return x + 1


def reuse_all(n):
    return [reuse(k) for k in range(n)]


def case_name_reused_for_unrelated_types():
    return reuse_all, (5,)


def best_of(xs):
    best = None
    for index, x in enumerate(xs):
        if best is None or x < best[1]:
            best = (index, x)
    found = best is not None
    return best[0] if found else None


def bests(xs):
    return best_of(xs), best_of(xs[:0])


def case_optional_tuple_and_stored_test():
    return bests, ([3.0, 1, 2.5],)


class Probe:
    gain = 2
    shape = math.sin

    def __init__(self, armed):
        if armed:
            self.reading = 0

    def sample(self, x):
        self.gain = self.gain * 1.5
        self.reading += self.shape(x)


def sample_all(probes, x):
    seen = [hasattr(probe, "reading") for probe in probes]
    probes.append(Probe(x > 0))
    probes.append(Probe(x < 0))
    del probes[0].reading
    seen.append(getattr(probes[0], "reading", "gone"))
    for probe in probes[1:]:
        probe.sample(x)
    return seen


def case_attributes_that_may_be_missing_raises():
    return sample_all, ([Probe(True), Probe(True)], 0.3)


class Leaky:
    def __init__(self, log):
        log.append(self)
        self.first = hasattr(log[0], "second")
        self.second = len(log)


def leak(n):
    log = []
    for _ in range(n):
        Leaky(log)
    return log


def case_object_escapes_before_its_attributes_are_set():
    return leak, (3,)


class Steer:
    def turn(self):
        return 1


def reverse():
    return -1


def steer_all(agents):
    agents[1].turn = reverse
    return [agent.turn() for agent in agents]


def case_instance_attribute_shadows_a_method():
    agents = [Steer(), Steer(), Steer()]
    agents[2].turn = lambda: 0.5
    return steer_all, (agents,)


LEVEL = 1


def escalate(rounds):
    global LEVEL, CREATED
    for _ in range(rounds):
        LEVEL = LEVEL * 2 if LEVEL < 4 else LEVEL / 3
        CREATED = [LEVEL]
    Steer.count = rounds
    return CREATED, Steer().count


def case_globals_and_class_attributes_created_and_retyped():
    return escalate, (5,)


def pick(row, indices):
    return [row[i] for i in indices], row[::-1], row[-2:], row[True]


def case_mixed_tuple_indexed_at_run_time():
    return pick, ((1, 2.5, "three", None, (4, 5)), [0, -1, 2, 3, 1])


def add_all(values):
    total = 0
    for value in values:
        total += value
    return total


def case_type_error_for_one_member_of_a_union_raises():
    return add_all, ([1, 2.5, "x", 4],)


def place(a, b=2, *rest, scale=1, **options):
    return a, b, rest, scale, sorted(options.items())


def spread(short, long, named):
    return place(*short), place(*long), place(0, *long, **named), place(**{"a": 1, "b": 5})


def case_arguments_whose_number_is_known_at_run_time():
    return spread, ([1], [1, 2, 3, 4], {"scale": 3, "colour": 7})


MASK = (1 << 64) - 1


class SplitMix:
    def __init__(self, state):
        self.state = state

    def draw(self):
        self.state = (self.state + 0x9E3779B97F4A7C15) & MASK
        z = self.state
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) % 2**64
        z ^= (z << 13) & MASK
        return z ^ (z >> 31)


def draws(rng, n, modulus):
    out = [rng.draw() for _ in range(n)]
    reduced = [(z * z + 1) % modulus for z in out], [(z >> 11) / 2**53 for z in out]
    rotated = [((z << k) | (z >> (64 - k))) & MASK for k, z in enumerate(out)]
    return out, reduced, rotated, max(out), [-z // 7 for z in out], [z % 6 for z in out]


def case_unsigned_words_are_stored_and_reduced():
    return draws, (SplitMix(2**64 - 5), 8, 2**61 - 1)


def reductions(a, b, c):
    return (a * b) % c, (a * b + a) % -c, (a * b) >> 70, (a * 3) % 2.5, (a * b) & c, (a**2) % c


def case_exact_products_of_either_sign():
    return reductions, (-(2**61) - 3, 2**62 + 1, 1000003)
