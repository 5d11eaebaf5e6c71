"""`pathlib`."""

from typing import Any

from .intrinsics import any_foreign, call_host
from .paths import FilePath

MIRRORS = "pathlib"


def Path(*segments: Any) -> Any:
    """Can only be called, not tested for or derived from.

    A path has `/`, `name`, `stem`, `suffix`, `parent`, `with_suffix`, `open`, `read_text`,
    `write_text`, `exists`, `is_file`, `is_dir`, `mkdir` and `unlink`.
    """
    return FilePath(call_host("nothing", any_foreign(), "pathlib.Path", *segments))
