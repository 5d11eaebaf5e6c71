"""An iteration whose state starts as ints, as people write it."""

import sys
import time


def escape_time(a, b, limit):
    x = y = 0
    for step in range(limit):
        x, y = x * x - y * y + a, 2 * x * y + b
        if x * x + y * y > 4:
            return step
    return limit


def run(side):
    steps = 0
    for i in range(side):
        for j in range(400):
            steps += escape_time(3 * i / side - 2, j / 200 - 1, 100)
    return steps


started = time.process_time()
print(run(int(sys.argv[1]) * 100))
print(f"seconds={time.process_time() - started:.6f}", file=sys.stderr)
