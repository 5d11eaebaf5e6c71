"""Gravitating particles whose positions and velocities are NumPy 3-vectors."""

import numpy as np

SMALL = 2
SIZE = 400
COUNT = 24
STEP = 1e-3
SOFTENING = 1e-2


def setup(steps):
    rng = np.random.default_rng(1)
    positions, velocities = rng.normal(size=(2, COUNT, 3))
    return positions, 0.1 * velocities, rng.uniform(0.5, 1.5, COUNT), steps


def run(positions, velocities, masses, steps):
    for _ in range(steps):
        for i in range(len(masses)):
            acceleration = np.zeros(3)
            for j in range(len(masses)):
                if i != j:
                    separation = positions[j] - positions[i]
                    square = np.sum(separation * separation) + SOFTENING
                    acceleration += masses[j] / (square * np.sqrt(square)) * separation
            velocities[i] += STEP * acceleration
        for i in range(len(masses)):
            positions[i] += STEP * velocities[i]
    return positions
