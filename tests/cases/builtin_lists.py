"""Lists and tuples: indexing, slices, methods, operators and their errors."""

import math


def attempt(action):
    try:
        return action()
    except (IndexError, ValueError) as error:
        return repr(error)


def index_everywhere(xs, positions):
    out = []
    for i in positions:
        ys = xs.copy()
        try:
            out.append(ys[i])
        except IndexError as error:
            out.append(str(error))
        try:
            ys[i] = -1
            del ys[i]
        except IndexError as error:
            out.append(str(error))
        try:
            out.append(ys.pop(i))
        except IndexError as error:
            out.append(str(error))
        ys.insert(i, 99)
        out.append(ys)
    return out


def case_indices_at_and_beyond_both_ends():
    return index_everywhere, ([5, 6, 7], [0, 2, 3, -1, -3, -4, 2**63 - 1, -(2**63)])


def slice_everywhere(xs, bounds, steps):
    out = []
    for start in bounds:
        for stop in bounds:
            for step in steps:
                deleted, assigned = xs[:], xs[:]
                del deleted[start:stop:step]
                try:
                    assigned[start:stop:step] = [-1, -2]
                except ValueError as error:
                    out.append(str(error))
                out.append((xs[start:stop:step], deleted, assigned))
    return out


def case_slices_read_deleted_and_assigned():
    steps = [None, 1, 2, 3, -1, -2, 0 - 2**63, 2**63 - 1]
    return slice_everywhere, ([0, 1, 2, 3, 4, 5, 6], [None, -9, -3, 0, 2, 7, 9], steps)


def slice_by(xs, step):
    return xs[::step]


def case_slice_step_of_zero():
    return slice_by, ([1, 2], 0)


def feed_on_itself(xs):
    xs.extend(xs)
    xs[1:2] = xs
    xs += xs
    xs[::-1] = xs
    xs *= 2
    xs[2:] = (x + 1 for x in xs[:3])
    return xs + xs, 2 * xs, xs * 0, xs * -1, xs * True


def case_list_as_its_own_operand():
    return feed_on_itself, ([1, 2],)


def mix_elements(counts, rates):
    both = counts + rates
    copy = list(counts)
    copy.extend(("a", None))
    copy.extend(range(2))
    return both, copy, counts[0] << 1


def case_copies_may_hold_other_types_than_their_source():
    return mix_elements, ([1, 2], [0.5])


def search(xs):
    found = [xs.count(1), 2.0 in xs, "b" in xs, None in xs, xs.index(1, 1), xs.index(2, -9, 9)]
    xs.remove(1.0)
    errors = attempt(lambda: xs.index("z")), attempt(lambda: xs.remove(7))
    return found, errors, attempt(lambda: xs.index(2, 0, 1))


def case_search_by_equality_across_types():
    return search, ([True, "a", 1.0, 2, None, 1],)


def relations(rows):
    return [(a == b, a != b, a < b, a <= b, a > b, a >= b) for a in rows for b in rows]


def case_lists_compare_in_dictionary_order():
    return relations, ([[], [1], [1, 0], [1, 2], [2], [1.0], [-0.0], [0]],)


def case_tuples_of_several_lengths_compare():
    return relations, ([(), (1,), (1, "a"), (1, "b"), (0.5, "c", 2)],)


def compare_forms(xs):
    long, packed = tuple(xs), (1, 2, 3)
    relations = long == packed, packed != long, long < packed, packed <= long, long[:2] < packed
    hashes = hash(long), hash(packed), hash(()), hash((0.5, (-1, -2)))
    return relations, hashes, long + packed, packed[: len(xs) - 1], packed * len(xs), (0,) * 3


def case_tuples_of_known_and_unknown_length_mix():
    return compare_forms, ([1, 2, 3],)


def use_tuple(row, xs):
    long = tuple(xs)
    found = row.index("b"), row.count(1), 2.5 in row, 7 in long, long.index(8), long[-1]
    texts = repr(row), repr(long[:1]), repr(long[:0]), attempt(lambda: long[5])
    return found, texts, list(reversed(row)), list(reversed(long)), row[::-1], len(row)


def case_tuple_methods_and_text():
    return use_tuple, ((1, "b", 2.5, 1.0), [7, 8])


class Event:
    pass


def order_events(a, b):
    return (1.0, a) < (2.0, b), (1.0, a) <= (1.0, a), (1.0, a) < (1.0, b)


def case_tie_reaches_items_that_have_no_order():
    return order_events, (Event(), Event())


def holds_nan(xs):
    return math.nan in xs, xs < [math.nan], xs == [math.nan]


def case_nan_is_not_among_numbers():
    return holds_nan, ([1.0],)


def unpack_rows(rows):
    out = []
    for row in rows:
        try:
            a, b = row
            out.append(a + b)
        except ValueError as error:
            out.append(str(error))
        try:
            first, *middle, last = row
            out.append((first, middle, last))
        except ValueError as error:
            out.append(str(error))
    return out


def case_unpacking_too_few_and_too_many():
    return unpack_rows, ([[], [1], [1, 2], [1, 2, 3]],)


def outlive(xs):
    forwards, backwards = iter(xs), reversed(xs)
    seen = list(forwards)
    xs.clear()
    seen.extend(backwards)
    xs.extend([7, 8, 9, 10])
    return seen, next(forwards, None), next(backwards, None), attempt([].pop)


def case_exhausted_iterators_stay_exhausted():
    return outlive, ([1, 2, 3],)


class Saboteur:
    def __init__(self, victims):
        self.victims = victims

    def __eq__(self, other):
        self.victims.clear()
        return True


def sabotage(xs):
    xs.extend([Saboteur(xs), Saboteur(xs)])
    xs.remove(Saboteur(xs))
    xs.extend([Saboteur(xs), Saboteur(xs)])
    return xs.count(Saboteur(xs))


def case_equality_that_empties_the_list():
    return sabotage, ([],)


def describe_cycle(xs):
    xs.append(xs)
    xs.append((xs, "x"))
    return repr(xs), str([[], [0.1, None]])


def case_text_of_a_list_that_holds_itself():
    return describe_cycle, ([1],)


class Stack(list):
    def append(self, value):
        super().append(2 * value)

    def top(self):
        return self[-1]


def use_stack(n):
    stack = Stack(range(n))
    stack.append(10)
    stack.extend([1])
    return stack, stack.top(), stack[:2], stack == [0, 1, 20, 1]


def case_subclass_of_list():
    return use_stack, (2,)
