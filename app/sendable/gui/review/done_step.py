"""Step 3: the outcome, and the notice to send."""

from sendable.domain.records import CLIPBOARD
from sendable.gui import clipboard
from sendable.gui.acting import act
from sendable.gui.review.step import Step
from sendable.gui.text_box import TextBox
from sendable.gui.widgets import Note, button, column, label, main_button, row
from sendable.language.text import changes
from sendable.language.translate import tr
from sendable.workflows import deciding, sending
from sendable.workflows.case_view import CaseView, open_case
from sendable.workflows.desk import Desk
from sendable.workflows.wording import drafter_summary, outcome_summary


class DoneStep(Step):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.summary = label(role="heading")
        self.drafter = label(role="muted")
        self.text = self.guard(TextBox(tr("Approved text"), "reading"))
        self._changes_title = label(tr("Changes from the draft"), "muted")
        self._changes = TextBox(tr("Changes from the draft"))
        self.standing = Note()
        self.reopen_button = button(tr("Reopen"), self._reopen, keys="Ctrl+R")
        self.copy_button = button(tr("Copy to send") + "   Ctrl+Shift+C", self._copy, keys="Ctrl+Shift+C")
        self.promote_button = button(tr("Add to an eval set…"), self._promote, role="link")
        self.next_button = main_button(tr("Next case"), self.next_wanted.emit)
        about = row(self.drafter, self.promote_button)
        about.setStretch(0, 1)
        column(
            self.summary,
            about,
            self.text,
            self._changes_title,
            self._changes,
            self.standing,
            self.note,
            row(self.reopen_button, None, self.copy_button, self.next_button),
            on=self,
        )
        self.setFocusProxy(self.text)
        self.setTabOrder(self.text, self.promote_button)

    def show_case(self, view: CaseView) -> None:
        super().show_case(view)
        assert view.outcome
        outcome = view.outcome
        approved = outcome.kind == "approved"
        self.summary.setText(outcome_summary(outcome))
        self.drafter.setText("" if outcome.model is None else drafter_summary(outcome.model))
        self.text.load(outcome.text if approved else outcome.note)
        self.text.setAccessibleName(tr("Approved text") if approved else tr("Reason"))
        changed = approved and outcome.text != outcome.draft
        self._changes.show_pieces(changes(outcome.draft, outcome.text) if changed else [])
        self._changes.setVisible(changed)
        self._changes_title.setVisible(changed)
        self.copy_button.setVisible(view.case.notice_id == outcome.id)
        self.promote_button.setVisible(view.case.notice_id is not None and self.desk.person.is_lead)
        self._say_standing(view)

    def clear(self) -> None:
        super().clear()
        self.text.load("")
        self._changes.load("")
        self.summary.setText("")
        self.drafter.setText("")

    def copy_wanted(self, text: str) -> None:
        # Any copy of the notice marks it sent, or it would be exported and sent again.
        if self.copy_button.isVisible():
            act(self, self._copy)
        else:
            super().copy_wanted(text)

    def _say_standing(self, view: CaseView) -> None:
        case, outcome, sent = view.case, view.outcome, view.sending
        if outcome and outcome.kind == case.status == "escalated":
            self.standing.say(tr("This case waits for a lead. Nothing goes to the customer until they decide."))
        elif not outcome or outcome.kind != "approved":
            self.standing.say()
        elif sent and sent.outcome_id == outcome.id:
            self.standing.say(tr("Marked as sent. It won't be in the export of notices."), "good")
        elif view.item and view.item.closed_as == "withdrawn":
            self.standing.say(tr("Its run was undone. This text is kept as a review, and can't be sent."))
        elif view.item and view.item.is_resolved:
            self.standing.say(tr("This text is kept as a review, and can't be sent."))
        elif case.notice_id is None and case.status == "approved":
            self.standing.say(sending.who_sends(self.desk))
        elif case.notice_id is None:
            self.standing.say(tr("A colleague has escalated or closed this case, so no notice goes out."), "warn")
        elif case.notice_id != outcome.id:
            self.standing.say(tr("A colleague's approval is this case's notice. Yours is kept as a review."))
        elif case.status == "sent":
            self.standing.say(
                tr("An earlier text was already sent, so this one won't be exported. Copy it to send a correction."),
                "warn",
            )
        else:
            self.standing.say(tr("Ready to send. Copy it now, or export all notices later. Either marks it sent."))

    def _promote(self) -> None:
        from sendable.gui.evals.promoting import offer_promotion

        offer_promotion(self, self.desk, self.view.case, lambda _: self.note.say(tr("Added to the set."), "good"))

    def _reopen(self) -> None:
        self.moved.emit(deciding.reopen(self.desk, self.view.case))

    def _copy(self) -> None:
        clipboard.put(sending.take_notice(self.desk, self.view.case, CLIPBOARD))
        self.moved.emit(open_case(self.desk, self.view.case.id))
        self.standing.say(tr("Copied, and marked as sent. Paste it into your message to the customer."), "good")
