"""What the Judge and Compare screens share: agreeing to an exposure, guarded copying, asking the judge."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QStackedLayout, QWidget

from sendable.gui import tabbed
from sendable.gui.acting import Action
from sendable.gui.dialogs import confirm
from sendable.gui.review.facts_panel import FactsPanel
from sendable.gui.review.leaving import warn_then_let_out
from sendable.gui.review.signpost import Signpost
from sendable.gui.text_box import TextBox
from sendable.gui.widgets import Part, column, row
from sendable.language.translate import tr, trn
from sendable.workflows import leaving
from sendable.workflows.case_view import open_case
from sendable.workflows.desk import Desk
from sendable.workflows.door.judging import has_answered, would_expose

if TYPE_CHECKING:
    from sendable.workflows.models.batch import Consent
    from sendable.workflows.models.lines import Line


class Page(tabbed.Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.case_id = ""
        """The case whose texts are on show."""

    def text_box(self, name: str) -> TextBox:
        box = TextBox(name, "reading")
        box.copy_wanted.connect(self._copy)
        return box

    def facts_panel(self) -> FactsPanel:
        panel = FactsPanel(lambda: None)
        panel.set_step(can_correct=False, can_insert=False)
        return panel

    def ask_to_expose(self, case_ids: Sequence[str] | None, then: Action) -> None:
        """Go on once the lead has agreed. With None, the cases aren't known yet."""
        if case_ids is None:
            about = tr(
                "You will see drafts of cases that you haven't answered. If you review one of those cases afterwards, "
                "it won't count as blind."
            )
        elif new := would_expose(self.desk, case_ids):
            about = trn(
                "This shows the drafts of {n} case that you haven't answered. Your review of it won't count as blind.",
                "This shows the drafts of {n} cases that you haven't answered. "
                "Your reviews of them won't count as blind.",
                new,
            )
        else:
            then()
            return
        confirm(self, tr("See drafts before your own answer?"), about, tr("Show them"), then)

    def ask_the_judge[Result](
        self,
        prompts: Callable[[Line], Iterable[str]],
        work: Callable[..., Result],
        then: Callable[[Result], object],
    ) -> None:
        """Connect, warn if the judge is outside, and run `work(desk, line, consent=, progress=)`."""
        from sendable.gui.consent import with_consent, with_lines
        from sendable.workflows.judge.judge_asking import judge_model

        def start(line: Line, consent: Consent) -> None:
            self.work(
                tr("Asking the judge…"), lambda own, watch: work(own, line, consent=consent, progress=watch), then
            )

        def connected(lines: Sequence[Line | None]) -> None:
            (line,) = filter(None, lines)
            self.note.say(line.announcement, "warn")
            with_consent(self, self.desk, lines, partial(prompts, line), partial(start, line))

        self.desk.require_lead()
        with_lines(self, self.desk, [judge_model(self.desk)], connected)

    def _copy(self, text: str) -> None:
        if has_answered(self.desk, self.case_id):
            view, done = open_case(self.desk, self.case_id), partial(self.note.say, tone="good")
            warn_then_let_out(self, self.desk, view, leaving.filled_text(text), done)
        else:
            self.note.say(tr("This holds a customer's data, so it can't be copied from here."), "warn")


class SheetPage(Page):
    """A tab that shows its work or, when it has none, what to do next."""

    def lay_out(self, *parts: Part) -> None:
        self.signpost, self._sheet, self._stack = Signpost(), QWidget(), QStackedLayout()
        row(*parts, on=self._sheet, spacing=14)
        for part in (self.signpost, self._sheet):
            self._stack.addWidget(part)
        column(self.note, self._stack, on=self).setContentsMargins(0, 8, 0, 0)

    def point(self, title: str, about: str, caption: str = "", action: Action | None = None) -> None:
        self.leave()
        self.signpost.point(title, about, caption, action or self.enter)
        self.signpost.button.setVisible(action is not None)
        # A hidden button that stands in for the focus would swallow Tab.
        self.signpost.setFocusProxy(self.signpost.button if action else None)  # type: ignore[arg-type]
        self._stack.setCurrentWidget(self.signpost)

    def show_sheet(self) -> None:
        self._stack.setCurrentWidget(self._sheet)
