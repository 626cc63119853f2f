"""Reading a cell as a date, in the spellings that people and spreadsheets use."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Literal

from sendable.files.cell_text import CellError, is_blank, read_text
from sendable.files.table import Cell, excerpt
from sendable.language.formats import MONTHS
from sendable.language.text import fold
from sendable.language.translate import tr

DateOrder = Literal["ymd", "dmy", "mdy"]
ORDERS: tuple[DateOrder, ...] = ("ymd", "dmy", "mdy")

_TIME = re.compile(r"(?:[\s,]+|(?<=\d)t)(?:오[전후]\s*)?\d{1,2}(?::\d\d|시).*")
_WEEKDAY = re.compile(r"\(?[월화수목금토일]요일\)?|\([월화수목금토일]\)|\(?\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\)?")
_PARTS = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d년월일]+)")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:\d{6})?|(\d\d)(\d\d)(\d\d)")
_SERIAL = re.compile(r"([3-6]\d{4})(?:[.,]\d+)?")
_SERIAL_ZERO = date(1899, 12, 30)
_MONTH_NUMBER = {name.lower()[:length]: number for number, name in enumerate(MONTHS, 1) for length in (3, 4, 9)}
_YEARS = range(1980, 2100)


class DateReader:
    """Reads one file's dates. Those that can be read only one way settle the order of the rest.

    With `is_korean`, the year comes first unless one of the dates rules that out: 26.03.12 is 2026-03-12.
    """

    def __init__(self, cells: Iterable[Cell], order: DateOrder | None = None, *, is_korean: bool = False) -> None:
        self._readings = {cell: _readings(cell) for cell in set(cells)}
        self._orders = {order} if order else set(ORDERS)
        if not order:
            # A spelling that shows its own order, like 2026-03-12, fits every order and settles nothing.
            self._orders.intersection_update(*filter(None, self._readings.values()))
            if is_korean and "ymd" in self._orders and not any(map(_may_start_with_month, self._readings.values())):
                self._orders = {"ymd"}
        self._known: dict[Cell, str] = {}

    def read(self, cell: Cell) -> str:
        if cell not in self._known:
            self._known[cell] = self._read(cell)
        return self._known[cell]

    def _read(self, cell: Cell) -> str:
        if is_blank(read_text(cell)):
            return ""
        readings = self._readings[cell]
        days = sorted({day for order, day in readings.items() if order in (self._orders or ORDERS)})
        if not days:
            raise CellError(tr("“{value}” is not a date. Write it like 2026-03-12.", value=excerpt(cell)))
        if len(days) > 1:
            raise CellError(
                tr(
                    "“{value}” could be {first} or {second}. Choose the date order (--date-order), or write it "
                    "like 2026-03-12.",
                    value=excerpt(cell),
                    first=days[0],
                    second=days[-1],
                )
            )
        return days[0].isoformat()


def _may_start_with_month(readings: dict[DateOrder, date]) -> bool:
    """03/12/26 is far more likely to be month first than from 2003, even in a Korean file."""
    return "mdy" in readings and readings["mdy"] != readings.get("ymd")


def _readings(cell: Cell) -> dict[DateOrder, date]:
    """Return the day that a cell means under each order in which it is a day at all."""
    if isinstance(cell, date):
        day = cell.date() if isinstance(cell, datetime) else cell
        return dict.fromkeys(ORDERS, day) if day.year in _YEARS else {}
    text = fold(str(cell)[:80]).strip().removesuffix(".0")
    if serial := _SERIAL.fullmatch(text):
        return dict.fromkeys(ORDERS, _SERIAL_ZERO + timedelta(int(serial[1])))
    text = _WEEKDAY.sub("", _TIME.sub("", text))
    compact = _COMPACT.fullmatch(text)
    parts = list(filter(None, compact.groups())) if compact else [a or b for a, b in _PARTS.findall(text)]
    if len(parts) != 3:
        return {}
    if (len(parts[0]) == 4 and parts[0].isdigit()) or "년" in text:
        return _as(parts, "ymd")
    if not parts[0].isdigit():
        return _as(parts, "mdy")
    if not parts[1].isdigit():
        return _as(parts, "dmy")
    return {order: days[order] for order in ORDERS if (days := _as(parts, order))}


def _as(parts: list[str], order: DateOrder) -> dict[DateOrder, date]:
    """Read the parts in one order. The answer is the same whatever the file's order is."""
    year, month, day = (parts[order.index(letter)] for letter in "ymd")
    with suppress(ValueError, OverflowError):
        found = date(int(f"20{year}" if len(year) == 2 else year), _MONTH_NUMBER.get(month) or int(month), int(day))
        if found.year in _YEARS:
            return dict.fromkeys(ORDERS, found)
    return {}
