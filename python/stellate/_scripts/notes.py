"""Tells the user which loops stayed in the interpreter, and why."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from .pace import SETTLED

if TYPE_CHECKING:
    from .sites import Site

_TOO_SHORT = "too short to repay compiling"
_MOST_PLACES = 8


class StrictError(SystemExit):
    """Ends a strict run. As a `SystemExit`, it gets past `except Exception`."""


class Notes:
    def __init__(self, sites: list[Site]) -> None:
        self._sites = sites
        self.skipped_files: list[str] = []
        self.failure: str | None = None

    def fail(self, site: Site, reason: str) -> int:
        """Record why a strict run ends, and give its exit status."""
        self.failure = f"stellate: error: cannot compile the {site.kind} at {place(site)}\n"
        self.failure += _tidy(reason)
        return 1

    def check_refusals(self) -> None:
        """Fail for a loop that has no hook, and so could not end a strict run by itself."""
        for site in self._sites:
            if site.kind == "loop" and site.refusal and _stayed_interpreted(site):
                self.fail(site, str(site.refusal))

    def summary(self) -> str:
        """A line for each reason, or nothing if every loop that ran was compiled."""
        places: dict[str, list[str]] = {}
        for site in self._sites:
            if _stayed_interpreted(site):
                places.setdefault(self._reason(site), []).append(place(site))
        for path in self.skipped_files:
            places.setdefault("its blocks are nested too deeply", []).append(_short(path))
        lines = [f"  {_listed(where)}: {reason}\n" for reason, where in places.items()]
        lines.sort(key=lambda line: _TOO_SHORT in line)
        return "stellate: these loops stayed in the interpreter\n" + "".join(lines) if lines else ""

    def explanation(self) -> str:
        """The report on each site that was compiled, and each refusal in full."""
        sections = []
        for site in self._sites:
            title = f"the {site.kind or 'function'} at {place(site)}"
            sections += [
                f"Compiled {title}\n\n{_tidy(repr(it.explain()))}\n" for it in site.switch.programs
            ]
            if _stayed_interpreted(site):
                sections.append(
                    f"Did not compile {title}\n\n{_tidy(str(site.refusal or self._reason(site)))}\n"
                )
        return "".join(f"\n{section}" for section in sections)

    def _reason(self, site: Site) -> str:
        # What stops a loop would also have stopped those around it.
        inner = (it for it in self._sites if site in it.outer and it.kind == "loop")
        refusals = (it.refusal for it in inner if it.refusal and it.refusal.line)
        refusal = site.refusal or next(refusals, None)
        if refusal is None:
            if any(it.is_switching and site in it.outer for it in self._sites):
                return site.setback or "the loops and calls in it were compiled instead"
            return site.setback or _TOO_SHORT
        headline = re.sub(r"^error(\[.*?\])?: ", "", str(refusal).partition("\n")[0])
        if refusal.file and refusal.line:
            return f"{headline} (at {_short(refusal.file)}:{refusal.line})"
        return headline


def place(site: Site) -> str:
    return f"{_short(site.scope.file.path)}:{site.node.lineno}"


def _stayed_interpreted(site: Site) -> bool:
    outer = site.outer
    if site.kind is None or site.is_switching or any(it.is_switching for it in outer):
        return False
    if site.kind == "comprehension" or not (site.has_run or site.setback):
        return site.pace.heat >= SETTLED
    # A loop is not named for being short if the loop around it is.
    return bool(site.refusal or site.setback) or all(
        it.kind != "loop" or it.refusal or it.setback for it in outer
    )


def _tidy(report: str) -> str:
    """The compiler's text, without the scaffolding that made a function of a statement."""
    report = re.sub(r"(?m)^ *\d+ \| .*\bloop_+ending(?:[,)]| = ').*(\n +\| .*)*\n?", "", report)
    return re.sub(r"(?:\w+\.)?loop_+scope\.<locals>\.loop_+at_line_(\d+)", r"<line \1>", report)


def _listed(places: list[str]) -> str:
    more = len(places) - _MOST_PLACES
    return ", ".join(places[:_MOST_PLACES]) + (f" and {more} more" if more > 0 else "")


def _short(path: str) -> str:
    return os.path.basename(path)
