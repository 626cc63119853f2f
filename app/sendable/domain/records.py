"""The records that workflows pass between the store and the faces."""

from typing import Literal

from msgspec import Struct

from sendable.domain.findings import Level, Mark, Report

# Where a case stands for the whole workspace. `resolved`: a later file made its two sides agree.
Status = Literal["open", "approved", "sent", "escalated", "closed", "resolved"]
# Where a case stands for one person.
Stage = Literal["blind", "revealed", "done"]
OutcomeKind = Literal["approved", "escalated", "closed", "reopened"]
ApprovedAs = Literal["as_is", "edited", "rewritten", "own_answer"]
# Where a draft came from. resources/schema/2/models.sql describes the last four.
Origin = Literal["import", "template", "paste", "model", "discarded", "set_aside", "fallback"]
# Why a lead is shown drafts without having answered blind.
Exposure = Literal["export", "look", "sending", "log", "report", "eval", "judge", "arena"]
# What was let out: a prompt, a draft with its placeholders, any other text before approval, or the approved notice.
# A `request` to a model quotes a draft. A `sealed` one is about a held-out case, and is shown to nobody.
CopyKind = Literal["prompt", "wording", "text", "notice", "request", "sealed"]

# Where a text goes, unless to a file.
CLIPBOARD, OUTPUT = "clipboard", "output"

PACKET_SUFFIX = ".sendable-packet"

AS_IS_BELOW = 0.05
REWRITTEN_FROM = 0.5


class Person(Struct, frozen=True):
    id: str
    name: str
    is_lead: bool


class Case(Struct, frozen=True):
    """A case with its current facts."""

    id: str
    key: str
    """The id that the user's file gave it."""
    source: str
    facts_id: str
    values: dict[str, str]
    status: Status
    notice_id: str | None
    """The approval that is the notice to send."""
    came_back: bool
    """It had an outcome before its facts changed."""


class BlindAnswer(Struct, frozen=True):
    id: str
    facts_id: str
    is_blind: bool


class Span(Struct, frozen=True, array_like=True, gc=False):
    check: str
    level: Level
    start: int
    end: int


class Verdict(Struct, frozen=True, gc=False):
    """A report as it is stored. It has spans but no words, so erasing a text leaves the figures."""

    findings: list[Span]
    rubric: dict[str, Mark]
    bonuses: list[str]

    @classmethod
    def of(cls, report: Report) -> Verdict:
        spans = [Span(finding.check, finding.level, finding.start, finding.end) for finding in report.findings]
        return cls(spans, report.rubric, report.bonuses)


class Showing(Struct, frozen=True):
    """A draft as it was put before one person."""

    id: str
    draft_id: str
    reply_id: str | None
    model: str
    discarded: bool
    text: str
    origin: Origin


class Waiver(Struct, frozen=True):
    check: str
    text: str
    reason: str


class Work(Struct, frozen=True):
    """What a person has typed and chosen on a case so far."""

    text: str | None = None
    """None until they change the text that they were offered."""
    seconds: float = 0
    pasted: int = 0
    """How many characters were pasted in."""
    draft_id: str | None = None
    tags: list[str] = []
    note: str = ""
    waivers: list[Waiver] = []


class Outcome(Struct, frozen=True, kw_only=True):
    id: str
    kind: OutcomeKind
    facts_id: str
    reviewer: str
    at: str
    text: str = ""
    """The approved text."""
    note: str = ""
    """The reason for closing or escalating, or the note on an approval."""
    blind_answer: str = ""
    draft: str = ""
    draft_id: str | None = None
    model: str | None = None
    approved_as: ApprovedAs | None = None
    edit_rate: float | None = None
    blind_distance: float | None = None
    tags: list[str] = []
    seconds: float = 0
    waivers: list[Waiver] = []


class Brought(Struct):
    """What bringing in a file did."""

    added: int = 0
    updated: int = 0
    """Known cases that came with other facts, or with a new draft."""
    unchanged: int = 0
    drafts: int = 0


class Reply(Struct, frozen=True):
    """An outside model's notice, with its placeholders."""

    id: str
    model: str
    prompt_version: str
    wording: str
    holds_values: bool


class Outgoing(Struct, frozen=True):
    """A text that is about to leave the app."""

    kind: CopyKind
    text: str
    has_values: bool
    real_fields: list[str] = []
    prompt_version: str | None = None


class LogEntry(Struct, frozen=True):
    id: str
    at: str
    person: str
    case_id: str
    case_key: str
    kind: CopyKind
    destination: str
    has_values: bool
    real_fields: list[str]
    prompt_version: str | None
    text: str | None
    """None while it would show this person a draft that they haven't answered."""


class QueueFilter(Struct, frozen=True):
    status: Status | Literal["started"] | None = "open"
    cause: str | None = None
    lang: str | None = None
    search: str = ""


def edit_class(edit_rate: float) -> ApprovedAs:
    return "as_is" if edit_rate < AS_IS_BELOW else "edited" if edit_rate < REWRITTEN_FROM else "rewritten"
