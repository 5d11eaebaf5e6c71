"""The entry of an executable."""

from typing import Any

from stellate._build.library import system

from ..files import TextFile
from ..intrinsics import forget, is_instance, low_word, native
from .streams import File

_USUAL_RECURSION_LIMIT = 1000


def main(script: Any, generator: Any, numpy_generator: Any) -> None:
    """The runtime calls this again if an exception leaves the script.

    A handler around the script would make its mistakes look handled, and they would not be refused.
    """
    if native.process_has_failed():
        _judge_exception()
        return
    _set_up(system)
    generator.seed()
    if numpy_generator is not None:
        numpy_generator.__init__()
    script()


def _set_up(sys: Any) -> None:
    sys.argv = [native.process_argument(at) for at in range(native.process_argument_count())]
    sys.stdin = sys.__stdin__ = _standard_stream(forget(0), forget("<stdin>"))
    sys.stdout = sys.__stdout__ = _standard_stream(forget(1), forget("<stdout>"))
    sys.stderr = sys.__stderr__ = _standard_stream(forget(2), forget("<stderr>"))
    sys.__recursion_limit__ = forget(_USUAL_RECURSION_LIMIT)


def _standard_stream(number: int, name: str) -> Any:
    return TextFile(File(number, name, number == 0, number != 0))


def _judge_exception() -> None:
    try:
        native.process_raise_again()
    except SystemExit as request:
        _exit(request.code)
    except BaseException as error:
        native.process_describe(str(error))


def _exit(code: Any) -> None:
    if code is None:
        native.process_exit_with(0)
    elif is_instance(code, int):
        native.process_exit_with(low_word(code & 0xFF))
    else:
        native.stream_write(2, str(code) + "\n")
        native.process_exit_with(1)
