"""`stellate cache`"""

from __future__ import annotations

import argparse
import sys
from typing import Any

from .. import _cache


def register(commands: Any) -> None:
    parser = commands.add_parser("cache", help="show or clear the disk cache of machine code")
    parser.add_argument("action", choices=["info", "clear"])
    parser.set_defaults(command=_manage)


def _manage(options: argparse.Namespace) -> int:
    if options.action == "clear":
        try:
            print(f"removed {_cache.clear()} entries from {_cache.folder()}")
        except OSError as error:
            print(f"stellate: {error}", file=sys.stderr)
            return 1
        return 0
    sizes = [status.st_size for _, status in _cache.entries()]
    print(f"folder:  {_cache.folder()}")
    print(f"entries: {len(sizes)}")
    print(f"size:    {sum(sizes) / 2**20:.1f} MiB of at most {_cache.LIMIT_BYTES // 2**20} MiB")
    return 0
