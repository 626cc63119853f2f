"""Where a case stands, given what people have decided on its current facts.

The answer depends only on the records, not on when each arrived, so merged workspaces agree.
"""

from collections.abc import Iterable
from typing import NamedTuple

from sendable.domain.records import OutcomeKind, Status


class Decision(NamedTuple):
    """A person's last outcome. Ids sort in the order in which things were done."""

    id: str
    kind: OutcomeKind
    by_lead: bool


class Pick(NamedTuple):
    id: str
    outcome_id: str


def standing(decisions: Iterable[Decision], pick: Pick | None, sent: bool) -> tuple[Status, str | None]:
    """Return the case's status, and the approval that is its notice."""
    held = sorted(decision for decision in decisions if decision.kind != "reopened")
    approvals = [decision.id for decision in held if decision.kind == "approved"]
    notice = approvals[0] if approvals else None
    if pick and pick.outcome_id in approvals:
        notice = pick.outcome_id
        held.append(Decision(pick.id, "approved", by_lead=True))
    # A lead's decision settles all before it. An escalation, or a lead's closing, holds the notice back.
    ruling = max((decision for decision in held if decision.by_lead), default=None)
    kinds = {decision.kind for decision in held if not ruling or decision.id >= ruling.id}
    if "escalated" in kinds:
        return "escalated", None
    if "approved" in kinds and not (ruling and ruling.kind == "closed"):
        return "sent" if sent else "approved", notice
    return "closed" if kinds else "open", None
