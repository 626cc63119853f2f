"""What the steps of a review have in common."""

from functools import partial

from msgspec import structs
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendable.domain.errors import OutdatedError, SendableError
from sendable.domain.records import Work
from sendable.gui.autosave import Autosave
from sendable.gui.dialogs import ask
from sendable.gui.editor import Editor
from sendable.gui.review.closing import ask_why_closed
from sendable.gui.review.leaving import warn_then_let_out
from sendable.gui.review.pace import Pace
from sendable.gui.text_box import TextBox
from sendable.gui.widgets import Note, button, label
from sendable.language.translate import tr
from sendable.workflows import answering, deciding, leaving
from sendable.workflows.case_view import CaseView
from sendable.workflows.desk import Desk


class Step(QWidget):
    moved = Signal(object)
    """The case has moved on: the new CaseView."""
    outdated = Signal()
    next_wanted = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.note = Note()
        self.pace = Pace()
        self._view: CaseView | None = None

    @property
    def view(self) -> CaseView:
        assert self._view, "a step acts only while it shows a case"
        return self._view

    def show_case(self, view: CaseView) -> None:
        self._view = view
        self.pace = Pace(view.work.seconds)

    def clear(self) -> None:
        """Forget the case. A hidden widget's text can still be read by a screen reader."""
        self._view = None
        self.note.say()

    def guard[AnyBox: TextBox](self, box: AnyBox) -> AnyBox:
        """Send what is copied from a box through the warning."""
        box.copy_wanted.connect(self.copy_wanted)
        return box

    def copy_wanted(self, text: str) -> None:
        warn_then_let_out(self, self.desk, self.view, leaving.filled_text(text), partial(self.note.say, tone="good"))

    def save(self) -> None:
        """Save what is unsaved. A step with no editor has nothing."""

    def show_problem(self, problem: SendableError) -> None:
        if isinstance(problem, OutdatedError):
            self.outdated.emit()
        self.note.say(str(problem), "bad")


class WritingStep(Step):
    """A step with an editor, whose text is saved as it is typed."""

    def __init__(self, desk: Desk, editor_name: str) -> None:
        super().__init__(desk)
        self.work = Work()
        self.editor = self.guard(Editor(editor_name))
        self.saved = label(role="muted", wrap=False)
        self.close_button = button(tr("No notice needed"), self._ask_to_close, keys="Ctrl+K")
        self.escalate_button = button(tr("Escalate"), self._ask_to_escalate, keys="Ctrl+E")
        self._unsaved = False
        self._autosave = Autosave(self, desk, self.save)
        self._autosave.failed.connect(self._not_saved)
        self._autosave.recovered.connect(self.note.say)
        self.editor.textChanged.connect(self._typed)
        self.editor.composed.connect(self._typed)
        self.editor.refused.connect(self.show_problem)
        self.setFocusProxy(self.editor)

    def show_case(self, view: CaseView) -> None:
        super().show_case(view)
        self.work = view.work
        self.editor.load(view.offered or "" if view.work.text is None else view.work.text)
        self.editor.pasted = view.work.pasted
        self.saved.setText("" if view.work.text is None else tr("Saved"))
        self._unsaved = False

    def clear(self) -> None:
        super().clear()
        self._autosave.stop()
        self._unsaved = False
        self.work = Work()
        self.editor.load("")

    def copy_wanted(self, text: str) -> None:
        self.editor.hold(text)
        if self.view.stage == "blind":
            self.note.say(tr("Copied for this editor only. Nothing leaves the app before your answer."))
        else:
            super().copy_wanted(text)

    def current_work(self) -> Work:
        return structs.replace(self.work, seconds=self.pace.seconds(), pasted=self.editor.pasted)

    def change(self, **changes: object) -> None:
        self.work = structs.replace(self.work, **changes)
        self._unsaved = True
        self._autosave.soon()

    def save(self) -> None:
        if self._unsaved:
            answering.save_work(self.desk, self.view.case.id, self.view.stage, self.current_work())
            self._unsaved = False
            self.saved.setText(tr("Saved"))

    def _typed(self) -> None:
        if self._view is None:
            return
        text, before = self.editor.typed(), self.view.offered or "" if self.work.text is None else self.work.text
        # An input method also sends events that change nothing.
        if text != before:
            self.pace.edited()
            self.note.say()
            self.saved.setText(tr("Saving…"))
            self.change(text=text)

    def _not_saved(self, problem: SendableError) -> None:
        self.saved.setText(tr("Not saved"))
        self.show_problem(problem)

    def _ask_to_close(self) -> None:
        def close(reason: str) -> None:
            self.save()
            self.moved.emit(deciding.close(self.desk, self.view.case, reason))

        ask_why_closed(self, 1, close)

    def _ask_to_escalate(self) -> None:
        def escalate(reason: str) -> None:
            self.save()
            self.moved.emit(deciding.escalate(self.desk, self.view.case, reason, self.current_work()))

        about = tr("The case goes to the lead's inbox, and nothing is sent to the customer.")
        ask(self, tr("Escalate to the lead"), about, {tr("Reason"): ""}, tr("Escalate"), escalate)
