"""What a line of a word class means. Nothing in it is ever run as a regular expression.

A line holds words and phrases, with commas between them. `*` stands for any letters at either end of a word.
Without one, an English word or a single Korean syllable must be the whole word, and longer Korean may be any
part of a word. A Korean verb in its dictionary form stands for all its forms.

Each word becomes a *shape*: its letters, with a space on each side where the text's word must end. A piece of
grammar (`*는지`, `*었*`, `*n't`) keeps its leading star.
"""

import re
from collections.abc import Iterator

_NOT_A_LETTER = re.compile(r"[^\w'*,]+")
_FIRST_SYLLABLE = ord("가")
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_FINALS = {"ㄴ": 4, "ㄹ": 8, "ㅁ": 16, "ㅂ": 17, "ㅆ": 20}
_FINALS_PER_VOWEL = 28
# What a stem's last vowel becomes when -아/-어 merges into it: 드리 + 어 is 드려.
_MERGED = {"ㅣ": "ㅕ", "ㅗ": "ㅘ", "ㅜ": "ㅝ", "ㅚ": "ㅙ", "ㅡ": "ㅓ"}


def phrases_of(lines: list[str]) -> Iterator[list[str]]:
    """Yield the shapes of each entry's words."""
    for entry in _NOT_A_LETTER.sub(" ", ",".join(lines).lower().replace("’", "'")).split(","):
        words = [word for word in entry.split() if word.strip("*")]
        if words:
            yield [_shape(word) for word in words]
        if len(words) > 1 and not entry.isascii():
            # Korean spacing varies, so the phrase may be written as one word.
            yield [_shape(words[0].rstrip("*") + "".join(w.strip("*") for w in words[1:-1]) + words[-1].lstrip("*"))]


def _shape(word: str) -> str:
    letters = word.strip("*")
    if letters == word:
        if len(word) == 1 or word.isascii():
            return f" {word} "
        # A verb of one syllable would be found inside too many words.
        return f" {word}" if word[1:] == "다" else word
    return ("*" if word[0] == "*" else " ") + letters + ("" if word[-1] == "*" else " ")


def spellings_of(shape: str) -> list[str]:
    """Return the shape, or for a Korean verb the ways in which its forms begin."""
    if shape[0] == "*":
        return [shape[1:]]
    if shape[-1] != "다" or len(shape) < 3 or not "가" <= shape[-2] <= "힣" or shape.endswith("니다"):
        return [shape]
    head, last = shape[:-2], shape[-2]
    if (ord(last) - _FIRST_SYLLABLE) % _FINALS_PER_VOWEL:
        return [head + last]
    merged = _merge(head, last)
    return [head + last, *(_close(head + last, final) for final in "ㄴㄹㅁㅂ"), merged, _close(merged, "ㅆ")]


def _merge(head: str, last: str) -> str:
    if last == "하":
        return head + "해"
    if last == "르":
        return _close(head, "ㄹ") + "라"
    vowel = (ord(last) - _FIRST_SYLLABLE) // _FINALS_PER_VOWEL % len(_VOWELS)
    merged = _VOWELS.index(_MERGED.get(_VOWELS[vowel], _VOWELS[vowel]))
    return head + chr(ord(last) + (merged - vowel) * _FINALS_PER_VOWEL)


def _close(stem: str, final: str) -> str:
    """Put a final consonant under the last syllable."""
    return stem[:-1] + chr(ord(stem[-1]) + _FINALS[final]) if "가" <= stem[-1] <= "힣" else stem
