"""`stellate run`"""

from __future__ import annotations

import argparse
import sys
from typing import Any


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "run",
        help="run a script as Python does, with its loops compiled",
        description="Runs a script as Python does, and compiles the loops that are worth it.",
    )
    notes = parser.add_mutually_exclusive_group()
    notes.add_argument(
        "-q", "--quiet", action="store_true", help="do not say which loops stayed interpreted"
    )
    notes.add_argument(
        "--strict", action="store_true", help="compile every loop, and fail if one cannot be"
    )
    add_script(parser)
    parser.set_defaults(command=_run)


def add_script(parser: argparse.ArgumentParser) -> None:
    """Add the script, its arguments, and the options that decide how it is compiled."""
    parser.add_argument(
        "--int64",
        action="store_true",
        help="raise OverflowError where a compiled int outgrows 64 bits, which is faster",
    )
    # As one argument, everything from the script's name on is kept as it is, `--` included.
    parser.add_argument("script", nargs=argparse.PARSER, metavar="SCRIPT", help="and its arguments")


def _run(options: argparse.Namespace) -> int:
    from .._scripts.launch import launch
    from .._scripts.session import Session

    session = Session(is_eager=options.strict, is_strict=options.strict, bigint=not options.int64)
    # The script may replace `sys.stderr`.
    errors = sys.stderr

    def report() -> None:
        if options.strict and not session.notes.failure:
            session.notes.check_refusals()
        if session.notes.failure:
            print(session.notes.failure, file=errors)
            # The script may have caught the exception that was to end it.
            sys.exit(1)
        if not options.quiet and errors and not errors.closed:
            errors.write(session.notes.summary())

    return launch(session, options.script[0], options.script[1:], report)
