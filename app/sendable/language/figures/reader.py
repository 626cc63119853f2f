"""Turns running text into figures.

Numerals in words are first rewritten as digits, so that no later reader cares about spelling. Each number is then
shown to the readers in order, and the first that knows it consumes its span.
"""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal

from sendable.language.figures.counts import read_count_or_bare, read_idiom, read_percent
from sendable.language.figures.dates import read_english_date, read_korean_date, read_numeric_date
from sendable.language.figures.durations import read_day_offset, read_duration
from sendable.language.figures.english_numerals import english_numerals
from sendable.language.figures.figure import Figure, Money
from sendable.language.figures.identifiers import read_code, read_named_number, read_phone, read_tail
from sendable.language.figures.korean_numerals import korean_numerals
from sendable.language.figures.money import read_money
from sendable.language.figures.named_times import english_named_times, korean_named_times
from sendable.language.figures.spot import NUMBER, Spot
from sendable.language.figures.times import read_time
from sendable.language.plain import Cover, plain, without_addresses

_Reader = Callable[[Spot], Figure | None]

_READERS: tuple[_Reader, ...] = (
    read_money,
    read_idiom,
    read_day_offset,
    read_korean_date,
    read_english_date,
    read_time,
    read_duration,
    read_percent,
    read_numeric_date,
    read_tail,
    read_phone,
    read_code,
    read_named_number,
)
# Digits that follow letters are part of a code, unless the letters are a currency, a month or a mask.
_READERS_AFTER_LETTERS: tuple[_Reader, ...] = (read_money, read_english_date, read_tail, read_code)
_NUMBER = re.compile(NUMBER)
_ENGLISH_WORD = re.compile(r"[a-z]{3}|\d[kmb]")
_CONTEXT = 32


def read_figures(text: str) -> list[Figure]:
    """Return the text's figures in order. Their spans don't overlap."""
    seen = plain(text)
    has_korean = not seen.text.isascii()
    if has_korean:
        seen = seen.edited(korean_numerals(seen.text))
    lower = seen.text.lower()
    if has_english := _ENGLISH_WORD.search(lower):
        seen = seen.edited(list(english_numerals(lower)))
    cased = without_addresses(seen.text)
    lower = cased.lower()

    figures = list(_in_digits(lower, cased))
    named = list(korean_named_times(lower)) if has_korean else []
    if has_english:
        named += english_named_times(lower, cased)
    if named:
        taken = Cover((figure.start, figure.end) for figure in figures if figure.readings)
        figures += (figure for figure in named if not taken.touches(figure.start, figure.end))
        figures.sort(key=lambda figure: figure.start)
    return [Figure(*seen.source(figure.start, figure.end), figure.readings) for figure in figures if figure.readings]


def read_amount(text: str) -> tuple[Decimal, str | None] | None:
    """Return the amount and its currency, if the whole text is one amount.

    The currency is None when the text names none. For a sign that several share (`$`), it is the likeliest.
    """
    text = plain(text).text.strip()
    sign = -1 if text.startswith("-") else 1
    text = text.removeprefix("-").removeprefix("일금").removeprefix("금").removesuffix("정").strip()
    for currency_named, whole in ((True, text), (False, f"{text}원")):
        match read_figures(whole):
            case [Figure(0, end, (Money(Decimal() as amount, currencies),))] if end == len(whole) and currencies:
                return amount.copy_sign(sign), currencies[0] if currency_named else None
    return None


def _in_digits(text: str, cased: str) -> Iterator[Figure]:
    done = 0
    while number := _NUMBER.search(text, done):
        start, end = number.span()
        before = text[max(done, start - _CONTEXT) : start]
        spot = Spot(text, cased, start, end, number[0], before, text[end : end + _CONTEXT])
        for reader in _READERS_AFTER_LETTERS + _READERS if _follows_letters(before) else _READERS:
            if figure := reader(spot):
                break
        else:
            figure = read_count_or_bare(spot)
        yield figure
        done = max(figure.end, start + 1)


def _follows_letters(before: str) -> bool:
    # A lone `t` joins the date and time of a timestamp.
    return "a" <= before.removesuffix("-").removesuffix("_")[-1:] <= "z" and before != "t"
