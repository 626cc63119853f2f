"""Lengths of time, and ranges of them."""

import re
from decimal import Decimal

from sendable.language.figures.figure import Duration, Figure
from sendable.language.figures.spot import NUMBER, Spot, any_of, ends_word, value_of, words

# Units that convert exactly share one measure, so that `a week` is `7일` and `48 hours` is `이틀`.
_MEASURES = {
    ("second", 1): "초 second seconds sec secs",
    ("second", 60): "분 minute minutes min mins",
    ("second", 3600): "시간 hour hours hr hrs h",
    ("second", 86400): "일 일간 day days night nights",
    ("second", 7 * 86400): "주 주일 주간 week weeks wk wks",
    ("month", 1): "개월 달 month months",
    ("month", 12): "년 year years yr yrs",
    ("business day", 1): "영업일 근무일 거래일 workday workdays weekday weekdays",
    ("billing cycle", 1): "cycle cycles",
}
_UNITS = {name: measure for measure, names in _MEASURES.items() for name in words(names)}
_BUSINESS = words("business working banking bank work trading 영업")
_FILLERS = words("calendar full more further additional extra whole billing statement")
_UNIT = any_of(_UNITS)
_LENGTH = re.compile(
    rf"(?:(?: ?({_UNIT}))?(?: ?[~-] ?|-? (?:to|or|and) |-to-|에서 ?| ?내지 ?| 또는 |, ?(?=\d\D))({NUMBER}))?"
    rf"\)?[+여]?[ -]?(?:{any_of(_FILLERS)} )?(?:({any_of(_BUSINESS)})[ -]?)?({_UNIT})(?![a-z])( 반(?!\w{{2}}|영))?"
)
_BUSINESS_BEFORE = words(
    "영업일_ 영업일_기준_ 영업일_기준으로_ 영업일로_ 영업일_기준_약_ 영업일_기준_최대_ 평일_기준_ 평일_"
)
_BUSINESS_AFTER = words("(영업일 _(영업일 _영업일")
_AT_MOST_BEFORE = words("within_ up_to_ within_the_next_ at_most_ no_more_than_ 최대_ 최장_ 늦어도_ 길어도_")
_AT_MOST_AFTER = words("이내 안에 안으로 내 at_most at_the_latest or_less")
# What shows that `30일` is thirty days, and not the 30th.
_LENGTH_BEFORE = words(
    "최대 최소 최장 약 평균 보통 통상 대략 기준 영업일 기간은 기간: 기한은 앞으로 향후 최근 길게는 길면"
)
_LENGTH_WORDS = words("""
    이내 안에 안으로 내에 내로 정도 가량 소요 걸 안_ 내_ 내외 내내 간 동안 후 뒤 남짓 째
    치 만에 이상 넘 지나 지났 지연 늦 더_ 이면 경과 기다 연장
""")
_LENGTH_AFTER = re.compile(
    rf"(?:[이은을도만의]|까지도?)? ?{any_of(_LENGTH_WORDS)}|(?:에서|~) ?\d+ ?일 ?{any_of(_LENGTH_WORDS)}"
)


def read_duration(spot: Spot) -> Figure | None:
    found = _LENGTH.match(spot.text, spot.end)
    if not found:
        return None
    first_unit, last, business, name, half = found.groups()
    text, end = spot.text, found.end()
    if not name.isascii() and text[found.start(4) - 1] == " " and not ends_word(text, found.end(4)):
        return None  # `4821 주문`
    if text.startswith(("주문", "달러", "분의", "분기", "일부", "초과", "일시불"), found.start(4)):
        return None
    shortest, longest = value_of(spot.digits), value_of(last or spot.digits)
    if shortest is None or longest is None or (last and len(spot.digits) > 3):
        return None
    if _is_idiom(spot, name, end):
        return Figure(spot.start, end, ())
    unit, size = _UNITS[name]
    first_size = _UNITS[first_unit][1] if first_unit else size
    if business or (size == 86400 and _counts_business_days(spot, end)):
        unit, size, first_size = "business day" if size in (1, 86400) else f"business {size}", 1, 1
    extra = Decimal("0.5") if half else 0
    at_most = spot.before.endswith(_AT_MOST_BEFORE) or text[end : end + 16].lstrip().startswith(_AT_MOST_AFTER)
    length = Duration((shortest + extra) * first_size, (longest + extra) * size, unit, at_most)
    return Figure(spot.start, end, (length,))


def read_day_offset(spot: Spot) -> Figure | None:
    """Read `D+2` and `T+1`, the trade's way to count business days."""
    if not spot.before.endswith(("d+", "t+")) or (days := value_of(spot.digits)) is None:
        return None
    return spot.figure(Duration(days, days, "business day"), back=2, on=spot.after.startswith("일"))


def is_length_of_time(spot: Spot, end: int) -> bool:
    """Say whether the words around `N일`, which ends here, make it a number of days."""
    return bool(_LENGTH_AFTER.match(spot.text, end)) or spot.before.rstrip().endswith(_LENGTH_BEFORE)


def _counts_business_days(spot: Spot, end: int) -> bool:
    return spot.before.endswith(_BUSINESS_BEFORE) or spot.text.startswith(_BUSINESS_AFTER, end)


def _is_idiom(spot: Spot, name: str, end: int) -> bool:
    """Tell `one second, please` and `1분 1초라도` from lengths of time."""
    if spot.digits != "1":
        return False
    if name in ("second", "sec", "초") or spot.text.startswith(("이라도", " 1초", " at a time"), end):
        return True
    return name == "minute" and not spot.before.endswith(("within ", "in ", "about "))
