"""NumPy's streams, reductions, sorts and texts, with no NumPy."""

import numpy as np

rng = np.random.default_rng(7)
np.random.seed(3)
values = rng.normal(size=1500)
grid = rng.integers(-5, 50, size=(3, 4))
print(values.sum(), values.mean(), values.std(), values.max(), repr(values.min()))
print(np.random.rand(), np.sort(values)[:3].tolist(), np.argsort(values)[:3].tolist())
print(grid.sum(axis=0), grid.max(axis=1), grid @ grid.T, repr(grid > 3), sep="\n")
print(round(float(np.tanh(values).sum()), 9), round(float(values @ values), 9))

for sample in [
    values,
    values[:30],
    np.linspace(0.0, 1.0, 5),
    np.array([1e-7, 2.5, -1e120]),
    np.array([np.nan, -np.inf, 1.25, -0.0]),
    np.zeros(0),
]:
    print(sample, repr(sample))
print(values.reshape(50, 30), repr(values[:8].reshape(2, 2, 2)))
print(repr(values[:9].astype(np.float32)), np.float32(0.1), np.float64(1e16), np.float64(1e-5))
