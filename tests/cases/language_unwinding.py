"""The ways out of `try`, `with` and loops."""

# ruff: noqa: B012


def exits(log):
    def leave(how):
        value = 1
        for i in range(2):
            try:
                try:
                    if how == 0:
                        continue
                    if how == 1:
                        break
                    if how == 2:
                        return value
                    value //= how - 3
                finally:
                    value += 10
                    log.append(("inner", how, i))
            except ZeroDivisionError:
                log.append(("caught", how, i))
            else:
                log.append(("else", how, i))
            finally:
                log.append(("outer", how, i))
        else:
            value = -value
        return value

    return [leave(how) for how in range(5)]


def case_finally_on_every_way_out():
    return exits, ([],)


def overridden(n):
    def swallow():
        try:
            return 1 // n
        finally:
            return "finally wins"

    count = 0
    while count < 3:
        try:
            raise ValueError(count)
        finally:
            count += 1
            continue
    else:
        count *= 2
    return swallow(), count


def case_finally_overrides_an_exception():
    return overridden, (0,)


def reraised(log):
    try:
        try:
            raise KeyError("first")
        except KeyError:
            try:
                raise ValueError("second")
            except ValueError as error:
                log.append(str(error))
            raise
    except LookupError as error:
        log.append(repr(error))
        try:
            raise RuntimeError from error
        except RuntimeError as wrapped:
            log.append(repr(wrapped.__cause__))
        assert not log, f"{len(log)} entries"


def case_bare_raise_cause_and_assert():
    return reraised, ([],)


class Guard:
    def __init__(self, name, log, swallows):
        self.name, self.log, self.swallows = name, log, swallows

    def __enter__(self):
        self.log.append(f"enter {self.name}")
        return self.name, len(self.log)

    def __exit__(self, kind, error, trace):
        self.log.append(f"exit {self.name} {kind is ZeroDivisionError} {error} {trace is None}")
        return self.swallows


def guarded(log, zero):
    with Guard("a", log, True) as (name, depth), Guard(name + "b", log, False):
        log.append(str(depth // zero))
    with Guard("c", log, True):
        pass
    with Guard("d", log, False):
        raise ValueError("escapes")


def case_with_sees_and_swallows_exceptions():
    return guarded, ([], 0)
