"""Giving each word of a sentence its classes, by dictionary look-ups alone."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct

from sendable.checks.rubric.entries import phrases_of, spellings_of
from sendable.domain.rubric_rules import WordClass
from sendable.language.translate import Lang

Classes = frozenset[str]
NO_CLASSES: Classes = frozenset()
# Each figure is read as one of these characters, which no real text uses.
AMOUNT, DATE, FIGURE = "\ue000", "\ue001", "\ue002"
_FIGURE_CLASSES = {AMOUNT: "AMOUNT", DATE: "DATE", FIGURE: "FIGURE"}
_LONGEST_WORD = 30

# A shape in a word: where its letters start and end, and the shape.
_Match = tuple[int, int, str]
# The phrases that one shape begins: by their second shape, then by the shapes after that.
_Phrases = dict[str, dict[tuple[str, ...], set[str]]]


class _Word(Struct, frozen=True):
    shapes: frozenset[str]
    classes: Classes
    endings: Classes
    """The classes that come from its grammar, not from its meaning."""
    begins: list[tuple[str, _Phrases]]
    followers: frozenset[str]
    """The second shapes of all the phrases that it begins."""


class Lexicon:
    def __init__(self, classes: Mapping[str, WordClass], lang: Lang) -> None:
        self._hiding = frozenset(name for name, word_class in classes.items() if word_class.hides)
        self._singles: dict[str, set[str]] = defaultdict(set)
        self._phrases: dict[str, _Phrases] = defaultdict(dict)
        shapes: set[str] = set()
        for name, word_class in classes.items():
            for phrase in phrases_of(word_class.ko if lang == "ko" else word_class.en):
                shapes.update(phrase)
                if len(phrase) == 1:
                    self._singles[phrase[0]].add(name)
                else:
                    self._phrases[phrase[0]].setdefault(phrase[1], {}).setdefault(tuple(phrase[2:]), set()).add(name)
        self._shapes_spelt: dict[str, list[str]] = defaultdict(list)
        for shape in shapes:
            for spelling in spellings_of(shape):
                self._shapes_spelt[spelling].append(shape)
        self._openings = {spelling[:2] for spelling in self._shapes_spelt}
        self._word = lru_cache(maxsize=50_000)(self._look_up)

    def tag(self, tokens: tuple[str, ...]) -> list[Classes]:
        """Return each word's classes. All the words of a phrase get the phrase's."""
        words = list(map(self._word, tokens))
        tags = [word.classes for word in words]
        hidden_up_to = 0
        for at in range(len(words) - 1):
            if not words[at].followers.isdisjoint(words[at + 1].shapes):
                hidden_up_to = self._tag_phrases(words, at, tags, hidden_up_to)
        return tags

    def _tag_phrases(self, words: list[_Word], at: int, tags: list[Classes], hidden_up_to: int) -> int:
        """Tag the phrases that begin at this word. Return how far the phrases that hide others now reach."""
        by_stop: dict[int, Classes] = {}
        for stop, is_grammar, names in _phrases_at(words, at):
            if is_grammar:
                # `*고 있*` changes what the ending of its first word does, and leaves every meaning alone.
                tags[at] = (tags[at] - words[at].endings) | names
            else:
                by_stop[stop] = by_stop.get(stop, NO_CLASSES) | names
        for stop in sorted(by_stop, reverse=True):
            if stop > hidden_up_to:
                hides = not self._hiding.isdisjoint(by_stop[stop])
                for index in range(at, stop):
                    tags[index] = (words[index].endings if hides else tags[index]) | by_stop[stop]
                hidden_up_to = stop if hides else hidden_up_to
        return hidden_up_to

    def _look_up(self, token: str) -> _Word:
        found = self._shapes_in(f" {token[:_LONGEST_WORD]} ")
        if token.endswith("'s"):
            found += self._shapes_in(f" {token[:-2][:_LONGEST_WORD]} ")
        singles = [match for match in found if match[2] in self._singles]
        meanings = [match for match in singles if match[2][0] != "*"]
        endings = self._classes_of([match for match in singles if match[2][0] == "*"])
        classes = endings | self._classes_of(meanings if token.isascii() else _apart(meanings))
        if token in _FIGURE_CLASSES:
            classes = frozenset([_FIGURE_CLASSES[token]])
        shapes = frozenset([shape for _, _, shape in found])
        begins = [(shape, self._phrases[shape]) for shape in sorted(shapes) if shape in self._phrases]
        return _Word(shapes, classes, endings, begins, NO_CLASSES.union(*[phrases for _, phrases in begins]))

    def _shapes_in(self, padded: str) -> list[_Match]:
        size, spelt = len(padded), self._shapes_spelt
        return [
            (start or 1, min(end, size - 1), shape)
            for start in range(size - 1)
            if padded[start : start + 2] in self._openings or padded[start] in spelt
            for end in range(start + 1, size + 1)
            if padded[start:end] in spelt
            for shape in spelt[padded[start:end]]
        ]

    def _classes_of(self, matches: list[_Match]) -> Classes:
        if len(matches) > 1:
            for start, end, shape in matches:
                if not self._hiding.isdisjoint(self._singles[shape]):
                    matches = [m for m in matches if m[0] < start or m[1] > end or m[1] - m[0] == end - start]
        return NO_CLASSES.union(*[self._singles[shape] for _, _, shape in matches])


def _apart(matches: list[_Match]) -> list[_Match]:
    """Read a Korean word from the left, and drop what straddles two parts: `주문의` holds no `문의`."""
    kept, done = [], 0
    for start, end, shape in sorted(matches, key=lambda match: (match[0], -match[1])):
        if not start < done < end:
            kept.append((start, end, shape))
            done = max(done, end)
    return kept


def _phrases_at(words: list[_Word], at: int) -> list[tuple[int, bool, set[str]]]:
    """Return where each phrase that begins here ends, whether it is Korean grammar, and its classes."""
    return [
        (at + 2 + len(rest), first[0] == "*" and not first.isascii(), names)
        for first, phrases in words[at].begins
        for second in sorted(phrases.keys() & words[at + 1].shapes)
        for rest, names in phrases[second].items()
        if not rest or _continues(rest, words[at + 2 : at + 2 + len(rest)])
    ]


def _continues(shapes: tuple[str, ...], words: list[_Word]) -> bool:
    return len(shapes) == len(words) and all(shape in word.shapes for shape, word in zip(shapes, words, strict=True))
