"""Reading a table from a text file, a workbook, a web page or a zip, wherever in the file its header is."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from sendable.domain.errors import BadInputError
from sendable.domain.limits import MAX_FILE_MB, MAX_LINE, MAX_ROWS
from sendable.files.archive import open_archive, read_archive_sheets
from sendable.files.header_rows import IsHeader as IsHeader
from sendable.files.header_rows import find_header
from sendable.files.json_rows import json_rows
from sendable.files.plain_text import decode_table_text, lines_of, read_within
from sendable.files.sheet import OLE_SIGNATURE, ZIP_SIGNATURE, Sheet
from sendable.files.sheet_selection import combine_sheets
from sendable.files.table import ROWS_ABOVE_HEADER, Cell, Table, bad_row, check_size, not_a_table
from sendable.language.translate import tr

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".zip", ".html", ".htm", ".xml", *_JSON_SUFFIXES)
_SEPARATORS = ",\t;|"
_MARKUP = re.compile(r"\s*<(?:[!?]|[a-z][a-z0-9:]*[\s>/])", re.IGNORECASE)
_XML_WORKBOOK = re.compile(r"<(?:\w+:)?Workbook\s")

Grid = list[list[Cell]]


def read_table(
    path: Path,
    is_header: IsHeader,
    sheet: str | None = None,
    *,
    may_be_empty: bool = False,
    whole: Callable[[str], bool] | None = None,
    header: list[str] | None = None,
    password: str | None = None,
) -> Table:
    """`whole` tells the JSON keys whose value stays JSON text. `header` names the columns of a file that has none."""

    def parse_text(source: Path, text: str) -> list[Sheet]:
        if is_markup(text):
            return _parse_markup(source, text, is_header)
        return [Sheet("", _split(source, text, is_header, len(header or ())))]

    def parse_bytes(source: Path, data: bytes) -> list[Sheet]:
        if not is_workbook(data):
            return parse_text(source, decode_table_text(source, data))
        from sendable.files.workbook import read_sheets

        return read_sheets(source, data, password)

    try:
        data = read_within(path, MAX_FILE_MB)
        if data.startswith(ZIP_SIGNATURE) and (archive := open_archive(path, data)):
            sheets, warnings = read_archive_sheets(path, archive, password, parse_bytes)
            table = combine_sheets(path, sheets, is_header, sheet, header)
            table.warnings += warnings if sheet is None else []
        elif is_workbook(data):
            table = combine_sheets(path, parse_bytes(path, data), is_header, sheet, header)
        elif is_json(path, text := decode_table_text(path, data)):
            table = json_rows(path, text, whole)
        else:
            table = combine_sheets(path, parse_text(path, text), is_header, sheet, header)
    except MemoryError:
        raise BadInputError(tr("{file} needs more memory than this computer has. Split it.", file=path.name)) from None
    if not (table.rows or (may_be_empty and table.headers)):
        raise BadInputError("\n".join([tr("{file} has no rows to read.", file=path.name), *table.warnings]))
    return table


def is_workbook(data: bytes) -> bool:
    """Return whether `data` is a binary container: an xlsx, xls or zip file."""
    return data.startswith((ZIP_SIGNATURE, OLE_SIGNATURE))


def is_markup(text: str) -> bool:
    return _MARKUP.match(text) is not None


def _parse_markup(path: Path, text: str, is_header: IsHeader) -> list[Sheet]:
    if _XML_WORKBOOK.search(text, endpos=10_000):
        from sendable.files.xml_workbook import read_xml_sheets

        return read_xml_sheets(path, text)
    from sendable.files.html_tables import read_html_sheets

    return read_html_sheets(path, text, is_header)


def is_json(path: Path, text: str) -> bool:
    return path.suffix.lower() in _JSON_SUFFIXES or text.lstrip().startswith(('{"', "[{"))


def from_grid(path: Path, grid: Grid, is_header: IsHeader, header: list[str] | None = None) -> Table:
    return combine_sheets(path, [Sheet("", grid)], is_header, None, header)


def _split(path: Path, text: str, is_header: IsHeader, width: int) -> Grid:
    separator = find_separator(path, text, is_header, width)
    check_size(path, cells=text.count(separator))
    grid: Grid = list(islice(split_rows(path, lines_of(text), separator), MAX_ROWS + ROWS_ABOVE_HEADER + 1))
    check_size(path, len(grid) - ROWS_ABOVE_HEADER)
    return grid


def find_separator(path: Path, text: str, is_header: IsHeader, width: int = 0) -> str:
    """Return the separator that gives the best header or, in a file with none, the most rows of this width."""

    def score(separator: str) -> tuple[int, int]:
        rows = split_rows(path, io.StringIO(text[:200_000], newline=""), separator, strict=False)
        top = list(islice(rows, 60))
        return (sum(len(row) == width for row in top), 0) if width else find_header(Sheet("", top), is_header).score

    if text.lstrip().startswith("%PDF"):
        raise not_a_table(path)
    return max(_SEPARATORS, key=score)


def split_rows(path: Path, lines: Iterable[str], separator: str, *, strict: bool = True) -> Iterator[list[Any]]:
    # A shorter cell that is too long for its meaning is refused later, by row and column.
    csv.field_size_limit(MAX_LINE)
    done = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            done += 1
            yield row
    except csv.Error as error:
        if "field limit" in str(error):
            problem = tr('A cell is over {limit:,} characters, or a quotation mark (") is not closed.', limit=MAX_LINE)
            raise bad_row(path, done + 1, problem) from None
        problem = tr('A quotation mark (") is not closed, or has text after it. Save the file again as xlsx or CSV.')
        raise bad_row(path, done + 1, problem) from None
