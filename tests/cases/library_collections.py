"""`heapq`, `bisect`, `collections` and `queue`."""

import bisect
import heapq
import queue
import random
from collections import Counter, OrderedDict, defaultdict, deque


class Job:
    def __init__(self, due, number):
        self.due = due
        self.number = number

    def __lt__(self, other):
        if self.due < 0:
            raise ArithmeticError
        return self.due < other.due


def churn(heap, n):
    heapq.heapify(heap)
    out = []
    for number in range(n):
        job = Job(random.randrange(6), number)
        action = random.randrange(4)
        if action == 0 or not heap:
            heapq.heappush(heap, job)
        elif action == 1:
            out.append(heapq.heappop(heap).number)
        elif action == 2:
            out.append(heapq.heapreplace(heap, job).number)
        else:
            out.append(heapq.heappushpop(heap, job).number)
    return out


def case_ties_in_a_heap_fall_as_in_cpython():
    return churn, ([Job(k % 4, -k) for k in range(30)], 400)


def pop_all(heap):
    while True:
        heapq.heappop(heap)


def case_a_failed_comparison_loses_no_item():
    return pop_all, ([Job(due, 0) for due in (0, 1, 5, -1, 3, 6, 7, 8, 9)],)


def case_popping_an_empty_heap():
    return pop_all, ([(1.0, "a"), (2.0, "b")],)


def extremes(words):
    out = []
    for n in (-1, 0, 1, 3, 99):
        out += [heapq.nsmallest(n, words), heapq.nlargest(n, words, key=len)]
        out.append(heapq.nsmallest(n, iter(words), key=len))
    rising = list(heapq.merge([1, 4, 4], [], [0, 4.0, 9]))
    return out, rising, list(heapq.merge(["ccc", "a"], ["dd", "b"], key=len, reverse=True))


def case_smallest_largest_and_merge():
    return extremes, (["pear", "fig", "plum", "kiwi", "apple", "date", "yam"],)


def place(rows):
    bisect.insort_left(rows, (2, "new"), key=lambda row: row[0])
    bisect.insort(rows, (2, "last"), key=lambda row: row[0])
    return bisect.bisect(rows, (2, "b")), bisect.bisect_left(range(99), 50, 60, 70)


def case_bisect_with_keys_and_bounds():
    return place, ([(1, "a"), (2, "b"), (3, "c")],)


def shuffle_ring(ring, n):
    log = []
    for item in range(n):
        action, at = random.randrange(10), random.randint(-9, 9)
        try:
            if action < 2:
                ring.append(item)
            elif action == 2:
                ring.extendleft([item, -item])
            elif action == 3:
                log.append(str(ring.pop() + ring.popleft()))
            elif action == 4:
                ring.rotate(at)
            elif action == 5:
                ring.insert(at, item)
            elif action == 6:
                del ring[at]
            elif action == 7:
                ring[at] = ring[-at] % 5
            elif action == 8:
                ring.reverse()
            else:
                ring.remove(at)
        except (IndexError, ValueError) as error:
            log.append(str(error))
        log.append(repr(ring))
    return log


def case_deque_operations():
    return shuffle_ring, (deque([1, 2, 3]), 300)


def case_bounded_deque_operations():
    return shuffle_ring, (deque(maxlen=8), 300)


def whole_rings(ring):
    twin = ring.copy()
    twin += twin
    facts = ring == twin, ring < twin, 2 in ring, twin.count(2), twin.index(1, 1), ring.maxlen
    results = facts, list(reversed(ring)), ring + twin, ring * 2, deque("abc", 0)
    try:
        for item in ring:
            ring.append(item)
    except RuntimeError as error:
        return results, str(error)


def case_deques_as_a_whole():
    return whole_rings, (deque([1, 2, 3]),)


def tally(text, stock):
    counts = Counter(text)
    counts.update({"a": 2, "z": -1}, q=1)
    counts.subtract("abb")
    del counts["?"]
    results = counts + stock, counts - stock, counts | stock, counts & stock, +counts, -counts
    ranks = counts.most_common(), counts.most_common(2), counts.total(), list(counts.elements())
    relations = counts == stock, counts & stock <= counts, counts > stock, counts["?"]
    stock += counts
    stock -= Counter(a=1)
    return results, ranks, relations, repr(counts), repr(Counter())


def case_counter():
    return tally, ("abracadabra", Counter(a=1, r=5, z=-3, k=2))


def nest(edges, known):
    graph = defaultdict(lambda: defaultdict(int))
    for a, b in edges:
        graph[a][b] += 1
        known[a].append(b)
    plain = {a: dict(row) for a, row in graph.items()}
    return plain, repr(known), known.copy(), known | {9: []}, defaultdict(None, x=1)["x"]


def case_defaultdict():
    return nest, ([(1, 2), (1, 2), (2, 3)], defaultdict(list))


def recently_used(cache, n):
    evicted = []
    for _ in range(n):
        key = random.randrange(60)
        if key in cache:
            cache.move_to_end(key, last=key % 7 != 0)
        else:
            cache[key] = -key
            if len(cache) > 20:
                evicted.append(cache.popitem(last=key % 9 == 0))
    backwards = OrderedDict(reversed(cache.items()))
    return evicted, repr(cache), cache == backwards, cache == dict(backwards)


def case_ordered_dict():
    return recently_used, (OrderedDict({99: 0}), 600)


def serve(waiting, jobs):
    line, stack = queue.Queue(maxsize=2), queue.LifoQueue()
    out = []
    for job in jobs:
        waiting.put((job % 3, job))
        stack.put(job)
        try:
            line.put_nowait(job)
        except queue.Full:
            out.append(line.get())
    while not waiting.empty():
        out.append(waiting.get()[1] + 10 * stack.get())
        waiting.task_done()
    try:
        stack.get(timeout=0.001)
    except queue.Empty:
        return out, line.qsize(), line.full(), list(line.queue), waiting.unfinished_tasks


def case_queues():
    return lambda jobs: serve(queue.PriorityQueue(), jobs), ([5, 3, 8, 1, 9],)
