"""The command line."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence

from . import __version__
from ._commands import build, cache, explain, run


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="stellate",
        description="Compiles plain Python simulations to native code, with the same results.",
        epilog="Set STELLATE_DISABLE=1 to run jitted functions in the interpreter.",
    )
    parser.add_argument("--version", action="version", version=f"stellate {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in (run, explain, build, cache):
        command.register(commands)
    options = parser.parse_args(arguments)
    if "command" not in options:
        parser.print_help()
        return 0
    status: int = options.command(options)
    return status


if __name__ == "__main__":
    sys.exit(main())
