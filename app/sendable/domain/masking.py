"""Hiding names, phones and e-mail addresses in a text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from sendable.domain.policy import Kind
from sendable.language.text import has_hangul

MASK = "***"

# It starts only where a run of such letters starts, so that a long word isn't scanned again and again.
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_PHONE = re.compile(
    r"[+(\d](?<![\w-].)(?:"
    r"(?<=\+)\d[\d ().-]{6,16}\d"  # +82 10 1234 5678
    r"|(?<=0)1\d{8,9}"  # 01012345678
    r"|(?<=0)\d{1,3}[ .)-]{1,2}\d{3,4}[ .-]?\d{4}"  # 010-1234-5678
    r"|(?<=\()\d{2,4}\) ?\d{3,4}[ .-]?\d{4}"  # (415) 555-0127
    r"|(?<=\d)\d\d[ .-]\d{3}[ .-]\d{4}"  # 415-555-0127
    r")(?!\d)",
    re.ASCII,
)
_DIGIT_RUN = re.compile(r"\d[\d ().-]{5,22}\d")
_PHONE_TAIL = 7
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
# One letter for one, so that positions hold.
_SIMPLE_LETTERS = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x250)} | {ord("’"): "'"}
# A name that the facts don't give still shows by how it is greeted.
_HONORIFIC = re.compile("[님씨]")
_ADDRESSED = re.compile(r"(?<![가-힣])([가-힣]{1,4}?) ?(?:고객|회원)?\Z")
_LONGEST_ADDRESS = 7
_SENTENCE_ENDS = ("\n", "\0", ", ", ". ", "! ")
_GREETING_ENDS = ("님,", "님.", "님!", "님\n", "님께\n", "님 안녕")
_GREETED_EN = re.compile(r"((?:Dear|Hello|Hi),? (?:M[rsx]s?\.? |Dr\.? )?)([A-Z][^\W\d]+(?:[ '-][A-Z][^\W\d]+){0,2})")
_NOT_NAMES = {
    "고객",
    "회원",
    "소중한",
    "안녕하세요",
    "사랑하는",
    "존경하는",
    "담당자",
    "Customer",
    "Valued Customer",
    "Sir",
    "Madam",
}
# Also ordinary words, so these are hidden only with a capital.
_WORD_NAMES = {"will", "may", "bill", "mark", "grace", "hope", "an", "do", "so", "in", "on", "no", "you", "long"}


def mask(text: str, personal: Sequence[tuple[Kind, str]], public_phones: Iterable[str] = ()) -> str:
    """Hide the given personal values however they are spelled, and whatever else looks like one."""
    if "@" in text:
        text = _EMAIL.sub(MASK, text)
    for kind, value in personal:
        text = _without_phone(text, value) if kind == "phone" else _without_name(text, value)
    kept = {_digits(phone) for phone in public_phones}
    text = _PHONE.sub(lambda phone: phone[0] if _digits(phone[0]) in kept else MASK, text)
    text = _without_addressed(text, [value for kind, value in personal if kind != "phone"])
    if "Dear" in text or "Hi" in text or "Hello" in text:
        text = _GREETED_EN.sub(lambda name: name[0] if name[2] in _NOT_NAMES else name[1] + MASK, text)
    return text


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def _without_phone(text: str, phone: str) -> str:
    text = text.replace(phone, MASK)
    if phone[-4:] not in text or len(tail := _digits(phone)[-_PHONE_TAIL:]) < _PHONE_TAIL:
        return text
    return _DIGIT_RUN.sub(lambda run: MASK if tail in _digits(run[0]) else run[0], text)


def _without_name(text: str, name: str) -> str:
    """Hide the value, and each of its words: a cell may hold `이수진(VIP)` or `(주)한빛상사 정우성`."""
    words = _NAME_WORD.findall(name)
    if not has_hangul(name):
        return _without_words(text, [name, *words])
    joined = "".join(words)
    # The given name alone is as telling as the whole: 하람님 for 류하람.
    given = [word[-2:] for word in (joined, *words) if len(word) in (3, 4)]
    for part in dict.fromkeys((name, joined, f"{joined[0]} {joined[1:]}", *words, *given)):
        if len(part) > 1:
            text = text.replace(part, MASK)
    return text


def _without_addressed(text: str, names: list[str]) -> str:
    """Hide what stands before 님 or 씨, if it is a greeted name or one syllable of a known one: 류 고객님."""
    pieces, done = [], 0
    for honorific in _HONORIFIC.finditer(text):
        at = honorific.start()
        found = _ADDRESSED.search(text, max(done, at - _LONGEST_ADDRESS), at)
        if found is None or found[1] in _NOT_NAMES:
            continue
        start, end = found.span(1)
        if len(found[1]) == 1:
            is_name = any(found[1] in (name[0], name[-1]) for name in names)
        else:
            is_name = (start == 0 or text.endswith(_SENTENCE_ENDS, 0, start)) and text.startswith(_GREETING_ENDS, at)
        if is_name:
            pieces += [text[done:start], MASK]
            done = end
    return "".join(pieces) + text[done:]


def _without_words(text: str, words: list[str]) -> str:
    """Replace whole words, whatever their case and accents. A pattern for each customer would cost too much."""
    simple, spans = text.translate(_SIMPLE_LETTERS).lower(), []
    for word in (word.translate(_SIMPLE_LETTERS).lower() for word in words if len(word) > 1):
        start = simple.find(word)
        while start >= 0:
            end = start + len(word)
            joined_on = any(it.isascii() and it.isalpha() for it in (simple[start - 1 : start], simple[end : end + 1]))
            if not joined_on and not (word in _WORD_NAMES and text[start].islower()):
                spans.append((start, end))
            start = simple.find(word, end)
    pieces, done = [], 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join(pieces) + text[done:]
