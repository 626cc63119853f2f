"""A figure, and the things that one can mean."""

from decimal import Decimal
from typing import ClassVar

from msgspec import Struct


class Reading(Struct, frozen=True):
    kind: ClassVar[str]


class Money(Reading, frozen=True):
    kind = "money"
    amount: Decimal | None
    """In major units and without a sign. None when the digits make no number (`8,90,0원`)."""
    currencies: tuple[str, ...]
    """Those that it may be in, the likeliest first. Empty when the currency is unknown or contradicts itself."""


class Day(Reading, frozen=True):
    """A date, or the parts of one that were stated."""

    kind = "date"
    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    """Monday is 0."""
    ahead: bool = False
    """A weekday or month that is given as a deadline (`by Friday`)."""


class Weekdays(Reading, frozen=True):
    kind = "weekdays"
    first: int
    last: int


class Clock(Reading, frozen=True):
    kind = "time"
    hour: int
    minute: int


class Duration(Reading, frozen=True):
    kind = "duration"
    shortest: Decimal
    longest: Decimal
    unit: str
    at_most: bool = False


class Deadline(Reading, frozen=True):
    """A time that is counted from the day of writing (`내일`, `next week`)."""

    kind = "deadline"
    name: str


class Percent(Reading, frozen=True):
    kind = "percent"
    value: Decimal | None


class Code(Reading, frozen=True):
    kind = "identifier"
    characters: str
    """Only the letters and digits, in lower case."""


class Phone(Reading, frozen=True):
    kind = "phone"
    digits: str
    """With a leading `+` if it was written with one."""


class Count(Reading, frozen=True):
    """A number of things, or of a unit that has no kind of its own (`3건`, `500 points`)."""

    kind = "count"
    value: Decimal | None


class Bare(Reading, frozen=True):
    kind = "bare"
    value: Decimal | None
    written: str


class Figure(Struct, frozen=True):
    start: int
    end: int
    readings: tuple[Reading, ...]
    """What it may mean, the likeliest first: `03/04` is either of two days. Empty for what only looks numeric."""

    @property
    def kind(self) -> str:
        return self.readings[0].kind
