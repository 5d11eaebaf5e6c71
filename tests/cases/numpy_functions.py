"""NumPy's functions of whole arrays."""

import numpy as np

RNG = np.random.default_rng(0)
LINE = RNG.normal(size=11)
GRID = RNG.normal(size=(5, 6))
COUNTS = RNG.integers(0, 5, 11)
SPECIAL = np.array([1.0, np.nan, -np.inf, 0.0, -0.0, np.inf, 3.0, np.nan, 1.0])


def from_lists(lists, rows, n):
    displays = np.array([n, 0.5]), np.array([[1, 2], [3, n]]), np.array(range(n), "f4")
    return displays, [np.array(items) + 1 for items in lists], np.array(rows), np.array(rows[:0])


def case_the_contents_of_a_list_decide_dtype_and_rank():
    return from_lists, ([[1, 2], [1, 2.5], [], [True]], [LINE, -LINE], 3)


def ranges(x, n):
    steps = np.arange(x, 3), np.arange(5, -5, -n), np.arange(n, 0), np.logspace(0, 2, n)
    lines = np.linspace(x, n, 5, endpoint=False, retstep=True), np.linspace(0, 9, 4, dtype=int)
    return steps, lines, np.meshgrid(steps[0], steps[1]), np.eye(2, n, 1, int)


def case_ranges_and_grids():
    return ranges, (0.37, 3)


def join(v, m, rows):
    stacks = np.vstack((m, v[:6])), np.hstack([v, 1]), np.stack(rows, 1), np.concatenate((m.T, m.T))
    return stacks, np.tile(v, (2, 2)), np.pad(m, (1, 2), "wrap"), np.array_split(v, 3)


def case_joining_and_splitting():
    return join, (LINE, GRID, [COUNTS, COUNTS * 2])


def sums(m):
    whole = m.sum(), m[1:-1, 1:-1].sum(), m.T[3:].sum(), m.astype(np.float32).sum(dtype=float)
    return whole, m.sum(0), m.T.sum(0), m.reshape(13, 10, 170)[:, 1:, 2:].sum((1, 2)), m[0].sum()


def case_sums_follow_numpys_buffers():
    return sums, (RNG.normal(size=(130, 170)),)


def moments(v, m, counts):
    middles = np.median(m, 0), np.median(counts), np.average(v, weights=counts), v[:0].mean()
    return middles, m.var(1, ddof=1), v.std(), np.ptp(v), np.count_nonzero(m > 0, axis=0)


def case_statistics():
    return moments, (LINE, GRID, COUNTS)


def with_special_values(v):
    clipped = np.clip(v, -0.0, 2), np.clip(v, v[::-1], None), np.nan_to_num(v), np.round(v / 7, 2)
    return clipped, np.unique(v), np.sort(v), np.nanmean(v[:2]), np.isclose(v, 1), v.argmin()


def case_nans_infinities_and_zeros():
    return with_special_values, (SPECIAL,)


def histograms(v, counts):
    even = np.histogram(v), np.histogram(v, 4, (-1, 1), density=True), np.histogram(counts, 2)
    return even, np.histogram(v, [-1, 0, 2]), np.bincount(counts, v), np.digitize(v, [-1, 0, 1])


def case_histograms():
    return histograms, (LINE, COUNTS)


def search(v, m, counts):
    sorts = np.argsort(counts), np.sort(m, 0), np.unique(counts, return_counts=True)
    places = np.unravel_index(m.argmax(), m.shape), np.ravel_multi_index((1, 2), m.shape)
    picks = np.argwhere(m > 1), np.extract(v > 0, v), np.delete(v, 2), np.repeat(v, counts)
    return sorts, places, picks, np.interp(v, [-1, 0, 2], v[:3]), np.isin(counts, [1, 4])


def case_sorting_and_searching():
    return search, (LINE, GRID, COUNTS)


def vectors(p, q, v):
    short = p @ q, np.dot(p - q, p), np.linalg.norm(p - q), np.cross(p, q), np.outer(p, q)
    return short, v @ v[::-1], np.dot(v, v[::-1]), np.linalg.norm(v), np.linalg.norm(v, 3)


def case_products_of_vectors():
    return vectors, (LINE[:3], LINE[3:6], LINE)


def matrices(m, v):
    square = m @ m.T
    products = m @ v[:6], v[:5] @ m, np.dot(m[:, ::2], v[:3]), np.linalg.norm(m, axis=1)
    return products, np.linalg.solve(square, v[:5]), np.linalg.det(square), np.fft.fft(v), str(m)


def case_matrices():
    return matrices, (GRID, LINE)


def invert(m):
    return np.linalg.inv(m)


def case_a_singular_matrix_raises():
    return invert, (np.zeros((2, 2)),)


def into(v, counts, out):
    np.divide(v, counts, out=out, where=counts > 0)
    return np.exp(out, out) is out, np.add.reduce(counts), np.maximum.accumulate(v), np.diff(v, 2)


def case_ufuncs_with_out_and_their_methods():
    return into, (LINE, COUNTS, np.zeros(11))


def grids(shape, n):
    ranges = np.mgrid[-1:1:3j, 0:n], np.ogrid[:n, 1:7:2], np.r_[0, 1:n, 0.5], np.c_[[1, 2], [3, 4]]
    return ranges, np.zeros(shape), np.ones([n, 2]), np.indices((2, n)), list(np.ndindex(2, n))


def case_grids_and_shapes_from_lists():
    return grids, ([2, 3], 3)


def ramp(x, floor):
    return x if x > floor else 0


def calculus(v, m):
    slopes = np.gradient(m, 0.1), np.trapezoid(v, dx=0.5), np.diff(v, prepend=0)
    pieces = np.select([v > 1, v > 0], [1, v], -1), np.vectorize(ramp)(m.T, v[:5])
    return slopes, pieces, np.polyval([1, 0.5, 2], v), np.cov(m), np.kron(v[:2], v[:3])


def case_calculus_and_piecewise_functions():
    return calculus, (LINE, GRID)
