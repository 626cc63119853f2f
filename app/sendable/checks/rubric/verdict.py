"""What an item is given, and what it answers."""

from msgspec import Struct

from sendable.checks.rubric.claims import is_true_of
from sendable.checks.rubric.clauses import Mood
from sendable.checks.rubric.reading import Notice, Said
from sendable.domain.facts import Facts
from sendable.domain.policy import Policy
from sendable.domain.rubric_rules import Claim, Use


class Fault(Struct, frozen=True):
    message: str
    span: tuple[int, int] = (0, 0)
    """Empty for something left out."""


# No faults is a pass, and None is an item that doesn't apply.
Verdict = list[Fault] | None


class Paper(Struct, frozen=True):
    """A notice to be graded, with its case."""

    notice: Notice
    facts: Facts
    policy: Policy
    cause: str
    confirmed: bool
    claims: dict[Use, dict[str, Claim]]

    def saying(self, use: Use, up_to: Mood) -> list[tuple[Claim, Said]]:
        """Return the claims of this use that the notice makes at least this surely."""
        claims = self.claims[use]
        return [
            (claims[said.claim], said)
            for said in self.notice.said
            if said.claim in claims and said.clause.mood <= up_to
        ]

    def holds(self, claim: Claim) -> bool:
        return is_true_of(claim, self.cause, self.facts)

    def fault_at(self, said: Said, message: str) -> Fault:
        return Fault(message, self.notice.span(said.offset, said.clause.start, said.clause.end))
