"""The `terms` check: the trade's words, program codes and internal values must not reach a customer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sendable.checks.glossary import Glossary
from sendable.domain.facts import Fact, Facts, split_identifiers
from sendable.domain.findings import Finding
from sendable.domain.policy import Policy, Term
from sendable.language.figures.identifiers import is_program_code
from sendable.language.figures.spot import last_words, words
from sendable.language.plain import Cover, Rewritten, Span, is_hangul, occurrences, plain, without_addresses
from sendable.language.text import has_hangul, keyword
from sendable.language.translate import tr

# Chat pages escape the underscore. A file's name is something that a customer may need.
_SNAKE_CASE = re.compile(
    r"(?<![A-Za-z\d])(?<![A-Za-z\d]_)[A-Za-z][A-Za-z\d]*(?:\\?_+[A-Za-z\d]+)+(\.(?:pdf|jpg|png)\b)?"
)
_TITLES = words("Mr Mr. Mrs Mrs. Ms Ms. Mx Mx. Miss Dr Dr. Dear Hi Hello")
_DETERMINERS = words("our the a its their this")
_NAMES_A_STATE = words("status status: state state:")
_SHORTEST_VALUE = 3


class _Hit(NamedTuple):
    start: int
    end: int
    source: Term | Fact | None
    """The glossary's entry, the internal fact, or None for a program's code."""


class Terms:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._glossary = Glossary(policy.glossary)
        causes = (spelling for name, cause in policy.causes.items() for spelling in (name, *cause.spellings))
        self._own_codes = {keyword(name) for name in (*policy.fields, *causes)}

    def findings(self, text: str, seen: Rewritten, facts: Facts, placeholders: list[Span]) -> list[Finding]:
        """Return the findings, given the text's plain form and its placeholders' spans in that form."""
        prose = without_addresses(seen.text)
        hits = [
            *_program_codes(prose),
            *map(_Hit._make, self._glossary.find(prose)),
            *_internal_values(seen.text, facts),
        ]
        if not hits:
            return []
        taken = Cover(placeholders)
        quoted = Cover(self._quoted_values(seen.text, facts))
        findings = []
        # Of two hits on the same words the longer is reported, and of equals the one that has a fix.
        for hit in sorted(
            hits, key=lambda hit: (hit.start, -hit.end, not isinstance(hit.source, Term), not hit.source)
        ):
            if not (taken.touches(hit.start, hit.end) or quoted.holds(hit.start, hit.end) or _is_person(prose, hit)):
                taken.add(hit.start, hit.end)
                findings.append(self._finding(text, *seen.source(hit.start, hit.end), hit.source, facts))
        return findings

    def _quoted_values(self, text: str, facts: Facts) -> Iterator[Span]:
        """Yield where the text quotes something that the customer knows: their order number, their name."""
        lower = text.lower()
        for fact in facts.by_name.values():
            if fact.audience != "customer" or fact.kind in ("note", "money", "date"):
                continue
            value = plain(fact.value).text
            if fact.kind == "name":
                for part in (value, *value.split(), value.upper()):
                    places = occurrences(text, part)
                    yield from (span for span in places if last_words(lower, span[0]) not in _DETERMINERS)
            elif fact.kind == "identifier":
                yield from (span for part in split_identifiers(value) for span in occurrences(lower, part.lower()))
            elif fact.kind != "text" or not self._is_jargon(value):
                yield from occurrences(lower, value.lower())

    def _is_jargon(self, value: str) -> bool:
        """Say whether a column that the policy doesn't name holds nothing but a term, or one of the policy's codes."""
        whole = (0, len(value))
        return keyword(value) in self._own_codes or any(hit[:2] == whole for hit in self._glossary.find(value))

    def _finding(self, text: str, start: int, end: int, source: Term | Fact | None, facts: Facts) -> Finding:
        said, fix = text[start:end], None
        if isinstance(source, Term):
            fix = source.plain.of(facts.lang)
            message = tr("Customers won't know “{term}”. Say “{plain}” instead.", term=said, plain=fix)
        elif source:
            label = self._policy.label_of(source.name)
            message = tr("“{value}” is for internal use only ({label}). Remove it.", value=said, label=label)
        else:
            message = tr("“{code}” is a system code. Say what it means in plain words.", code=said)
        return Finding("terms", "block", said, start, end, message, fix)


def _program_codes(text: str) -> Iterator[_Hit]:
    if "_" in text:
        for found in _SNAKE_CASE.finditer(text):
            if not found[1] and is_program_code(found[0]):
                yield _Hit(*found.span(), None)


def _internal_values(text: str, facts: Facts) -> Iterator[_Hit]:
    for fact in facts.by_name.values():
        if fact.audience != "internal":
            continue
        values = split_identifiers(fact.value) if fact.kind == "identifier" else [facts.formatted(fact.name)]
        for value in filter(_is_distinctive, values):
            is_word = fact.kind == "text" and value.replace(" ", "").isalpha()
            lower = text.lower()
            for spelling in {value.lower(), value.lower().replace("-", " "), value.lower().replace("-", "")}:
                for start, end in occurrences(lower, spelling):
                    if not is_word or _is_used_as_code(text, start, end):
                        yield _Hit(start, end, fact)


def _is_distinctive(value: str) -> bool:
    """A short value could be an ordinary word or number, unless it mixes a letter and a digit like `T1`."""
    return len(value) >= _SHORTEST_VALUE or (value.isascii() and value[:1].isalpha() and value[1:].isdigit())


def _is_used_as_code(text: str, start: int, end: int) -> bool:
    """Tell a status that is an ordinary word from the word: `status: captured`, but `you paid`."""
    said, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
    if has_hangul(said):
        return not is_hangul(before) and not text.startswith(("되", "됐", "된", "하", "했", "한"), end)
    is_quoted = before in ("'", '"', "`") and after in ("'", '"', "`", ".", ",")
    in_korean = is_hangul(text[end : end + 2].strip()[:1])
    is_named = last_words(text, start).lower() in _NAMES_A_STATE
    return said.isupper() or is_quoted or in_korean or is_named


def _is_person(text: str, hit: _Hit) -> bool:
    return text[hit.start : hit.end].istitle() and last_words(text, hit.start) in _TITLES
