"""The operator's morning: the files, their columns on first use, any question, the result, and saving it."""

from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from sendable.domain.errors import BadInputError, QuestionError, SendableError
from sendable.domain.progress import Progress
from sendable.domain.records import Brought
from sendable.gui.acting import Action, act, attempt
from sendable.gui.reconciliation.drop_zone import DropZone
from sendable.gui.reconciliation.file_list import FileList
from sendable.gui.reconciliation.mapping_editor import MappingEditor
from sendable.gui.reconciliation.mapping_files import ask_to_load_mappings, ask_to_save_mappings
from sendable.gui.reconciliation.question_view import QuestionView
from sendable.gui.reconciliation.result_view import ResultView
from sendable.gui.reconciliation.shared_plan import SharedPlan
from sendable.gui.tabbed import Page
from sendable.gui.theme import px
from sendable.gui.widgets import Note, button, column, label, line_edit, main_button, named, row
from sendable.language.text import clean
from sendable.language.translate import tr, trn
from sendable.reconciliation import input_files
from sendable.reconciliation.input_parsing import parse_date
from sendable.reconciliation.mapping import SavedMapping, find_missing_meanings
from sendable.reconciliation.settings import load_rules
from sendable.workflows import sample
from sendable.workflows.desk import Desk
from sendable.workflows.wording import brought_summary

Step = Literal["empty", "columns", "ready", "question", "result"]


class NewRunPage(Page):
    def __init__(self, desk: Desk, go_to_review: Callable[[str], None], on_saved: Action) -> None:
        super().__init__(desk)
        self._go_to_review, self._on_saved = go_to_review, on_saved
        self._step: Step = "empty"
        self._plan: SharedPlan | None = None
        self._accepted_questions: list[str] = []
        self._replaced_runs: list[int] = []
        self.file_list, self.editor = FileList(desk), MappingEditor()
        self.question, self.result = QuestionView(self), ResultView(desk)
        self._drop_zone = DropZone(self.file_list.choose_files, self._open_sample if sample.is_sample(desk) else None)
        self._ready_hint = label(tr("Press Reconcile to compare these files."), "step")
        self._ready_hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._guidance = Note()
        self.as_of = line_edit(tr("As of"), hint=tr("Today"))
        self.as_of.setFixedWidth(px(110))
        self.source = named(QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert), tr("Source"))
        # Completing `Shop` to `Shop B` would put the files in another source's journal.
        self.source.setCompleter(None)  # type: ignore[arg-type]
        self.source.setToolTip(tr("Each source has its own open items. Name it only if you reconcile several shops."))
        self.source.setFixedWidth(px(170))
        self._load_button = button(tr("Load a mapping…"), self._load_mappings, role="link")
        self._save_mapping_button = button(tr("Save the mapping…"), self._save_mappings, role="link")
        self._columns_button = button(tr("Columns…"), self._show_columns)
        self._reconcile_button = main_button(tr("Reconcile"), self._plan_run)
        self._review_button = main_button(tr("Review"), self._save_run)
        self._save_button = main_button(tr("Save the run"), self._save_run)
        self._build_layout()
        self._connect_signals()
        self._set_step("empty")

    def _build_layout(self) -> None:
        views = (self._drop_zone, self.editor, self._ready_hint, self.question, self.result)
        body = row(self.file_list, *views, spacing=14)
        footer = row(
            *(label(tr("As of"), "muted", wrap=False), self.as_of),
            *(label(tr("Source"), "muted", wrap=False), self.source, None),
            *(self._load_button, self._save_mapping_button, self._columns_button),
            *(self._reconcile_button, self._review_button, self._save_button),
        )
        layout = column(body, self._guidance, self.note, footer, on=self)
        layout.setContentsMargins(0, 10, 0, 0)
        layout.setStretchFactor(body, 1)

    def _connect_signals(self) -> None:
        self.file_list.files_added.connect(lambda: attempt(self, self._on_files_added))
        self.file_list.files_changed.connect(self._on_files_changed)
        self.file_list.selection_changed.connect(self._on_file_selected)
        self.file_list.view.activated.connect(self._show_columns)
        self.editor.changed.connect(self._on_mapping_edited)
        self.editor.sheet.activated.connect(lambda: self.file_list.read_sheet(self.editor.sheet.currentData() or None))
        self.result.include_waiting.toggled.connect(self._update_buttons)
        source_edit = self.source.lineEdit()
        assert source_edit
        source_edit.setPlaceholderText(tr("Shop (optional)"))
        for edit in (self.as_of, source_edit):
            edit.textChanged.connect(self.invalidate)
            edit.returnPressed.connect(lambda: act(self, self._plan_run))

    def enter(self) -> None:
        focus_targets: dict[Step, QWidget] = {
            "empty": self._drop_zone,
            "columns": self._reconcile_button if self._has_both_sides() else self.file_list.add_button,
            "ready": self._reconcile_button,
            "question": self.question.get_first_control(),
            "result": self.result.totals,
        }
        focus_targets[self._step].setFocus()

    def show_problem(self, problem: SendableError) -> None:
        if self._step == "ready" and isinstance(problem, BadInputError):
            self._select_named_file(str(problem))
            self._show_columns()
        if self._step == "columns":
            self._guidance.say()
        super().show_problem(problem)

    def set_known_sources(self, sources: Sequence[str]) -> None:
        """Offer `sources` in the drop-down, and leave its text as it is."""
        text = self.source.currentText()
        if list(sources) != list(map(self.source.itemText, range(self.source.count()))):
            edit = self.source.lineEdit()
            assert edit
            edit.blockSignals(True)
            self.source.clear()
            self.source.addItems(sources)
            self.source.setCurrentIndex(-1)
            self.source.setEditText(text)
            edit.blockSignals(False)

    def open_files(self, paths: Sequence[Path]) -> None:
        self.file_list.add_paths(paths)

    def invalidate(self) -> None:
        """Drop the result and the one-off answers, after a change to what they were based on."""
        self._accepted_questions, self._replaced_runs = [], []
        if self._step in ("question", "result"):
            self._set_step("ready")

    def on_rules_saved(self) -> None:
        if self._step == "result":
            self._plan_run()

    def override_mapping(self, file_index: int, answer: SavedMapping) -> None:
        self.file_list.set_mapping(file_index, self.file_list.files[file_index].override_mapping(answer).mapping)
        self._plan_run()

    def replace_run(self, run_number: int) -> None:
        self._replaced_runs.append(run_number)
        self._plan_run()

    def use_source(self, source: str) -> None:
        self.source.setEditText(source)
        self._plan_run()

    def accept_question(self, key: str) -> None:
        self._accepted_questions.append(key)
        self._plan_run()

    def _open_sample(self) -> None:
        paths, as_of = sample.NEXT_DAY
        self.as_of.setText(as_of.isoformat())
        self.open_files(paths)

    def _has_both_sides(self) -> bool:
        return self.file_list.has_side("ledger") and self.file_list.has_side("settlement")

    def _list_unconfirmed_indexes(self) -> list[int]:
        files = self.file_list.files
        return [index for index, file in enumerate(files) if not input_files.is_mapping_confirmed(self.desk, file)]

    def _select_named_file(self, message: str) -> None:
        """Select the file that an error `message` starts with, or else the first that lacks a required column."""
        files = self.file_list.files
        indexes = [index for index, file in enumerate(files) if message.startswith(file.name)]
        indexes += [index for index, file in enumerate(files) if find_missing_meanings(file.side, file.mapping)]
        if indexes:
            self.file_list.select_file(indexes[0])

    def _on_files_added(self) -> None:
        self.invalidate()
        unconfirmed_indexes = self._list_unconfirmed_indexes()
        if self._has_both_sides() and not unconfirmed_indexes:
            self._set_step("ready")
            self._plan_run()
        else:
            self.file_list.select_file(min(unconfirmed_indexes, default=0))
            self._show_columns()

    def _on_files_changed(self) -> None:
        self.invalidate()
        self._set_step("columns" if self.file_list.files else "empty")
        if not self.file_list.files:
            self.enter()

    def _on_file_selected(self) -> None:
        if self._step == "columns":
            self.editor.show_file(self.file_list.files[self.file_list.selected_index])

    def _on_mapping_edited(self) -> None:
        self.invalidate()
        self.file_list.set_mapping(self.file_list.selected_index, self.editor.get_mapping())

    def _show_columns(self) -> None:
        self._set_step("columns")
        self.enter()

    def _save_mappings(self) -> None:
        if path := ask_to_save_mappings(self, self.file_list.validate_files()):
            self.note.say(tr("Saved the mapping as {file}.", file=path), "good")

    def _load_mappings(self) -> None:
        if files := ask_to_load_mappings(self, self.file_list.files):
            self.file_list.set_files(files, self.file_list.selected_index)
            self._on_files_changed()

    def _plan_run(self) -> None:
        def plan_run(desk: Desk, on_progress: Progress) -> SharedPlan | QuestionError:
            # DuckDB loads here, off the GUI thread.
            from sendable.reconciliation import service

            request = service.RunRequest(
                input_files=files,
                rules=load_rules(desk),
                default_currency=desk.policy.default_currency,
                as_of=as_of,
                source=source,
                accepted_questions=accepted_questions,
                replaced_runs=replaced_runs,
            )
            try:
                plan = SharedPlan(service.plan_run(desk, request, on_progress))
            except QuestionError as question:
                return question
            try:
                input_files.confirm_mappings(desk, files)
            except BaseException:
                plan.close()
                raise
            return plan

        if not self._has_both_sides():
            return
        try:
            as_of = parse_date(self.as_of.text()) or date.today()
        except BadInputError as error:
            self.note.say(f"{tr('As of')}: {error}", "bad")
            self.as_of.setFocus()
            return
        self._set_step("ready")
        self.enter()
        files, source = self.file_list.validate_files(), clean(self.source.currentText())
        accepted_questions, replaced_runs = list(self._accepted_questions), list(self._replaced_runs)
        self.work(tr("Reconciling…"), plan_run, self._show_outcome)

    def _show_outcome(self, outcome: SharedPlan | QuestionError) -> None:
        if isinstance(outcome, QuestionError):
            self.question.show_question(outcome)
            self._set_step("question")
        else:
            self._plan = outcome
            self.destroyed.connect(outcome.close)
            self.result.show_plan(outcome)
            self._set_step("result")
        self.enter()

    def _save_run(self) -> None:
        def save_run(desk: Desk, on_progress: Progress) -> Brought:
            from sendable.reconciliation import service

            assert shared_plan
            try:
                with shared_plan.acquire() as plan:
                    return service.save_run(desk, plan, on_progress, include_waiting=include_waiting)
            finally:
                shared_plan.close()

        def finish(summary: Brought) -> None:
            self.file_list.set_files([])
            self.as_of.clear()
            self.source.setEditText("")
            self._on_files_changed()
            self._on_saved()
            if has_cases:
                self._go_to_review(brought_summary(summary))
            else:
                self.note.say(tr("The run is saved, with nothing to review."), "good")

        has_cases, include_waiting = self._has_cases(), self.result.include_waiting.isChecked()
        # Saving changes the plan's journal, so after a failure or Cancel the run must be planned again.
        shared_plan = self._release_plan()
        self._set_step("ready")
        self.enter()
        self.work(tr("Saving…"), save_run, finish)

    def _release_plan(self) -> SharedPlan | None:
        """Return the plan on screen, which the caller must close."""
        plan, self._plan = self._plan, None
        if plan:
            self.destroyed.disconnect(plan.close)
            self.result.clear()
        return plan

    def _has_cases(self) -> bool:
        return bool(self._plan and (self._plan.summary.review_count or self.result.include_waiting.isChecked()))

    def _set_step(self, step: Step) -> None:
        if step != "result" and (plan := self._release_plan()):
            plan.close()
        self._step = step
        self._on_file_selected()
        views = {
            "empty": self._drop_zone,
            "columns": self.editor,
            "ready": self._ready_hint,
            "question": self.question,
            "result": self.result,
        }
        for name, view in views.items():
            if name != step:
                view.hide()
        views[step].show()
        self.file_list.setVisible(step != "empty")
        self._update_buttons()
        self._guidance.say(self._get_guidance())
        self.note.say()

    def _update_buttons(self) -> None:
        step = self._step
        for widget, is_visible in (
            (self._load_button, step == "columns"),
            (self._save_mapping_button, step == "columns"),
            (self._columns_button, step in ("ready", "question", "result")),
            (self._reconcile_button, step in ("columns", "ready") and self._has_both_sides()),
            (self._review_button, self._has_cases()),
            (self._save_button, step == "result" and not self._has_cases()),
        ):
            widget.setVisible(is_visible)

    def _get_guidance(self) -> str:
        if self._step == "columns":
            if not self.file_list.has_side("ledger"):
                return tr("Now add the shop's order export.")
            if not self.file_list.has_side("settlement"):
                return tr("Now add each gateway's file.")
            if self._list_unconfirmed_indexes():
                return tr(
                    "Check what each column means, in each file of the list. "
                    "You won't be asked again for files like these."
                )
        if not self._plan:
            return ""
        if self._plan.is_repeat:
            return tr("These files are already reconciled, so nothing will change.")
        lines = [
            trn(
                "Nothing is saved yet. {n} mismatch needs a review; orders that are not yet due wait as open items.",
                "Nothing is saved yet. {n} mismatches need a review; orders that are not yet due wait as open items.",
                self._plan.summary.review_count,
            )
        ]
        lines += [
            tr("Saving replaces run {run}, and keeps its other files.", run=number) for number in self._replaced_runs
        ]
        return " ".join(lines)
