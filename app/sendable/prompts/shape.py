"""All that a prompt may know of a case."""

import hashlib
from decimal import Decimal

import msgspec
from msgspec import Struct

from sendable.domain.facts import Facts
from sendable.domain.policy import Policy
from sendable.language.translate import Lang


class Shape(Struct, frozen=True):
    """It holds only the policy's own names, so nothing from a file can travel in it."""

    lang: Lang
    cause: str
    fields: tuple[str, ...]
    larger: tuple[tuple[str, str], ...]
    """For each two amounts that are compared and differ: the larger's name, then the smaller's."""


def shape_of(facts: Facts, policy: Policy) -> Shape:
    usable = facts.get_usable_names(policy)
    fields = tuple(name for name in policy.sayable if name in usable)
    larger = []
    for field in policy.fields.values():
        sides = field.derived.of if field.derived and field.derived.rule == "gap" else []
        amounts = {
            Decimal(facts.by_name[name].value): name
            for name in sides
            if name in fields and facts.by_name[name].kind == "money"
        }
        if len(amounts) > 1:
            larger.append((amounts[max(amounts)], amounts[min(amounts)]))
    cause = facts.cause if facts.cause in policy.causes else policy.default_cause
    return Shape(facts.lang, cause, fields, tuple(larger))


def shape_key(shape: Shape, prompt_version: str) -> str:
    """Return what two cases share when their prompts are the same."""
    return hashlib.sha256(msgspec.json.encode([shape, prompt_version])).hexdigest()[:24]
