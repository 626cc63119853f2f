"""What the checks say about a text. Spans count code points."""

from typing import Literal

from msgspec import Struct

Level = Literal["discard", "block", "warn"]
Mark = Literal["pass", "fail", "n/a"]


class Finding(Struct, frozen=True):
    check: str
    level: Level
    text: str
    """The words at fault: `text[start:end]`. Empty when the fault is something left out."""
    start: int
    end: int
    message: str
    """What is wrong and how to fix it, in the user's language."""
    fix: str | None = None
    """What to put in the span's place, when one click can mend it."""


class Support(Struct, frozen=True):
    """A figure in the text, and the name of the fact that supports it."""

    start: int
    end: int
    fact: str


class Report(Struct, frozen=True):
    findings: list[Finding]
    supported: list[Support]
    rubric: dict[str, Mark]
    bonuses: list[str]

    @property
    def blocking(self) -> list[Finding]:
        """The findings that a person must fix or waive before approving."""
        return [finding for finding in self.findings if finding.level != "warn"]

    @property
    def discards(self) -> bool:
        return any(finding.level == "discard" for finding in self.findings)

    @property
    def passed(self) -> int:
        return sum(mark == "pass" for mark in self.rubric.values())

    @property
    def applicable(self) -> int:
        return sum(mark != "n/a" for mark in self.rubric.values())

    @property
    def comparable(self) -> int:
        return self.passed + len(self.bonuses)
