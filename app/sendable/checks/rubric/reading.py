"""A notice as the rubric sees it: sentences of tagged words, their clauses and what each clause claims."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

from msgspec import Struct

from sendable.checks.rubric.attachment import Attachment, RoleWords
from sendable.checks.rubric.claims import Recipes
from sendable.checks.rubric.clauses import Clause, clauses_of
from sendable.checks.rubric.english_roles import EnglishSurroundings
from sendable.checks.rubric.korean_roles import KoreanSurroundings
from sendable.checks.rubric.lexicon import AMOUNT, DATE, FIGURE, NO_CLASSES, Classes, Lexicon
from sendable.domain.rubric_rules import RubricRules
from sendable.language.translate import Lang

_MARK_OF_KIND = {"money": AMOUNT, "date": DATE}
_MARKS = re.compile(f"[{AMOUNT}-{FIGURE}İ]")
_SENTENCE = re.compile(r"[^.!?。\n]+[.!?。]?")
_TOKEN = re.compile(rf"\w+(?:'\w+)?|[{AMOUNT}-{FIGURE},;:?—–\]]")
# Full stops that end no sentence.
_ABBREVIATION = re.compile(r"\.(?:(?<=\b[md]r\.)|(?<=\bms\.)|(?<=\bmrs\.)|(?<=\be\.g\.)|(?<=\bi\.e\.)|(?=[a-z]))")
# `Will more be charged? No.` is read as one sentence, since the answer means nothing alone.
_DENIALS = (
    r"no\b|(?:\w+ly |of course )?not\b|never|아니요|아니에요|아닙니다|그렇지 않|그런 일|절대|전혀|없습니다|없어요"
)
_ANSWERED = re.compile(rf"\?(?= (?:{_DENIALS}))")


class Figure(Protocol):
    """A quantity in the text, and the names of the facts that support it."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def kind(self) -> str: ...
    @property
    def facts(self) -> Sequence[str]: ...


class Sentence(Struct, frozen=True):
    words: tuple[str, ...]
    tags: list[Classes]
    classes: Classes
    claims: list[tuple[str, Clause]]
    attachments: list[Attachment]
    """One for each figure, in order."""


class Said(Struct, frozen=True):
    """A claim, and where it is made."""

    claim: str
    clause: Clause
    offset: int


class Notice(Struct, frozen=True):
    text: str
    masked: str
    """The text in lower case with a mark for each figure, at the same offsets."""
    figures: list[Figure]
    sentences: list[tuple[int, Sentence]]
    """Each after its offset."""
    said: list[Said]

    def span(self, offset: int, first: int, stop: int) -> tuple[int, int]:
        """Return where some words of the sentence at this offset are in the text, less any punctuation around."""
        sentence = _SENTENCE.match(self.masked, offset)
        tokens = list(_TOKEN.finditer(self.masked, offset, sentence.end() if sentence else offset))[first:stop]
        tokens = [token for token in tokens if token[0] not in ",;:?—–]"] or tokens
        last = tokens[-1]
        end = next((figure.end for figure in self.figures if figure.start == last.start()), last.end())
        return tokens[0].start(), end


class Reader:
    """Reads one language. What a sentence says doesn't depend on its figures' values, so it is remembered."""

    def __init__(self, rules: RubricRules, recipes: Recipes, lang: Lang) -> None:
        self._lang = lang
        self._lexicon = Lexicon(rules.words, lang)
        self._recipes = recipes
        self._role_words = RoleWords(rules.roles)
        self._sentence = lru_cache(maxsize=4096)(self._read_sentence)

    def read(self, text: str, figures: Sequence[Figure]) -> Notice:
        masked, marked = _mask(text, figures)
        sentences = [
            (found.start(), self._sentence(words))
            for found in _SENTENCE.finditer(masked)
            if (words := tuple(_TOKEN.findall(found[0])))
        ]
        said = [Said(claim, clause, offset) for offset, sentence in sentences for claim, clause in sentence.claims]
        return Notice(text, masked, marked, sentences, said)

    def _read_sentence(self, words: tuple[str, ...]) -> Sentence:
        tags = self._lexicon.tag(words)
        clauses = clauses_of(words, tags, self._lang)
        classes = NO_CLASSES.union(*[clause.classes for clause in clauses])
        claims = [(claim, clause) for clause in clauses for claim in sorted(self._recipes.made_by(clause, classes))]
        surroundings = KoreanSurroundings if self._lang == "ko" else EnglishSurroundings
        attachments = [
            Attachment()
            if words[at] == FIGURE
            else surroundings(words, tags, clause, at, self._role_words).attachment()
            for clause in clauses
            for at in range(clause.start, clause.end)
            if words[at] in (AMOUNT, DATE, FIGURE)
        ]
        return Sentence(words, tags, classes, claims, attachments)


def _mask(text: str, figures: Sequence[Figure]) -> tuple[str, list[Figure]]:
    # `İ` is the one letter that grows in lower case, which would shift every offset after it.
    plain = _MARKS.sub(" ", text).lower().replace("’", "'").replace(" - ", " — ")
    pieces, marked, done = [], [], 0
    for figure in figures:
        if done <= figure.start < figure.end:
            pieces += [
                plain[done : figure.start],
                _MARK_OF_KIND.get(figure.kind, FIGURE).ljust(figure.end - figure.start),
            ]
            marked.append(figure)
            done = figure.end
    return _ANSWERED.sub(" ", _ABBREVIATION.sub(" ", "".join(pieces) + plain[done:])), marked
