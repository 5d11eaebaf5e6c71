"""Turns a compiled program into a file, which appears only once it is whole."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Self

from .. import _llvm
from .._errors import CompileError

_ARCHIVE = Path(__file__).parent.parent / "libstellate_runtime.a"
_TRIMMING = ["-Wl,-dead_strip"] if sys.platform == "darwin" else ["-Wl,--gc-sections,-S"]
_MAIN = """
@stellate.image = private constant [{size} x i8] c"{image}"
declare i32 @stellate_main(i32, ptr, ptr, ptr, i64)
define i32 @main(i32 %count, ptr %arguments) {{
  %status = call i32 @stellate_main(
    i32 %count, ptr %arguments, ptr @stellate_entry, ptr @stellate.image, i64 {size})
  ret i32 %status
}}
"""


class Writer:
    """Finds out at once whether the file can be made, since compiling takes a while."""

    def __init__(self, target: Path, form: str | None, is_native: bool) -> None:
        self._target = target
        self._form = form
        self._is_native = is_native
        self._linker = _find_linker() if form is None else []
        if target.exists() and not target.is_file():
            raise CompileError(f"error: cannot write {target}: it is not a regular file")
        try:
            self._scratch = tempfile.TemporaryDirectory(prefix=".stellate-", dir=target.parent)
        except OSError as error:
            raise CompileError(f"error: cannot write {target}: {error.strerror}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._scratch.cleanup()

    def write(self, text: str, image: bytes) -> None:
        escaped = "".join(f"\\{byte:02X}" for byte in image)
        text += _MAIN.format(size=len(image), image=escaped)
        made = Path(self._scratch.name).absolute() / "program.o"
        if self._form in ("llvm", "asm"):
            render = _llvm.optimized_text if self._form == "llvm" else _llvm.assembly
            made.write_text(render(text, self._is_native), encoding="utf-8")
        else:
            made.write_bytes(_llvm.compile_object(text, self._is_native))
        os.replace(self._link(made) if self._form is None else made, self._target)

    def _link(self, code: Path) -> Path:
        executable = code.with_suffix("")
        # The C library comes first, since Rust brings a `cbrt` of its own that rounds differently.
        libraries = ["-lm", str(_ARCHIVE), "-lm", "-lpthread", "-ldl"]
        command = [*self._linker, str(code), *libraries, *_TRIMMING, "-o", str(executable)]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode != 0 or not executable.exists():
            raise CompileError(f"error: the linker `{self._linker[0]}` failed\n{done.stderr}")
        return executable


def _find_linker() -> list[str]:
    chosen = shlex.split(os.environ.get("CC", ""))
    candidates = [chosen] if chosen else [["cc"], ["gcc"], ["clang"]]
    found = next((command for command in candidates if shutil.which(command[0])), None)
    if found is None:
        raise CompileError(
            f"error: cannot find the linker `{candidates[0][0]}`\n"
            "  = help: install gcc or clang, or name one in the variable CC; "
            "`--emit obj` needs no linker"
        )
    if not _ARCHIVE.exists():
        raise CompileError(
            f"error: cannot find the runtime library {_ARCHIVE}\n"
            "  = help: install Stellate from a wheel"
        )
    return found
