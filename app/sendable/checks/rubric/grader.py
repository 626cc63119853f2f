"""Grading one notice: every item, then the bonuses."""

from collections.abc import Callable, Sequence
from typing import get_args

from sendable.checks.rubric.claims import Recipes
from sendable.checks.rubric.explains import COMMON_CLAIMS, explains
from sendable.checks.rubric.key_facts import key_facts
from sendable.checks.rubric.outcomes import assurance, impact, promises
from sendable.checks.rubric.reading import Figure, Reader
from sendable.checks.rubric.register import register
from sendable.checks.rubric.roles import roles
from sendable.checks.rubric.verdict import Paper, Verdict
from sendable.domain.facts import Facts
from sendable.domain.findings import Finding, Mark
from sendable.domain.policy import Policy
from sendable.domain.rubric_rules import Use
from sendable.language.translate import Lang

ITEMS: dict[str, Callable[[Paper], Verdict]] = {
    "key_facts": key_facts,
    "roles": roles,
    "explains": explains,
    "impact": impact,
    "assurance": assurance,
    "register": register,
}


class Rubric:
    """Built once for a policy. Each language's words are prepared when its first notice comes."""

    def __init__(self, policy: Policy) -> None:
        claims = policy.rubric.claims
        self._policy = policy
        self._readers: dict[Lang, Reader] = {}
        self._recipes = Recipes({name: claim.when for name, claim in claims.items()} | COMMON_CLAIMS)
        self._claims = {
            use: {name: claim for name, claim in claims.items() if use in claim.counts_as} for use in get_args(Use)
        }
        self._schedule = [name for name, field in policy.fields.items() if field.audience == "schedule"]

    def grade(
        self, text: str, facts: Facts, figures: Sequence[Figure]
    ) -> tuple[dict[str, Mark], list[Finding], list[str]]:
        """Return each item's mark, a warning for each fault, and the bonuses earned."""
        policy = self._policy
        cause = facts.cause if facts.cause in policy.causes else policy.default_cause
        notice = self._reader(facts.lang).read(text, figures)
        paper = Paper(notice, facts, policy, cause, policy.causes[cause].confirmed, self._claims)
        marks: dict[str, Mark] = {}
        findings = []
        for item, judge in ITEMS.items():
            faults = judge(paper)
            marks[item] = "n/a" if faults is None else "fail" if faults else "pass"
            for fault in faults or ():
                start, end = fault.span
                findings.append(Finding(item, "warn", text[start:end], start, end, fault.message))
        return marks, findings, promises(paper) + self._discretion(paper)

    def _discretion(self, paper: Paper) -> list[str]:
        schedule = [name for name in self._schedule if name in paper.facts.by_name]
        return ["no_internal_schedule"] if schedule and not any(_reveals(paper, name) for name in schedule) else []

    def _reader(self, lang: Lang) -> Reader:
        if lang not in self._readers:
            self._readers[lang] = Reader(self._policy.rubric, self._recipes, lang)
        return self._readers[lang]


def _reveals(paper: Paper, name: str) -> bool:
    """A figure that a customer's fact supports too, such as a payment date on the same day, reveals nothing."""
    by_name = paper.facts.by_name
    for figure in paper.notice.figures:
        if name in figure.facts and not any(
            by_name[other].audience == "customer" and by_name[other].kind != "note" for other in figure.facts
        ):
            return True
    return False
