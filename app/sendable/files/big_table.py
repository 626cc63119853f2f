"""A table of any length: a big text file is read only at its top, and the rest is left for a faster reader."""

import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct

from sendable.domain.errors import BadInputError
from sendable.domain.limits import MAX_DAY_MB, MAX_DAY_ROWS, MAX_LINE
from sendable.files import read_table as shared
from sendable.files.header_rows import find_header
from sendable.files.plain_text import read_bytes, require_encoding
from sendable.files.sheet import Sheet
from sendable.files.sheet_table import fit_row, fit_typed_row
from sendable.files.table import ROWS_ABOVE_HEADER, Table, bad_row, check_megabytes
from sendable.language.translate import tr

TOP_BYTES = 2**18
# Below this, parsing the worst file is quick enough to need no look ahead.
_CHECKED_FROM_BYTES = 100 * 2**20


class Rest(Struct, frozen=True):
    """How to read on, below the top of a text file."""

    encoding: str
    """What the top is in. An ASCII top says nothing about the rest."""
    separator: str
    width: int
    narrowest: int
    """More than the width when every row ends in spare separators."""
    typed_header: list[str] | None = None
    """The `CH` row of a PayPal report, whose other row types have their own widths."""


class BigTable(Struct, frozen=True):
    top: Table
    rest: Rest | None = None
    """None when the top is the whole table."""


def read_big_table(
    path: Path, is_header: shared.IsHeader, sheet: str | None = None, password: str | None = None
) -> BigTable:
    data = read_bytes(path, TOP_BYTES)
    if len(data) < TOP_BYTES or shared.is_workbook(data):
        return BigTable(shared.read_table(path, is_header, sheet, may_be_empty=True, password=password))
    check_megabytes(path, path.stat().st_size, MAX_DAY_MB)
    # The cut is at a line's end, so that it splits no character. UTF-16 has two bytes to each.
    end = max(data.rfind(b"\n"), data.rfind(b"\r"))
    data = data[: end - end % 2 if b"\0" in data else end]
    encoding = require_encoding(path, data)
    text = data.decode(encoding).removeprefix("\ufeff")
    if not text or shared.is_json(path, text) or shared.is_markup(text):
        return BigTable(shared.read_table(path, is_header, sheet, may_be_empty=shared.is_markup(text)))
    if path.stat().st_size > _CHECKED_FROM_BYTES:
        _check_lines(path)
    separator = shared.find_separator(path, text, is_header)
    # The last row may have been cut inside a quoted cell.
    grid = list(shared.split_rows(path, io.StringIO(text, newline=""), separator, strict=False))[:-1]
    widths = list(map(len, grid))
    header = find_header(Sheet("", grid), is_header)
    top = shared.from_grid(path, grid, is_header)
    if not top.rows:
        return BigTable(shared.read_table(path, is_header))
    width = len(header.names)
    narrowest = min((widths[number - 1] for number in top.numbers if widths[number - 1] >= width), default=width)
    typed_header = grid[header.last_index] if header.has_row_types else None
    return BigTable(top, Rest(encoding, separator, width, narrowest, typed_header))


def all_rows(top: Table, rest: Rest) -> Iterator[tuple[int, list[str]]]:
    """Yield each row below the header with its number, one at a time, and as wide as the header."""
    path = top.path
    encoding = require_encoding(path, read_bytes(path, MAX_DAY_MB * 2**20))
    _check_lines(path)
    with path.open(encoding=encoding, newline="") as file:
        numbered = enumerate(shared.split_rows(path, file, rest.separator), 1)
        for number, row in islice(numbered, top.header_number, None):
            if row:
                if rest.typed_header:
                    fit_typed_row(path, number, row, rest.typed_header)
                fit_row(path, number, row, rest.width, rest.narrowest)
                yield number, row


def check_day_rows(path: Path, rows: int) -> None:
    if rows > MAX_DAY_ROWS:
        raise BadInputError(tr("{file} is over the limit of {limit:,} rows.", file=path.name, limit=MAX_DAY_ROWS))


def _check_lines(path: Path) -> None:
    """Refuse far too many lines, or an endless one, before any is parsed."""
    lines = 0
    with path.open("rb") as file:
        while piece := file.read(MAX_LINE):
            ends = piece.count(b"\n") or piece.count(b"\r")
            if not ends and len(piece) == MAX_LINE:
                raise bad_row(
                    path, lines + 1, tr("The text is over the limit of {limit:,} characters.", limit=MAX_LINE)
                )
            lines += ends
            # A file may have an empty line after each of its rows.
            check_day_rows(path, lines // 2 - ROWS_ABOVE_HEADER)
