"""The totals of an unsaved run, each of which opens what it counts."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from sendable.gui.reconciliation.plan_dialogs import ExcludedRowsDialog, OrdersDialog
from sendable.gui.reconciliation.shared_plan import SharedPlan
from sendable.gui.reconciliation.tables import create_totals_table
from sendable.gui.theme import px
from sendable.gui.widgets import Note, button, column, label, row, scrolling
from sendable.language.translate import tr, trn
from sendable.reconciliation import formatting
from sendable.reconciliation.schemas import EXCLUSIONS, Exclusion
from sendable.workflows.desk import Desk


class ResultView(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._dialog_factories: list[Callable[[], QDialog]] = []
        self._heading = label(role="heading", wrap=False)
        self.totals = create_totals_table()
        self.totals.activated.connect(self._open_selected_total)
        self.include_waiting = QCheckBox(tr("Make cases of orders that are not yet due, too"))
        self._warnings, self._notes = Note(), label(role="muted")
        details = QWidget()
        column(self._warnings, self._notes, None, on=details, spacing=4)
        self._details_area = scrolling(details)
        open_button = button(tr("Show the selected total's orders…"), self._open_selected_total, role="link")
        parts = (row(self._heading, None, open_button), self.totals, self._details_area, self.include_waiting)
        column(*parts, on=self, spacing=6).setStretchFactor(self.totals, 1)

    def show_plan(self, plan: SharedPlan) -> None:
        summary = plan.summary
        self._heading.setText(tr("As of {day}", day=formatting.format_day(summary.as_of)))
        totals = formatting.format_totals(summary, self._desk.policy)
        rows = list(totals.values())
        self._dialog_factories = [
            partial(OrdersDialog, self, self._desk, plan, texts[0], cause) for cause, texts in totals.items()
        ]
        excluded_counts: Counter[Exclusion] = Counter()
        for counts in summary.row_counts:
            excluded_counts.update(counts.excluded_counts)
        for exclusion in filter(excluded_counts.get, EXCLUSIONS):
            title = tr("Excluded: {reason}", reason=formatting.get_exclusion_labels()[exclusion])
            rows.append([title, trn("{n} row", "{n} rows", excluded_counts[exclusion]), "", ""])
            self._dialog_factories.append(partial(ExcludedRowsDialog, self, self._desk, plan, title, exclusion))
        self.totals.set_rows(rows)
        self._warnings.say("\n".join(plan.warnings), "warn")
        self._notes.setText("\n".join(formatting.format_run_notes(summary)))
        self._details_area.setFixedHeight(px(130 if plan.warnings else 72))
        mismatch_count = sum(total.order_count for total in summary.causes.values())
        self.include_waiting.setChecked(False)
        self.include_waiting.setVisible(mismatch_count > summary.review_count)

    def clear(self) -> None:
        self._dialog_factories = []
        self.totals.set_rows([])

    def _open_selected_total(self) -> None:
        if (index := self.totals.get_selected_index()) is not None:
            self._dialog_factories[index]().open()
