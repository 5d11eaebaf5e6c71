"""Light in cloudy glass, as a graphics programmer writes it: operators, slots and a hand-made RNG."""

import math

SMALL = 400
INF = float("inf")
MASK = (1 << 64) - 1


class SplitMix:
    def __init__(self, seed):
        self.state = seed & MASK

    def __call__(self):
        self.state = z = (self.state + 0x9E3779B97F4A7C15) & MASK
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & MASK
        return ((z ^ (z >> 31)) >> 11) * 2.0**-53


class Vec:
    __slots__ = ("x", "y", "z")

    def __init__(self, x=0, y=0, z=0):
        self.x, self.y, self.z = x, y, z

    def __iter__(self):
        yield from (self.x, self.y, self.z)

    def __add__(self, o): return Vec(self.x + o.x, self.y + o.y, self.z + o.z)
    def __neg__(self): return Vec(*(-c for c in self))
    def __sub__(self, o): return self + -o
    def __matmul__(self, o): return self.x * o.x + self.y * o.y + self.z * o.z
    def __abs__(self): return (self @ self) ** 0.5
    def __truediv__(self, k): return self * (1 / k)

    def __mul__(self, k):
        if isinstance(k, Vec):
            return Vec(self.x * k.x, self.y * k.y, self.z * k.z)
        return Vec(self.x * k, self.y * k, self.z * k)

    __rmul__ = __mul__

    def __format__(self, spec):
        return "(" + ", ".join(format(c, spec) for c in self) + ")"

    @classmethod
    def isotropic(cls, rng):
        z, phi = 2 * rng() - 1, math.tau * rng()
        r = math.sqrt(max(0, 1 - z * z))
        return cls(r * math.cos(phi), r * math.sin(phi), z)


class Mirror:
    def bounce(self, direction, normal, rng):
        return direction - 2 * (direction @ normal) * normal


class Matte:
    def bounce(self, direction, normal, rng):
        out = normal + Vec.isotropic(rng)
        return out / abs(out)


class Sphere:
    def __init__(self, centre, radius, tint):
        self.centre, self.radius, self.tint = centre, radius, tint
        self.hits = 0

    def intersect(self, origin, direction):
        offset = origin - self.centre
        b = offset @ direction
        disc = b * b - offset @ offset + self.radius**2
        if disc > 0 and (t := -b - math.sqrt(disc)) > 1e-9:
            return t


class Bead(Mirror, Sphere): pass
class Grain(Matte, Sphere): pass


def trace(origin, direction, scene, rng, depth=0):
    if depth > 12 or abs(origin) > 6:
        return Vec(1, 1, 1) * max(direction.z, 0)
    nearest, reach = None, -math.log(1 - rng()) * 2.5
    for body in scene:
        t = body.intersect(origin, direction) or INF
        if t < reach:
            nearest, reach = body, t
    origin += direction * reach
    if not nearest:
        return 0.95 * trace(origin, Vec.isotropic(rng), scene, rng, depth + 1)
    nearest.hits += 1
    normal = (origin - nearest.centre) / nearest.radius
    return nearest.tint * trace(origin, nearest.bounce(direction, normal, rng), scene, rng, depth=depth + 1)


def setup(size):
    scene = [Bead(Vec(0, 0, 2), 1, Vec(0.9, 0.9, 0.6)), Grain(Vec(1.5, 0, -1), 1.2, Vec(0.8, 0.2, 0.2))]
    return scene, SplitMix(2024), size


def run(scene, rng, photons):
    light = sum((trace(Vec(), Vec.isotropic(rng), scene, rng) for _ in range(photons)), Vec()) / photons
    print(f"escaping light {light:.5f}")
    return tuple(light)


def report(light, scene, rng, photons):
    return f"{light} {[body.hits for body in scene]}"


if __name__ == "__main__":
    import stellate

    arguments = setup(SMALL)
    print(report(stellate.jit(run)(*arguments), *arguments))
