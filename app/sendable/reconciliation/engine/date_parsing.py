"""The day of each row, in the merchant's time zone."""

import re
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo

from sendable.files.cell_dates import DateReader
from sendable.files.cell_text import CellError
from sendable.files.table import excerpt
from sendable.language.text import fold, has_hangul
from sendable.language.translate import tr
from sendable.reconciliation.business_calendar import BusinessCalendar
from sendable.reconciliation.engine.staging_table import StagingTable
from sendable.reconciliation.layouts import get_generic_layout, matches_any_name
from sendable.reconciliation.mapping import DATE_MEANINGS

# DuckDB and Python both read these two patterns.
_TIME_PATTERN = r"(?s)[ T,]+(오[전후] ?)?[0-9]{1,2}:[0-9]{2}.*"
_SECONDS_PATTERN = r"(:[0-9]{2}):[0-9]{2}([.,][0-9]+)?"
_CLOCK = re.compile(r"(오[전후])? ?(\d{1,2}):(\d\d) ?([ap]m)?\s*(.*)", re.DOTALL)
_OFFSET = re.compile(r"(?:utc|gmt)? ?([-+])(\d{1,2}):?(\d\d)?(?: .*)?")
# CST and IST are left out: each stands for several zones.
_HOURS_FROM_UTC = {
    "z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3,
    "sgt": 8, "hkt": 8, "kst": 9, "jst": 9, "aest": 10, "aedt": 11,
    "edt": -4, "est": -5, "cdt": -5, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8,
}  # fmt: skip
_ZONE_NAMES = {
    "eastern time (us & canada)": "America/New_York",
    "central time (us & canada)": "America/Chicago",
    "mountain time (us & canada)": "America/Denver",
    "pacific time (us & canada)": "America/Los_Angeles",
}


def create_date_tables(staging: StagingTable, calendar: BusinessCalendar, currency: str) -> dict[str, str]:
    """Create a table of `cell`, `day` and `minute` for each date column. Return each meaning's SQL for `cell`.

    A table is named `{staging.name}_{meaning}`. Timestamps are many, but their minutes are few, and Python parses
    only those.
    """
    connection, mapping = staging.connection, staging.mapping
    cell_sql: dict[str, str] = {}
    minute_cells: dict[str, list[str]] = {}
    minute_sql = f"regexp_replace(cell, '{_SECONDS_PATTERN}', '\\1')"
    # A refund's row may have the date of its payment, which says nothing about the days that the file covers.
    amount_cell, cancelled_on_cell = staging.get_cell_sql("amount"), staging.get_cell_sql("cancelled_on")
    is_payment = f"exclusion IS NULL AND {amount_cell} >= '0' AND {cancelled_on_cell} = ''"
    for meaning in (meaning for meaning in DATE_MEANINGS if meaning in mapping.columns):
        part_meanings = [
            meaning,
            *(["time"] if meaning == "date" else []),
            *(["zone"] if meaning != "settled_on" else []),
        ]
        cell_sql[meaning] = " || chr(31) || ".join(
            staging.get_cell_sql(name) for name in part_meanings if name in mapping.columns
        )
        connection.execute(
            f"CREATE TABLE {staging.name}_{meaning}_cells AS SELECT *, {minute_sql} AS minute_cell FROM ("
            f"SELECT {cell_sql[meaning]} AS cell, bool_or(exclusion IS NULL) AS is_compared, "
            f"bool_or({is_payment if meaning == 'date' else 'false'}) AS has_payment FROM {staging.name} GROUP BY cell)"
        )
        minute_cells[meaning] = connection.fetch_column(
            f"SELECT DISTINCT minute_cell FROM {staging.name}_{meaning}_cells"
        )
    day_texts = {meaning: {_split_cell(cell)[0] for cell in cells} for meaning, cells in minute_cells.items()}
    is_korean = any(map(has_hangul, staging.table.headers))
    is_day_first = any(matches_any_name(get_generic_layout().day_first_headers, name) for name in staging.table.headers)
    date_order = mapping.date_order or ("dmy" if is_day_first else None)
    reader = DateReader(set().union(*day_texts.values()), date_order, is_korean=is_korean)
    get_merchant_zone = cache(lambda: calendar.get_time_zone(currency))
    for meaning, cells in minute_cells.items():
        column_index = mapping.columns.index(meaning)
        day_sql = f"regexp_replace(c{column_index}, '{_TIME_PATTERN}', '')"
        days = staging.parse_cells(column_index, day_texts[meaning], reader.read, day_sql)
        header_zone = "utc" if "utc" in fold(staging.table.headers[column_index]) else ""

        def parse_cell(
            cell: str, days: dict[str, str] = days, header_zone: str = header_zone
        ) -> tuple[str, int | None]:
            day_text, clock_text = _split_cell(cell)
            day, clock = days.get(day_text, ""), _CLOCK.search(clock_text)
            if not day or not clock:
                return day, None
            # A time with no known zone is already the merchant's.
            if zone := _parse_zone(clock[5].strip() or header_zone):
                day = _parse_moment(day, clock, zone, cell).astimezone(get_merchant_zone()).date().isoformat()
            return day, int(clock[3])

        row_minute_sql = minute_sql.replace("cell", cell_sql[meaning], 1)
        parsed_cells = staging.parse_cells(column_index, cells, parse_cell, row_minute_sql)
        rows = [(cell, day, minute) for cell, (day, minute) in parsed_cells.items() if day]
        connection.create_table("minutes", {"minute_cell": "VARCHAR", "day": "DATE", "minute": "TINYINT"}, rows)
        connection.execute(
            f"CREATE TABLE {staging.name}_{meaning} AS SELECT cell, day, minute, is_compared, has_payment "
            f"FROM {staging.name}_{meaning}_cells JOIN minutes USING (minute_cell)"
        )
    return cell_sql


def find_period(staging: StagingTable) -> tuple[date | None, date | None, date | None]:
    """Return the first and last day of the file's transactions, and that of its first payment."""
    meanings = [meaning for meaning in ("date", "ordered_on") if meaning in staging.mapping.columns][:1]
    queries = [
        f"SELECT day, true AS is_start, has_payment FROM {staging.name}_{name} WHERE is_compared" for name in meanings
    ]
    if queries and "cancelled_on" in staging.mapping.columns:
        queries.append(f"SELECT day, false, false FROM {staging.name}_cancelled_on WHERE is_compared")
    if not queries:
        return None, None, None
    first_day, last_day, first_payment_day = staging.connection.fetch_one(
        "SELECT min(day) FILTER (is_start), max(day), min(day) FILTER (has_payment) "
        f"FROM ({' UNION ALL '.join(queries)})"
    )
    return first_day, last_day, first_payment_day


def _split_cell(cell: str) -> tuple[str, str]:
    """Return the day of a date cell, and its time and zone together with those of the columns joined to it."""
    date_text, *other_texts = cell.split("\x1f")
    time_match = re.search(_TIME_PATTERN, date_text)
    day_text = date_text[: time_match.start()] if time_match else date_text
    return day_text, fold(" ".join([date_text[len(day_text) :], *other_texts]))


def _parse_moment(day: str, clock: re.Match[str], zone: tzinfo, cell: str) -> datetime:
    half_day = clock[1] or clock[4]
    hour = int(clock[2]) % 12 + 12 * (half_day in ("오후", "pm")) if half_day else int(clock[2])
    try:
        return datetime.combine(date.fromisoformat(day), time(hour, int(clock[3])), zone)
    except ValueError:
        raise CellError(tr("“{value}” is not a date. Write it like 2026-03-12.", value=excerpt(cell))) from None


@cache
def _parse_zone(text: str) -> tzinfo | None:
    if (match := _OFFSET.fullmatch(text)) and int(match[2]) < 24:
        return timezone(timedelta(hours=int(match[2]), minutes=int(match[3] or 0)) * (-1 if match[1] == "-" else 1))
    if text in _HOURS_FROM_UTC:
        return timezone(timedelta(hours=_HOURS_FROM_UTC[text]))
    return ZoneInfo(_ZONE_NAMES[text]) if text in _ZONE_NAMES else None
