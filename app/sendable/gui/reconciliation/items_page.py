"""The open items with their age, and the closed ones with how they closed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QAbstractItemView

from sendable.domain.errors import BadInputError
from sendable.domain.progress import Progress
from sendable.gui.acting import Action, act
from sendable.gui.dialogs import ask
from sendable.gui.jobs import Loader
from sendable.gui.reconciliation.tables import (
    ListDialog,
    TextRows,
    create_rows_table,
    create_search_field,
    format_list_size,
)
from sendable.gui.reconciliation.text_table import TextTable
from sendable.gui.tabbed import Page
from sendable.gui.theme import px
from sendable.gui.widgets import button, choice, column, label, row
from sendable.language.translate import tr, trn
from sendable.reconciliation import formatting, open_items
from sendable.reconciliation.open_items import ItemListing
from sendable.reconciliation.schemas import MAX_LISTED_ROWS
from sendable.workflows.deciding import given_reason
from sendable.workflows.desk import Desk


class ItemsPage(Page):
    def __init__(self, desk: Desk, on_changed: Action) -> None:
        super().__init__(desk)
        self._on_changed = on_changed
        self._listings: list[ItemListing] = []
        self._loader = Loader(self, desk, self._show_items)
        self.status_filter = choice(tr("Status"), {"open": tr("Still open"), "closed": tr("No longer open")})
        self.status_filter.setMinimumWidth(px(170))
        self.status_filter.activated.connect(self._load_items)
        self.search = create_search_field(self._load_items)
        self._status = label(role="muted", wrap=False)
        self.table = TextTable(tr("Open items"), formatting.get_item_headers(), numeric_columns=(3, 4))
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.activated.connect(lambda: act(self, self._open_rows))
        self.table.selectionModel().selectionChanged.connect(self._show_explanation)
        self._explanation = label(role="step")
        self._rows_button = button(tr("Show the rows…"), self._open_rows)
        self._open_item_buttons = [
            button(tr("Close by hand…"), self._ask_to_close),
            button(tr("Make a case now"), self._create_cases),
        ]
        filters = row(self.status_filter, self.search, None, self._status)
        buttons = row(self._rows_button, None, *self._open_item_buttons)
        layout = column(filters, self.table, self._explanation, self.note, buttons, on=self, spacing=10)
        layout.setContentsMargins(0, 10, 0, 0)
        self._update_buttons()

    def enter(self) -> None:
        self._load_items()
        self.table.setFocus()

    def _load_items(self) -> None:
        def read_items(desk: Desk) -> tuple[list[ItemListing], TextRows]:
            listings = list(open_items.iter_items(desk, closed=closed, search_text=search_text, limit=MAX_LISTED_ROWS))
            policy = desk.policy
            return listings, [formatting.format_item(listing, policy) for listing in listings]

        closed, search_text = self.status_filter.currentData() == "closed", self.search.text()
        self._status.setText(tr("Loading…"))
        self._loader.load(read_items)

    def _show_items(self, result: tuple[list[ItemListing], TextRows]) -> None:
        self._listings, rows = result
        self.table.set_rows(rows)
        self._status.setText(format_list_size(len(rows)))
        self._show_explanation()
        self._update_buttons()

    def _show_explanation(self) -> None:
        """Repeat the selected item's last column, which the table may have elided."""
        if (index := self.table.get_selected_index()) is not None:
            self._explanation.setText(formatting.format_item(self._listings[index], self.desk.policy)[-1])
        elif self._listings:
            self._explanation.clear()
        else:
            self._explanation.setText(
                tr("Nothing to show. An order that doesn't match stays here until a later file closes it.")
            )

    def _update_buttons(self) -> None:
        self._rows_button.setVisible(bool(self._listings))
        for item_button in self._open_item_buttons:
            item_button.setVisible(bool(self._listings) and self.status_filter.currentData() == "open")

    def _list_selected_orders(self) -> list[tuple[str, str]]:
        """Return the source and order id of each selected item. Raise `BadInputError` if there is none."""
        listings = [self._listings[index] for index in self.table.list_selected_indexes()]
        if not listings:
            raise BadInputError(tr("Choose one or more items first."))
        return [(listing.source, listing.result.order_id) for listing in listings]

    def _open_rows(self) -> None:
        def read_rows(desk: Desk, _: Progress) -> TextRows:
            return list(map(formatting.format_row, open_items.list_order_rows(desk, source, order_id)))

        def show_rows(rows: TextRows) -> None:
            table = create_rows_table()
            table.set_rows(rows)
            ListDialog(self, tr("The rows of order {id}, on both sides", id=order_id), table, height_ratio=0.55).open()
            table.setFocus()

        source, order_id = self._list_selected_orders()[0]
        self.work(tr("Loading…"), read_rows, show_rows)

    def _create_cases(self) -> None:
        def create_cases(desk: Desk, on_progress: Progress) -> str:
            return trn("{n} new case", "{n} new cases", open_items.create_cases(desk, orders, on_progress))

        orders = self._list_selected_orders()
        self._change_items(create_cases)

    def _ask_to_close(self) -> None:
        def close_items(reason: str, desk: Desk, on_progress: Progress) -> str:
            return trn(
                "Closed {n} item.", "Closed {n} items.", open_items.close_items(desk, orders, reason, on_progress)
            )

        def submit_reason(text: str) -> None:
            self._change_items(partial(close_items, given_reason(text)))

        orders = self._list_selected_orders()
        title = trn("Close {n} item", "Close {n} items", len(orders))
        description = tr("For an order that no later file will close. Its case, if it has one, stays as it is.")
        ask(self, title, description, {tr("Reason"): ""}, tr("Save"), submit_reason)

    def _change_items(self, change: Callable[[Desk, Progress], str]) -> None:
        def finish(message: str) -> None:
            self._load_items()
            self._on_changed()
            self.note.say(message, "good")

        self.work(tr("Saving…"), change, finish)
