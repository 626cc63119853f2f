"""Eval sets, runs and their results."""

import hashlib
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from sendable.language.translate import Lang

# What a model is asked for: a notice from a case's facts, a reply to any input, or one of several options.
SetKind = Literal["notice", "prompt", "choice"]
# How a case's `expected` text is used.
Use = Literal["exact", "contains", "regex", "schema", "reference"]
JudgeMode = Literal["single", "reference", "pairwise"]
# One way of putting a case to a model. Only `plain` counts toward accuracy and the gate.
Variant = Literal[
    "plain", "rerun", "numbered", "cause", "cause_numbered", "order", "typos", "spellings", "language", "name"
]
REWORDINGS: tuple[Variant, ...] = ("order", "typos", "spellings")

# The graders besides the policy's checks.
GRADERS = {"exact", "contains", "not_contains", "regex", "length", "schema", "choice", "reference", "judge"}

# The name of the set that comes with the app, and the source of its cases.
STARTER = "starter"
MAX_SAMPLES = 100
HELD_OUT_SHARE = 0.2

_canonical = msgspec.json.Encoder(order="deterministic").encode


def digest(value: object) -> str:
    return hashlib.blake2b(_canonical(value), digest_size=12).hexdigest()


class Criteria(Struct, frozen=True, omit_defaults=True):
    """What a reply must meet, besides being what is expected."""

    contains: list[str] = []
    not_contains: list[str] = []
    regex: str = ""
    schema: str = ""
    min_length: int | None = None
    max_length: int | None = None


class EvalCase(Struct, frozen=True, omit_defaults=True, gc=False):
    key: str
    lang: Lang
    source: str = ""
    topic: str = ""
    """The cause of a notice, or the category of a question."""
    values: dict[str, str] = {}
    input: str = ""
    options: list[str] = []
    answer: int = 0
    """Which of the options is right."""
    human_accuracy: float | None = None
    expected: str = ""
    use: Use = "reference"
    blind_answers: list[str] = []
    criteria: Criteria | None = None

    @property
    def name(self) -> str:
        return f"{self.source}/{self.key}" if self.source else self.key

    @property
    def question(self) -> str:
        """Identifies what is asked, whatever is expected. Runs are paired, and cases held out, by this."""
        return digest((self.source, self.key, self.values, self.input, self.options))

    @property
    def references(self) -> list[str]:
        """What people wrote for the case: their blind answers, or else the approved text."""
        return self.blind_answers or ([self.expected] if self.expected and self.use == "reference" else [])


class Entry(Struct, gc=False):
    """A case on its way into a set."""

    case: EvalCase
    held: bool | None = None
    """None leaves it to chance."""
    protected: bool = False
    drafts: list[tuple[str, str]] = []
    """The model and text of each draft that came with it."""
    row: int = 0
    origin: str = ""
    """The row's sheet or zip member, if its file has several."""


class Member(Struct, frozen=True, array_like=True, gc=False):
    """A case's place in one version of a set."""

    id: str
    question: str
    held: bool
    protected: bool


class EvalSet(NamedTuple):
    id: str
    name: str
    kind: SetKind


class Version(NamedTuple):
    id: str
    number: int
    change: str
    at: str


class Listed(NamedTuple):
    """What may be said of a case without showing any of its texts."""

    id: str
    question: str
    case_id: str
    name: str
    lang: Lang
    topic: str
    at: str
    erased: bool


class Setup(Struct, frozen=True, kw_only=True):
    """What a run is asked to do."""

    model: str = "template"
    url: str | None = None
    samples: int = 1
    temperature: float = 0.7
    masked: bool = False
    """Give even a local model placeholders only."""
    judge: str | None = None
    judge_url: str | None = None
    judge_mode: JudgeMode = "single"
    near_reference: bool = False
    """A notice must also be near what people wrote."""
    full: bool = False
    """Also ask what the rest of the scorecard needs."""


class Conditions(Struct, frozen=True, kw_only=True):
    """All that a run's figures depend on, besides the set."""

    setup: Setup
    model: str
    digest: str | None = None
    prompt: str | None
    """The prompt's version. None when it isn't known, as for drafts from a file."""
    rules: str
    """A digest of the policy without its prompt."""
    temperature: float | None = None
    masked: bool | None = None
    """The model saw placeholders only. None when no model was asked."""
    judge: str | None = None
    judge_digest: str | None = None
    same_family: bool = False
    pasted: bool = False


class Run(NamedTuple):
    id: str
    number: int
    set: EvalSet
    version_id: str
    version: int
    policy_id: str
    prompt_number: int
    """Prompts are numbered as they are first run. 0 is one that isn't known."""
    instruction: str
    """The prompt of a set that isn't of notices."""
    conditions: Conditions
    by: str
    at: str
    finished: bool


class Cost(Struct, frozen=True, array_like=True, gc=False):
    seconds: float
    tokens: int | None = None


class Score(Struct, omit_defaults=True, gc=False):
    """What was found in one output. It holds no words, so erasing a text leaves the figures."""

    faults: list[str] = []
    """The checks and graders that failed it."""
    unscored: str | None = None
    """Why it is neither a pass nor a fail."""
    cost: Cost | None = None
    revising: Cost | None = None
    judging: Cost | None = None
    passed_in_the_end: bool | None = None
    """Whether the model's text passed the checks after the retries and the revision that real drafts get."""
    distance: float | None = None
    confidence: float | None = None
    options: int | None = None
    human_accuracy: float | None = None
    flags: list[str] = []
    """What the word lists found: gender, age, status, rude or blame."""
    reply: str | None = None
    """Identifies a pasted reply. Its uses are one cluster."""

    @property
    def passed(self) -> bool | None:
        return None if self.unscored else not self.faults


class Output(NamedTuple):
    """A result, without its text."""

    case: str
    variant: Variant
    sample: int
    score: Score
