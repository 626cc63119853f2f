"""The top of a review: which step it is at, and anything about the case that the person should know."""

from PySide6.QtWidgets import QWidget

from sendable.gui.acting import Action
from sendable.gui.widgets import Note, button, column, label, row, set_role
from sendable.language.translate import tr
from sendable.workflows.case_view import CaseView

_STAGES = ("blind", "revealed", "done")


class CaseHeader(QWidget):
    def __init__(self, look_at_reviews: Action) -> None:
        super().__init__()
        self._names = (tr("Write your own answer"), tr("Make the draft sendable"), tr("Send"))
        self._steps = [label(wrap=False) for _ in self._names]
        self.news = Note()
        self.look_button = button(tr("Colleagues' reviews…"), look_at_reviews, role="link")
        first, second, third = self._steps
        steps = row(first, label("›", "step"), second, label("›", "step"), third, None, self.look_button)
        column(steps, self.news, on=self)

    def show_case(self, view: CaseView, is_lead: bool) -> None:
        now = _STAGES.index(view.stage)
        reached_end = view.outcome is None or view.outcome.kind == "approved"
        for at, (step, name) in enumerate(zip(self._steps, self._names, strict=True)):
            step.setText(f"✓ {name}" if at < now and reached_end else f"{at + 1} {name}")
            set_role(step, "step_now" if at == now and reached_end else "step")
        self.look_button.setVisible(is_lead and view.colleagues > 0)
        self.news.say(" ".join(_news(view, is_lead)), "warn")


def _news(view: CaseView, is_lead: bool) -> list[str]:
    if view.item and view.item.closed_as == "withdrawn":
        return [tr("The run that found this mismatch was undone, so no notice goes out.")]
    if view.item and view.item.is_resolved:
        return [tr("A later file has resolved this mismatch, so no notice goes out.")]
    if view.stage == "done":
        return []
    news = []
    if view.case.status == "escalated":
        news.append(tr("A colleague has escalated this case."))
        if is_lead and not view.exposed:
            news.append(tr("Read why under “Colleagues' reviews”, then approve or close it."))
    elif view.case.status == "closed":
        news.append(tr("A colleague has closed this case as needing no notice."))
    elif view.case.status != "open":
        news.append(tr("A colleague has finished this case. You can still review it yourself."))
    if view.facts_changed or (view.case.came_back and view.stage == "blind"):
        news.append(tr("The facts have changed since this case was reviewed. Read them again."))
    if view.sending:
        news.append(tr("A notice has already been sent to this customer."))
    if view.exposed:
        news.append(tr("You have already been shown its draft, so your review won't count as blind."))
    return news
