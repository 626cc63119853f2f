"""Turning one sheet into a table, once its header is known."""

from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from sendable.domain.errors import BadInputError
from sendable.domain.limits import MAX_COLUMNS, MAX_MERGED_CELLS
from sendable.files.header_rows import ROW_TYPES, Header
from sendable.files.sheet import Sheet
from sendable.files.table import (
    Cell,
    Table,
    bad_row,
    check_headers,
    check_size,
    format_row_list,
    locate_sheet,
)
from sendable.files.totals import is_total
from sendable.language.translate import tr


def build_table(path: Path, sheet: Sheet, header: Header, origin: str = "") -> Table:
    """Return the rows below `header`. `origin` is the sheet's name in messages, if the file has several."""
    grid, names, start = sheet.grid, header.names, header.last_index + 1
    if not grid:
        return Table(path, [], [], [])
    header_rows = grid[header.first_index : start]
    for number, row in enumerate(header_rows, header.first_index + 1):
        check_headers(path, number, row)
    width = len(names)
    check_size(path, len(grid) - start, width)
    _refuse_unevaluated_formulas(path, sheet, header, origin)
    body = [
        (number, row)
        for number, row in enumerate(grid[start:], start + 1)
        if _has_values(row) and row not in header_rows
    ]
    if header.has_row_types:
        for number, row in body:
            fit_typed_row(path, number, row, header_rows[0], origin)
    narrowest = min((len(row) for _, row in body if len(row) >= width), default=width)
    for number, row in body:
        if len(row) != width:
            fit_row(path, number, row, width, narrowest, origin)
    used = [column for column in range(width) if names[column] or any(row[column] != "" for _, row in body)]
    merged_cells = _fill_merged_cells(path, sheet, body, used) if sheet.merged_ranges else set()
    above = (str(cell)[:200] for row in grid[: max(start - 1, 0)] for cell in row[:MAX_COLUMNS] if cell != "")
    table = Table(
        path,
        [names[column] or f"#{column + 1}" for column in used],
        [row if len(used) == width else [row[column] for column in used] for _, row in body],
        [number for number, _ in body],
        above=" ".join(filter(None, (sheet.preamble, *above))),
        header_number=start,
        positions=used,
        merged_cells=merged_cells,
    )
    if sheet.hidden_rows and (hidden := [str(number) for number in table.numbers if number - 1 in sheet.hidden_rows]):
        table.warnings.append(
            tr(
                "{file}: hidden rows were read like any other ({n:,} in all): row {rows}. Delete any that should "
                "not count.",
                file=locate_sheet(path, origin),
                n=len(hidden),
                rows=format_row_list(hidden),
            )
        )
    return table


def fit_row(path: Path, number: int, row: list[Any], width: int, narrowest: int, origin: str = "") -> None:
    """Make a row as wide as the header."""
    # A surplus that is empty still shows a shift, unless every row has it.
    if len(row) > width and (len(row) > narrowest or _has_values(row[width:])) and _has_values(row):
        problem = tr("It has more cells than the header. A value with a comma, like 89,000, needs quotation marks.")
        raise bad_row(path, number, problem, origin=origin)
    row[width:] = [""] * (width - len(row))


def fit_typed_row(path: Path, number: int, row: list[Any], header_row: Sequence[Cell], origin: str = "") -> None:
    """Cut a header or footer row of a PayPal report to the width of `header_row`, whose columns it does not follow."""
    if row[0] == "CH" and row != header_row:
        problem = tr("A section with other columns starts here. Save each section as its own file.")
        raise bad_row(path, number, problem, origin=origin)
    if row[0] != "SB" and row[0] in ROW_TYPES and len(row) > len(header_row):
        del row[len(header_row) :]


def _has_values(row: Sequence[Cell]) -> bool:
    return any(map(str.strip, map(str, row)))


def _fill_merged_cells(
    path: Path, sheet: Sheet, body: list[tuple[int, list[Any]]], used_columns: list[int]
) -> set[tuple[int, int]]:
    """Copy each value that is merged down into the rows below it, and return the table positions of the copies."""
    row_indexes = {number - 1: index for index, (number, _) in enumerate(body)}
    column_indexes = {column: index for index, column in enumerate(used_columns)}
    spans = [
        (top, left, range(top + 1, min(bottom + 1, len(sheet.grid))))
        for top, left, bottom, _ in sheet.merged_ranges
        if top in row_indexes and left in column_indexes and sheet.grid[top][left] != ""
    ]
    if sum(len(rows) for _, _, rows in spans) > MAX_MERGED_CELLS:
        raise BadInputError(
            tr("{file} is over the limit of {limit:,} merged cells.", file=path.name, limit=MAX_MERGED_CELLS)
        )
    copies = set()
    for top, left, rows in spans:
        for row in filter(row_indexes.__contains__, rows):
            sheet.grid[row][left] = sheet.grid[top][left]
            copies.add((row_indexes[row], column_indexes[left]))
    return copies


def _refuse_unevaluated_formulas(path: Path, sheet: Sheet, header: Header, origin: str) -> None:
    """Raise for the first such formula that is in neither a title nor a row of totals, whose values are not used."""
    for row, column in sorted(sheet.unevaluated_formulas.items()):
        cells = sheet.grid[row] if row < len(sheet.grid) else []
        if row >= header.first_index and not is_total(next((cell for cell in cells if cell != ""), "")):
            problem = tr(
                "Cell {cell} has a formula with no stored value. Open the file in your spreadsheet program, let it "
                "recalculate, and save it.",
                cell=f"{_format_column(column)}{row + 1}",
            )
            name = header.names[column] if column < len(header.names) else ""
            raise bad_row(path, row + 1, problem, name or None, origin)


def _format_column(index: int) -> str:
    quotient, remainder = divmod(index, len(ascii_uppercase))
    return (_format_column(quotient - 1) if quotient else "") + ascii_uppercase[remainder]
