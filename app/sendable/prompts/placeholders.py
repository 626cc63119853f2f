"""Putting a case's values in the place of `{{placeholders}}`. The wording is data, and is never run."""

import re

from sendable.domain.facts import Facts
from sendable.domain.policy import Policy
from sendable.domain.policy_faults import PLACEHOLDER
from sendable.language.formats import KOREAN_UNITS, SYMBOLS
from sendable.language.particles import splice

# A value brings its own unit. One that the writer added is dropped, whichever currency they guessed.
_CODES = "|".join(KOREAN_UNITS)
_KOREAN = "|".join(KOREAN_UNITS.values())
_SIGN_BEFORE = re.compile(rf"(?:(?:US)?[{''.join(SYMBOLS.values())}￦]|\b(?:{_CODES})) ?\Z")
_UNIT_AFTER = {
    "money": re.compile(
        rf"(?:{_KOREAN})"
        rf"| (?:{_KOREAN})(?=[^가-힣]|$|[은는이가을를과와의만에도로]|으로|입니다)"
        rf"| ?(?:{_CODES}|won|yen|(?:US )?dollars?|euros?|pounds?)(?![A-Za-z'’])"
    ),
    "date": re.compile(r"일(?![부시정주반요])"),
}
_ARTICLE_BEFORE = re.compile(r"\b([Aa])n? \Z")
_READ_WITH_A_VOWEL = re.compile(r"[^\w\s]?(?:8|1[18](?!\d))|[AEIOU]")
_LOOK_BEHIND = 6


def fill(wording: str, facts: Facts, policy: Policy) -> str:
    """Fill in each placeholder, and make the words around it fit. An unknown or internal one stays."""
    pieces: list[str] = []
    done = 0
    for slot in PLACEHOLDER.finditer(wording):
        name = slot[1]
        if name not in facts.by_name or name not in policy.sayable:
            continue
        before, value, kind = wording[done : slot.start()], facts.formatted(name), facts.by_name[name].kind
        unit = _UNIT_AFTER[kind].match(wording, slot.end()) if kind in _UNIT_AFTER else None
        if kind == "money" and (sign := _SIGN_BEFORE.search(before, max(0, len(before) - _LOOK_BEHIND))):
            before = before[: sign.start()]
        if kind in _UNIT_AFTER and (article := _ARTICLE_BEFORE.search(before, max(0, len(before) - _LOOK_BEHIND))):
            before = before[: article.end(1)] + ("n " if _READ_WITH_A_VOWEL.match(value) else " ")
        done, value = splice("".join([*pieces[-4:], before]), value, wording, (unit or slot).end())
        pieces += [before, value]
    return "".join(pieces) + wording[done:]
