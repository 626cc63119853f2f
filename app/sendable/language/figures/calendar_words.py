"""The names of months and weekdays."""

from sendable.language.figures.spot import any_of, words
from sendable.language.formats import MONTHS

ENGLISH_WEEKDAYS = words("monday tuesday wednesday thursday friday saturday sunday")
KOREAN_WEEKDAYS = "월화수목금토일"

MONTH_NUMBERS = {name: number for number, month in enumerate(MONTHS, 1) for name in (month.lower(), month[:3].lower())}
MONTH_NUMBERS["sept"] = 9
WEEKDAY_NUMBERS = {
    name: number
    for number, (english, korean) in enumerate(zip(ENGLISH_WEEKDAYS, KOREAN_WEEKDAYS, strict=True))
    for name in (english, english[:3], korean)
} | {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}

ENGLISH_WEEKDAY = any_of(name for name in WEEKDAY_NUMBERS if name.isascii())
