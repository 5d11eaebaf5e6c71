"""Dicts and their views."""


def churn(table, steps):
    state, log = 1, []
    for _ in range(steps):
        state = state * 48271 % 2147483647
        key, choice = state % 211 * 1024, state // 211 % 8
        if choice < 4:
            table[key] = table.get(key, 0) + 1
        elif choice < 6:
            log.append(table.pop(key, -1))
        elif choice == 6:
            log.append(table.setdefault(key, 7))
        elif table:
            log.append(table.popitem()[0])
    return log, list(reversed(table)), table.copy()


def case_order_survives_growth_and_deletion():
    return churn, ({0: 5, 1024: 6}, 5000)


def equal_keys(table):
    for key in (1, 1.0, True, 2.5, (1, 2), (1.0, 2), "1", None, -0.0, 0, -1, -2):
        table[key] = table.get(key, 0) + 1
    return table


def case_equal_keys_of_different_types_are_one():
    return equal_keys, ({},)


def build(pairs, other):
    made = dict(pairs, z=0), dict(zip("ab", (1, 2), strict=True)), dict.fromkeys(other, 0.5)
    table = dict(other)
    table.update([["k", 3]], j=4)
    table |= pairs
    merged = table | other
    other.clear()
    other["new"] = 1
    return made, merged, table == merged, table != dict(reversed(table.items())), repr(table)


def case_constructors_updates_and_operators():
    return build, ([("a", 1), ("b", 2)], {"b": 5, "c": 6})


def provoke(table):
    errors = []
    for action in (
        lambda: table[1, 2],
        lambda: table.pop("x"),
        lambda: table.__delitem__(3),
        lambda: table.popitem(),
        lambda: table.update([[1, 2, 3]]),
    ):
        try:
            action()
        except (KeyError, ValueError) as error:
            errors.append((str(error), error.args))
    return errors


def case_errors_name_the_key():
    return provoke, ({},)


def rename(table):
    for key in table:
        table[key + 10] = table.pop(key)


def case_replacing_keys_during_iteration():
    return rename, ({1: 1, 2: 2},)


def view(left, right):
    keys, values, items = left.keys(), left.values(), left.items()
    left[40] = 0
    tests = 8 in keys, 2 in values, (8, 1) in items, (8, 2) in items, keys.isdisjoint([5])
    sets = [keys & right.keys(), keys | right, keys - {8}, [9, 1] ^ keys, items & right.items()]
    relations = keys == {8, 16, 40}, keys < right.keys(), keys >= {8}, items != right.items()
    return tests, [list(s) for s in sets], relations, len(items), repr(keys), repr(items)


def case_views_are_live_and_act_as_sets():
    return view, ({8: 1, 16: 2}, {16: 2, 3: 4})


class Squares(dict):
    def __missing__(self, key):
        self[key] = key * key
        return self[key]


def look_up(squares):
    fresh = Squares({1: -1})
    return squares[3] + squares[2], squares.get(9), 9 in squares, fresh[5], fresh


def case_subclass_with_missing():
    return look_up, (Squares({2: 0}),)


class Site:
    def __init__(self, x):
        self.x = x

    def __hash__(self):
        return self.x % 3

    def __eq__(self, other):
        return self.x == other.x


class Token:
    pass


def object_keys(by_value, by_identity, token):
    for x in range(20):
        by_value[Site(x % 7)] = x
    del by_value[Site(3)]
    by_identity[token] += 1
    by_identity[Token()] = 0
    return [(site.x, x) for site, x in by_value.items()], list(by_identity.values())


def case_objects_as_keys():
    token = Token()
    return object_keys, ({}, {token: 1}, token)


def describe(table):
    table["self"] = table
    return str(table)


def case_text_of_a_dict_that_holds_itself():
    return describe, ({"a": [1.5], 2: None},)
