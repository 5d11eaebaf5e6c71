"""A polymer in a flow, as it grows in a notebook: small arrays, keyword soup and a late attribute."""

import cmath
import time

import numpy as np

SMALL = 60

DEFAULTS = dict(k=30.0, rest=1.0, kT=1.0, gamma=1.0, shear=0.5, dt=2e-3)


def unit(v):
    return v / np.linalg.norm(v)


class Chain:
    def __init__(self, n, seed=None, **params):
        self.rng = np.random.default_rng(seed)
        for name, value in {**DEFAULTS, **params}.items():
            setattr(self, name, value)
        steps = np.array([unit(self.rng.normal(size=3)) for _ in range(n)])
        self.x = np.cumsum(steps, axis=0)
        self.t = 0

    @property
    def com(self):
        return self.x.mean(axis=0)

    def springs(self):
        f = np.zeros_like(self.x)
        d = self.x[1:] - self.x[:-1]
        r = np.sqrt((d**2).sum(axis=1))
        pull = (self.k * (r - self.rest) / r)[:, None] * d
        f[:-1] += pull
        f[1:] -= pull
        return f

    def repulsion(self, cutoff=0.8):
        f = np.zeros(self.x.shape)
        for i, xi in enumerate(self.x):
            for j in range(i + 2, len(self.x)):
                rij = xi - self.x[j]
                r2 = np.dot(rij, rij)
                if r2 < cutoff**2:
                    push = 20 * (cutoff - np.sqrt(r2)) * unit(rij)
                    f[i] += push
                    f[j] -= push
        return f

    def step(self):
        drift = (self.springs() + self.repulsion()) / self.gamma
        drift[:, 0] += self.shear * (self.x[:, 1] - self.com[1])
        noise = self.rng.standard_normal(self.x.shape)
        self.x += drift * self.dt + np.sqrt(2 * self.kT * self.dt / self.gamma) * noise
        self.t += self.dt

    def gyration(self):
        centred = self.x - self.com
        return centred.T @ centred / len(centred)

    def structure_factor(self, q):
        amplitude = sum(cmath.exp(1j * q * x) for x in self.x[:, 0])
        return abs(amplitude) ** 2 / self.x.shape[0]

    def measure(self):
        if not hasattr(self, "log"):
            self.log = []
        rg2 = np.trace(self.gyration())
        self.log.append((self.t, np.linalg.norm(self.x[-1] - self.x[0]), rg2**0.5))


def setup(size):
    return Chain(8, seed=7, shear=2.0), size


def run(chain, steps, every=10, timing=False):
    t0 = time.time()
    for n in range(1, steps + 1):
        chain.step()
        if n % every == 0:
            chain.measure()
        assert np.all(np.isfinite(chain.x)), "blew up"
    if timing:
        print("took", time.time() - t0)
    t, ends, rg = np.array(chain.log).T
    stretched = ends[ends > ends.mean()]
    qs = np.arange(0.5, 2.1, 0.5)
    sq = [chain.structure_factor(q) for q in qs]
    print(f"t={t[-1]:.3f}  Rg={rg.mean():.3f}  widest at {t[np.argmax(rg)]:.3f}  {stretched.size} stretched")
    return np.round(sq, 6), np.clip(np.diff(ends), -0.1, 0.1)


def report(result, chain, steps):
    return str([array.tolist() for array in result])
