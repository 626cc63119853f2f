"""Days and deadlines that have no digits: `금요일`, `in March`, `내일까지`, `by the end of the week`."""

import re
from collections.abc import Iterator
from decimal import Decimal

from sendable.language.figures.calendar_words import (
    ENGLISH_WEEKDAY,
    ENGLISH_WEEKDAYS,
    KOREAN_WEEKDAYS,
    MONTH_NUMBERS,
    WEEKDAY_NUMBERS,
)
from sendable.language.figures.dates import is_deadline
from sendable.language.figures.figure import Clock, Day, Deadline, Duration, Figure, Reading, Weekdays
from sendable.language.figures.spot import any_of, ends_word, last_words, words
from sendable.language.formats import MONTHS

# Wherever they stand, these name a day that no fact can vouch for. Korean spacing is optional.
_DEFINITE = {
    "tomorrow": "내일 명일 낼모레 tomorrow",
    "day after tomorrow": "모레 내일모레 글피 day_after_tomorrow",
    "yesterday": "어제 어젯밤 작일 그저께 그제 엊그제 yesterday last_night",
    "next day": "익일",
    "today": "end_of_the_day end_of_day end_of_today end_of_business close_of_business eod cob later_today tonight "
    "within_the_day day_is_out day's_end",
    "this week": "end_of_the_week end_of_this_week end_of_week later_this_week within_the_week week_is_out week's_end "
    "금주 주말까지 주중으로",
    "next week": "다음_주 차주 내주 담주 next_week coming_week",
    "last week": "지난_주 저번_주 last_week",
    "this month": "end_of_this_month later_this_month within_the_month month's_end 이번_달_말 이달_말",
    "next month": "다음_달 익월 next_month",
    "last month": "지난_달 저번_달 last_month",
    "next year": "내년 next_year",
    "last year": "작년 지난해 last_year",
    "this hour": "within_the_hour within_the_next_hour",
}
# These are deadlines only with a word that makes them one: `오늘 중`, `by today`.
_IF_DUE = {
    "today": "오늘 금일 당일 today this_afternoon this_evening this_morning same_day same-day",
    "next day": "다음_날 next_day following_day",
    "this week": "이번_주 이번_주말 주말 주중 this_week the_weekend this_weekend",
    "this month": "이번_달 이달 당월 금월 월말 말일 this_month end_of_the_month end_of_month month-end month_end",
    "next month": "내달 월초",
    "this year": "올해 연말 금년 this_year end_of_the_year year-end year_end",
}
# "We will look into it today" sets no deadline.
_TODAY = words("오늘 금일 today")
_NEXT_BUSINESS_DAY = words("다음_영업일 익영업일 next_business_day next_working_day following_business_day")
_FIXED: dict[str, Reading] = {
    **dict.fromkeys(words("정오 noon midday"), Clock(12, 0)),
    **dict.fromkeys(words("자정 midnight"), Clock(0, 0)),
    **dict.fromkeys(_NEXT_BUSINESS_DAY, Duration(Decimal(1), Decimal(1), "business day")),
    **{phrase: Deadline(name) for name, phrases in _DEFINITE.items() for phrase in words(phrases)},
    "연내": Deadline("this year"),
}
_CONDITIONAL = {phrase: Deadline(name) for name, phrases in _IF_DUE.items() for phrase in words(phrases)}
_PHRASES = _FIXED | _CONDITIONAL
_KOREAN_PHRASES = {
    spelling: phrase for phrase in _PHRASES if not phrase.isascii() for spelling in (phrase, phrase.replace(" ", ""))
}

_KOREAN_DAY = f"[{KOREAN_WEEKDAYS}]"
_KOREAN = re.compile(
    rf"(?<!\w)(?:({_KOREAN_DAY})(?:요일)?(?: ?[~-] ?|부터 |에서 )({_KOREAN_DAY})(?:요일|(?!\w))"
    rf"|{any_of(_KOREAN_PHRASES)})|({_KOREAN_DAY})요일"
)
_ENGLISH_WORDS = [*filter(str.isascii, _PHRASES), *map(str.lower, MONTHS), *ENGLISH_WEEKDAYS]
_ENGLISH = re.compile(
    rf"\b(?:({ENGLISH_WEEKDAY})s?\.?(?: ?[~-] ?| to | through | thru )({ENGLISH_WEEKDAY})"
    rf"|({any_of(_ENGLISH_WORDS)}|(?<=\b(?:by|on) ){ENGLISH_WEEKDAY}))s?(?![a-z])"
)
_DUE_FOLLOWS = re.compile(
    r"(?: ?(?:오전|오후|저녁|밤|퇴근|마감|초|말|중반|(?:영업|업무|근무) ?(?:시간|종료|마감)))? ?"
    r"(?:까지|중(?![요복단간지])|안[에으 ]|내[에로 ]|이내|내$|전[에까])"
)
# A promise that follows at once makes a deadline too: `월말에 환불됩니다`.
_PROMISE_FOLLOWS = re.compile(
    r"(?:에|에는|쯤|경)? (?:바로 |다시 )?(?:환불|입금|처리|회신|연락|반영|완료) ?(?:해 ?드|될|됩|하겠|드리겠|예정)"
)
_DUE_PRECEDES = words("by before within until later than")
_PROMISE = re.compile(r"(?:\bwill|'ll|\bexpect|\bshould) [^.!?,;]*$")
_BEFORE_MONTH = words("in of your the last this next since for from until till by early late mid during our before")
_BEFORE_HOUR = words("at by before after until till around about from to past than tomorrow today and")
_NOT_A_WEEKDAY = words("black cyber happy good great lovely wonderful nice")


def korean_named_times(text: str) -> Iterator[Figure]:
    for found in _KOREAN.finditer(text):
        start, end = found.span()
        if found[1]:
            yield _weekdays(found)
        elif found[3]:
            ahead = bool(_DUE_FOLLOWS.match(text, end))
            if not text.startswith((" 보내", " 되세"), end):
                yield Figure(start, end, (Day(weekday=WEEKDAY_NUMBERS[found[3]], ahead=ahead),))
        else:
            phrase = _KOREAN_PHRASES[found[0]]
            is_meant = phrase in _FIXED and (ends_word(text, end) or text[end] in "초말")
            is_due = _DUE_FOLLOWS.match(text, end) or (phrase not in _TODAY and _PROMISE_FOLLOWS.match(text, end))
            if is_due or (
                is_meant and not text.startswith(("금주의", "그제야", "내일처럼", "내일같", "다음 달라"), start)
            ):
                yield Figure(start, end, (_PHRASES[phrase],))


def english_named_times(text: str, cased: str) -> Iterator[Figure]:
    for found in _ENGLISH.finditer(text):
        if found[1]:
            yield _weekdays(found)
        elif reading := _english_reading(text, cased, found[3], *found.span()):
            yield Figure(*found.span(), (reading,))


def _english_reading(text: str, cased: str, phrase: str, start: int, end: int) -> Reading | None:
    if phrase == "may" and cased[start] == "m":
        return None
    before = last_words(text, start)
    if phrase in WEEKDAY_NUMBERS:
        is_name = before in _NOT_A_WEEKDAY
        return None if is_name else Day(weekday=WEEKDAY_NUMBERS[phrase], ahead=is_deadline(text, start))
    if phrase in MONTH_NUMBERS:
        # April, May and June are also people.
        if before.rstrip("-") not in _BEFORE_MONTH:
            return None
        ahead = is_deadline(text, start) or last_words(text, start, 2) == "end of"
        return Day(month=MONTH_NUMBERS[phrase], ahead=ahead)
    if isinstance(_FIXED.get(phrase), Clock) and before not in _BEFORE_HOUR and not before.isdigit():
        return None  # midnight blue
    if phrase in _FIXED:
        is_idiom = phrase == "end of the day" and last_words(text, start, 2) == "at the" and text.startswith(",", end)
        return None if is_idiom or last_words(text, start, 3) == "rest of your" else _FIXED[phrase]
    if before in _DUE_PRECEDES or (before == "the" and last_words(text, start, 2).startswith(_DUE_PRECEDES)):
        return _CONDITIONAL[phrase]
    is_promised = _PROMISE.search(text[max(0, start - 60) : start]) and not text.startswith("'s", end)
    return _CONDITIONAL[phrase] if is_promised and phrase not in _TODAY else None


def _weekdays(found: re.Match[str]) -> Figure:
    return Figure(*found.span(), (Weekdays(WEEKDAY_NUMBERS[found[1]], WEEKDAY_NUMBERS[found[2]]),))
