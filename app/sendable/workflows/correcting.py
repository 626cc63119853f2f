"""A reviewer's changes to the facts. Each makes a new version."""

from sendable.domain.errors import BadInputError, not_one_of
from sendable.domain.policy import CONTEXT
from sendable.domain.records import Case
from sendable.language.text import keyword
from sendable.language.translate import tr
from sendable.store import cases, reviews
from sendable.workflows import door
from sendable.workflows.answering import within_limit
from sendable.workflows.case_view import CaseView, current_case, open_case, record_showings
from sendable.workflows.desk import Desk, tidy_name


def correct_cause(desk: Desk, seen: Case, cause: str) -> CaseView:
    """Correct the cause, before the blind answer. Drafts written for the old cause become stale."""
    policy = desk.policy
    if cause not in policy.causes:
        raise BadInputError(not_one_of(cause, policy.causes))
    with desk.transaction() as person:
        case = current_case(desk, seen, "blind")
        if cause != case.values["cause"]:
            version = cases.NewFacts(case.id, case.key, case.source, case.values | {"cause": cause})
            cases.add_facts(desk.workspace, [version], policy, by_id=person.id, origin="cause")
    return open_case(desk, case.id)


def add_fact(desk: Desk, seen: Case, name: str, value: str, source: str) -> CaseView:
    """Add something true that the file lacked, with where it was learnt. The review goes on with its drafts."""
    workspace, policy = desk.workspace, desk.policy
    name, value, source = tidy_name(name), within_limit(value), within_limit(source)
    if not value or not source:
        raise BadInputError(tr("A fact needs its value, and where you learnt it."))
    with desk.transaction() as person:
        case = current_case(desk, seen, "revealed")
        if keyword(name) in map(keyword, (*CONTEXT, *policy.fields, *policy.house, *case.values)):
            raise BadInputError(tr("There is already a fact called “{name}”. Choose another name.", name=name))
        shown = reviews.shown_draft_ids(workspace, door.Opened(desk, case.id).answer.id, case.facts_id)
        version = cases.NewFacts(case.id, case.key, case.source, case.values | {name: value})
        cases.add_facts(workspace, [version], policy, by_id=person.id, origin="added", note=source)
        record_showings(desk, cases.get(workspace, case.id), shown)
    return open_case(desk, case.id)
