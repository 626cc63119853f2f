"""A review as the command line prints it."""

from collections.abc import Sequence
from typing import Any

from sendable.cli.facts_output import facts_data, facts_lines
from sendable.cli.shell import Shell, finding_line
from sendable.domain.records import Case, Outcome
from sendable.language.translate import tr
from sendable.workflows.case_view import CaseView, check_text
from sendable.workflows.desk import Desk


def report_view(shell: Shell, desk: Desk, view: CaseView) -> None:
    from sendable.workflows import wording
    from sendable.workflows.judge import judge_flags

    facts, policy = view.facts, desk.policy
    values = facts_data(view.case.key, facts)
    data: dict[str, Any] = {"id": view.case.key, "facts": values, "stage": view.stage, "status": view.case.status}
    lines = facts_lines(view.case.key, facts, policy, wording.status_names()[view.case.status])
    if view.item:
        from sendable.reconciliation.formatting import format_evidence

        data |= {"evidence": [f"{title}: {text}" for title, text in format_evidence(view.item)]}
        lines += ["", f"{tr('Evidence: not for the customer')}", *(f"  {line}" for line in data["evidence"])]
    if view.blind_answer is not None:
        data |= {"blind_answer": view.blind_answer, "draft": view.offered}
        lines += ["", f"{tr('Your blind answer')}:", view.blind_answer]
    if view.stage == "blind":
        lines += ["", tr("Write your own answer first. The draft stays hidden until then.")]
    elif view.asks_label:
        data["label_for"] = view.drafts[0].text
        question = tr("Does this draft claim anything that the facts don't support?")
        lines += ["", view.drafts[0].text, "", question, f"  sendable review label {view.case.key} yes|no|unsure"]
    elif view.outcome:
        data |= _outcome_data(view.outcome)
        lines += ["", wording.outcome_summary(view.outcome), view.outcome.text or view.outcome.note]
        lines += [] if view.outcome.model is None else [wording.drafter_summary(view.outcome.model)]
    else:
        data["drafts"] = []
        for draft in view.drafts:
            findings = check_text(desk, view, draft.text).findings
            about: dict[str, Any] = {
                "letter": draft.letter,
                "template": draft.is_template,
                "discarded": draft.discarded,
            }
            about |= {"text": draft.text, "findings": findings, "fallback": draft.origin == "fallback"}
            lines += ["", f"{wording.draft_title(draft)}: {wording.authorship(draft)}", draft.text]
            lines += map(finding_line, findings)
            if opinion := judge_flags.opinion_on(desk, view, draft.id):
                about["opinion"] = opinion._asdict()
                lines += [f"  {wording.opinion_summary(opinion)}"]
                lines += [f"  {wording.same_family_warning()}"] if opinion.same_family else []
            data["drafts"].append(about)
    shell.report(data, *lines)


def report_outcomes(shell: Shell, case: Case, outcomes: Sequence[Outcome]) -> None:
    from sendable.workflows import wording

    for outcome in outcomes:
        data = {"reviewer": outcome.reviewer, "blind_answer": outcome.blind_answer, "draft": outcome.draft}
        flags = {"notice": outcome.id == case.notice_id, "stale": outcome.facts_id != case.facts_id}
        lines = filter(None, [f"{outcome.reviewer}: {wording.outcome_summary(outcome)}", outcome.text, outcome.note])
        shell.report({**data, **_outcome_data(outcome), **flags}, *lines, "")


def _outcome_data(outcome: Outcome) -> dict[str, Any]:
    return {
        "outcome": outcome.kind,
        "approved_as": outcome.approved_as,
        "approved_text": outcome.text or None,
        "review_note": outcome.note or None,
        "model": outcome.model or None,
        "edit_rate": outcome.edit_rate,
        "blind_distance": outcome.blind_distance,
    }
