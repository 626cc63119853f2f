"""Finding cases in the queue. It shows facts and statuses, never a draft."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sendable.domain.facts import facts_from
from sendable.domain.records import Case, QueueFilter, Status
from sendable.store import cases, queue, reviews
from sendable.workflows.desk import Desk


class QueueRow(NamedTuple):
    case: Case
    cause: str
    figure: str
    """The amount that matters most for the cause."""
    started: bool


def matching(desk: Desk, wanted: QueueFilter) -> list[int]:
    """Return the positions of the cases that match, in the order in which they were brought in."""
    return queue.positions(desk.workspace, wanted, desk.person.id)


def rows_at(desk: Desk, positions: Sequence[int]) -> dict[int, QueueRow]:
    policy = desk.policy
    found = cases.at_positions(desk.workspace, positions)
    started = queue.started(desk.workspace, desk.person.id, [case.id for case in found.values()])
    rows = {}
    for position, case in found.items():
        facts = facts_from(case.values, policy)
        name = facts.key_figure(policy)
        figure = facts.formatted(name) if name else ""
        rows[position] = QueueRow(case, str(policy.cause(facts.cause).label), figure, case.id in started)
    return rows


def counts(desk: Desk) -> Counter[Status]:
    return queue.counts(desk.workspace)


def position_of(desk: Desk, case_id: str) -> int | None:
    return queue.position_of(desk.workspace, case_id)


def last_worked_on(desk: Desk) -> int | None:
    """Return the position of the case that this person was last typing on."""
    return position_of(desk, reviews.last_worked_on(desk.workspace, desk.person.id) or "")
