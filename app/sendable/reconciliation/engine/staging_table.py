"""One file's cells in DuckDB, as the text that they were, with each row's location."""

import mmap
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from itertools import batched
from pathlib import Path

import duckdb

from sendable.domain.errors import BadInputError
from sendable.files.big_table import Rest, all_rows, check_day_rows
from sendable.files.cell_text import CellError, read_text
from sendable.files.columns import LEFT_OUT
from sendable.files.table import Cell, place
from sendable.reconciliation.engine.connection import UNNEST_TEXTS, Connection, create_temporary_path, pack_values
from sendable.reconciliation.input_files import InputFile
from sendable.reconciliation.mapping import MONEY_MEANINGS

# Marks an empty row or a repeated header, which is no row of the table.
EMPTY_ROW = "empty"
_INSERT_CHUNK_SIZE = 50_000
_COMPARED_ROW_COUNT = 200
_TRANSCODE_CHUNK_SIZE = 2**22
_UTF_8_NAMES = ("ascii", "utf_8")
_LINE_END = re.compile(rb"\r\n?|\n")


class StagingTable:
    """Column `c3` is the file's fourth, and `exclusion` says why a row is not compared."""

    def __init__(self, connection: Connection, input_file: InputFile, file_index: int) -> None:
        self.connection, self.input_file, self.file_index = connection, input_file, file_index
        self.name, self.table, self.mapping = f"staging_{file_index}", input_file.table, input_file.mapping
        # The first column is loaded whatever it means, since a total row has its label there.
        self.column_indexes = [i for i, meaning in enumerate(self.mapping.columns) if meaning != LEFT_OUT or i == 0]
        self.row_number_sql, self.origin_sql = "row_number", "origin"
        rest = input_file.contents.rest
        if rest is None:
            self._insert_rows(self._iter_table_rows())
        elif self._scan_csv(rest):
            self.row_number_sql, self.origin_sql = f"(rowid + {self.table.header_number + 1})::INT", "NULL::VARCHAR"
        else:
            positions = [self.table.positions[index] for index in self.column_indexes]
            self._insert_rows(
                [*(row[p] for p in positions), number, None] for number, row in all_rows(self.table, rest)
            )
        self.row_count: int = connection.fetch_value(f"SELECT count(*) FROM {self.name}")
        check_day_rows(self.table.path, self.row_count)

    def get_cell_sql(self, meaning: str) -> str:
        """Return the SQL for the first column that means `meaning`, or for an empty text if none does."""
        index = self.mapping.find_column(meaning)
        return "''" if index is None else f"c{index}"

    def parse_cells[T](
        self, column_index: int, cells: Iterable[str], parse: Callable[[str], T], expression: str = ""
    ) -> dict[str, T]:
        """Parse distinct `cells` of a column, or of an `expression` of it.

        Raise `BadInputError` for the first validated row that has an unreadable one. Others are left out.
        """
        values, messages = {}, {}
        for cell in self.connection.iter_with_progress(cells):
            try:
                values[cell] = parse(cell)
            except CellError as error:
                messages[cell] = str(error)
        if messages:
            # A total's amounts must be readable too, and a total may have no label.
            is_amount = self.mapping.columns[column_index] in MONEY_MEANINGS
            is_validated = f"(exclusion IS NULL OR ({is_amount} AND exclusion IN ('total', 'no_order')))"
            expression = expression or f"c{column_index}"
            row_index, cell = self.connection.fetch_one(
                f"SELECT min(rowid), arg_min({expression}, rowid) FROM {self.name} "
                f"WHERE {is_validated} AND {expression} IN (SELECT {UNNEST_TEXTS})",
                pack_values(messages),
            )
            if row_index is not None:
                raise self.make_row_error(row_index, column_index, messages[cell])
        return values

    def replace_cells(self, column_index: int, replacements: dict[str, str]) -> None:
        if changes := {old: new for old, new in replacements.items() if old != new}:
            self.connection.execute(
                f"UPDATE {self.name} SET c{column_index} = new_cell "
                f"FROM (SELECT {UNNEST_TEXTS} AS old_cell, {UNNEST_TEXTS} AS new_cell) "
                f"WHERE c{column_index} = old_cell",
                pack_values(changes),
                pack_values(changes.values()),
            )

    def exclude_rows(self, row_indexes: Sequence[int], exclusion: str) -> None:
        self.connection.execute(
            f"UPDATE {self.name} SET exclusion = ? WHERE rowid IN (SELECT {UNNEST_TEXTS}::BIGINT)",
            exclusion,
            pack_values(row_indexes),
        )

    def locate_row(self, row_index: int, column_index: int | None = None) -> str:
        header = None if column_index is None else self.table.headers[column_index]
        if self.input_file.contents.rest is None:
            return self.table.locate_row(row_index, header)
        sql = f"SELECT {self.row_number_sql} FROM {self.name} WHERE rowid = {row_index}"
        return place(self.table.path, self.connection.fetch_value(sql), header)

    def make_row_error(self, row_index: int, column_index: int | None, message: str) -> BadInputError:
        return BadInputError(f"{self.locate_row(row_index, column_index)}: {message}")

    def _scan_csv(self, rest: Rest) -> bool:
        """Let DuckDB read the file, and return whether it did so as the shared reader would have."""
        # One column more than the header has shows a row that an unquoted comma has shifted.
        column_types = {f"f{position}": "VARCHAR" for position in range(rest.width + 1)}
        cells = ", ".join(f"coalesce(f{self.table.positions[i]}, '') AS c{i}" for i in self.column_indexes)
        try:
            with self._open_as_utf_8(rest) as path:
                # DuckDB skips empty lines, so the rows below one would get the wrong numbers.
                if _has_empty_line(path, self.table.header_number):
                    return False
                self.connection.execute(
                    f"""
                    CREATE TABLE {self.name} AS SELECT {cells}, NULL::VARCHAR AS exclusion FROM read_csv(
                        ?, columns = ?, delim = ?, skip = ?, auto_detect = false, header = false, quote = '"',
                        escape = '"', null_padding = true, nullstr = chr(1), compression = 'none',
                        hive_partitioning = false
                    ) WHERE f{rest.width} IS NULL OR error('shifted')
                    """,
                    str(path),
                    column_types,
                    rest.separator,
                    self.table.header_number,
                )
        except duckdb.Error, UnicodeError, OSError:
            return False
        top_rows = self.table.rows[:_COMPARED_ROW_COUNT]
        expected_rows = [[str(row[index]).strip() for index in self.column_indexes] for row in top_rows]
        scanned_rows = self.connection.fetch_all(f"SELECT * EXCLUDE exclusion FROM {self.name} LIMIT {len(top_rows)}")
        return expected_rows == [list(map(str.strip, row)) for row in scanned_rows]

    @contextmanager
    def _open_as_utf_8(self, rest: Rest) -> Iterator[Path]:
        path = self.table.path.absolute()
        # DuckDB reads only UTF-8, and takes these characters in a path for a pattern.
        if rest.encoding in _UTF_8_NAMES and not set("*?[\\") & set(path.as_posix()):
            yield path
            return
        with create_temporary_path() as copy_path:
            with (
                path.open(encoding="utf-8" if rest.encoding in _UTF_8_NAMES else rest.encoding, newline="") as source,
                copy_path.open("w", encoding="utf-8", newline="") as target,
            ):
                while text := source.read(_TRANSCODE_CHUNK_SIZE):
                    self.connection.report_progress()
                    target.write(text)
            yield copy_path

    def _insert_rows(self, rows: Iterable[list[object]]) -> None:
        columns = {f"c{index}": "VARCHAR" for index in self.column_indexes}
        self.connection.create_table(self.name, columns | {"row_number": "INT", "origin": "VARCHAR"})
        for chunk in batched(rows, _INSERT_CHUNK_SIZE, strict=False):
            self.connection.insert_rows(self.name, chunk)
        self.connection.execute(f"ALTER TABLE {self.name} ADD COLUMN exclusion VARCHAR")

    def _iter_table_rows(self) -> Iterator[list[object]]:
        table, money_indexes = self.table, self.mapping.find_columns(*MONEY_MEANINGS)
        decimal_mark = self.mapping.decimal_mark or "."

        def format_cell(cell: Cell, row_index: int, index: int) -> str:
            if index not in money_indexes:
                return _format_text(cell)
            # An amount that is merged over several rows counts once.
            return "0" if (row_index, index) in table.merged_cells else _format_amount(cell, decimal_mark)

        for row_index, row in enumerate(table.rows):
            cells = [format_cell(row[index], row_index, index) for index in self.column_indexes]
            yield [*cells, table.numbers[row_index], table.origins[row_index] if table.origins else None]


def _has_empty_line(path: Path, header_number: int) -> bool:
    """Return whether the file has an empty line between its header and its last row."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        start, line_end = 0, b"\n"
        for _ in range(header_number):
            if match := _LINE_END.search(data, start):
                start, line_end = match.end(), match[0]
        tail = data[-1000:]
        end = len(data) - len(tail) + len(tail.rstrip())
        return data.find(line_end * 2, start - len(line_end), end) >= 0


def _format_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    # The exponent keeps in sight that a spreadsheet has lost an id's last digits.
    return f"{cell:.14E}" if isinstance(cell, float) and abs(cell) >= 1e15 else read_text(cell)


def _format_amount(cell: Cell, decimal_mark: str) -> str:
    text = _format_text(cell)
    integer_part, _, fraction = text.partition(".")
    # With a fourth decimal, 1.250 can't be taken for thousands.
    return f"{integer_part}{decimal_mark}{fraction:0<4}" if fraction and isinstance(cell, float | Decimal) else text
