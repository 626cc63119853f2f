"""Every finished review's figures in memory, and choosing among them."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Literal, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from sendable.domain.errors import BadInputError, not_one_of
from sendable.domain.progress import Progress, unwatched
from sendable.domain.trials import Blindness, Trial
from sendable.language.text import fold
from sendable.language.translate import tr
from sendable.store import figures
from sendable.workflows.desk import Desk
from sendable.workflows.door.figures import catch_up

Numbers = NDArray[np.float64]
Mask = NDArray[np.bool_]
# `first` is the blind reviews that were their reviewer's first of that cause.
Counted = Literal["blind", "first", "not_blind", "pasted"]
NAMED_FILTERS = ("cause", "lang", "model", "reviewer")
_MEASURED_AT_ONCE = 200


class Scope(NamedTuple):
    since: date | None = None
    until: date | None = None
    cause: str | None = None
    lang: str | None = None
    model: str | None = None
    reviewer: str | None = None
    counted: Counted = "blind"


class Trials:
    """Some of the trials. `trials["edit_rate"]` is a field of each, as `Trial` names them."""

    def __init__(self, columns: dict[str, Numbers], names: dict[int, str], rows: NDArray[np.intp]) -> None:
        self._columns, self.names, self._rows = columns, names, rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, field: str) -> Numbers:
        return self._columns[field][self._rows]

    def where(self, chosen: Mask | NDArray[np.intp] | slice) -> Trials:
        return Trials(self._columns, self.names, self._rows[chosen])

    def having(self, field: str) -> Trials:
        return self.where(~np.isnan(self[field]))

    def reviews(self) -> Trials:
        """Keep one trial of each review: the first, whose draft the reviewer worked on if it is here."""
        return self.where(np.diff(self["review"], prepend=0) != 0)

    def numbers(self) -> list[int]:
        return [*self.reviews()["review"].astype(int).tolist()]

    def is_named(self, field: str, name: str) -> Mask:
        # One person may have been spelled in two ways on two machines.
        same = fold if field == "reviewer" else str
        return np.isin(self[field], [number for number, it in self.names.items() if same(it) == same(name)])

    def distinct(self, field: str) -> list[str]:
        return sorted(self.names[int(number)] for number in np.unique(self.having(field)[field]))

    def split(self, keys: Numbers) -> Iterator[tuple[float, Trials]]:
        """Yield the trials of each key, in the keys' order."""
        order = np.argsort(keys, kind="stable")
        order = order[~np.isnan(keys[order])]
        for rows in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(order) else ():
            yield float(keys[rows[0]]), self.where(rows)

    def by(self, field: str) -> dict[str, Trials]:
        return dict(sorted((self.names[int(number)], part) for number, part in self.split(self[field])))

    def by_listed(self, field: str) -> dict[str, Trials]:
        """Return the trials whose list has each word, commonest first."""
        values, lists = self[field], dict[str, list[float]]()
        for number in np.unique(values[~np.isnan(values)]):
            for word in msgspec.json.decode(self.names[int(number)]):
                lists.setdefault(word, []).append(number)
        found = {word: self.where(np.isin(values, numbers)) for word, numbers in lists.items()}
        return dict(sorted(found.items(), key=lambda item: (-len(item[1]), item[0])))

    def filtered(self, scope: Scope) -> Trials:
        """Apply the scope's dates and names, whether or not the reviews were blind."""
        if scope.since and scope.until and scope.since > scope.until:
            raise BadInputError(tr("The first day is after the last."))
        chosen = np.ones(len(self), bool)
        if scope.since:
            chosen &= self["at"] >= start_of(scope.since)
        if scope.until:
            chosen &= self["at"] < start_of(min(scope.until, date(2999, 1, 1)) + timedelta(1))
        for field in NAMED_FILTERS:
            if (name := getattr(scope, field)) is not None:
                chosen &= self.is_named(field, name)
        return self.where(chosen)

    def counted(self, counted: Counted) -> Trials:
        if counted == "first":
            return self.where((self["blindness"] == Blindness.BLIND) & (self["seen_of_cause"] == 0))
        return self.where(self["blindness"] == Blindness[counted.upper()])


class Figures(NamedTuple):
    trials: Trials
    answer_pairs: Numbers
    """Rows of two reviews' numbers and the distance between their blind answers."""
    rulings: list[tuple[int, str]]


def is_behind(desk: Desk) -> bool:
    """Say whether loading will take a while, because many reviews came by a merge or from an older format."""
    return figures.count_unmeasured(desk.workspace) > _MEASURED_AT_ONCE


def load_figures(desk: Desk, progress: Progress = unwatched) -> Figures:
    """Return the figures of everyone's reviews, to a lead. They show no draft, so this is no exposure."""
    desk.require_lead()
    workspace = desk.workspace
    catch_up(desk, progress)
    table = np.frombuffer(figures.packed_trials(workspace)).reshape(-1, len(Trial._fields))
    columns = dict(zip(Trial._fields, table.T.copy(), strict=True))
    columns["cluster"] = np.unique(columns["cluster"], return_inverse=True)[1].astype(float)
    pairs = np.array(figures.answer_pairs(workspace), float).reshape(-1, 3)
    return Figures(Trials(columns, figures.names(workspace), np.arange(len(table))), pairs, figures.rulings(workspace))


def known_scope(desk: Desk, figures: Figures, scope: Scope) -> Scope:
    """Return the scope with its names as they are stored. A misspelt one must not pass for an empty report."""
    for field in ("cause", "model", "reviewer"):
        name, known = getattr(scope, field), figures.trials.distinct(field)
        if field == "cause":
            known = sorted({*known, *desk.policy.causes})
        if name is not None and name not in known:
            spelled = next((it for it in known if fold(it) == fold(name.strip())), None)
            if spelled is None:
                raise BadInputError(not_one_of(name, known))
            scope = scope._replace(**{field: spelled})  # type: ignore[arg-type]
    return scope


def start_of(day: date) -> float:
    """Return when the day begins on this computer's clock."""
    return datetime.combine(max(day, date(1971, 1, 1)), time()).timestamp()


def day_of(moment: float) -> date:
    return date.fromtimestamp(moment)
