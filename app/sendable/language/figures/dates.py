"""Dates that have digits in them, whole or partial, with the weekday that stands beside them."""

import re

from sendable.language.figures.calendar_words import ENGLISH_WEEKDAY, KOREAN_WEEKDAYS, MONTH_NUMBERS, WEEKDAY_NUMBERS
from sendable.language.figures.durations import is_length_of_time, read_duration
from sendable.language.figures.figure import Day, Figure
from sendable.language.figures.spot import FUNCTION_WORDS, Spot, ends_word, last_words, words
from sendable.language.text import has_hangul

_KOREAN = re.compile(
    r"(?:(\d{4}|\d\d(?= ?년 ?\d\d? ?월)) ?년도?)?(?: ?(\d\d?) ?월)?(?: ?(\d\d?)(?: ?일|(?=~\d\d?일)))?"
)
_THREE_PARTS = re.compile(
    r"(\d{1,4})(?:([-/.])|(\. | / ))(\d\d?)(?:\2|\3|\. ?)(\d{1,4})(?![\d]|[-,]\d|-[a-z]|[a-su-z])"
)
_TWO_PARTS = re.compile(r"(\d{1,4})([-/]|\. ?)(\d{1,4})(?![\da-z%]|[-/.,]\d)")
_YEAR = r"(?:,? |-|,|)((?:19|20)\d\d|'\d\d)(?![\da-z]|[,.]\d| won\b)"
_AFTER_MONTH = re.compile(rf"(?:(\d\d?)(st|nd|rd|th)?(?![\da-z%]|[:.]\d|,\d{{3}}\b))?(?:{_YEAR})?")
_BEFORE_MONTH = re.compile(
    rf"(st|nd|rd|th)?( day of | of |\. (?=[a-z.]+ \d{4})|[ /-]?)([a-z]{{3,9}})(?:\.?{_YEAR}|-(\d\d)\b)?"
)
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b(?:[ -]([a-z]+))?")
_WEEKDAY_AFTER = re.compile(
    rf"\.? ?\(({ENGLISH_WEEKDAY}|[{KOREAN_WEEKDAYS}])(?:요일|\.)?\)|[.,]? ?([{KOREAN_WEEKDAYS}])요일"
    rf"|,? (?:a )?([a-z]+day)\b(?!,? (?:the )?(?:\d|[a-z]+ \d))"
)
_DATE_FOLLOWS = words("에 자 까지 부터 날 _결제 _주문 _오전 _오후 ( _취소 _승인")
_BEFORE_DAY = words("on by until till since before after dated from")
_BEFORE_DEADLINE = words("by until till before next coming")


def read_korean_date(spot: Spot) -> Figure | None:
    found = _KOREAN.match(spot.text, spot.start)
    if not found or not found[0]:
        return None
    year, month, day = found.groups()
    end = found.end()
    if spot.text[end - 2] == " " and not ends_word(spot.text, end):
        return None  # `4821 일부`
    if year or month:
        ahead = not day and spot.text.startswith(words("까지 _말까지 _중으로 _안에 _내로"), end)
        return _dated(spot, spot.start, end, [Day(_year(year), _number(month), _number(day), ahead=ahead)])
    if not 1 <= int(day) <= 31 or spot.text[end - 1] != "일" or is_length_of_time(spot, end):
        return None
    figure = _dated(spot, spot.start, end, [Day(day=int(day))])
    if figure.end == end and not spot.text.startswith(_DATE_FOLLOWS, end) and (length := read_duration(spot)):
        return Figure(spot.start, end, figure.readings + length.readings)
    return figure


def read_numeric_date(spot: Spot) -> Figure | None:
    if found := _THREE_PARTS.match(spot.text, spot.start):
        first, second, third = found[1], found[4], found[5]
        if len(first) == 4 and len(third) <= 2:
            return _dated(spot, spot.start, found.end(), [Day(int(first), int(second), int(third))])
        days = []
        if len(first) == 2 and len(third) <= 2:
            days.append(Day(_year(first), int(second), int(third)))
        if len(first) <= 2 and len(third) in (2, 4) and not (days and has_hangul(spot.text[:200])):
            days = _either_order(_year(third), int(first), int(second)) + days
        return _dated(spot, spot.start, found.end(), days) if days else None
    if found := _TWO_PARTS.match(spot.text, spot.start):
        days = [day for day in _two_part_days(spot, found) if 1 <= (day.month or 0) <= 12 and (day.day or 0) <= 31]
        return _dated(spot, spot.start, found.end(), days) if days else None
    return None


def read_english_date(spot: Spot) -> Figure | None:
    # In `March 5 May 6` and `5 March 12:00`, the month that comes first decides.
    return _month_first(spot) or _day_first(spot) or _day_alone(spot)


def is_deadline(text: str, start: int) -> bool:
    before = last_words(text, start, 2).split()
    return bool(before) and (before[-1] in _BEFORE_DEADLINE or before in (["by", "this"], ["later", "than"]))


def _two_part_days(spot: Spot, found: re.Match[str]) -> list[Day]:
    first, mark, second = found.groups()
    if len(first) == 4 and first.startswith("20") and len(second) <= 2:
        return [Day(int(first), int(second))] if mark != ". " or spot.text.startswith(".", found.end()) else []
    if len(second) == 4 and second.startswith("20") and mark == "/":
        return [Day(int(second), int(first[-2:]))]
    if len(first) > 2 or len(second) > 2:
        return []
    # `3.12` is a decimal and `3-12` a range, unless a weekday or a leading zero says otherwise.
    is_padded = len(first) == len(second) == 2 and (mark == "-" or first[0] == "0")
    if is_padded and spot.text[found.end() + 1 : found.end() + 4] in MONTH_NUMBERS:
        return []  # 12-20 March
    is_closed = mark == ". " and spot.text.startswith(".", found.end())
    if not (mark == "/" or is_padded or is_closed or _WEEKDAY_AFTER.match(spot.text, found.end())):
        return []
    days = _either_order(None, int(first), int(second))
    return days[:1] if has_hangul(spot.before + spot.after) else days


def _month_first(spot: Spot) -> Figure | None:
    lead = spot.before.removesuffix("the ").removesuffix("of ").rstrip(" ,.-")
    name = lead[len(lead.rstrip("abcdefghijklmnopqrstuvwxyz")) :]
    if name not in MONTH_NUMBERS:
        return None
    start = spot.start - len(spot.before) + len(lead) - len(name)
    found = _AFTER_MONTH.match(spot.text, spot.start)
    joint = spot.before[len(lead) :]
    if not found or not found[0] or ("." in joint and len(name) > 4) or (found[1] and "," in joint):
        return None
    if not found[2] and not found[3] and read_duration(spot):
        return None
    return _dated(spot, start, found.end(), [Day(_year(found[3]), MONTH_NUMBERS[name], _number(found[1]))])


def _day_first(spot: Spot) -> Figure | None:
    found = _BEFORE_MONTH.match(spot.text, spot.end)
    if not found or found[3] not in MONTH_NUMBERS or len(spot.digits) > 2:
        return None
    year = found[4] or found[5]
    if found[3] == "may" and spot.cased[found.start(3)] == "m" and not year and "of" not in found[2]:
        # `the 2nd may be a mistake`
        following = spot.text[found.end() : found.end() + 12].split()
        if spot.text.startswith(" ", found.end()) and following and following[0] not in FUNCTION_WORDS - {"have"}:
            return None
    return _dated(spot, spot.start, found.end(), [Day(_year(year), MONTH_NUMBERS[found[3]], int(spot.digits))])


def _day_alone(spot: Spot) -> Figure | None:
    """Read `on the 14th`. `the 2nd entry` and `3rd party` are no dates."""
    if not (found := _ORDINAL.match(spot.after)) or len(spot.digits) > 2:
        return None
    day = int(spot.digits)
    figure = _dated(spot, spot.start, spot.end + 2, [Day(day=day)])
    of_month = spot.after[2:].startswith(words("_of_the_month _of_this_month _of_last_month _of_next_month"))
    ranks_something = found[1] is not None and found[1] not in FUNCTION_WORDS
    is_introduced = last_words(spot.text, spot.start, 2).removesuffix(" the") in _BEFORE_DAY
    if figure.start < spot.start or of_month or (is_introduced and not ranks_something):
        return figure
    if day > 3 and (spot.before.endswith("the ") or not ranks_something):
        return figure if found[1] not in ("hour", "time", "floor") else spot.figure(on=2)
    return spot.figure(on=2)


def _dated(spot: Spot, start: int, end: int, days: list[Day]) -> Figure:
    """Return the figure, with the weekday before or after it taken in."""
    weekday = None
    lead = spot.before[: len(spot.before) - (spot.start - start)]
    named = lead.removesuffix("the ").rstrip(" ,.(")
    name = named[len(named.rstrip("abcdefghijklmnopqrstuvwxyz")) :]
    if name in WEEKDAY_NUMBERS and not (name.endswith("day") and "." in lead[len(named) :]):
        weekday, start = WEEKDAY_NUMBERS[name], start - len(lead) + len(named) - len(name)
    elif found := _WEEKDAY_AFTER.match(spot.text, end):
        weekday = WEEKDAY_NUMBERS.get(found[1] or found[2] or found[3])
        end = end if weekday is None else found.end()
    if weekday is not None:
        days = [Day(day.year, day.month, day.day, weekday) for day in days]
    return Figure(start, end, tuple(days))


def _either_order(year: int | None, first: int, second: int) -> list[Day]:
    days = [Day(year, first, second), Day(year, second, first)]
    return days if first <= 12 else days[::-1]


def _year(digits: str | None) -> int | None:
    if not digits:
        return None
    return int(digits) if len(digits) == 4 else 2000 + int(digits[-2:])


def _number(digits: str | None) -> int | None:
    return int(digits) if digits else None
