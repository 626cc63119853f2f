"""The part of a policy that the rubric and the bonuses read."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from sendable.domain.label import Label

Use = Literal["explanation", "blame", "impact", "assurance", "promise"]
# Classes that the reader gives by itself: to a figure, to a clause that says something isn't known, and to one that
# promises to be in touch.
BUILT_IN_CLASSES = ("AMOUNT", "DATE", "FIGURE", "UNSURE", "DEFERRED")
_INGREDIENT = re.compile(r"([+-]?)\s*([@!]?)([^\s+-]+)")


class WordClass(Struct, frozen=True, forbid_unknown_fields=True):
    """Words and phrases that do one job in a clause."""

    about: Label
    ko: list[str] = []
    en: list[str] = []
    hides: bool = False
    """Its entries hide the shorter ones inside them: `payment provider` is no payment."""


class Claim(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Something that a clause can say, however it is worded."""

    about: Label
    """Completes "Say that …". In Korean it ends in -다, since `-는 내용` follows."""
    counts_as: list[Use]
    when: list[str]
    """Recipes such as `change + not + money - delivery`. A clause that fits any of them makes the claim."""
    causes: list[str] = []
    """The causes of which the claim is true. A promise with none holds for every cause."""
    facts: list[str] = []
    """The claim is also true of a case that has one of these facts."""


class Role(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What the words beside a figure can call it."""

    about: Label
    kind: Literal["money", "date"]
    words: list[str]
    """The word classes that give the role."""
    facts: list[str]
    """The facts that may be called so."""
    otherwise: list[str] = []
    """The facts that may be called so in a case that has none of `facts`."""
    otherwise_for: list[str] = []
    """Limits `otherwise` to these causes."""
    exclusive: bool = False
    """Said of the wrong figure, it is a fault even when other words name that figure rightly."""


class RubricRules(Struct, frozen=True, forbid_unknown_fields=True):
    min_length: int = 40
    max_length: int = 400
    named_by: list[str] = []
    """The facts by which a customer can tell what the notice is about. It must state one."""
    roles: dict[str, Role] = {}
    claims: dict[str, Claim] = {}
    words: dict[str, WordClass] = {}


class Ingredient(NamedTuple):
    """One step of a recipe: a word of any of these classes must be there, or must not."""

    wanted: bool
    scope: str
    """Empty for the clause, `@` for its whole sentence, `!` for the clause's words that aren't denied."""
    classes: frozenset[str]


@lru_cache(maxsize=1024)
def ingredients(recipe: str) -> list[Ingredient]:
    return [
        Ingredient(sign != "-", scope, frozenset(names.split("|")))
        for sign, scope, names in _INGREDIENT.findall(recipe)
    ]
