"""A read-only table of plain text, which stays quick with thousands of rows."""

from collections.abc import Collection, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QObject, Qt
from PySide6.QtWidgets import QAbstractItemView, QTableView

from sendable.gui.review.queue_model import Index
from sendable.gui.theme import px
from sendable.gui.widgets import named, tooltip

_MEASURED_ROW_COUNT = 40
_MAX_COLUMN_WIDTH = 260
_CELL_PADDING = 22
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
# Looking up a member of a Qt enum is slow, and painting asks for each role of each cell.
_DISPLAY_ROLE = Qt.ItemDataRole.DisplayRole.value
_ALIGNMENT_ROLE = Qt.ItemDataRole.TextAlignmentRole.value
_TOOLTIP_ROLE = Qt.ItemDataRole.ToolTipRole.value


class _TextModel(QAbstractTableModel):
    def __init__(self, parent: QObject, headers: Sequence[str], numeric_columns: Collection[int]) -> None:
        super().__init__(parent)
        self.headers = headers
        self.rows: Sequence[Sequence[str]] = []
        self._alignments = [_RIGHT if index in numeric_columns else _LEFT for index in range(len(headers))]

    def set_rows(self, rows: Sequence[Sequence[str]]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY_ROLE) -> Any:
        if role not in (_DISPLAY_ROLE, _ALIGNMENT_ROLE) or orientation != Qt.Orientation.Horizontal:
            return None
        return self.headers[section] if role == _DISPLAY_ROLE else self._alignments[section]

    def data(self, index: Index, role: int = _DISPLAY_ROLE) -> Any:
        if role == _DISPLAY_ROLE:
            return self.rows[index.row()][index.column()]
        if role == _ALIGNMENT_ROLE:
            return self._alignments[index.column()]
        return tooltip(self.rows[index.row()][index.column()]) if role == _TOOLTIP_ROLE else None


class TextTable(QTableView):
    """Each column is as wide as its first rows need, and the last also takes the remaining width."""

    def __init__(self, name: str, headers: Sequence[str], numeric_columns: Collection[int] = ()) -> None:
        super().__init__(wordWrap=False)
        named(self, name)
        self._model = _TextModel(self, headers, numeric_columns)
        self.setModel(self._model)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(px(30))
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # A header that shares the view's selection queries the model for every selected row.
            header.setSelectionModel(QItemSelectionModel(self._model, header))
        self.set_rows([])

    def set_rows(self, rows: Sequence[Sequence[str]]) -> None:
        """Replace the rows, and select the first."""
        self._model.set_rows(rows)
        metrics = self.fontMetrics()
        for index, texts in enumerate(zip(self._model.headers, *rows[:_MEASURED_ROW_COUNT], strict=True)):
            width = min(max(map(metrics.horizontalAdvance, set(texts))) + px(_CELL_PADDING), px(_MAX_COLUMN_WIDTH))
            self.setColumnWidth(index, width)
        if rows:
            self.selectRow(0)

    def list_selected_indexes(self) -> list[int]:
        selection = self.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        return sorted({index for span in ranges for index in range(span.top(), span.bottom() + 1)})

    def get_selected_index(self) -> int | None:
        return next(iter(self.list_selected_indexes()), None)
