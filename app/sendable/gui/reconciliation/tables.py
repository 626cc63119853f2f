"""The tables and list controls that several of the screen's views share."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHeaderView, QLineEdit, QWidget

from sendable.gui.acting import Action
from sendable.gui.dialogs import Dialog
from sendable.gui.reconciliation.text_table import TextTable
from sendable.gui.theme import px
from sendable.gui.widgets import Part, line_edit
from sendable.language.translate import tr
from sendable.reconciliation import formatting
from sendable.reconciliation.schemas import MAX_LISTED_ROWS

type TextRows = Sequence[Sequence[str]]

_SEARCH_DELAY_MS = 200


def create_totals_table() -> TextTable:
    table = TextTable(tr("Totals"), formatting.get_total_headers(), numeric_columns=(1, 2, 3))
    for index in (1, 2, 3):
        table.horizontalHeader().setSectionResizeMode(index, QHeaderView.ResizeMode.Stretch)
    return table


def create_rows_table() -> TextTable:
    return TextTable(tr("The order's rows"), formatting.get_row_headers(), numeric_columns=(3,))


def create_search_field(on_search: Action) -> QLineEdit:
    """Return a field that calls `on_search` once the typing has paused."""
    field = line_edit(tr("Search"), hint=tr("Order id or customer"))
    field.setFixedWidth(px(240))
    timer = QTimer(field, singleShot=True, interval=_SEARCH_DELAY_MS)
    timer.timeout.connect(on_search)
    field.textChanged.connect(lambda: timer.start())
    return field


def format_list_size(row_count: int) -> str:
    if row_count >= MAX_LISTED_ROWS:
        return tr("Only the first {n:,} are listed. Search to find the others.", n=row_count)
    return tr("{n:,} listed", n=row_count)


class ListDialog(Dialog):
    """A dialog that is nearly as wide as the window. Enter doesn't close it, since it is pressed in its lists."""

    def __init__(self, parent: QWidget, title: str, *parts: Part, height_ratio: float = 0.9) -> None:
        super().__init__(parent, title, *parts)
        self.cancel_button.setDefault(False)
        window = parent.window()
        self.resize(round(window.width() * 0.94), round(window.height() * height_ratio))
