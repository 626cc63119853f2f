"""What is behind a total of an unsaved run: its orders with their rows, or its excluded rows."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from sendable.domain.orders import Mismatch
from sendable.gui.jobs import Loader
from sendable.gui.reconciliation.shared_plan import SharedPlan
from sendable.gui.reconciliation.tables import (
    ListDialog,
    TextRows,
    create_rows_table,
    create_search_field,
    format_list_size,
)
from sendable.gui.reconciliation.text_table import TextTable
from sendable.gui.widgets import column, label, row
from sendable.language.text import clean
from sendable.language.translate import tr
from sendable.reconciliation import formatting
from sendable.reconciliation.schemas import Exclusion
from sendable.workflows.desk import Desk

# Holding an arrow key must not queue a query for every order that it passes.
_SELECTION_DELAY_MS = 80


class OrdersDialog(ListDialog):
    """Lists the orders with `cause`, or the matched ones if it is None, above the selected order's rows."""

    def __init__(self, parent: QWidget, desk: Desk, plan: SharedPlan, title: str, cause: Mismatch | None) -> None:
        self.search = create_search_field(lambda: self._load_orders())
        self.orders = TextTable(title, formatting.get_order_headers(), numeric_columns=(2, 3))
        self.rows = create_rows_table()
        self._status, self._rows_title = label(role="muted", wrap=False), label(role="muted")
        lists = column(self.orders, self._rows_title, self.rows)
        lists.setStretchFactor(self.orders, 5)
        lists.setStretchFactor(self.rows, 4)
        super().__init__(parent, title, row(self.search, None, self._status), lists)
        self._plan, self._cause = plan, cause
        self._order_rows: TextRows = []
        self._orders_loader = Loader(self, desk, self._show_orders)
        self._rows_loader = Loader(self, desk, self._show_rows)
        self._selection_timer = QTimer(self, singleShot=True, interval=_SELECTION_DELAY_MS)
        self._selection_timer.timeout.connect(self._load_rows)
        self.orders.selectionModel().selectionChanged.connect(self._on_selection_changed)
        self.orders.activated.connect(lambda: self.rows.setFocus())
        self.orders.setFocus()
        self._load_orders()

    def _load_orders(self) -> None:
        def read_orders(_: Desk) -> TextRows:
            with shared_plan.acquire() as plan:
                return list(map(formatting.format_order, plan.list_orders(cause, search_text)))

        shared_plan, cause, search_text = self._plan, self._cause, clean(self.search.text())
        self._status.setText(tr("Loading…"))
        self._orders_loader.load(read_orders)

    def _show_orders(self, order_rows: TextRows) -> None:
        self._order_rows = order_rows
        self._status.setText(format_list_size(len(order_rows)))
        self.orders.set_rows(order_rows)
        self._on_selection_changed()
        self._load_rows()

    def _get_selected_order_id(self) -> str | None:
        index = self.orders.get_selected_index()
        return None if index is None else self._order_rows[index][0]

    def _on_selection_changed(self) -> None:
        order_id = self._get_selected_order_id()
        self._rows_title.setText(tr("The rows of order {id}, on both sides", id=order_id) if order_id else "")
        self.rows.set_rows([])
        self._selection_timer.start()

    def _load_rows(self) -> None:
        def read_rows(_: Desk) -> tuple[str, TextRows]:
            assert order_id
            with shared_plan.acquire() as plan:
                return order_id, list(map(formatting.format_row, plan.list_order_rows(order_id)))

        self._selection_timer.stop()
        shared_plan, order_id = self._plan, self._get_selected_order_id()
        if order_id:
            self._rows_loader.load(read_rows)

    def _show_rows(self, result: tuple[str, TextRows]) -> None:
        order_id, rows = result
        if order_id == self._get_selected_order_id():
            self.rows.set_rows(rows)


class ExcludedRowsDialog(ListDialog):
    def __init__(self, parent: QWidget, desk: Desk, plan: SharedPlan, title: str, exclusion: Exclusion) -> None:
        self.search = create_search_field(lambda: self._load_rows())
        self.rows = TextTable(title, [tr("Order id"), *formatting.get_row_headers()], numeric_columns=(4,))
        self._status = label(role="muted", wrap=False)
        super().__init__(parent, title, row(self.search, None, self._status), self.rows)
        self._plan, self._exclusion = plan, exclusion
        self._loader = Loader(self, desk, self._show_rows)
        self.rows.setFocus()
        self._load_rows()

    def _load_rows(self) -> None:
        def read_rows(_: Desk) -> TextRows:
            with shared_plan.acquire() as plan:
                excluded_rows = plan.list_excluded_rows(exclusion, search_text)
            return [[excluded.order_id or "", *formatting.format_row(excluded)] for excluded in excluded_rows]

        shared_plan, exclusion, search_text = self._plan, self._exclusion, clean(self.search.text())
        self._status.setText(tr("Loading…"))
        self._loader.load(read_rows)

    def _show_rows(self, rows: TextRows) -> None:
        self._status.setText(format_list_size(len(rows)))
        self.rows.set_rows(rows)
