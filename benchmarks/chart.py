"""Draws times relative to C as an SVG dot plot, on a logarithmic axis."""

import math
from collections.abc import Iterator
from html import escape

WIDTH, LEFT, RIGHT, TOP, ROW = 760, 130, 24, 48, 26
TICKS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
# Shapes differ too, so that the chart does not depend on colour.
MARKS = {
    "Stellate": '<circle r="5" fill="#0b63c5"/>',
    "checks=False": '<circle r="4.5" fill="none" stroke="#0b63c5" stroke-width="1.5"/>',
    "Numba": '<path d="M0-6 5 4-5 4z" fill="#e08600"/>',
    "CPython": '<rect x="-4" y="-4" width="8" height="8" fill="#666"/>',
}


def dot_plot(rows: dict[str, dict[str, float]]) -> str:
    """A line for each program, with a mark for each engine. The last line is a summary."""
    height = TOP + ROW * len(rows) + 44
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
        'font-family="sans-serif" font-size="13" fill="#222">'
    )
    background = f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>'
    return "\n".join([head, background, *legend(), *plot(rows), "</svg>", ""])


def legend() -> Iterator[str]:
    for index, engine in enumerate(MARKS):
        x = LEFT + 8 + 125 * index
        yield mark(engine, x, 20)
        yield label(engine, x + 12, 24, "start")


def plot(rows: dict[str, dict[str, float]]) -> Iterator[str]:
    ratios = [ratio for row in rows.values() for ratio in row.values()]
    least, most = min(1, *ratios) / 1.2, max(ratios) * 1.2
    bottom = TOP + ROW * len(rows)

    def x_of(ratio: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * math.log(ratio / least) / math.log(most / least)

    for tick in (tick for tick in TICKS if least <= tick <= most):
        colour = "#222" if tick == 1 else "#ddd"
        yield f'<path d="M{x_of(tick):.1f} {TOP - 4}V{bottom}" stroke="{colour}"/>'
        yield label("C" if tick == 1 else f"{tick:g}", x_of(tick), bottom + 16, "middle")
    yield label("time relative to C (less is faster)", (LEFT + WIDTH) / 2, bottom + 36, "middle")
    for index, (name, row) in enumerate(rows.items()):
        y = TOP + ROW * (index + 0.5)
        colour = "#999" if index == len(rows) - 1 else "#eee"
        yield f'<path d="M{LEFT} {y}H{WIDTH - RIGHT}" stroke="{colour}"/>'
        yield label(name, LEFT - 10, y + 4, "end")
        yield from (mark(engine, x_of(row[engine]), y) for engine in reversed(row))


def mark(engine: str, x: float, y: float) -> str:
    return f'<g transform="translate({x:.1f} {y:.1f})">{MARKS[engine]}</g>'


def label(text: str, x: float, y: float, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
