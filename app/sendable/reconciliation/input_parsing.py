"""Parsing the settings that a user types, in the window or as options, as a file's cells are parsed."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from decimal import Decimal

from sendable.domain.errors import BadInputError
from sendable.domain.orders import ZERO
from sendable.files.cases import read_currency
from sendable.files.cell_dates import DateReader
from sendable.files.cell_money import MoneyReader, currency_named
from sendable.files.cell_text import CellError
from sendable.reconciliation.schemas import Rules


def parse_date(text: str) -> date | None:
    with _translate_cell_errors():
        iso_date = DateReader([text], "ymd").read(text)
    return date.fromisoformat(iso_date) if iso_date else None


def parse_currency(text: str) -> str | None:
    with _translate_cell_errors():
        return read_currency(text) or None


def override_rules(
    rules: Rules,
    *,
    lag: int | None,
    country: str | None,
    days_off: list[str] | None,
    time_zone: str | None,
    fee_percent: str | None,
    fee_fixed: str | None,
    retention_days: int | None,
) -> Rules:
    """Return `rules` with each argument that is not None in place of its field. `days_off` are added."""
    return Rules(
        lag=rules.lag if lag is None else lag,
        country=rules.country if country is None else country.strip().upper(),
        days_off=sorted({*rules.days_off, *filter(None, map(parse_date, days_off or []))}),
        time_zone=rules.time_zone if time_zone is None else time_zone.strip(),
        fee_percent=rules.fee_percent if fee_percent is None else _parse_number(fee_percent.rstrip("% ")),
        fee_fixed=rules.fee_fixed if fee_fixed is None else _parse_number(fee_fixed),
        retention_days=retention_days or rules.retention_days,
    )


def _parse_number(text: str) -> Decimal:
    reader = MoneyReader([text], ".")
    with _translate_cell_errors():
        return reader.read(text, currency_named(reader.unit(text)) or "") or ZERO


@contextmanager
def _translate_cell_errors() -> Iterator[None]:
    try:
        yield
    except CellError as error:
        raise BadInputError(str(error)) from None
