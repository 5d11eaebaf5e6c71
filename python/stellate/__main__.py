"""The command line."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence

from . import __version__, _cache


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="stellate",
        description="Compiles plain Python simulations to native code, with the same results.",
        epilog="Set STELLATE_DISABLE=1 to run jitted functions in the interpreter.",
    )
    parser.add_argument("--version", action="version", version=f"stellate {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    cache = commands.add_parser("cache", help="show or clear the disk cache of machine code")
    cache.add_argument("action", choices=["info", "clear"])
    cache.set_defaults(command=_manage_cache)

    options = parser.parse_args(arguments)
    if "command" not in options:
        parser.print_help()
        return 0
    try:
        options.command(options)
    except OSError as error:
        print(f"stellate: {error}", file=sys.stderr)
        return 1
    return 0


def _manage_cache(options: argparse.Namespace) -> None:
    if options.action == "clear":
        print(f"removed {_cache.clear()} entries from {_cache.folder()}")
        return
    sizes = [status.st_size for _, status in _cache.entries()]
    print(f"folder:  {_cache.folder()}")
    print(f"entries: {len(sizes)}")
    print(f"size:    {sum(sizes) / 2**20:.1f} MiB of at most {_cache.LIMIT_BYTES // 2**20} MiB")


if __name__ == "__main__":
    sys.exit(main())
