"""`roles`: every true figure is used for what it is."""

from sendable.checks.rubric.attachment import Attachment
from sendable.checks.rubric.reading import Figure
from sendable.checks.rubric.verdict import Fault, Paper, Verdict
from sendable.domain.rubric_rules import Role
from sendable.language.translate import tr


def roles(paper: Paper) -> Verdict:
    if not paper.policy.rubric.roles:
        return None
    notice = paper.notice
    attachments = [attachment for _, sentence in notice.sentences for attachment in sentence.attachments]
    faults = []
    for figure, attachment in zip(notice.figures, attachments, strict=True):
        if not (attachment.names or attachment.predicate):
            continue
        # Nobody vouches for a note, so a figure that only it supports has no role to keep.
        owners = [name for name in figure.facts if paper.facts.by_name[name].kind != "note"]
        if owners and (role := _wrong_role(paper, figure, attachment)):
            message = tr(
                "“{figure}” is used as {role}, but in this case it is: {label}. Correct the figure or the wording.",
                figure=notice.text[figure.start : figure.end],
                role=str(role.about),
                label=" / ".join(map(paper.policy.label_of, owners)),
            )
            faults.append(Fault(message, (figure.start, figure.end)))
    return faults


def _wrong_role(paper: Paper, figure: Figure, attachment: Attachment) -> Role | None:
    rightly_called, wrong = False, None
    for name in filter(None, (*attachment.names, attachment.predicate)):
        role = paper.policy.rubric.roles[name]
        bearers = _bearers(paper, role)
        if any(fact in figure.facts for fact in bearers):
            # `A fee of $120 was charged` is wrong, though $120 was charged.
            rightly_called |= name in attachment.names or not (wrong and wrong.exclusive)
        # A role that no field fills may be supposed (`if you overpaid, we will refund $3`), or be another column's.
        elif bearers or (attachment.asserted and all(fact in paper.policy.fields for fact in figure.facts)):
            if role.exclusive and name == attachment.predicate:
                return role
            wrong = wrong or role
    return None if rightly_called else wrong


def _bearers(paper: Paper, role: Role) -> list[str]:
    """Return the case's facts that may be given the role."""
    present = paper.facts.by_name
    if bearers := [name for name in role.facts if name in present]:
        return bearers
    if role.otherwise_for and paper.cause not in role.otherwise_for:
        return []
    return [name for name in role.otherwise if name in present]
