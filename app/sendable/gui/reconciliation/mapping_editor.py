"""How one input file is read: its columns, its options and the user's classification of its values."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QTabWidget, QWidget

from sendable.gui.column_grid import ColumnGrid
from sendable.gui.reading_choices import date_order_choice, decimal_mark_choice, set_sheet_choices
from sendable.gui.reconciliation.value_table import ValueRow, ValueTable
from sendable.gui.theme import px
from sendable.gui.widgets import choice, column, line_edit, named, row
from sendable.language.translate import tr
from sendable.reconciliation.formatting import get_amount_scope_labels
from sendable.reconciliation.input_files import InputFile
from sendable.reconciliation.mapping import ColumnMapping, get_meaning_labels


class MappingEditor(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.columns = ColumnGrid(200, 250)
        self.values = ValueTable([], tr("Ask again"))
        self.tabs = named(QTabWidget(), tr("Column mapping"))
        self.tabs.addTab(self.columns, tr("Column mapping"))
        self.tabs.addTab(self.values, tr("Status values"))
        self.sheet = choice(tr("Sheet"), {})
        self.date_order, self.decimal_mark = date_order_choice(), decimal_mark_choice()
        self.currency = line_edit(tr("Currency"), hint=tr("Currency"))
        self.currency.setToolTip(tr("Only for a file that names no currency."))
        self.currency.setFixedWidth(px(100))
        scope_labels = {
            str(scope): tr("A repeated amount: {meaning}", meaning=text)
            for scope, text in get_amount_scope_labels().items()
        }
        self.amount_scope = choice(tr("A repeated amount"), {"": tr("A repeated amount: automatic"), **scope_labels})
        self.net_of_fees = QCheckBox(tr("The amounts are net of fees"))
        options = row(self.date_order, self.decimal_mark, self.currency)
        column(self.tabs, options, row(self.amount_scope, self.net_of_fees, self.sheet), on=self, spacing=6)
        for box in (self.date_order, self.decimal_mark, self.amount_scope):
            box.activated.connect(self.changed)
        for signal in (self.columns.chosen, self.values.changed, self.currency.textEdited, self.net_of_fees.clicked):
            signal.connect(self.changed)

    def show_file(self, input_file: InputFile) -> None:
        table, mapping = input_file.table, input_file.mapping
        self.columns.fill(table, mapping.columns, get_meaning_labels(input_file.side))
        self.values.set_values([ValueRow(value, (), value_class) for value, value_class in mapping.values.items()])
        self.tabs.setTabVisible(1, bool(mapping.values))
        self.tabs.setCurrentIndex(0)
        set_sheet_choices(self.sheet, table)
        for box, value in (
            (self.date_order, mapping.date_order),
            (self.decimal_mark, mapping.decimal_mark),
            (self.amount_scope, mapping.amount_scope),
        ):
            box.setCurrentIndex(max(0, box.findData(value)))
        self.currency.setText(mapping.currency or "")
        self.net_of_fees.setChecked(mapping.net_of_fees)
        self.amount_scope.setVisible(input_file.side == "ledger")
        self.net_of_fees.setVisible(input_file.side == "settlement")

    def get_mapping(self) -> ColumnMapping:
        """Return the mapping on screen. Its `currency` is as typed, and may be incomplete."""
        return ColumnMapping(
            columns=self.columns.meanings(),
            date_order=self.date_order.currentData() or None,
            decimal_mark=self.decimal_mark.currentData() or None,
            currency=self.currency.text() or None,
            net_of_fees=self.net_of_fees.isChecked(),
            amount_scope=self.amount_scope.currentData() or None,
            values=self.values.get_classes(),
        )
