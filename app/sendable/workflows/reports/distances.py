"""Edit rates in anyone's file of drafts and edited texts."""

import numpy as np
from msgspec import Struct

from sendable.files.named_columns import TableReader, read_columns, text
from sendable.language.text import distance
from sendable.stats.intervals import Interval, mean_interval, median_interval


class Distances(Struct):
    n: int
    mean: float
    median: float
    interval: Interval | None
    """Of the mean."""
    median_interval: Interval | None
    empty: int
    """How many rows lack one of the two texts."""


def distances_in(read_table: TableReader) -> Distances:
    # An empty cell is a text too: a draft that was deleted whole, or one that never came.
    found = read_columns(read_table, text("draft", empty=True), text("edited", empty=True))
    rates = np.array([distance(a or "", b or "") for a, b in zip(found["draft"], found["edited"], strict=True)])
    interval = mean_interval(rates)
    interval = interval and (max(0.0, interval[0]), min(1.0, interval[1]))
    empty = sum(bool(a) != bool(b) for a, b in zip(found["draft"], found["edited"], strict=True))
    return Distances(len(rates), float(rates.mean()), float(np.median(rates)), interval, median_interval(rates), empty)
