"""A table as it was in a file: its header, its rows, and where each came from."""

from collections.abc import Iterable
from datetime import date, time, timedelta
from decimal import Decimal
from pathlib import Path

from msgspec import Struct

from sendable.domain.errors import BadInputError, PasswordRequiredError
from sendable.domain.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_SHEETS, MAX_TEXT
from sendable.language.translate import tr

Cell = str | int | float | Decimal | date | time | timedelta

ROWS_ABOVE_HEADER = 50
_LONGEST_QUOTE = 28
_MAX_LISTED_ROWS = 8


class Table(Struct):
    path: Path
    headers: list[str]
    rows: list[list[Cell]]
    """Each as wide as the header. An empty cell is an empty string."""
    numbers: list[int]
    """Each row's number as the user's own program shows it."""
    sheet: str | None = None
    """None when the file has no sheets, or several were read."""
    sheets: list[str] = []
    """Every sheet that could be the table."""
    above: str = ""
    """The text of the rows above the header."""
    header_number: int = 1
    """The number of the last header row."""
    positions: list[int] = []
    """Where each column is in the file, which may have empty ones between."""
    warnings: list[str] = []
    """Translated sentences about hidden rows, and about skipped sheets or zip members."""
    origins: list[str] = []
    """Each row's sheet or zip member name. Empty unless the rows come from several."""
    merged_cells: set[tuple[int, int]] = set()
    """The (row index, column index) of each cell that holds a copy of a value merged down from the row above."""

    def locate_row(self, index: int, column: str | None = None) -> str:
        """Return the translated location of `rows[index]`."""
        return place(self.path, self.numbers[index], column, self.get_origin(index))

    def get_origin(self, index: int) -> str:
        return self.origins[index] if self.origins else ""


def locate_sheet(path: Path, origin: str) -> str:
    """Return the translated location of a sheet or zip member, or of the file if `origin` is empty."""
    if not origin:
        return path.name
    if path.suffix.lower() == ".zip":
        return tr("{file}, file “{member}”", file=path.name, member=origin)
    return tr("{file}, sheet “{sheet}”", file=path.name, sheet=origin)


def place(path: Path, row: int, column: str | None = None, origin: str = "") -> str:
    if column is None:
        return tr("{file}, row {row}", file=locate_sheet(path, origin), row=row)
    return tr("{file}, row {row}, column “{column}”", file=locate_sheet(path, origin), row=row, column=column)


def bad_row(path: Path, row: int, problem: str, column: str | None = None, origin: str = "") -> BadInputError:
    return BadInputError(f"{place(path, row, column, origin)}: {problem}")


def format_row_number(number: int, origin: str) -> str:
    """Return a short reference to a row: `5`, or `5 (March)` if the file has several sheets."""
    return f"{number} ({origin})" if origin else str(number)


def format_row_list(rows: list[str]) -> str:
    return ", ".join(rows[:_MAX_LISTED_ROWS]) + ("…" if len(rows) > _MAX_LISTED_ROWS else "")


def excerpt(cell: Cell) -> str:
    """Return a value to show in a message or a preview. A sentence may be a draft, so it is only described."""
    text = " ".join(str(cell).split())
    if len(text) > _LONGEST_QUOTE * (1 if " " in text else 2):
        return tr("(a text of {n:,} characters)", n=len(text))
    return text


def not_a_table(path: Path) -> BadInputError:
    return BadInputError(
        tr(
            "{file} can't be read as a table. It may be damaged. Open it in your spreadsheet "
            "program and save it again as xlsx or CSV.",
            file=path.name,
        )
    )


def build_password_error(path: Path, password: str | None) -> PasswordRequiredError:
    if password:
        return PasswordRequiredError(tr("The password for {file} is wrong.", file=path.name), path)
    return PasswordRequiredError(tr("{file} is protected by a password.", file=path.name), path)


def build_unzipped_size_error(path: Path, limit_mb: int) -> BadInputError:
    return BadInputError(tr("{file} unpacks to more than {limit:,} MB.", file=path.name, limit=limit_mb))


def check_sheet_count(path: Path, count: int) -> None:
    if count > MAX_SHEETS:
        raise BadInputError(tr("{file} is over the limit of {limit:,} tables.", file=path.name, limit=MAX_SHEETS))


def check_megabytes(path: Path, size: int, most: int) -> None:
    if size > most * 2**20:
        raise BadInputError(tr("{file} is over the limit of {limit:,} MB.", file=path.name, limit=most))


def check_size(path: Path, rows: int = 0, columns: int = 0, *, cells: int = 0) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or max(cells, rows * columns) > MAX_CELLS:
        raise BadInputError(
            tr(
                "{file} is over the limit of {rows:,} rows, {columns} columns and {cells:,} cells. "
                "Split it into smaller files.",
                file=path.name,
                rows=MAX_ROWS,
                columns=MAX_COLUMNS,
                cells=MAX_CELLS,
            )
        )


def check_headers(path: Path, number: int, headers: Iterable[Cell]) -> None:
    if any(len(str(header)) > MAX_TEXT for header in headers):
        raise bad_row(path, number, tr("The text is over the limit of {limit:,} characters.", limit=MAX_TEXT))
