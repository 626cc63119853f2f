"""How far a measured figure may be from the true one. Every interval is at 95%.

`clusters` gives each value's cluster: repeats of one case, or uses of one pasted reply. None means that all differ.
"""

from collections.abc import Callable
from math import ceil, sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

Interval = tuple[float, float]

_Z_95 = 1.959964
# scipy has these, but takes longer to load than a report takes to work out.
_T_95 = (12.706205, 4.302653, 3.182446, 2.776445)


def wilson(successes: float, n: float) -> Interval:
    """Return the Wilson score interval of a rate."""
    centre = successes + _Z_95**2 / 2
    spread = _Z_95 * sqrt(max(0.0, successes * (n - successes) / n) + _Z_95**2 / 4)
    return max(0.0, (centre - spread) / (n + _Z_95**2)), min(1.0, (centre + spread) / (n + _Z_95**2))


def _numbered(clusters: ArrayLike | None, n: int) -> NDArray[np.intp]:
    """Number the clusters from 0, with no gaps."""
    if clusters is None:
        return np.arange(n)
    labels = np.asarray(clusters)
    if labels.dtype.kind == "i" and labels.size and labels.min() >= 0 and labels.max() < 20 * labels.size:
        # Small numbers need no sorting.
        return np.asarray(np.take(np.cumsum(np.bincount(labels) > 0) - 1, labels))
    return np.unique(labels, return_inverse=True)[1]


def student(freedom: int) -> float:
    """Return the 97.5% point of Student's t, from Fisher's expansion, which is within 0.001 past the table."""
    if freedom <= len(_T_95):
        return _T_95[freedom - 1]
    z = _Z_95
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def _variance_of_mean(values: NDArray[np.float64], groups: NDArray[np.intp]) -> tuple[float, int]:
    """Return the cluster-robust variance, and the number of clusters."""
    residuals = np.bincount(groups, values - values.mean())
    count = len(residuals)
    return float((residuals**2).sum()) / len(values) ** 2 * count / max(1, count - 1), count


def effective_size(passed: ArrayLike, clusters: ArrayLike | None = None) -> float:
    """Return how many independent cases would tell as much about the rate: between the clusters and the values."""
    values = np.asarray(passed, float)
    groups = _numbered(clusters, len(values))
    sizes = np.bincount(groups)
    # What the size would be if a cluster's values always went together.
    least = len(values) ** 2 / float((sizes**2).sum())
    variance, count = _variance_of_mean(values, groups)
    rate = float(values.mean())
    # A few clusters, or values that are all alike, can't show that the values in a cluster are independent.
    if variance < 1e-18 or least < 10 or count == len(values):
        return least
    return max(least, min(len(values), rate * (1 - rate) / variance))


def share_interval(passed: ArrayLike, clusters: ArrayLike | None = None) -> Interval:
    """Return Wilson's interval at the effective sample size. There must be at least one value."""
    n = effective_size(passed, clusters)
    return wilson(float(np.asarray(passed, float).mean()) * n, n)


def mean_interval(values: ArrayLike, clusters: ArrayLike | None = None) -> Interval | None:
    """Return Student's interval with a cluster-robust variance, or None with fewer than two clusters."""
    numbers = np.asarray(values, float)
    variance, count = _variance_of_mean(numbers, _numbered(clusters, len(numbers))) if len(numbers) else (0.0, 0)
    if count < 2:
        return None
    reach = student(count - 1) * sqrt(variance)
    return float(numbers.mean()) - reach, float(numbers.mean()) + reach


def median_interval(values: ArrayLike, clusters: ArrayLike | None = None) -> Interval | None:
    """Return the order statistics that bracket the median, at the effective sample size. None under six cases."""
    numbers = np.sort(unsorted := np.asarray(values, float))
    if len(numbers) < 6:
        return None
    middle = numbers[len(numbers) // 2]
    n = min(effective_size(side, clusters) for side in (unsorted < middle, unsorted <= middle))
    if n < 6:
        return None
    # The normal approximation to the binomial's 2.5% point, with a continuity correction.
    rank = max(1, int((n + 1 - _Z_95 * sqrt(n)) / 2))
    outside = int((rank - 1) * len(numbers) / n + 1e-9)
    return float(numbers[outside]), float(numbers[-1 - outside])


def bootstrap(
    statistic: Callable[[NDArray[np.intp]], float | None],
    clusters: ArrayLike,
    *,
    rounds: int = 1000,
    seed: int = 0,
) -> Interval | None:
    """Return the percentile interval from redrawing whole clusters. Pass `range(n)` if there are none.

    `statistic` is given how many times each value was drawn, to use as weights. It returns None where it is
    undefined; if that is so in over half of the rounds, or there is one cluster, there is no interval.
    """
    groups = _numbered(clusters, 0)
    count = int(groups.max(initial=0)) + 1
    if count < 2:
        return None
    random = np.random.default_rng(seed)
    drawn = (np.bincount(random.integers(count, size=count), minlength=count)[groups] for _ in range(rounds))
    results = [result for result in map(statistic, drawn) if result is not None and np.isfinite(result)]
    if len(results) < rounds / 2:
        return None
    low, high = np.quantile(results, [0.025, 0.975])
    return float(low), float(high)


def more_needed(value: float, interval: Interval, threshold: float, n: int) -> int | None:
    """Return about how many more cases would move the interval off the threshold, if the value held.

    An interval narrows with the root of n. None means that the value is too near the threshold to say.
    """
    gap = abs(value - threshold)
    reach = value - interval[0] if value > threshold else interval[1] - value
    if reach < gap:
        return 0
    if gap * 30 <= reach or gap == 0:
        return None
    more = max(1, ceil(n * (reach / gap) ** 2) - n)
    unit = 10 ** max(0, len(str(more)) - 2)
    return int(ceil(more / unit) * unit)
