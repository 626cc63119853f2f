"""Placing cells that span rows and columns into a grid, for HTML and XML."""

from pathlib import Path

from sendable.files.sheet import MergedRange, Sheet
from sendable.files.table import ROWS_ABOVE_HEADER, Cell, check_size


class SizeCounter:
    """Counts the rows and cells of all sheets of a file, and raises as soon as they pass a limit."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._row_count = self._cell_count = 0

    def add(self, row_count: int, cell_count: int, width: int = 0) -> None:
        self._row_count += row_count
        self._cell_count += cell_count
        check_size(self._path, columns=width, cells=self._cell_count)
        check_size(self._path, self._row_count - ROWS_ABOVE_HEADER)


class SheetBuilder:
    def __init__(self, name: str, counter: SizeCounter) -> None:
        self.sheet = Sheet(name, [])
        self._counter = counter
        # For each column, the index of the last row that a cell from above covers.
        self._covered_until: dict[int, int] = {}

    def start_row(self, index: int | None = None, *, is_hidden: bool = False) -> None:
        """Start the row at `index`, by default the next one."""
        grid = self.sheet.grid
        count = 1 if index is None else index - len(grid) + 1
        if count < 1:
            raise ValueError(f"Row index {index} is not after row index {len(grid) - 1}.")
        self._counter.add(count, 0)
        grid += [[] for _ in range(count)]
        if is_hidden:
            self.sheet.hidden_rows.add(len(grid) - 1)

    def add_cell(self, value: Cell, row_span: int = 1, column_span: int = 1, column: int | None = None) -> int:
        """Put a cell at `column`, by default the next free one, and return its column index."""
        row_index, row = len(self.sheet.grid) - 1, self.sheet.grid[-1]
        if column is None:
            column = len(row)
            while self._covered_until.get(column, -1) >= row_index:
                column += 1
        elif column < len(row):
            raise ValueError(f"Column index {column} is not after column index {len(row) - 1}.")
        end = column + column_span
        self._counter.add(0, end - len(row), end)
        row += [""] * (end - len(row))
        row[column] = value
        if row_span > 1 or column_span > 1:
            self.sheet.merged_ranges.append(MergedRange(row_index, column, row_index + row_span - 1, end - 1))
            self._covered_until |= dict.fromkeys(range(column, end), row_index + row_span - 1)
        return column
