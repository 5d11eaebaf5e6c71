"""Sets and frozensets, whose order must be CPython's. Results are lists, to show the order."""


def churn(members, steps):
    state, log = 1, []
    for step in range(steps):
        state = state * 48271 % 2147483647
        key, choice = state % 301 * 8 - 40, state // 301 % 8
        if choice < 5:
            members.add(key)
        elif choice < 7:
            members.discard(key)
        elif members:
            log.append(members.pop())
        if step % 250 == 0:
            log.extend(members)
            log.extend(members.copy())
    return log


def case_order_through_growth_deletion_and_pop():
    members = set(range(0, 400, 16))
    members.difference_update(range(0, 400, 48))
    return churn, (members, 3000)


def combine(sets):
    out = []
    for a in sets:
        for b in sets:
            out += [list(a | b), list(a & b), list(a - b), list(a ^ b)]
            out.append([a == b, a != b, a < b, a <= b, a > b, a >= b, a.isdisjoint(b)])
    return out


SAMPLES = [set(), {64, 0, 32}, set(range(0, 900, 16)), set(range(500, -20, -24))]


def case_operators():
    return combine, (SAMPLES,)


def update(sets):
    out = []
    for a in sets:
        for b in sets:
            c = set(a)
            c ^= b
            out.append(list(c))
            c |= b
            out.append(list(c))
            c -= a
            out.append(list(c))
            c &= b
            out.append(list(c))
    return out


def case_operators_in_place():
    return update, (SAMPLES,)


def with_iterables(a, xs):
    table = dict.fromkeys(xs)
    results = [a.union(xs, table), a.intersection(xs, a), a.difference(table, [0]), set(table)]
    results.append(a.symmetric_difference(xs))
    a.symmetric_difference_update(table)
    a.intersection_update(range(100))
    return [list(s) for s in results], list(a), a.issubset(range(100)), a.issuperset(xs)


def case_methods_take_any_iterable():
    return with_iterables, (set(range(0, 200, 8)), [96, 3, 40, 1024, 3, 77, 16])


def other_keys(n):
    cells = {(i % 5 - 2, i * i % 7) for i in range(n)}
    reals = {i / 8 for i in range(-n, n, 3)} | {True, 2}
    return list(cells), list(reals), repr(reals), repr(set()), repr(frozenset([9, 1]))


def case_order_of_tuples_and_floats():
    return other_keys, (30,)


def bonds(n):
    pairs = {frozenset((i, i * 3 % n)) for i in range(n)}
    pairs.remove({1, 3})
    return [list(pair) for pair in pairs], {2, 6} in pairs, hash(frozenset(range(n)))


def case_set_of_frozensets():
    return bonds, (11,)


def words(seen):
    before = list(seen)
    known = "elm" in seen
    stable = before == list(seen)
    seen.add("fir")
    seen.remove("oak")
    return known, stable, sorted(seen)


def case_strings_from_the_host():
    return words, ({"oak", "elm", "ash", "yew", "lime"},)


def provoke(members):
    errors = []
    try:
        for member in members:
            members.add(member + 1)
    except RuntimeError as error:
        errors.append(repr(error))
    members.clear()
    try:
        members.pop()
    except KeyError as error:
        errors.append(repr(error))
    try:
        members.remove(4)
    except KeyError as error:
        errors.append(repr(error))
    return errors


def case_errors():
    return provoke, ({1},)
