"""On a fifth of the cases: the reviewer's own opinion of the draft, before any finding shows."""

from functools import partial

from sendable.gui.review.step import Step
from sendable.gui.text_box import TextBox
from sendable.gui.widgets import button, column, label, row
from sendable.language.translate import tr
from sendable.workflows import answering
from sendable.workflows.case_view import CaseView
from sendable.workflows.desk import Desk


class LabelStep(Step):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.draft = self.guard(TextBox(tr("Draft"), "reading"))
        answers = ((tr("Yes, it does"), True), (tr("No, it doesn't"), False), (tr("Not sure"), None))
        self.buttons = [
            button(f"{text}   F{key}", partial(self._answer, answer), keys=f"F{key}")
            for key, (text, answer) in enumerate(answers, 2)
        ]
        column(
            label(tr("Does this draft claim anything that the facts don't support?"), "heading"),
            label(tr("One case in five asks this before the findings show. Your answers measure the checks."), "muted"),
            self.draft,
            self.note,
            row(None, *self.buttons),
            on=self,
        )
        self.setFocusProxy(self.draft)

    def show_case(self, view: CaseView) -> None:
        super().show_case(view)
        self.draft.load(view.drafts[0].text)

    def clear(self) -> None:
        super().clear()
        self.draft.load("")

    def _answer(self, unsupported: bool | None) -> None:
        self.moved.emit(answering.give_label(self.desk, self.view.case, unsupported))
