"""Finding a policy's terms in a text, however they are spaced or inflected."""

import re
from collections.abc import Iterator
from functools import cache

from sendable.domain.policy import Term
from sendable.language.figures.spot import ends_word
from sendable.language.plain import Cover, is_hangul, is_latin, plain

_GAPS = " -./·\n"
# A Korean term this short turns up inside other words (병원장), so it has to start one.
_SHORT = 2
_VERB_ENDINGS = ("하", "한", "할", "합", "해", "했", "되", "된", "될", "됩", "돼", "됐", "상")


class Glossary:
    def __init__(self, terms: list[Term]) -> None:
        spellings = [(plain(spelling).text.strip(), term) for term in terms for spelling in (term.term, *term.also)]
        # The longest first, so that `PG사` is found before `PG`.
        spellings.sort(key=lambda entry: -len(entry[0]))
        self._entries = [(_stem(spelling), spelling, term) for spelling, term in spellings if _squeezed(spelling)]

    def find(self, text: str) -> Iterator[tuple[int, int, Term]]:
        """Yield each term with its span in a plain text. Spans may overlap."""
        squeezed = _squeezed(text)
        # Codes are looked for as they are written, and other terms in lower case.
        both = f"{squeezed} {squeezed.lower()}"
        for spelling, term in [(spelling, term) for stem, spelling, term in self._entries if stem in both]:
            found = [
                match.span() for match in _pattern(spelling).finditer(text) if _stands_alone(text, match, spelling)
            ]
            if found:
                lower = squeezed.lower()
                present = (phrase for phrase in term.unless if _squeezed(phrase).lower() in lower)
                innocent = Cover(match.span() for phrase in present for match in _phrase(phrase).finditer(text))
                yield from ((start, end, term) for start, end in found if not innocent.holds(start, end))


def _squeezed(text: str) -> str:
    for gap in _GAPS:
        text = text.replace(gap, "")
    return text


def _is_code(spelling: str) -> bool:
    return spelling.isascii() and spelling.isupper()


def _stem(spelling: str) -> str:
    """Return what every form of the term contains, once the gaps are gone."""
    return _squeezed(spelling) if _is_code(spelling) else _squeezed(spelling).lower().removesuffix("y")


@cache
def _pattern(spelling: str) -> re.Pattern[str]:
    letters = [re.escape(letter) for letter in _squeezed(spelling)]
    if _is_code(spelling):
        return re.compile("[ .]?".join(letters) + "s?")
    plural = "(?:e?s)?" if is_latin(spelling[-1]) else ""
    if letters[-1] == "y":
        letters[-1] = "(?:y|ie(?=s))"
    return re.compile("[ \n·-]?".join(letters) + plural, re.IGNORECASE)


@cache
def _phrase(phrase: str) -> re.Pattern[str]:
    return re.compile(" ?".join(map(re.escape, phrase.split())), re.IGNORECASE)


def _stands_alone(text: str, match: re.Match[str], spelling: str) -> bool:
    """Say whether the match is the term, and not a piece of other words."""
    start, end = match.span()
    before, after = text[start - 1 : start], text[end : end + 1]
    if (is_latin(spelling[0]) and is_latin(before)) or (is_latin(spelling[-1]) and is_latin(after)):
        return False
    is_pulled_apart = match[0].count(" ") > spelling.count(" ")
    if is_hangul(spelling[0]) and (len(spelling) <= _SHORT or is_pulled_apart) and before.isalnum():
        return False
    if is_hangul(spelling[-1]) and is_pulled_apart and match[0][-2] == " ":
        # `대 사이즈` and `원 장바구니` only happen to meet.
        return (ends_word(text, end) and not text.startswith("이즈", end)) or text.startswith(_VERB_ENDINGS, end)
    return True
