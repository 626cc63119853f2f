"""The screen for bringing in a file: a preview of how it was understood, which the user can correct."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from sendable.domain.errors import BadInputError, SendableError
from sendable.domain.progress import Progress
from sendable.domain.records import Brought
from sendable.files.cases import Reading, read_cases
from sendable.files.table import Table
from sendable.gui.column_preview import ColumnPreview
from sendable.gui.jobs import Job
from sendable.gui.reading_choices import (
    ask_for_table,
    date_order_choice,
    decimal_mark_choice,
    set_sheet_choices,
    start_reading,
)
from sendable.gui.theme import px
from sendable.gui.widgets import (
    Note,
    Screen,
    button,
    choice,
    column,
    label,
    line_edit,
    main_button,
    named,
    row,
)
from sendable.language.text import clean
from sendable.language.translate import tr, trn
from sendable.workflows import bring_in, sample
from sendable.workflows.bring_in import Arrival
from sendable.workflows.desk import Desk
from sendable.workflows.wording import brought_summary, format_warnings, set_aside_summary

_MOST_PROBLEM_LINES = 4
_SIDES = frozenset({"ledger_amount", "gateway_amount"})


class _Trial(NamedTuple):
    """A table as it would come in, or why it can't."""

    arrivals: dict[str, Arrival]
    summary: str
    problem: BadInputError | None = None


class BringInScreen(Screen):
    def __init__(self, desk: Desk, brought_in: Callable[[str], None], reconcile: Callable[[list[Path]], None]) -> None:
        super().__init__()
        self._desk, self._brought_in, self._reconcile = desk, brought_in, reconcile
        self._table: Table | None = None
        self._password: str | None = None
        """Of the file on screen, so that choosing another of its sheets does not ask again."""
        self._arrivals: dict[str, Arrival] = {}
        self._tried_source = ""
        self._drop = self._drop_zone()
        self._file = label(role="heading", wrap=False)
        self.sheet = choice(tr("Sheet"), {})
        self.sheet.setMinimumWidth(px(220))
        self.columns = ColumnPreview()
        self.source = line_edit(tr("Source"), hint=tr("Shop or gateway (optional)"))
        self.source.setToolTip(tr("Name it only if two shops or gateways use the same ids."))
        self.date_order, self.decimal_mark = date_order_choice(), decimal_mark_choice()
        for box in (self.date_order, self.decimal_mark):
            box.setMinimumWidth(px(200))
        self.bring_button = main_button(tr("Bring in"), self._bring_in)
        self.reconcile_button = button(tr("Reconcile it instead"), self._hand_over)
        self._doubt = Note()
        self.warnings = Note()
        self._preview = QWidget()
        column(
            row(self._file, self.sheet, None, button(tr("Choose another file…"), self.choose_file)),
            label(tr("This is how the columns were understood. Correct any that is wrong."), "muted"),
            self.columns,
            row(self.source, self.date_order, self.decimal_mark),
            self.warnings,
            self._doubt,
            on=self._preview,
        )
        warning = Note()
        buttons = row(None, self.reconcile_button, self.bring_button)
        parts = (label(tr("Bring in"), "title"), warning, self._drop, self._preview, self.note, buttons)
        layout = column(*parts, on=self, margin=22, spacing=12)
        layout.setStretchFactor(self._drop, 1)
        if sample.is_sample(desk):
            warning.say(tr("This is the sample workspace. Leave the sample before you bring in real cases."), "warn")
        self.sheet.activated.connect(self._sheet_chosen)
        for changed in (self.columns.corrected, self.date_order.activated, self.decimal_mark.activated):
            changed.connect(self._try_again)
        self.source.editingFinished.connect(self._source_typed)
        self._show_table(None)

    def enter(self) -> None:
        if self.reconcile_button.isVisible():
            self.reconcile_button.setFocus()
        elif self._arrivals:
            self.bring_button.setFocus()
        else:
            (self.columns.grid if self._table else self._choose_button).setFocus()

    def show_problem(self, problem: SendableError) -> None:
        self.note.say("\n".join(str(problem).splitlines()[:_MOST_PROBLEM_LINES]), "bad")

    def choose_file(self) -> None:
        if path := ask_for_table(self, tr("Bring in a file")):
            self.open_file(path)

    def open_file(self, path: Path, sheet: str | None = None, password: str | None = None) -> None:
        def read(desk: Desk, progress: Progress, attempt: str | None) -> tuple[Table, list[str], _Trial, str | None]:
            table, guessed = bring_in.open_table(path, desk.policy, sheet, attempt)
            columns = bring_in.remembered_columns(desk, table) or guessed
            return table, columns, _try(table, Reading(columns), source, desk, progress), attempt

        def show(result: tuple[Table, list[str], _Trial, str | None]) -> None:
            table, columns, trial, accepted_password = result
            self._show_table(table)
            self._password = accepted_password
            self.columns.show_table(table, columns, self._desk.policy)
            self._show_trial(trial)
            self.enter()

        source = self._tried_source = clean(self.source.text())
        self._show_table(None)
        start_reading(self, self._desk, read, show, password)

    def _drop_zone(self) -> QFrame:
        zone = named(QFrame(), role="drop")
        lines = [
            label(tr("Drop a file of cases here"), "title"),
            label(tr("CSV, TSV, Excel, JSON or JSON Lines, with a row for each case. Drafts are optional."), "step"),
            label(tr("You will see how it was understood before anything is added."), "step"),
        ]
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._choose_button = main_button(tr("Choose a file…"), self.choose_file)
        column(None, *lines, row(None, self._choose_button, None), None, on=zone, spacing=12)
        return zone

    def _show_table(self, table: Table | None) -> None:
        self._table, self._arrivals, self._password = table, {}, None
        self.note.say()
        self._drop.setVisible(table is None)
        self._preview.setVisible(table is not None)
        self.bring_button.setVisible(table is not None)
        self.reconcile_button.hide()
        self.columns.clear()
        self.date_order.setCurrentIndex(0)
        self.decimal_mark.setCurrentIndex(0)
        if table:
            self._file.setText(f"{table.path.name} · {trn('{n} row', '{n} rows', len(table.rows))}")
            set_sheet_choices(self.sheet, table)
            self.warnings.say(format_warnings(table.warnings), "warn")

    def _show_trial(self, trial: _Trial) -> None:
        self._arrivals = trial.arrivals
        self._ask_if_one_side()
        if trial.problem and self.bring_button.hasFocus():
            self.columns.grid.setFocus()
        self.bring_button.setEnabled(trial.problem is None)
        if trial.problem:
            self.show_problem(trial.problem)
        else:
            self.note.say(trial.summary)
            self.columns.show_understood([arrival.row for arrival in islice(trial.arrivals.values(), 3)])

    def _ask_if_one_side(self) -> None:
        """A ledger reads as a file of cases too, and would put every order of the day in the queue for good."""
        meanings = set(self.columns.meanings())
        has_cases = _SIDES.issubset(meanings) or not meanings.isdisjoint({"cause", "draft"})
        is_new = self._table is not None and not bring_in.remembered_columns(self._desk, self._table)
        is_one_side = is_new and not has_cases and _SIDES.issubset(self._desk.policy.fields)
        question = tr(
            "Is this a ledger or a settlement file? It has no causes or drafts, and every row would be a case."
        )
        self._doubt.say(question if is_one_side else "", "warn")
        self.reconcile_button.setVisible(is_one_side)

    def _hand_over(self) -> None:
        if table := self._table:
            self._show_table(None)
            self._reconcile([table.path])

    def _sheet_chosen(self) -> None:
        if self._table:
            self.open_file(self._table.path, self.sheet.currentData() or None, self._password)

    def _source_typed(self) -> None:
        if clean(self.source.text()) != self._tried_source:
            self._try_again()

    def _try_again(self) -> None:
        if table := self._table:
            reading, source = self._reading(), clean(self.source.text())
            self._tried_source, self._arrivals = source, {}
            Job(
                self, self._desk, tr("Reading the file…"), partial(_try, table, reading, source), self._show_trial
            ).start()

    def _reading(self) -> Reading:
        return Reading(
            self.columns.meanings(), self.date_order.currentData() or None, self.decimal_mark.currentData() or None
        )

    def _bring_in(self) -> None:
        if not self._arrivals or clean(self.source.text()) != self._tried_source:
            # The preview on screen is out of date, so it is shown afresh first.
            self._try_again()
            return
        table, arrivals, columns = self._table, self._arrivals, self.columns.meanings()

        def store(desk: Desk, progress: Progress) -> Brought:
            brought = bring_in.bring_in(desk, arrivals, progress)
            if table:
                bring_in.remember_columns(desk, table, columns)
            return brought

        def done(brought: Brought) -> None:
            self._show_table(None)
            self._brought_in(brought_summary(brought))

        Job(self, self._desk, tr("Bringing in…"), store, done).start()


def _try(table: Table, reading: Reading, source: str, desk: Desk, progress: Progress) -> _Trial:
    try:
        file = read_cases(table, reading, desk.policy, progress)
        arrivals = bring_in.by_case(file, source)
    except BadInputError as problem:
        return _Trial({}, "", problem)
    lines = [brought_summary(bring_in.preview(desk, arrivals))]
    return _Trial(arrivals, "\n".join([*lines, set_aside_summary(file.set_aside)] if file.set_aside else lines))
