"""The two-dimensional wave equation, written with slices."""

import numpy as np

SMALL = 2
SIZE = 400
SIDE = 400
COURANT_SQUARED = 0.25


def setup(steps):
    x = np.linspace(-1.0, 1.0, SIDE)
    pulse = np.exp(-40.0 * (x[:, None] ** 2 + x**2))
    return pulse.copy(), pulse, np.zeros_like(pulse), steps


def run(old, u, new, steps):
    for _ in range(steps):
        new[1:-1, 1:-1] = (
            2.0 * u[1:-1, 1:-1]
            - old[1:-1, 1:-1]
            + COURANT_SQUARED
            * (u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2] - 4.0 * u[1:-1, 1:-1])
        )
        old, u, new = u, new, old
    return u
