"""A file's columns, a row each: its header, a drop-down for what it means, and its first values."""

from collections.abc import Iterable, Mapping, Sequence

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QComboBox, QTableWidgetItem, QWidget

from sendable.files.table import Cell, Table, excerpt
from sendable.gui.theme import px
from sendable.gui.widgets import add_cell_choice, row, table, tooltip
from sendable.language.translate import tr

HEADER, MEANING, IN_FILE = range(3)
SAMPLES = 3
# A drop-down takes about 4 ms to create, and a shop's export may have a hundred columns.
_BOXES_PER_BATCH = 6


def _format_sample(cell: Cell) -> str:
    # A workbook stores every number as a float, whole amounts included.
    return excerpt(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


class ColumnGrid(QWidget):
    chosen = Signal()
    """The user has chosen a column's meaning."""

    def __init__(self, header_width: int, meaning_width: int, *more_titles: str) -> None:
        super().__init__()
        self.grid = table(tr("Columns"), [tr("Column"), tr("Means"), tr("In the file"), *more_titles])
        self.grid.verticalHeader().setDefaultSectionSize(px(40))
        self.grid.setWordWrap(False)
        self.grid.setColumnWidth(HEADER, px(header_width))
        self.grid.setColumnWidth(MEANING, px(meaning_width))
        self.boxes: list[QComboBox] = []
        self._headers_to_fill: Sequence[str] = []
        self._initial_meanings: Sequence[str] = []
        self._options: Mapping[str, str] = {}
        self._batch_timer = QTimer(self, singleShot=True, interval=0)
        self._batch_timer.timeout.connect(self._add_box_batch)
        row(self.grid, on=self)

    def clear(self) -> None:
        self._batch_timer.stop()
        self.boxes, self._headers_to_fill = [], []
        self._initial_meanings = []
        self.grid.setRowCount(0)

    def fill(self, file: Table, columns: Sequence[str], options: Mapping[str, str]) -> None:
        self.clear()
        self._headers_to_fill, self._initial_meanings, self._options = file.headers, columns, options
        self.grid.setRowCount(len(columns))
        for at, header in enumerate(file.headers):
            self.set_cell(at, HEADER, [header])
            self.set_cell(at, IN_FILE, [_format_sample(cells[at]) for cells in file.rows[:SAMPLES] if cells[at] != ""])
        self._add_box_batch()

    def meanings(self) -> list[str]:
        return [*(box.currentData() for box in self.boxes), *self._initial_meanings[len(self.boxes) :]]

    def _add_box_batch(self) -> None:
        for index in range(len(self._headers_to_fill))[len(self.boxes) :][:_BOXES_PER_BATCH]:
            name = tr("What “{column}” means", column=self._headers_to_fill[index])
            box = add_cell_choice(self.grid, (index, MEANING), name, self._options, self._initial_meanings[index])
            box.activated.connect(self.chosen)
            self.setTabOrder(self.boxes[-1] if self.boxes else self.grid, box)
            self.boxes.append(box)
        if len(self.boxes) < len(self._headers_to_fill):
            self._batch_timer.start()

    def set_cell(self, at: int, place: int, values: Iterable[str]) -> None:
        cell = QTableWidgetItem("  |  ".join(values))
        cell.setToolTip(tooltip(cell.text()))
        self.grid.setItem(at, place, cell)
