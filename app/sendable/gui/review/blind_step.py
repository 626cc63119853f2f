"""Step 1: the facts and an empty editor."""

from sendable.gui.acting import Action
from sendable.gui.review.step import WritingStep
from sendable.gui.widgets import button, column, label, main_button, row
from sendable.language.translate import tr
from sendable.workflows import answering
from sendable.workflows.desk import Desk


class BlindStep(WritingStep):
    def __init__(self, desk: Desk, skip: Action) -> None:
        super().__init__(desk, tr("Your own answer"))
        skip_button = button(tr("Skip"), skip)
        skip_button.setToolTip("Alt+↓")
        self.submit_button = main_button(tr("Submit and reveal"), self._submit)
        column(
            row(label(tr("What would you tell this customer?"), "heading", wrap=False), None, self.saved),
            label(tr("The draft stays hidden until you submit. You can't change this answer afterwards."), "muted"),
            self.editor,
            self.note,
            row(skip_button, self.close_button, self.escalate_button, None, self.submit_button),
            on=self,
        )

    def _submit(self) -> None:
        # A half-written answer from earlier must not be fixed for good by a key press meant for the last case.
        if self.pace.is_deliberate() or not self.work.text:
            self.moved.emit(answering.submit_blind(self.desk, self.view.case, self.current_work()))
