"""The saved runs, newest first, with undo and export."""

from sendable.domain.errors import BadInputError
from sendable.domain.progress import Progress
from sendable.gui.acting import Action
from sendable.gui.dialogs import confirm
from sendable.gui.jobs import Loader
from sendable.gui.reconciliation.tables import TextRows, create_totals_table
from sendable.gui.reconciliation.text_table import TextTable
from sendable.gui.save_as import ask_where_to_save
from sendable.gui.tabbed import Page
from sendable.gui.widgets import button, column, label, row
from sendable.language.translate import tr
from sendable.reconciliation import formatting, runs
from sendable.reconciliation.schemas import Run, UndoCounts
from sendable.workflows.desk import Desk


class RunsPage(Page):
    def __init__(self, desk: Desk, on_changed: Action) -> None:
        super().__init__(desk)
        self._on_changed = on_changed
        self._runs: list[Run] = []
        self._loader = Loader(self, desk, self._show_runs)
        self.table = TextTable(tr("Saved runs"), formatting.get_run_headers(), numeric_columns=(3, 4))
        self.table.selectionModel().selectionChanged.connect(self._show_totals)
        self._caption = label(role="step")
        self.totals = create_totals_table()
        self._buttons = [
            button(tr("Undo the run…"), self._ask_to_undo),
            button(tr("Export to a workbook…"), self._export_run),
        ]
        parts = (self.table, self._caption, self.totals, self.note, row(None, *self._buttons))
        column(*parts, on=self, spacing=10).setContentsMargins(0, 10, 0, 0)

    def enter(self) -> None:
        self._loader.load(_read_runs)
        self.table.setFocus()

    def _show_runs(self, result: tuple[list[Run], TextRows]) -> None:
        self._runs, rows = result
        self.table.set_rows(rows)
        for widget in (self.totals, *self._buttons):
            widget.setVisible(bool(rows))
        if not rows:
            self._caption.setText(
                tr("No run is saved yet. Drop the order export and the gateways' files on this window.")
            )

    def _show_totals(self) -> None:
        if (index := self.table.get_selected_index()) is not None:
            run = self._runs[index]
            self._caption.setText(tr("The totals of run {run}, when it was saved", run=run.number))
            self.totals.set_rows(list(formatting.format_totals(run.summary, self.desk.policy).values()))

    def _get_selected_number(self) -> int:
        if (index := self.table.get_selected_index()) is None:
            raise BadInputError(tr("Select a saved run first."))
        return self._runs[index].number

    def _ask_to_undo(self) -> None:
        def undo_run(desk: Desk, on_progress: Progress) -> UndoCounts:
            return runs.undo_run(desk, number, on_progress)

        def finish(counts: UndoCounts) -> None:
            self.enter()
            self._on_changed()
            self.note.say(formatting.format_undo_summary(number, counts), "warn" if counts.added_count else "good")

        number = self._get_selected_number()
        confirm(
            self,
            tr("Undo run {run}?", run=number),
            tr(
                "Its files no longer count, and the cases that they made are withdrawn. Their reviews are kept. "
                "Orders that matched only with its files become cases. "
                "To bring the run back, reconcile the same files again."
            ),
            tr("Undo the run"),
            lambda: self.work(tr("Undoing…"), undo_run, finish),
        )

    def _export_run(self) -> None:
        def export_run(desk: Desk, on_progress: Progress) -> str:
            # DuckDB loads here, off the GUI thread.
            from sendable.reconciliation import run_export

            assert path
            return formatting.format_export_summary(run_export.export_run(desk, number, path, on_progress), path)

        number = self._get_selected_number()
        if path := ask_where_to_save(self, tr("Reconciliation {run}", run=number), ".xlsx"):
            self.work(tr("Exporting…"), export_run, lambda message: self.note.say(message, "good"))


def _read_runs(desk: Desk) -> tuple[list[Run], TextRows]:
    saved_runs = runs.list_runs(desk)[::-1]
    return saved_runs, list(map(formatting.format_run, saved_runs))
