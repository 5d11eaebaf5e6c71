"""`statistics`. Means and variances are exact and rounded once, for ints and floats."""

import math
from collections import Counter
from statistics import StatisticsError
from typing import Any

from .floats import as_float
from .integers import from_big
from .intrinsics import (
    PYTHON,
    check,
    float_to_bits,
    forget,
    is_instance,
    machine_ints,
    native,
    new_memory,
    store_private,
    unsupported,
)
from .math_sums import sumprod
from .support import index

MIRRORS = "statistics"

_SAMPLE_SIZE = 16


def mean(data: Any) -> Any:
    values = list(data)
    check(len(values) >= 1, StatisticsError, "mean requires at least one data point")
    return _moment(values, False, len(values))


def variance(data: Any, xbar: Any = None) -> Any:
    values = _deviations(data, xbar)
    check(len(values) >= 2, StatisticsError, "variance requires at least two data points")
    return _moment(values, xbar is None, len(values) - 1)


def pvariance(data: Any, mu: Any = None) -> Any:
    values = _deviations(data, mu)
    check(len(values) >= 1, StatisticsError, "pvariance requires at least one data point")
    return _moment(values, mu is None, len(values))


def stdev(data: Any, xbar: Any = None) -> Any:
    values = _deviations(data, xbar)
    check(len(values) >= 2, StatisticsError, "stdev requires at least two data points")
    return _root(values, xbar is None, len(values) - 1)


def pstdev(data: Any, mu: Any = None) -> Any:
    values = _deviations(data, mu)
    check(len(values) >= 1, StatisticsError, "pstdev requires at least one data point")
    return _root(values, mu is None, len(values))


def fmean(data: Any, weights: Any = None) -> Any:
    values = list(data)
    if weights is None:
        check(len(values) >= 1, StatisticsError, "fmean requires at least one data point")
        return math.fsum(values) / len(values)
    factors = list(weights)
    check(len(values) == len(factors), StatisticsError, "data and weights must be the same length")
    total, weight = _dot(values, factors), math.fsum(factors)
    check(weight != 0.0, StatisticsError, "sum of weights must be non-zero")
    return total / weight


def geometric_mean(data: Any) -> float:
    values = list(data)
    if PYTHON < (3, 13):
        message = "geometric mean requires a non-empty dataset containing positive numbers"
        check(len(values) >= 1 and not any(x <= 0 for x in values), StatisticsError, message)
    for value in values:
        if value < 0:
            raise StatisticsError("No negative inputs allowed", value)
    check(len(values) >= 1, StatisticsError, "Must have a non-empty dataset")
    total = math.fsum([math.log(value) for value in values if value != 0])
    if any(value == 0 for value in values):
        return 0.0 if total < math.inf else math.nan
    return math.exp(total / len(values))


def median(data: Any) -> Any:
    values = _ranked(data)
    middle = len(values) // 2
    return values[middle] if len(values) % 2 else (values[middle - 1] + values[middle]) / 2


def median_low(data: Any) -> Any:
    values = _ranked(data)
    return values[(len(values) - 1) // 2]


def median_high(data: Any) -> Any:
    values = _ranked(data)
    return values[len(values) // 2]


def mode(data: Any) -> Any:
    modes = multimode(data)
    check(len(modes) >= 1, StatisticsError, "no mode for empty data")
    return modes[0]


def multimode(data: Any) -> Any:
    counts = Counter(iter(data))
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if count == most]


def quantiles(data: Any, *, n: Any = 4, method: str = "exclusive") -> Any:
    check(n >= 1, StatisticsError, "n must be at least 1")
    values = sorted(data)
    length = len(values)
    if PYTHON >= (3, 13):
        check(length >= 1, StatisticsError, "must have at least one data point")
        if length == 1:
            return values * (n - 1)
    check(length >= 2, StatisticsError, "must have at least two data points")
    if method != "exclusive" and method != "inclusive":
        raise ValueError(f"Unknown method: {method!r}")
    cuts = []
    for cut in range(1, n):
        # The cut's place among the values, in units of 1 / n.
        place = cut * (length - 1) if method == "inclusive" else cut * (length + 1) - n
        below = min(max(place // n, 0), length - 2)
        share = place - below * n
        cuts.append((values[below] * (n - share) + values[below + 1] * share) / n)
    return cuts


def covariance(x: Any, y: Any, /) -> Any:
    message = "covariance requires that both inputs have same number of data points"
    check(len(x) == len(y), StatisticsError, message)
    check(len(x) >= 2, StatisticsError, "covariance requires at least two data points")
    return _dot(_centred(x), _centred(y)) / (len(x) - 1)


def _ranked(data: Any) -> Any:
    values = sorted(data)
    check(len(values) >= 1, StatisticsError, "no median for empty data")
    return values


def _centred(values: Any) -> Any:
    centre = math.fsum(values) / len(values)
    return [value - centre for value in values]


def _dot(left: Any, right: Any) -> Any:
    if PYTHON >= (3, 12):
        return sumprod(left, right)
    return math.fsum([x * y for x, y in zip(left, right, strict=True)])


def _deviations(data: Any, centre: Any) -> Any:
    """The values themselves, or their squared distances from a centre that was given."""
    if centre is None:
        return list(data)
    return [(value - centre) * (value - centre) for value in data]


def _moment(values: Any, spread: bool, divisor: int) -> Any:
    """The sum of the values, or that of their squared distances from their mean, over `divisor`."""
    # This has the result's type: the most specific among the values.
    one = _one_like(values[0])
    for value in values:
        one *= _one_like(value)
    samples, unbounded = _samples(values)
    request = (samples, len(values), forget(spread), divisor)
    if not is_instance(one, int):
        result = native.moment(*request) if unbounded == 0.0 else unbounded
        message = "integer division result too large for a float"
        check(unbounded != 0.0 or math.isfinite(result), OverflowError, message)
        return one * result
    if native.moment_is_whole(*request):
        return from_big(native.moment_whole(*request))
    return native.moment(*request)


def _root(values: Any, spread: bool, divisor: int) -> Any:
    samples, unbounded = _samples(values)
    if PYTHON >= (3, 14):
        check(unbounded == 0.0, ValueError, "inf or nan encountered in data")
    check(unbounded == 0.0, AttributeError, "'float' object has no attribute 'numerator'")
    root = native.moment_root(samples, len(values), spread, divisor)
    check(root < math.inf, OverflowError, "integer division result too large for a float")
    return root


def _one_like(value: Any) -> Any:
    return type(value)(1.0) if is_instance(value, float) else 1


@machine_ints
def _samples(values: Any) -> tuple[Any, float]:
    """The values as the runtime takes them, and the sum of those that are not finite."""
    samples = new_memory(_SAMPLE_SIZE * len(values))
    unbounded = 0.0
    for position, value in enumerate(values):
        at = _SAMPLE_SIZE * position
        if is_instance(value, int):
            store_private("i64", samples, at + 8, index(value))
        elif not is_instance(value, float):
            unsupported("exact statistics take ints and floats, not `{}`", value)
        elif math.isfinite(value):
            store_private("i64", samples, at, 1)
            store_private("i64", samples, at + 8, float_to_bits(as_float(value)))
        else:
            unbounded += as_float(value)
    return samples, unbounded
