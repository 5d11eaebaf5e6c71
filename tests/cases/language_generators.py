"""Generators: their state, their methods, and delegation."""


def changing(n):
    x = n
    yield x
    x = x / 2
    yield x
    x = "text"
    for i in range(n):
        for j in range(i):
            if (i + j) % 2:
                yield f"{x}{i}{j}"
    return
    yield None


def collect(n):
    pairs = ((i, j) for i in range(n) if i for j in range(i) if j != 1)
    return list(changing(n)), next(pairs), list(pairs), list(pairs)


def case_variables_keep_their_types_across_yields():
    return collect, (4,)


def averager(log):
    total, count = 0.0, 0
    try:
        while True:
            try:
                value = yield total / max(count, 1)
            except ValueError as error:
                log.append(str(error))
                total, count = 0.0, 0
            else:
                if value is None:
                    return count
                total += value
                count += 1
    finally:
        log.append("finished")


def converse(log):
    talker = averager(log)
    replies = [next(talker), talker.send(3), talker.send(4.5), talker.throw(ValueError("reset"))]
    replies.append(talker.send(1))
    for _ in range(2):
        try:
            next(talker)
        except StopIteration as stop:
            replies.append(stop.value)
    quitter = averager(log)
    next(quitter)
    quitter.close()
    quitter.close()
    averager(log).close()
    return replies


def case_send_throw_close_and_return_value():
    return converse, ([],)


class Tree:
    def __init__(self, value, left=None, right=None):
        self.value, self.left, self.right = value, left, right

    def __iter__(self):
        if self.left is not None:
            yield from self.left
        yield self.value
        if self.right:
            yield from self.right


def relay(log):
    yield from (1.0, 2.0)
    count = yield from averager(log)
    yield count


def delegate(tree, log):
    outer = relay(log)
    replies = [next(outer), next(outer), next(outer), outer.send(8), outer.throw(ValueError("in"))]
    return list(tree), replies, outer.send(2), next(outer), list(outer)


def case_yield_from():
    return delegate, (Tree(2, Tree(1), Tree(4, Tree(3))), [])


def misuse(xs):
    def stops():
        yield next(iter(xs[:0]))

    def reenters():
        yield next(again)

    def stubborn():
        try:
            yield 1
        except GeneratorExit:
            yield 2

    messages = []
    inverses, again, mule = (1 / x for x in xs), reenters(), stubborn()
    next(mule)
    for action in range(5):
        try:
            if action == 0:
                list(inverses)
            elif action == 1:
                next(stops())
            elif action == 2:
                next(again)
            elif action == 3:
                stubborn().send(1)
            else:
                mule.close()
        except Exception as error:
            messages.append(repr(error))
    return messages, list(inverses)


def case_errors_finish_a_generator():
    return misuse, ([1, 0, 2],)


def lazily(xs):
    k = 1
    scaled = (k * x for x in xs)
    first = next(scaled)
    k = 10
    xs.append(4)
    xs = []
    return first, list(scaled), [f() for f in (lambda: x for x in range(3))]


def case_generator_expressions_read_variables_late():
    return lazily, ([1, 2, 3],)
