"""A text without the differences that a reader doesn't see, and the way back to its own offsets."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache

Span = tuple[int, int]
# Where, and what to put there.
Edit = tuple[int, int, str]

_DECOMPOSED_SYLLABLE = "[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?"
_UNUSUAL = re.compile(f"{_DECOMPOSED_SYLLABLE}|[^\n -~가-힣]")
_LAYOUT = re.compile(r"(?<= ) +|(?<!\*)\*\*(?=[^\s*-])([^*\n]{1,80})(?<![\s-])\*\*(?!\*)")
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"
_LOOKALIKES = {"−": "-", "∼": "~", "〜": "~", "‘": "'", "’": "'", "“": '"', "”": '"', "⁄": "/", "İ": "I"}
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+|(?:https?://|www\.|\.(?:com|net|kr)/)[!-~]+", re.ASCII)


class Rewritten:
    """A text after some edits, which are in order and don't overlap."""

    __slots__ = ("_earlier", "_ends", "_replaced", "_starts", "text")

    def __init__(self, text: str, edits: Iterable[Edit] = (), earlier: Rewritten | None = None) -> None:
        self._earlier = earlier
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._replaced: list[Span] = []
        pieces = []
        done = length = 0
        for start, end, new in edits:
            if start < done:
                continue
            pieces += [text[done:start], new]
            self._starts.append(length + start - done)
            length += start - done + len(new)
            self._ends.append(length)
            self._replaced.append((start, end))
            done = end
        self.text = "".join(pieces) + text[done:] if pieces else text

    def edited(self, edits: list[Edit]) -> Rewritten:
        return Rewritten(self.text, edits, self) if edits else self

    def source(self, start: int, end: int) -> Span:
        """Return the span of the first text that became this one. Part of a replacement stands for all of it."""
        if self._replaced:
            if (edit := bisect_right(self._starts, start) - 1) >= 0:
                past = start - self._ends[edit]
                start = self._replaced[edit][0] if past < 0 else self._replaced[edit][1] + past
            if (edit := bisect_left(self._starts, end) - 1) >= 0:
                end = self._replaced[edit][1] + max(0, end - self._ends[edit])
        return self._earlier.source(start, end) if self._earlier else (start, end)


def plain(text: str) -> Rewritten:
    """Return the text in ordinary widths, without invisible characters, bold marks or doubled spaces."""
    seen = Rewritten(text)
    if not (text.isascii() and text.isprintable()) and _UNUSUAL.search(text):
        found = _UNUSUAL.finditer(text)
        seen = seen.edited([(*odd.span(), new) for odd in found if (new := _ordinary(odd[0])) != odd[0]])
    if "  " in seen.text or "**" in seen.text:
        seen = seen.edited(list(_layout_edits(seen.text)))
    return seen


def without_addresses(text: str) -> str:
    """Blank out e-mail and web addresses, whose digits and underscores mean nothing. Offsets stay."""
    if "@" in text or "/" in text or "www." in text:
        return _ADDRESS.sub(lambda address: "\0" * len(address[0]), text)
    return text


def is_hangul(letter: str) -> bool:
    return "가" <= letter <= "힣"


def is_latin(letter: str) -> bool:
    """Say whether this is an ASCII letter or digit. `\\b` won't do: it sees no edge in `PAID로`."""
    return letter.isascii() and letter.isalnum()


def occurrences(text: str, value: str) -> Iterator[Span]:
    """Yield each place where the value stands, other than inside a longer run of letters and digits."""
    start = text.find(value) if value else -1
    while start >= 0:
        end = start + len(value)
        runs_in = is_latin(value[0]) and is_latin(text[start - 1 : start])
        if not runs_in and not (is_latin(value[-1]) and is_latin(text[end : end + 1])):
            yield start, end
        start = text.find(value, end)


class Cover:
    """The parts of a text that are spoken for."""

    def __init__(self, spans: Iterable[Span] = ()) -> None:
        self._places = {place for start, end in spans for place in range(start, end)}

    def add(self, start: int, end: int) -> None:
        self._places.update(range(start, end))

    def touches(self, start: int, end: int) -> bool:
        return not self._places.isdisjoint(range(start, end))

    def holds(self, start: int, end: int) -> bool:
        return self._places.issuperset(range(start, end))


@lru_cache(maxsize=1024)
def _ordinary(odd: str) -> str:
    category = unicodedata.category(odd[0])
    if category in ("Cf", "Mn", "Me") or odd in _BLANK_LETTERS:
        return ""
    if odd.isspace():
        return " " if category == "Zs" or odd == "\t" else "\n"
    if category == "Pd" and odd not in _LOOKALIKES:
        return "-"
    if category == "Nd":
        return str(unicodedata.digit(odd))
    if category == "No":
        return "•"  # ① marks a list item and ² a footnote: neither is a figure.
    if "ㄱ" <= odd <= "ㅣ":
        return odd
    return _LOOKALIKES.get(odd) or unicodedata.normalize("NFKC", odd).replace("İ", "I")


def _layout_edits(text: str) -> Iterator[Edit]:
    for found in _LAYOUT.finditer(text):
        if found[1]:
            yield found.start(), found.start(1), ""
            yield found.end(1), found.end(), ""
        else:
            yield found.start(), found.end(), ""
