"""Choosing which of a file's sheets hold the table, and concatenating them."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from sendable.domain.errors import BadInputError, not_one_of
from sendable.files.header_rows import Header, IsHeader, find_header
from sendable.files.sheet import Sheet
from sendable.files.sheet_table import build_table
from sendable.files.table import Table, check_size, locate_sheet
from sendable.language.text import fold
from sendable.language.translate import tr

# A column's normalised name, and how many earlier columns of its sheet have that name.
_ColumnKey = tuple[str, int]


class _Candidate(NamedTuple):
    sheet: Sheet
    header: Header
    columns: frozenset[_ColumnKey]

    @property
    def row_count(self) -> int:
        return len(self.sheet.grid) - self.header.last_index - 1


def combine_sheets(
    path: Path, sheets: list[Sheet], is_header: IsHeader, sheet_name: str | None, names: list[str] | None
) -> Table:
    """Return the table of the sheet `sheet_name`, or else of all sheets that have the best header.

    `names` are the column names of sheets that have no header.
    """
    if not sheets:
        return Table(path, [], [], [])
    candidates = [_inspect_sheet(sheet, is_header, names) for sheet in sheets]
    row_counts: Counter[frozenset[_ColumnKey]] = Counter()
    for candidate in candidates:
        row_counts[candidate.columns] += candidate.row_count

    def rank_candidate(candidate: _Candidate) -> tuple[int, int, int]:
        known_count, filled_count = candidate.header.score
        return known_count, row_counts[candidate.columns] if known_count else 0, filled_count

    best = max(candidates, key=rank_candidate)
    similar = [candidate for candidate in candidates if _resembles_table(candidate, best)]
    # A plain text file has one sheet, with no name.
    if sheet_name is None or not sheets[0].name:
        chosen = [candidate for candidate in candidates if candidate.columns == best.columns]
    elif not (chosen := [candidate for candidate in candidates if candidate.sheet.name == sheet_name]):
        raise BadInputError(not_one_of(sheet_name, (sheet.name for sheet in sheets)))
    tables = {
        sheet.name: build_table(path, sheet, header, sheet.name if len(sheets) > 1 else "")
        for sheet, header, _ in chosen
    }
    table = _concatenate_tables(tables) if len(tables) > 1 else tables[chosen[0].sheet.name]
    table.sheet = (chosen[0].sheet.name or None) if len(tables) == 1 else None
    listed = {*tables, *(candidate.sheet.name for candidate in similar)}
    table.sheets = [sheet.name for sheet in sheets if sheet.name and sheet.name in listed]
    if sheet_name is None:
        table.warnings += [
            tr(
                "{file} was not read, because its headers differ. If its rows belong in the table, give it the "
                "same headers, or choose it alone.",
                file=locate_sheet(path, candidate.sheet.name),
            )
            for candidate in similar
            if candidate.sheet.name not in tables and (candidate.row_count or not candidate.header.score[0])
        ]
    return table


def _inspect_sheet(sheet: Sheet, is_header: IsHeader, names: list[str] | None) -> _Candidate:
    header = find_header(sheet, is_header)
    if not names:
        return _Candidate(sheet, header, frozenset(_list_column_keys(list(filter(None, header.names)))))
    # With no header to compare, sheets match by their width.
    return _Candidate(sheet, Header(names, 0, -1, header.score), frozenset([("", len(header.names))]))


def _list_column_keys(names: list[str]) -> list[_ColumnKey]:
    normalised = ["".join(fold(name).replace("_", " ").split()) for name in names]
    return [(name, normalised[:index].count(name)) for index, name in enumerate(normalised)]


def _resembles_table(candidate: _Candidate, best: _Candidate) -> bool:
    """Return whether a sheet may hold rows of the table, as opposed to a cover page or notes."""
    known_count, filled_count = candidate.header.score
    width = best.header.score[1]
    shares_names = not candidate.columns.isdisjoint(best.columns)
    return shares_names or known_count > 1 or filled_count >= width or filled_count > max(2, width // 2)


def _concatenate_tables(tables: dict[str, Table]) -> Table:
    """Return the rows of all `tables`, in the column order of the first."""
    headers: dict[_ColumnKey, str] = {}
    for table in tables.values():
        for key, name in zip(_list_column_keys(table.headers), table.headers, strict=True):
            headers.setdefault(key, name)
    first = next(iter(tables.values()))
    check_size(first.path, sum(len(table.rows) for table in tables.values()), len(headers))
    result = Table(first.path, list(headers.values()), [], [], header_number=first.header_number)
    result.above = " ".join(dict.fromkeys(table.above for table in tables.values() if table.above))
    result.positions = list(range(len(headers)))
    seen_rows: set[int] = set()
    for origin, table in tables.items():
        keys = _list_column_keys(table.headers)
        sources = [keys.index(key) if key in keys else None for key in headers]
        rows = table.rows
        if sources != result.positions:
            rows = [["" if source is None else row[source] for source in sources] for row in rows]
        result.merged_cells |= {(len(result.rows) + row, sources.index(column)) for row, column in table.merged_cells}
        result.rows += rows
        result.numbers += table.numbers
        result.origins += [origin] * len(rows)
        result.warnings += table.warnings
        row_hashes = {hash(tuple(row)) for row in rows}
        repeat_count = len(row_hashes & seen_rows)
        if repeat_count * 2 > min(len(row_hashes), len(seen_rows)):
            result.warnings.append(
                tr(
                    "{file} repeats rows that were already read ({n:,} in all). If it is a copy, remove it or "
                    "choose one sheet.",
                    file=locate_sheet(first.path, origin),
                    n=repeat_count,
                )
            )
        seen_rows |= row_hashes
    return result
