"""`range` and `slice`."""

LARGEST = 2**63 - 1


def survey(triples):
    out = []
    for start, stop, step in triples:
        r = range(start, stop, step)
        members = [n in r for n in (start, stop, -3, 4)]
        out.append((list(r), list(reversed(r)), len(r), bool(r), members, repr(r)))
    return out


def case_steps_that_are_not_known():
    small = [(a, b, c) for a in (-3, 4) for b in (-4, 4, 9) for c in (1, 3, -1, -2)]
    extreme = [(-LARGEST - 1, LARGEST, 2**62), (LARGEST, -LARGEST - 1, -LARGEST - 1)]
    return survey, ([*small, *extreme, (LARGEST - 3, LARGEST, 2)],)


def known_steps(a, b):
    ones = list(range(a, b)), list(range(b, a, -1)), list(reversed(range(a, b)))
    for last in range(a, LARGEST, 2):
        if last > b:
            break
    return ones, list(range(a, b, 3)), list(range(b, a, -4)), list(range(b, a, 2)), last


def case_known_steps():
    return known_steps, (-2, 9)


def as_sequence(r, out):
    out.append((r[0], r[-1], r[1:3], r[::-2], r.index(8), r.count(5), 5.0 in r, True in r))
    out.append((r == range(2, 15, 3), r[:0] == range(0), r.start, r.stop, r.step, hash(r)))
    return r[5]


def case_range_as_a_sequence():
    return as_sequence, (range(2, 16, 3), [])


def count_by(step):
    return list(range(0, 5, step))


def case_step_of_zero():
    return count_by, (0,)


class Window:
    def __getitem__(self, key):
        return key.start, key.stop, key.step, key.indices(10), repr(key), key == slice(3)


def look(window, n):
    return window[:n], window[-n::-2], window[n:100:4]


def case_slice_objects():
    return look, (Window(), 3)
