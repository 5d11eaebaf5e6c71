"""Time the vector maths library beside SLEEF's 1-ULP functions, glibc's libmvec and libm.

It needs an x86-64 processor with AVX2, a C compiler and SLEEF (Debian: libsleef-dev). Each figure
is the best of several rounds over an array that fits the cache, in nanoseconds an element.
"""

import ctypes
import functools
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import stellate

LENGTH, PASSES, ROUNDS = 1024, 500, 9
PEERS = ["sleef", "libmvec", "libm"]
RANGES = {"exp": (-20, 20), "log": (1e-3, 1e3), "sin": (-10, 10), "cos": (-10, 10)}
RANGES |= {"tanh": (-5, 5), "pow": (0.1, 10)}

C_LOOP = """
{vector} {function}({parameters});
void {name}({scalar} *x, {scalar} *y, {scalar} *out, long length, long passes) {{
    for (long pass = 0; pass < passes; pass++)
        for (long i = 0; i < length; i += sizeof({vector}) / sizeof({scalar}))
            *({vector} *)(out + i) = {function}({arguments});
}}
"""


def c_loop(peer: str, name: str, is_single: bool) -> str:
    scalar, suffix, lanes = ("float", "f", 8) if is_single else ("double", "", 4)
    vector = scalar if peer == "libm" else "__m256_u" if is_single else "__m256d_u"
    operands = "xy" if name == "pow" else "x"
    function = {
        "sleef": f"Sleef_{name}{suffix or 'd'}{lanes}_u10avx2",
        "libmvec": f"_ZGVdN{lanes}{'v' * len(operands)}_{name}{suffix}",
        "libm": name + suffix,
    }[peer]
    return C_LOOP.format(
        name=f"{peer}_{name}{suffix}",
        function=function,
        scalar=scalar,
        vector=vector,
        parameters=", ".join(vector for _ in operands),
        arguments=", ".join(f"*({vector} *)({operand} + i)" for operand in operands),
    )


def build_peers(folder: Path) -> ctypes.CDLL:
    loops = (c_loop(p, name, single) for p in PEERS for name in RANGES for single in (False, True))
    source, library = folder / "peers.c", folder / "peers.so"
    source.write_text("#include <immintrin.h>\n" + "".join(loops))
    flags = ["-O3", "-march=native", "-fno-builtin", "-shared", "-fPIC"]
    subprocess.run(["cc", *flags, source, "-o", library, "-lsleef", "-lmvec", "-lm"], check=True)
    return ctypes.CDLL(str(library))


@stellate.jit(fastmath=True)
def ours(ufunc: Any, operands: Any, out: Any, passes: int) -> None:
    for _ in range(passes):
        ufunc(*operands, out=out)


def best_times(runs: list[Callable[[], None]]) -> list[float]:
    """The runs take turns, so that a busy moment does not favour one."""
    best = [float("inf")] * len(runs)
    for _ in range(ROUNDS):
        for index, run in enumerate(runs):
            started = time.perf_counter()
            run()
            best[index] = min(best[index], time.perf_counter() - started)
    return [1e9 * seconds / (LENGTH * PASSES) for seconds in best]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        peers = build_peers(Path(folder))
    rng, rows = np.random.default_rng(0), []
    print("| Function | Stellate | SLEEF | libmvec | libm |\n|---|---|---|---|---|")
    for dtype, suffix in ((np.float64, ""), (np.float32, "f")):
        for name, (low, high) in RANGES.items():
            x, y, out = rng.uniform(low, high, (3, LENGTH)).astype(dtype)
            ufunc, operands = (np.power, (x, y)) if name == "pow" else (getattr(np, name), (x,))
            arguments = [x.ctypes, y.ctypes, out.ctypes, *map(ctypes.c_long, (LENGTH, PASSES))]
            runs = [functools.partial(ours, ufunc, operands, out, PASSES)]
            runs += [functools.partial(peers[f"{p}_{name}{suffix}"], *arguments) for p in PEERS]
            rows.append(best_times(list(runs)))
            print(f"| {name}{suffix} | " + " | ".join(f"{ns:.2f}" for ns in rows[-1]) + " |")
    means = (statistics.geometric_mean(column) for column in zip(*rows, strict=True))
    print("| Geometric mean | " + " | ".join(f"{ns:.2f}" for ns in means) + " |")


if __name__ == "__main__":
    main()
