"""Exceptions that the interpreter raises, handled in compiled code."""


class Recorder:
    def __init__(self):
        self.seen = []

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        if kind is not None:
            self.seen.append((kind.__name__, kind is FileNotFoundError, issubclass(kind, OSError)))
        return True


def load(path, recorder):
    with recorder:
        open(path).close()
    with recorder:
        raise KeyError(path)
    try:
        open(path).close()
    except (ValueError, OSError) as error:
        is_missing = isinstance(error, FileNotFoundError), isinstance(error, ValueError)
        return type(error).__name__, str(error), repr(error), error.errno, is_missing


def case_class_and_text_of_an_exception_from_the_interpreter():
    return load, ("no such folder/settings.txt", Recorder())
