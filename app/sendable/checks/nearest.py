"""The true value to offer in place of an unsupported figure."""

from collections import Counter
from datetime import date
from decimal import Decimal

from sendable.checks.support import Known, parts_at_odds
from sendable.domain.facts import Facts
from sendable.language.figures.figure import Bare, Clock, Code, Day, Duration, Money, Percent, Phone, Reading
from sendable.language.formats import format_date, format_money

# A bare number below this is more likely a count than a mistyped amount.
_SMALLEST_AMOUNT = 10


def nearest(stated: Reading, known: list[Known]) -> Known | None:
    """Return the closest thing of the same kind that a customer may be told."""
    if isinstance(stated, Bare) and stated.value is not None and stated.value >= _SMALLEST_AMOUNT:
        stated = Money(stated.value, ())
    choices = [item for item in known if type(item.reading) is type(stated) and item.fact.audience == "customer"]
    if isinstance(stated, Day) and stated.ahead:
        choices = [item for item in choices if isinstance(item.reading, Day) and item.reading.ahead]
    return min(choices, key=lambda item: _distance(stated, item.reading), default=None)


def as_stated(item: Known, facts: Facts) -> str:
    """Return the value as a notice in the case's language states it."""
    match item.reading:
        case Money(Decimal() as amount, (currency,)):
            return format_money(amount, currency, facts.lang)
        case Day() as day if whole := _whole_date(day):
            return format_date(whole, facts.lang)
    return item.written


def _distance(stated: Reading, true: Reading) -> tuple[Decimal | int, ...]:
    match stated, true:
        case (Money(Decimal() as a), Money(Decimal() as b)) | (Percent(Decimal() as a), Percent(Decimal() as b)):
            return (abs(a - b),)
        case Duration() as first, Duration() as second:
            return first.unit != second.unit, abs(first.longest - second.longest)
        case Clock(hour, minute), Clock(true_hour, true_minute):
            return (abs((hour - true_hour) * 60 + minute - true_minute),)
        case Day() as said, Day() as day:
            months, days = (
                (said.month or day.month or 0) - (day.month or 0),
                (said.day or day.day or 0) - (day.day or 0),
            )
            return parts_at_odds(said, day), abs(months * 31 + days)
        case (Code(typed), Code(whole)) | (Phone(typed), Phone(whole)):
            # Characters that only one has, which is blind to the commonest slip, two of them swapped.
            ours, theirs = Counter(typed), Counter(whole)
            return ((ours - theirs).total() + (theirs - ours).total(),)
    return (0,)


def _whole_date(day: Day) -> date | None:
    try:
        return date(day.year or 0, day.month or 0, day.day or 0)
    except ValueError:
        return None
