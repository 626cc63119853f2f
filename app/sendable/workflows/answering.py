"""The steps before the editing: typing, the blind answer, and the opinion on the draft."""

from sendable.domain.errors import BadInputError, RefusedError
from sendable.domain.limits import MAX_TEXT
from sendable.domain.records import Case, Stage, Work
from sendable.language.text import clean, fold
from sendable.language.translate import tr
from sendable.store import cases, reviews
from sendable.workflows import door
from sendable.workflows.case_view import CaseView, asks_label, current_case, open_case, reveal_new_drafts, stage_of
from sendable.workflows.desk import Desk

_FEWEST_LETTERS = 10
_FEWEST_DIFFERENT_LETTERS = 7


def save_work(desk: Desk, case_id: str, stage: Stage, work: Work) -> None:
    """Keep what is being typed, unless the step that it was typed for has been finished in another window."""
    with desk.transaction() as person:
        if stage_of(desk, cases.get(desk.workspace, case_id)) != stage:
            return
        if stage == "blind" and not (work.text or "").strip():
            reviews.drop_work(desk.workspace, case_id, person.id)
        else:
            reviews.save_work(desk.workspace, case_id, person.id, work)


def submit_blind(desk: Desk, seen: Case, work: Work) -> CaseView:
    """Fix this person's own answer for good, and reveal the drafts."""
    workspace = desk.workspace
    with desk.transaction() as person:
        case = current_case(desk, seen, "blind")
        text = whole_notice(work.text or "")
        cause = case.values["cause"]
        workspace.append(
            "blind_answers",
            case_id=case.id,
            person_id=person.id,
            facts_id=case.facts_id,
            text_id=workspace.add_text(case.id, text),
            is_blind=not reviews.is_exposed(workspace, case.id, person.id),
            # An answer on the command line has no measured time, and nobody knows how it was written.
            seconds=round(work.seconds, 1) or None,
            pasted_share=min(1, work.pasted / len(text)) if work.seconds else None,
            cause=cause,
            cause_stood=cause == cases.last_imports(workspace, [case.id])[case.id].values["cause"],
            seen_of_cause=reviews.answered_of_cause(workspace, person.id, cause),
        )
        reviews.save_work(workspace, case.id, person.id, Work())
        return open_case(desk, case.id)


def give_label(desk: Desk, seen: Case, unsupported: bool | None) -> CaseView:
    """Record whether the first draft claims something that the facts don't support. None is "not sure"."""
    with desk.transaction():
        case = current_case(desk, seen, "revealed")
        reveal_new_drafts(desk, case)
        opened = door.Opened(desk, case.id)
        if not asks_label(desk, case.id, opened.answer.id):
            raise RefusedError(tr("No opinion is asked for on this case."))
        first = opened.showings(case.facts_id)[0]
        desk.workspace.append("labels", answer_id=opened.answer.id, draft_id=first.draft_id, unsupported=unsupported)
    return open_case(desk, case.id)


def past_the_label(desk: Desk, seen: Case) -> CaseView:
    """Return the view for a step that shows findings. An opinion not given by now can't be given later."""
    view = open_case(desk, current_case(desk, seen, "revealed").id)
    return give_label(desk, seen, None) if view.asks_label else view


def within_limit(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise BadInputError(tr("The text is over the limit of {limit:,} characters.", limit=MAX_TEXT))
    return clean(text)


def whole_notice(text: str) -> str:
    """Return the text, or refuse one that is empty or only a token."""
    text = within_limit(text)
    # Loose jamo, as in ㅇㅇ or ㅋㅋ, are no letters of a word.
    letters = [letter for letter in fold(text) if letter.isalpha() and not "ᄀ" <= letter <= "ᇿ"]
    if len(letters) < _FEWEST_LETTERS or len(set(letters)) < _FEWEST_DIFFERENT_LETTERS or len(set(text.split())) < 2:
        raise BadInputError(tr("Write at least one whole sentence, as you would to the customer."))
    return text
