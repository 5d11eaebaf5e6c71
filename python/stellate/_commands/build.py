"""`stellate build`"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import Any, NamedTuple

from .. import _core
from .._errors import CompileError

_SUFFIXES = {"llvm": ".ll", "asm": ".s", "obj": ".o", None: ""}


class _Options(NamedTuple):
    checks: bool
    fastmath: bool
    bigint: bool
    keep_guards: bool


def register(commands: Any) -> None:
    parser = commands.add_parser("build", help="compile a script to an executable")
    add = parser.add_argument
    add("script", type=Path)
    add("-o", "--output", type=Path, help="the file to write (default: the script's stem)")
    add(
        "--cpu",
        choices=["baseline", "native"],
        default="baseline",
        help="run on any recent processor (the default), or use all features of this one",
    )
    add("--bigint", action="store_true", help="let an int outgrow 64 bits")
    add("--no-checks", action="store_true", help="drop the checks for bounds, overflow and None")
    add("--fastmath", action="store_true", help="let float arithmetic be reordered")
    add("--emit", choices=["llvm", "asm", "obj"], help="write this in place of an executable")
    add("--keep-guards", action="store_true", help="for developers: turn off guard removal")
    parser.set_defaults(command=_run)


def _run(arguments: argparse.Namespace) -> int:
    try:
        _build(arguments)
    except CompileError as error:
        print(error, file=sys.stderr)
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
    else:
        return 0
    return 1


def _build(arguments: argparse.Namespace) -> None:
    # The other commands should not wait for these.
    from .._build.output import Writer
    from .._build.skeleton import Skeleton

    target = arguments.output or Path(arguments.script.stem + _SUFFIXES[arguments.emit])
    options = _Options(
        not arguments.no_checks, arguments.fastmath, arguments.bigint, arguments.keep_guards
    )
    skeleton = Skeleton(arguments.script, options.bigint)
    if target.exists() and any(map(target.samefile, skeleton.paths())):
        raise CompileError(f"error: {target} is a source of the program; choose another output")
    with Writer(target, arguments.emit, arguments.cpu == "native") as writer:
        writer.write(*_core.compile_standalone(skeleton, options))
