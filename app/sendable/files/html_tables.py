"""The tables of an HTML page, which web applications often name `.xls`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from sendable.domain.limits import MAX_COLUMNS, MAX_ROWS
from sendable.files.header_rows import IsHeader, find_header
from sendable.files.sheet import Sheet
from sendable.files.sheet_builder import SheetBuilder, SizeCounter
from sendable.files.table import check_sheet_count, not_a_table

_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_WHITESPACE = re.compile(r"[ \t\r\n\xa0]+")
_LINE_BREAK_TAGS = ("br", "p", "div", "li")
_INVISIBLE_TAGS = ("script", "style", "xml")
_MAX_PREAMBLE_LENGTH = 2000
_MAX_TITLE_ROWS = 5


def read_html_sheets(path: Path, text: str, is_header: IsHeader) -> list[Sheet]:
    """Return each table that has text, named by its number."""
    collector = _TableCollector(path)
    parser = etree.HTMLParser(target=collector, encoding="utf-8", no_network=True, huge_tree=True)  # type: ignore[call-overload]
    etree.fromstring(text.encode(), parser)
    if not collector.sheets or parser.error_log.filter_from_fatals():
        raise not_a_table(path)
    sheets: list[Sheet] = []
    for sheet in collector.sheets:
        if sheets and _is_body_of(sheets[-1], sheet, is_header):
            _append_rows(sheets[-1], sheet)
        else:
            sheet.name = str(len(sheets) + 1)
            sheets.append(sheet)
    return sheets


def _is_body_of(head: Sheet, body: Sheet, is_header: IsHeader) -> bool:
    """A page with a fixed header has the header in one table and the rows in the next."""
    header = find_header(head, is_header)
    if header.score[0] < 2 or header.last_index != len(head.grid) - 1:
        return False
    return len(header.names) == len(body.grid[0]) and not find_header(body, is_header).score[0]


def _append_rows(head: Sheet, body: Sheet) -> None:
    offset = len(head.grid)
    head.grid += body.grid
    head.hidden_rows |= {row + offset for row in body.hidden_rows}
    head.merged_ranges += [
        merged._replace(top=merged.top + offset, bottom=merged.bottom + offset) for merged in body.merged_ranges
    ]


@dataclass
class _OpenTable:
    builder: SheetBuilder
    is_in_row: bool = False
    lines: list[list[str]] | None = None
    """The text fragments of each line of the open cell."""
    row_span: int = 1
    column_span: int = 1


class _TableCollector:
    """An lxml parser target, so that no document tree is built."""

    def __init__(self, path: Path) -> None:
        self.sheets: list[Sheet] = []
        self._path = path
        self._counter = SizeCounter(path)
        self._open_tables: list[_OpenTable] = []
        self._preamble = ""
        self._invisible_depth = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _INVISIBLE_TAGS:
            self._invisible_depth += 1
        elif tag == "table":
            check_sheet_count(self._path, len(self.sheets) + len(self._open_tables) + 1)
            self._open_tables.append(_OpenTable(SheetBuilder("", self._counter)))
        elif self._open_tables:
            table = self._open_tables[-1]
            if tag in ("tr", "td", "th"):
                self._close_cell(table)
                if tag == "tr" or not table.is_in_row:
                    is_hidden = "hidden" in attributes or _HIDDEN_STYLE.search(attributes.get("style", ""))
                    table.builder.start_row(is_hidden=tag == "tr" and bool(is_hidden))
                    table.is_in_row = True
                if tag != "tr":
                    table.lines = [[]]
                    table.row_span = _parse_span(attributes.get("rowspan"), MAX_ROWS)
                    table.column_span = _parse_span(attributes.get("colspan"), MAX_COLUMNS)
            elif tag in _LINE_BREAK_TAGS and table.lines is not None and (tag == "br" or table.lines[-1]):
                table.lines.append([])

    def end(self, tag: str) -> None:
        if tag in _INVISIBLE_TAGS:
            self._invisible_depth -= 1
        elif self._open_tables and tag in ("td", "th", "tr", "table"):
            table = self._open_tables[-1]
            self._close_cell(table)
            table.is_in_row &= tag != "tr"
            if tag == "table":
                self._close_table()

    def data(self, text: str) -> None:
        if self._invisible_depth:
            return
        if self._open_tables and (lines := self._open_tables[-1].lines) is not None:
            lines[-1].append(text)
        elif not text.isspace():
            self._preamble = (self._preamble + text)[-_MAX_PREAMBLE_LENGTH:]

    def close(self) -> None:
        while self._open_tables:
            self.end("table")

    def _close_cell(self, table: _OpenTable) -> None:
        if table.lines is not None:
            text = "\n".join([_WHITESPACE.sub(" ", "".join(line)).strip() for line in table.lines]).strip()
            table.builder.add_cell(text, table.row_span, table.column_span)
            table.lines = None

    def _close_table(self) -> None:
        sheet = self._open_tables.pop().builder.sheet
        if not any(map(any, sheet.grid)):
            return
        sheet.preamble, self._preamble = " ".join(self._preamble.split()), ""
        self.sheets.append(sheet)
        if len(sheet.grid) <= _MAX_TITLE_ROWS:
            # A title or a unit may have a table of its own.
            cells = (cell[:200] for row in sheet.grid for cell in row)
            self._preamble = " ".join([sheet.preamble, *cells, ""])[-_MAX_PREAMBLE_LENGTH:]


def _parse_span(value: str | None, maximum: int) -> int:
    return max(1, min(int(digits), maximum)) if value and (digits := value.strip()[:9]).isdecimal() else 1
