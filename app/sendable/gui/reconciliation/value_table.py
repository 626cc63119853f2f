"""Status and type values, each with a drop-down for its class."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from sendable.gui.theme import px
from sendable.gui.widgets import add_cell_choice, fill_table, row, table
from sendable.language.translate import tr
from sendable.reconciliation.formatting import get_class_labels
from sendable.reconciliation.schemas import ValueClass

_MAX_COLUMN_WIDTH = 200


class ValueRow(NamedTuple):
    value: str
    details: Sequence[str] = ()
    value_class: ValueClass | None = None


class ValueTable(QWidget):
    changed = Signal()

    def __init__(self, detail_headers: Sequence[str], unclassified_label: str) -> None:
        super().__init__()
        self._unclassified_label = unclassified_label
        self._values: list[str] = []
        self.boxes: list[QComboBox] = []
        self.grid = table(tr("Status values"), [tr("Value in the file"), *detail_headers, tr("Means")])
        self.grid.setWordWrap(False)
        self.grid.verticalHeader().setDefaultSectionSize(px(40))
        row(self.grid, on=self)

    def set_values(self, value_rows: Sequence[ValueRow]) -> None:
        self._values, self.boxes = [value_row.value for value_row in value_rows], []
        fill_table(self.grid, [[value_row.value, *value_row.details] for value_row in value_rows])
        class_column = self.grid.columnCount() - 1
        for index in range(class_column):
            self.grid.setColumnWidth(index, min(self.grid.columnWidth(index) + px(16), px(_MAX_COLUMN_WIDTH)))
        options = {"": self._unclassified_label, **get_class_labels()}
        for index, value_row in enumerate(value_rows):
            name = tr("The meaning of “{value}”", value=value_row.value)
            box = add_cell_choice(self.grid, (index, class_column), name, options, value_row.value_class)
            box.activated.connect(self.changed)
            self.setTabOrder(self.boxes[-1] if self.boxes else self.grid, box)
            self.boxes.append(box)

    def get_classes(self) -> dict[str, ValueClass]:
        """Return the class of each value that has one."""
        pairs = zip(self._values, self.boxes, strict=True)
        return {value: box.currentData() for value, box in pairs if box.currentData()}
