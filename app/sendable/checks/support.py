"""What a case's facts vouch for, and when a stated figure agrees with one."""

from datetime import date
from decimal import Decimal
from functools import lru_cache

from msgspec import Struct

from sendable.domain.facts import Fact, Facts, split_identifiers
from sendable.language.figures import Figure, read_figures
from sendable.language.figures.figure import Bare, Code, Count, Day, Duration, Money, Percent, Phone, Reading, Weekdays
from sendable.language.text import keyword

_SHORTEST_TAIL = 4
_WORKING_WEEK = ("평일", "주중", "weekdays")


class Known(Struct, frozen=True):
    """One thing that a fact vouches for."""

    fact: Fact
    reading: Reading
    written: str
    """The part of the fact's value that says it."""


def known_from(facts: Facts) -> list[Known]:
    """Return what the facts vouch for. A note vouches for nothing."""
    known = []
    currencies = (facts.currency,)
    dates = [fact.value for fact in facts.by_name.values() if fact.kind == "date"]
    for fact in facts.by_name.values():
        kind, value = fact.kind, fact.value
        if kind == "money":
            known.append(Known(fact, Money(abs(Decimal(value)), currencies), value))
        elif kind == "date":
            day = date.fromisoformat(value)
            # A case begins on its earliest date, so that one can't be what `by Friday` promises.
            known.append(Known(fact, Day(day.year, day.month, day.day, day.weekday(), value > min(dates)), value))
        elif kind == "identifier":
            known += (Known(fact, Code(keyword(part)), part) for part in split_identifiers(value))
        elif kind == "phone":
            known.append(Known(fact, Phone("+" * value.startswith("+") + keyword(value)), value))
        elif kind == "text":
            known += shown_by(fact, facts.currency)
    return known


def shown_by(fact: Fact, currency: str) -> list[Known]:
    """Return the figures in a fact that has no kind of its own."""
    return [Known(fact, reading, written) for reading, written in _readings_in(fact.value, currency)]


def supporters(figure: Figure, known: list[Known]) -> tuple[str, ...]:
    """Return the names of the facts that support the figure."""
    names: dict[str, None] = {}
    for stated in figure.readings:
        kinds = _SUPPORTED_BY.get(type(stated))
        for item in known:
            if (kinds is None or type(item.reading) in kinds) and _agrees(stated, item.reading):
                names[item.fact.name] = None
    return tuple(names)


# A shortcut past the facts that can't agree. A kind that isn't listed is tried against all.
_SUPPORTED_BY: dict[type[Reading], tuple[type[Reading], ...]] = {
    Money: (Money,),
    Day: (Day,),
    Code: (Code, Phone, Bare),
}


@lru_cache(maxsize=256)
def _readings_in(value: str, currency: str) -> list[tuple[Reading, str]]:
    found: list[tuple[Reading, str]] = []
    for figure in read_figures(value):
        written = value[figure.start : figure.end]
        for reading in figure.readings:
            found.append((_completed(reading, currency), written))
            if isinstance(reading, Bare):
                found.append((Money(reading.value, (currency,)), written))
    if value.strip() in ("0", "1", "2"):
        # Too small to be a figure in running text, but as a whole value it can be an amount.
        found.append((Money(Decimal(value), (currency,)), value))
    found += ((Weekdays(0, 4), word) for word in _WORKING_WEEK if word in value.lower())
    return found


def _completed(reading: Reading, currency: str) -> Reading:
    """Fill in what a fact leaves unsaid: a date's weekday, and which dollar is meant."""
    if isinstance(reading, Money) and reading.currencies:
        return Money(reading.amount, (currency,) if currency in reading.currencies else reading.currencies[:1])
    if isinstance(reading, Day):
        try:
            weekday = date(reading.year or 0, reading.month or 0, reading.day or 0).weekday()
        except ValueError:
            return Day(reading.year, reading.month, reading.day, reading.weekday, ahead=True)
        return Day(reading.year, reading.month, reading.day, weekday, ahead=True)
    return reading


def _agrees(stated: Reading, true: Reading) -> bool:
    if isinstance(stated, Money):
        return (
            isinstance(true, Money)
            and stated.amount == true.amount
            and stated.amount is not None
            and any(currency in stated.currencies for currency in true.currencies)
        )
    if isinstance(stated, Day):
        return isinstance(true, Day) and parts_at_odds(stated, true) == 0 and (true.ahead or not stated.ahead)
    if isinstance(stated, Code):
        return _is_whole_or_tail(stated.characters, true)
    if isinstance(stated, Phone):
        return _is_same_line(stated.digits, true.digits if isinstance(true, Phone) else _characters(true))
    if isinstance(stated, Duration):
        return isinstance(true, Duration) and _is_same_length(stated, true)
    if isinstance(stated, Count):
        return isinstance(true, Count | Bare) and stated.value == true.value and stated.value is not None
    if isinstance(stated, Bare):
        return _shows_number(stated, true)
    return stated == true


def parts_at_odds(stated: Day, true: Day) -> int:
    return (
        (stated.year not in (None, true.year))
        + (stated.month not in (None, true.month))
        + (stated.day not in (None, true.day))
        + (stated.weekday not in (None, true.weekday))
    )


def _characters(true: Reading) -> str:
    if isinstance(true, Code):
        return true.characters
    if isinstance(true, Phone):
        return true.digits
    return true.written if isinstance(true, Bare) else ""


def _is_whole_or_tail(characters: str, true: Reading) -> bool:
    whole = _characters(true)
    return characters == whole or (len(characters) >= _SHORTEST_TAIL and whole.endswith(characters))


def _is_same_line(first: str, second: str) -> bool:
    """Compare two phone numbers, either of which may have a country code in place of its leading zero."""
    abroad, home = sorted((first, second), key=lambda number: len(number.lstrip("+0")), reverse=True)
    national = home.lstrip("+0")
    if len(national) < 7 or not abroad.endswith(national):
        return False
    prefix = abroad.removesuffix(national)
    return (
        first.lstrip("+") == second.lstrip("+") or prefix in ("1", "82") or (prefix[:1] == "+" and 1 < len(prefix) <= 5)
    )


def _is_same_length(stated: Duration, true: Duration) -> bool:
    # `3~5 영업일` vouches for `within 5 business days`, and not for `in 5` or `within 3`.
    is_upper_bound = stated.at_most and stated.shortest == stated.longest
    return (stated.unit, stated.longest) == (true.unit, true.longest) and (
        stated.shortest == true.shortest or is_upper_bound
    )


def _shows_number(stated: Bare, true: Reading) -> bool:
    """A bare figure may match any fact."""
    if _is_whole_or_tail(stated.written, true):
        return True
    if (value := stated.value) is None:
        return False
    if isinstance(true, Money):
        return value == true.amount
    if isinstance(true, Day):
        month, day = true.month or 0, true.day or 0
        run_together = f"{true.year}{month:02}{day:02}"
        spellings = (run_together, run_together[2:], f"{month}.{day}", f"{month}.{day:02}")
        return value in (true.year, true.month, true.day) or stated.written in spellings
    if isinstance(true, Phone):
        return _is_same_line(stated.written, true.digits)
    return isinstance(true, Bare | Count | Percent) and value == true.value
