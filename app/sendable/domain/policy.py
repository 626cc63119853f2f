"""A policy: everything particular to one job, as data. The code knows kinds of facts, not payments."""

import hashlib
from functools import cached_property
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from sendable.domain.label import Label
from sendable.domain.rubric_rules import RubricRules
from sendable.language.text import keyword
from sendable.language.translate import Lang

# Stored with the facts of every case, whatever its policy.
CONTEXT = ("lang", "cause", "currency")
# `text` is whatever its value shows (a date, `3~5 영업일`, a word). A `note` is free text that nobody vouches for.
Kind = Literal["identifier", "name", "phone", "email", "date", "money", "text", "note"]
# An `internal` value must not reach a customer. A `schedule` is true, but of no use to one.
Audience = Literal["customer", "internal", "schedule"]
Words = Annotated[str, Meta(pattern=r"\S")]
# Ways to say one sentence. The first whose facts the case has is used.
Sentence = list[str]


class Derivation(Struct, frozen=True, forbid_unknown_fields=True):
    """An amount worked out from others: the `gap` between two, or the `largest` of several, `less` another."""

    rule: Literal["gap", "largest"]
    of: Annotated[list[str], Meta(min_length=1)]
    less: str | None = None


class Field(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    kind: Kind
    label: Label
    meaning: Label | None = None
    """What a prompt says that it is, where the label is too short to tell."""
    headers: list[str] = []
    """Other column names that mean this field."""
    audience: Audience = "customer"
    personal: bool = False
    derived: Derivation | None = None
    digits: int = 0
    """A fixed number of digits, so that leading zeros that a spreadsheet dropped can be put back."""
    unsigned: bool = False
    """Some systems write this amount with a minus sign, which means nothing."""
    stands_in_for_id: bool = False
    erasable: bool = False
    """Erased with the customer although it doesn't identify them, so it is neither masked nor searched for."""


class Cause(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    label: Label
    meaning: Label
    confirmed: bool
    situation: Label | None = None
    """What a prompt says has happened, in words fit for a customer. Without it, the meaning serves."""
    key_figures: list[str] = []
    """The figure that a notice must state: the first of these facts that the case has."""
    spellings: list[str] = []
    omitted_fields: list[str] = []
    """Fields that would mislead under this cause. No template or prompt uses them, and none of them is derived."""
    forbidden_claims: list[str] = []
    """Rubric claims that a notice must not assert under this cause, whichever facts the case has."""


class Term(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A word of the trade, and the plain words to use instead."""

    term: Words
    plain: Label
    also: list[Words] = []
    """Other spellings, and compounds that end in the term."""
    unless: list[Words] = []
    """Longer words and phrases that contain the term, and mean something else."""


class HouseFact(Struct, frozen=True, forbid_unknown_fields=True):
    label: Label
    value: Label


class Template(Struct, frozen=True, forbid_unknown_fields=True):
    opening: list[Sentence]
    causes: dict[str, list[Sentence]]
    closing: list[Sentence]


class Example(Struct, frozen=True, forbid_unknown_fields=True):
    """A notice that shows how it is done, or how it is not, with placeholders where the values go."""

    cause: str
    text: Label
    bad: bool = False


class PromptWording(Struct, frozen=True, forbid_unknown_fields=True):
    """A prompt's text and its smaller pieces, each with `$names` where parts go."""

    template: Label
    confirmed: Label
    unconfirmed: Label
    required: Label
    larger: Label
    plain_words: Label


class Policy(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    name: Words
    default_cause: str
    default_currency: str
    guideline: Label
    """How much reviewers should edit. Edit rates under different guidelines don't compare."""
    fields: dict[str, Field]
    causes: dict[str, Cause]
    templates: dict[Lang, Template]
    prompt: PromptWording
    personal_headers: list[Words] = []
    """A column that the policy doesn't name is personal if its header contains one of these."""
    cause_headers: list[Words] = []
    """Other names of the column that gives the cause."""
    tags: dict[str, Label] = {}
    house: dict[str, HouseFact] = {}
    glossary: list[Term] = []
    examples: list[Example] = []
    rubric: RubricRules = msgspec.field(default_factory=RubricRules)

    @cached_property
    def version(self) -> str:
        return _digest(self)

    @cached_property
    def guideline_version(self) -> str:
        return _digest(self.guideline)

    @cached_property
    def prompt_version(self) -> str:
        """Changes with whatever a prompt is built from, and not with the rest of the policy."""
        described = {name: self.meaning_of(name) for name in self.sayable}
        limits = (self.rubric.min_length, self.rubric.max_length)
        return _digest((self.prompt, self.examples, self.glossary, self.causes, described, limits))

    @cached_property
    def personal_spellings(self) -> set[str]:
        """The headers of personal fields, for a file that has two columns of one."""
        fields = [field for field in self.fields.values() if field.personal]
        return {keyword(name) for field in fields for name in (field.label.ko, field.label.en, *field.headers)}

    @cached_property
    def impersonal(self) -> set[str]:
        """The names of values that outlive an erasure. A note, or a column of unknown meaning, may be personal."""
        fields = self.fields.items()
        return {*CONTEXT, *(name for name, it in fields if not (it.personal or it.erasable or it.kind == "note"))}

    @cached_property
    def sayable(self) -> list[str]:
        """The names of the facts that a notice may state, and so a placeholder may name."""
        fields = self.fields.items()
        return [*(name for name, it in fields if it.audience == "customer" and it.kind != "note"), *self.house]

    def label_of(self, fact: str) -> str:
        named = self.fields.get(fact) or self.house.get(fact)
        return str(named.label) if named else fact

    def meaning_of(self, fact: str) -> Label:
        field = self.fields.get(fact)
        return (field.meaning or field.label) if field else self.house[fact].label

    def cause(self, name: str) -> Cause:
        """Return the cause. One that this policy doesn't know, from an earlier one, counts as the default."""
        return self.causes.get(name) or self.causes[self.default_cause]


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:12]
