"""A total that starts as the int 0, and is a float from the first addition on."""

import sys
import time


def row_sums(rows, repeats):
    grand = 0
    for _ in range(repeats):
        for row in rows:
            total = 0
            for value in row:
                total += value * value
            grand += total
    return grand


rows = [[(i * j % 17) / 4 for j in range(12)] for i in range(200)]
started = time.process_time()
print(row_sums(rows, int(sys.argv[1]) * 500))
print(f"seconds={time.process_time() - started:.6f}", file=sys.stderr)
