"""The `numbers` check: every figure must be supported by a fact of its kind."""

from collections.abc import Iterable

from msgspec import Struct

from sendable.checks.nearest import as_stated, nearest
from sendable.checks.support import Known, known_from, shown_by, supporters
from sendable.domain.facts import Facts, split_identifiers
from sendable.domain.findings import Finding
from sendable.domain.policy import Policy
from sendable.language.figures import Figure, read_figures
from sendable.language.plain import Cover, occurrences
from sendable.language.translate import tr


class TiedFigure(Struct, frozen=True):
    start: int
    end: int
    kind: str
    """money, date, weekdays, time, duration, deadline, percent, identifier, phone, count or bare."""
    facts: tuple[str, ...]
    """The names of all the facts that support it, in the case's order."""
    figure: Figure


def tie_figures(text: str, facts: Facts) -> list[TiedFigure]:
    """Return the text's figures in order, each with the facts that support it."""
    figures = read_figures(text)
    if not figures:
        return []
    known = known_from(facts)
    tied = [TiedFigure(found.start, found.end, found.kind, supporters(found, known), found) for found in figures]
    return tied if all(figure.facts for figure in tied) else _with_quoted_values(text, facts, tied)


def number_findings(text: str, unsupported: Iterable[TiedFigure], facts: Facts, policy: Policy) -> list[Finding]:
    known = known_from(facts)
    noted = [item for fact in facts.by_name.values() if fact.kind == "note" for item in shown_by(fact, facts.currency)]
    return [_finding(text, tied, facts, policy, known, noted) for tied in unsupported]


def _with_quoted_values(text: str, facts: Facts, tied: list[TiedFigure]) -> list[TiedFigure]:
    """Mend what was misread inside a value that the text quotes: an order number with spaces, a customer named May."""
    for fact in facts.by_name.values():
        if fact.kind == "name":
            names = Cover(span for part in (fact.value, *fact.value.split()) for span in occurrences(text, part))
            tied = [figure for figure in tied if figure.facts or not names.holds(figure.start, figure.end)]
        elif fact.kind in ("identifier", "phone"):
            whole = Cover(span for part in split_identifiers(fact.value) for span in occurrences(text, part))
            tied = [
                TiedFigure(figure.start, figure.end, fact.kind, (fact.name,), figure.figure)
                if not figure.facts and whole.holds(figure.start, figure.end)
                else figure
                for figure in tied
            ]
    return tied


def _finding(
    text: str, tied: TiedFigure, facts: Facts, policy: Policy, known: list[Known], noted: list[Known]
) -> Finding:
    said = text[tied.start : tied.end]
    if supporters(tied.figure, noted):
        message = tr(
            "Only the note gives “{figure}”, and nobody has verified it. Confirm it or remove it.", figure=said
        )
        return Finding("numbers", "warn", said, tied.start, tied.end, message)
    fix = None
    if closest := nearest(tied.figure.readings[0], known):
        fix = as_stated(closest, facts)
        message = tr(
            "“{figure}” is not in the facts. The nearest is {value} ({label}). Correct it, or add it as a fact.",
            figure=said,
            value=fix,
            label=policy.label_of(closest.fact.name),
        )
    elif tied.kind in ("duration", "deadline"):
        message = tr("No fact backs the timing “{figure}”. Remove it, or add it as a fact.", figure=said)
    else:
        message = tr("“{figure}” is not in the facts. Remove it, or add it as a fact.", figure=said)
    return Finding("numbers", "discard", said, tied.start, tied.end, message, fix)
