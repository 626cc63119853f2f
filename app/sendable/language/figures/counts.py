"""Percentages, counts, bare numbers, and the digits that are no quantity at all."""

import re

from sendable.language.figures.currencies import NAMES
from sendable.language.figures.figure import Bare, Code, Count, Figure, Percent
from sendable.language.figures.spot import FUNCTION_WORDS, HANGUL, Spot, any_of, ends_word, value_of, words
from sendable.language.plain import is_hangul

_PERCENT = re.compile(r" ?(?:%p?|퍼센트|프로(?![그모필세젝])|per ?cent(?:age points?)?\b|pct\b)|-percent\b")
_IDIOMS = re.compile(r"1 ?[:대] ?1(?!\d)|1[ -](?:on|to|by)[ -]1(?!\d)|24[/x]7(?:/365)?(?!\d)|1\+1(?!\d)|3-?d secure")
_LABELS_BEFORE = words("step_ option_ item_ point_ part_ 제 단계_ 코로나 q")
# These number a place in a sequence, or say how long a card ending is.
_LABELS_AFTER = re.compile(
    r" ?(?:단계|차(?![례액이])|번째|째|자리|자[가의에 ])|[ -](?:digits?|characters|factor|step)\b"
)
_COUNTERS = words("건 개 회 번 명 장 차례 곳 배 가지 종 매 벌 권 박스 세트")
_UNITS = words("포인트 마일리지 마일 점 크레딧 코인 캐시 적립금 비트코인 pt pts btc eth kg km bitcoin")
_SPACED_UNIT = re.compile(rf" ({any_of(_COUNTERS + _UNITS)})(?![a-z])")
_ATTACHED_UNIT = re.compile(rf"{HANGUL}{{1,8}}?(?=[이가은는을를의에으로과와도만입]|\b)|-?[a-z]+")
# Korean borrows the names of foreign currencies and of points, and these syllables give a borrowed word away.
_LOANWORD = re.compile(rf" (?!카드|쿠폰){HANGUL}{{0,3}}[트크프드르스즈츠코쿠케페플루젬링]")
_NEXT_WORDS = re.compile(r" ([a-z]+)(?: ([a-z]+))?")
# Verbs that end as a plural does.
_VERBS = frozenset(
    words("""
    shows appears remains matches reflects includes represents covers differs comes belongs stays stands seems looks
    needs means refers equals exceeds does goes gets corresponds relates applies leaves makes says sits accounts lists
    """)
)


def read_idiom(spot: Spot) -> Figure | None:
    """Read past `1:1` and `24/7`, so that no other reader takes them."""
    idiom = _IDIOMS.match(spot.text, spot.start)
    return Figure(spot.start, idiom.end(), ()) if idiom else None


def read_percent(spot: Spot) -> Figure | None:
    found = _PERCENT.match(spot.after)
    return spot.figure(Percent(value_of(spot.digits)), on=found.end()) if found else None


def read_count_or_bare(spot: Spot) -> Figure:
    """Read a number that no other reader wanted."""
    value = value_of(spot.digits)
    unit = _unit_after(spot)
    if len(spot.digits) <= 2 and unit.strip() not in _UNITS and (int(spot.digits) <= 2 or _is_label(spot)):
        return spot.figure()
    if unit:
        # `4821카드` may be a card's ending, with the space left out.
        may_be_code = len(spot.digits) >= 4 and spot.digits.isdigit() and unit.strip() not in _COUNTERS + _UNITS
        return spot.figure(Count(value), *[Code(spot.digits)] * may_be_code, on=len(unit))
    return spot.figure(Bare(value, spot.digits))


def _is_label(spot: Spot) -> bool:
    if _LABELS_AFTER.match(spot.after) or spot.before.endswith(_LABELS_BEFORE):
        return True
    if spot.before.endswith(("last ", "final ")) and spot.digits == "4":
        return True
    if spot.after.startswith((")", "]")):
        return True
    # `3. ` opens a list item at the start of a line or a sentence. Elsewhere it closes a sentence.
    lead = spot.text[max(0, spot.start - 4) : spot.start].rstrip(" -•*#")
    if not spot.after.startswith((".", ":", " -")):
        return False
    earlier = spot.text[max(0, spot.start - 200) : spot.start]
    return lead[-1:] in "\n.:!?" or f"{int(spot.digits) - 1}. " in earlier


def _unit_after(spot: Spot) -> str:
    """Return the words that say what is counted, whether or not they are known."""
    after = spot.after
    if (spaced := _SPACED_UNIT.match(after)) and ends_word(after, spaced.end()):
        return spaced[0]
    if len(spot.digits) > 2 and (loanword := _LOANWORD.match(after)):
        return loanword[0]
    if is_hangul(after[:1]) and ends_word(after, 0) and not after.startswith(_COUNTERS + _UNITS + ("요일",)):
        return ""
    if attached := _ATTACHED_UNIT.match(after):
        return attached[0]
    if not (following := _NEXT_WORDS.match(after)):
        return ""
    first, second = following.groups()
    is_symbol = 2 <= len(first) <= 4 and spot.cased[spot.end + 1 : spot.end + 1 + len(first)].isupper()
    if second in NAMES and first not in FUNCTION_WORDS and second != "won":
        return following[0]  # The currency of a country that isn't listed.
    if _is_plural(first) or is_symbol:
        return f" {first}"
    # `three separate charges`
    is_adjective = first not in FUNCTION_WORDS and first not in _VERBS and len(spot.digits) <= 2
    return following[0] if is_adjective and second and _is_plural(second) else ""


def _is_plural(word: str) -> bool:
    return word.endswith("s") and word not in FUNCTION_WORDS and word not in _VERBS
