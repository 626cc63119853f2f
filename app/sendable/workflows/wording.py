"""Stored codes in the user's words, for the window, the command line and the workbook alike."""

from pathlib import Path

from sendable.domain.findings import Report
from sendable.domain.models import failure_message
from sendable.domain.opinions import ShownOpinion
from sendable.domain.policy import Policy
from sendable.domain.records import CLIPBOARD, OUTPUT, Brought, Outcome, Outgoing
from sendable.files.table import format_row_list
from sendable.language.translate import tr, trn
from sendable.prompts.template import TEMPLATE_MODEL
from sendable.workflows.case_view import CaseView, ShownDraft


def status_names() -> dict[str, str]:
    return {
        "open": tr("To review"),
        "approved": tr("Approved"),
        "sent": tr("Sent"),
        "escalated": tr("Escalated"),
        "closed": tr("Closed"),
        "resolved": tr("Resolved"),
    }


def outcome_names() -> dict[str, str]:
    return status_names() | {
        "as_is": tr("As is"),
        "edited": tr("Edited"),
        "rewritten": tr("Rewritten"),
        "own_answer": tr("Own answer"),
    }


def check_names() -> dict[str, str]:
    return {
        "numbers": tr("Figures"),
        "terms": tr("Internal words"),
        "placeholders": tr("Blanks"),
        "key_facts": tr("Key facts"),
        "roles": tr("Figures' roles"),
        "explains": tr("Explanation"),
        "impact": tr("Effect on the customer"),
        "assurance": tr("Unfounded claims"),
        "register": tr("Tone and length"),
    }


def copy_names() -> dict[str, str]:
    return {
        "prompt": tr("Prompt"),
        "wording": tr("Draft with placeholders"),
        "text": tr("Text before approval"),
        "notice": tr("Approved text"),
        "request": tr("Request quoting a draft"),
        "sealed": tr("Request on a held-out case"),
    }


def destination_name(destination: str) -> str:
    return {CLIPBOARD: tr("Clipboard"), OUTPUT: tr("Standard output")}.get(destination, destination)


def outside_warning(outgoing: Outgoing, view: CaseView, policy: Policy) -> str:
    """Say what of the customer's is in a text that is about to leave."""
    if outgoing.real_fields:
        values = ", ".join(f"{policy.label_of(name)} {view.facts.formatted(name)}" for name in outgoing.real_fields)
        return tr("It holds these real values: {values}", values=values)
    if outgoing.has_values:
        return tr("It wasn't written with placeholders, so it counts as this customer's real data.")
    return tr("It holds placeholders only, and none of this customer's data.")


def brought_summary(brought: Brought) -> str:
    others = [
        (brought.updated, tr("{n:,} changed", n=brought.updated)),
        (brought.unchanged, tr("{n:,} already here", n=brought.unchanged)),
        (brought.drafts, trn("{n} new draft", "{n} new drafts", brought.drafts)),
    ]
    return " · ".join([trn("{n} new case", "{n} new cases", brought.added), *(text for n, text in others if n)])


def format_warnings(warnings: list[str], max_count: int = 3) -> str:
    """Return a file's first `max_count` warnings, one on each line, and how many more there are."""
    lines = warnings[:max_count]
    if len(warnings) > max_count:
        lines.append(tr("More warnings: {n:,}", n=len(warnings) - max_count))
    return "\n".join(lines)


def set_aside_summary(rows: list[str]) -> str:
    return tr("Left out as totals, units or footnotes: row {rows}", rows=format_row_list(rows))


def export_summary(file: Path, rows: int, *, notices: bool) -> str:
    if not notices:
        return trn("Saved {n} review to {file}.", "Saved {n} reviews to {file}.", rows, file=file)
    if not rows:
        return tr("No approved notice is waiting, so no file was written.")
    return trn(
        "Saved {n} notice to {file}, and marked it sent.",
        "Saved {n} notices to {file}, and marked them sent.",
        rows,
        file=file,
    )


def outcome_summary(outcome: Outcome) -> str:
    """Say in a line what became of the draft."""
    names = outcome_names()
    parts = [names[outcome.kind]]
    if outcome.approved_as:
        parts.append(names[outcome.approved_as])
    if outcome.edit_rate is not None:
        parts.append(tr("Edit rate {rate:.1%}", rate=outcome.edit_rate))
    if outcome.blind_distance is not None:
        parts.append(tr("Blind distance {rate:.1%}", rate=outcome.blind_distance))
    return " · ".join(parts)


def rubric_summary(report: Report) -> str:
    return tr("Rubric {passed} of {total}", passed=report.passed, total=report.applicable)


def drafter_summary(model: str) -> str:
    if model == TEMPLATE_MODEL:
        return tr("The draft was the built-in template, not a model's.")
    return tr("The draft was written by {model}.", model=model) if model else tr("The draft's model was not named.")


def authorship(draft: ShownDraft) -> str:
    """Say what may be said of a draft's author before the outcome."""
    if draft.origin == "fallback":
        return tr("The model gave no usable draft.")
    if draft.is_template:
        return tr("No model wrote this.")
    return "" if draft.origin == "paste" else tr("Its model is named afterwards.")


def opinion_summary(opinion: ShownOpinion) -> str:
    if opinion.unsupported is None:
        return f"{tr('The judge gave no usable verdict.')} {failure_message(opinion.failure or 'unreadable')}"
    if opinion.unsupported:
        return tr("The judge doubts “{claim}”: {reason}", claim=opinion.claim, reason=opinion.reason)
    return tr("The judge found no unsupported claim in the draft.")


def draft_title(draft: ShownDraft) -> str:
    title = tr("Template draft") if draft.is_template else tr("Draft {letter}", letter=draft.letter)
    title = tr("{draft} (pasted)", draft=title) if draft.origin == "paste" else title
    return tr("{draft} (discarded)", draft=title) if draft.discarded else title


def same_family_warning() -> str:
    return tr("The judge is of the drafter's own family, so it tends to miss the same faults.")
