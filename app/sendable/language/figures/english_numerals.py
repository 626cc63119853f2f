"""Rewrites English number words as digits."""

import re
from collections.abc import Iterator
from decimal import Decimal

from sendable.language.figures.calendar_words import MONTH_NUMBERS
from sendable.language.figures.money import names_currency
from sendable.language.figures.spot import NUMBER, any_of, last_words, value_of, words
from sendable.language.plain import Edit

_BELOW_TWENTY = words("""
    zero one two three four five six seven eight nine ten
    eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen
""")
_TENS = words("twenty thirty forty fifty sixty seventy eighty ninety")
_ORDINAL_WORDS = words("""
    first second third fourth fifth sixth seventh eighth ninth tenth
    eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
""")
_CARDINALS = {word: value for value, word in enumerate(_BELOW_TWENTY)} | dict(
    zip(_TENS, range(20, 100, 10), strict=True)
)
_ORDINALS = {word: value for value, word in enumerate(_ORDINAL_WORDS, 1)} | {"thirtieth": 30}
_SCALES = {"thousand": 10**3, "grand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SCALES |= {"lakh": 10**5, "lakhs": 10**5, "crore": 10**7, "crores": 10**7}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
_SET_PHRASES = {
    "half an hour": "30 minutes",
    "a half hour": "30 minutes",
    "an hour and a half": "90 minutes",
    "half a day": "12 hours",
    "half a year": "6 months",
    "half a million": "500000",
    "a quarter million": "250000",
    "a quarter of a million": "250000",
    "half a dollar": "50 cents",
    "a day or two": "1-2 days",
    "a week or two": "1-2 weeks",
    "an hour or two": "1-2 hours",
    "a fortnight": "2 weeks",
    "a dozen": "12",
    "half a percent": "0.5%",
}
_AFTER_ARTICLE = words("hundred thousand million billion dollar euro pound hour day week month year business working")
# `twice a day` and `call it a day` give no length of time.
_BEFORE_RATE = words("once twice times hours days it such what quite")

_VAGUE = words("few several couple some many of")

_START = re.compile(
    rf"\b(?:({any_of(_SET_PHRASES)})|(an?)(?: (?:full|single|whole|further))?(?= {any_of(_AFTER_ARTICLE)}\b)"
    rf"|{any_of([*_CARDINALS, *_ORDINALS, 'hundred', 'thousand'])}"
    rf"|(?<![.,])({NUMBER}) ?({any_of([*_SCALES, *_SHORT_SCALES, 'hundred'])}))(?![a-z\d])"
)
_NEXT_WORD = re.compile(r"(,? and |, |[ -])?([a-z]+)")
_DIGIT_WORD = any_of((*_BELOW_TWENTY[:10], "oh", "o"))
_DIGIT_WORDS = re.compile(rf"(?:[ -]?{_DIGIT_WORD}\b)+")


def english_numerals(text: str) -> Iterator[Edit]:
    """Yield the edits for a text in lower case."""
    at = 0
    while found := _START.search(text, at):
        edit = _edit_at(text, found)
        if edit:
            edit = _with_echo(text, *edit)
            yield edit
        at = edit[1] if edit else found.end()


def _edit_at(text: str, found: re.Match[str]) -> Edit | None:
    start, end = found.span()
    phrase, article, digits, scale = found.groups()
    if phrase:
        return start, end, _SET_PHRASES[phrase]
    if digits:
        return _scaled(text, start, end, value_of(digits), scale)
    if article:
        return _article(text, start, end)
    if found[0] in ("hundred", "thousand"):
        # `the hundred and twenty dollars`, but `a few hundred dollars` is vague.
        return None if last_words(text, start) in _VAGUE else _article(text, start, start)
    if found[0] in _ORDINALS:
        is_day = last_words(text, start).rstrip(".") in ("the", *MONTH_NUMBERS) or text.startswith(" of ", end)
        return (start, end, f"{_ORDINALS[found[0]]}th") if is_day else None
    if (run := _DIGIT_WORDS.match(text, start)) and len(spelled := _digits_of(run[0])) >= 3:
        return start, run.end(), spelled
    value, end, suffix = _cardinal(text, start)
    if value in (19, 20) and text.startswith(" ", end):
        years, later, _ = _cardinal(text, end)
        if 10 <= years < 100:
            return start, later, str(value * 100 + years)
    return start, end, f"{value.normalize():f}{suffix}"


def _with_echo(text: str, start: int, end: int, digits: str) -> Edit:
    """Take `ten (10)` and `10 (ten)` as one number. If the two differ, both are read."""
    if text.startswith(f" ({digits})", end):
        return start, end + len(digits) + 3, digits
    if text.endswith(f"{digits} (", 0, start) and text.startswith(")", end):
        return start - len(digits) - 2, end + 1, digits
    return start, end, digits


def _article(text: str, start: int, end: int) -> Edit | None:
    """Read `a week` and `a hundred dollars`, but not `thanks a million` or `a business account`."""
    value, last, _ = _cardinal(text, end, Decimal(1))
    if last > end:
        is_meant = names_currency(text, last) or value not in (100, *_SCALES.values())
        return (start, last, f"{value.normalize():f}") if is_meant else None
    is_rate = last_words(text, start) in _BEFORE_RATE
    is_adjective = re.match(r" \w+(?:-| (?:amount|figure|value|sign|account|payment))", text[end : end + 24])
    return None if is_rate or is_adjective else (start, end, "1")


def _scaled(text: str, start: int, end: int, value: Decimal | None, scale: str) -> Edit | None:
    if value is None:
        return None
    if scale not in _SHORT_SCALES:
        value, end, _ = _cardinal(text, end - len(scale), value)
        return start, end, f"{value.normalize():f}"
    # Without a currency, `4K` is a screen and `5m` a length.
    sign = last_words(text, start)
    if (
        sign.endswith(words("$ € £ ¥ ₩ usd krw eur gbp jpy"))
        or names_currency(text, end)
        or (scale == "k" and value > 8)
    ):
        return start, end, f"{(value * _SHORT_SCALES[scale]).normalize():f}"
    return None


def _cardinal(text: str, at: int, group: Decimal = Decimal(0)) -> tuple[Decimal, int, str]:
    """Return the value of the number words from here on, where they end, and `th` if the last is an ordinal."""
    total = Decimal(0)
    # The next word's value must be below `room`, and the next scale below `ceiling`.
    room, ceiling = 0 if group else 100, 10**15
    while found := _NEXT_WORD.match(text, at):
        joint, word = found.groups()
        if joint and len(joint) > 1 and not (room == 100 and (total or group)):
            if room < 100 and text.startswith(" and a half", at):
                group, room, at = group + Decimal("0.5"), 0, at + len(" and a half")
                continue
            break
        if _CARDINALS.get(word, room) < room:
            group += _CARDINALS[word]
            room = 10 if word in _TENS else 0
        elif _ORDINALS.get(word, room) < room and group in (20, 30):
            return group + _ORDINALS[word], found.end(), "th"
        elif word == "hundred" and 0 < group < 100:
            group, room = group * 100, 100
        elif group and _SCALES.get(word, ceiling) < ceiling:
            ceiling = _SCALES[word]
            total, group, room = total + group * ceiling, Decimal(0), 100
        elif word == "point" and group == group.to_integral() and (run := _DIGIT_WORDS.match(text, found.end())):
            group, room, found = group + Decimal(f"0.{_digits_of(run[0])}"), 0, run
        else:
            break
        at = found.end()
    return total + group, at, ""


def _digits_of(spelled: str) -> str:
    return "".join(str(_CARDINALS.get(word, 0)) for word in spelled.replace("-", " ").split())
