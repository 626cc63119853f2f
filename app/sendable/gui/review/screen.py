"""The review screen: the queue, the facts, and the step that the chosen case is at."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QStackedLayout, QWidget

from sendable.domain.records import QueueFilter
from sendable.gui.acting import attempt, paint_once
from sendable.gui.dialogs import Dialog
from sendable.gui.jobs import Job
from sendable.gui.review.blind_step import BlindStep
from sendable.gui.review.case_header import CaseHeader
from sendable.gui.review.closing import ask_why_closed
from sendable.gui.review.colleagues import look_at_reviews
from sendable.gui.review.done_step import DoneStep
from sendable.gui.review.edit_step import EditStep
from sendable.gui.review.facts_panel import FactsPanel
from sendable.gui.review.label_step import LabelStep
from sendable.gui.review.no_case import NoCase
from sendable.gui.review.queue_panel import QueuePanel
from sendable.gui.review.step import Step, WritingStep
from sendable.gui.theme import px
from sendable.gui.widgets import Screen, card, choice, label, row
from sendable.language.translate import current_language, tr, trn
from sendable.workflows import browsing, correcting, deciding, sample
from sendable.workflows.case_view import CaseView, ShownDraft, open_case, warm_up
from sendable.workflows.desk import Desk

if TYPE_CHECKING:
    from sendable.gui.review.outside_step import OutsideStep


_WARM_UP_AFTER_MS = 250


class ReviewScreen(Screen):
    def __init__(self, desk: Desk, go_to: Callable[[str], None], vote_on: Callable[[str], None]) -> None:
        super().__init__()
        self._desk, self._vote_on = desk, vote_on
        self.view: CaseView | None = None
        self.step: Step | None = None
        self._position = browsing.last_worked_on(desk)
        if self._position is None and sample.is_sample(desk):
            # The sample mixes both languages, and a newcomer's first case should be one that they can read.
            readable = browsing.matching(desk, QueueFilter("open", None, current_language(), ""))
            self._position = next(iter(readable), None)
        self.queue = QueuePanel(desk)
        self.facts = FactsPanel(self._ask_for_cause)
        self.header = CaseHeader(self._look_at_reviews)
        self.signpost = NoCase(desk, go_to)
        self._steps = QStackedLayout()
        self._steps.addWidget(self.signpost)
        work = card(self.header, self.note, self._steps)
        row(self.queue, self.facts, work, on=self, margin=14, spacing=12).setStretchFactor(work, 1)
        self.queue.chosen.connect(self._selection_changed)
        self.queue.search.returnPressed.connect(self._focus_step)
        self.queue.view.activated.connect(self._focus_step)
        self.facts.picked.connect(self._insert)
        QTimer.singleShot(_WARM_UP_AFTER_MS, self, self._warm_up)

    # Only the step that is needed is built before the first paint.
    @cached_property
    def blind_step(self) -> BlindStep:
        return self._add(BlindStep(self._desk, lambda: self.queue.step(1)))

    @cached_property
    def label_step(self) -> LabelStep:
        return self._add(LabelStep(self._desk))

    @cached_property
    def edit_step(self) -> EditStep:
        step = self._add(EditStep(self._desk))
        step.pointed.connect(self.facts.point_at)
        step.outside_wanted.connect(self._open_outside)
        step.vote_wanted.connect(self._vote)
        return step

    @cached_property
    def outside_step(self) -> OutsideStep:
        # It needs the checks, which the first screen doesn't wait for.
        from sendable.gui.review.outside_step import OutsideStep

        step = self._add(OutsideStep(self._desk))
        step.pasted.connect(self._pasted)
        return step

    @cached_property
    def done_step(self) -> DoneStep:
        return self._add(DoneStep(self._desk))

    def hasHeightForWidth(self) -> bool:
        # Its editors take up any slack. Measuring every step's wrapped text would cost each submit a fifth of its time.
        return False

    def heightForWidth(self, width: int) -> int:
        # A stack asks all its pages, as soon as one of them has wrapped text.
        return -1

    def enter(self) -> None:
        self.queue.reload(self._position)
        self._open_selection()
        self._focus_step()

    def leave(self) -> None:
        if self.step:
            self.step.save()

    def show_case(self, case_id: str) -> None:
        self.leave()
        self._position = browsing.position_of(self._desk, case_id)
        self.queue.show_all()
        self.view = None
        self.enter()

    def show_waiting(self) -> None:
        """Drop a search or filter from earlier, which would hide cases that have just come in."""
        if self.queue.is_filtered():
            self.queue.clear_filters()
            self._focus_step()

    def _add[AnyStep: Step](self, step: AnyStep) -> AnyStep:
        self._steps.addWidget(step)
        step.moved.connect(self._moved)
        step.outdated.connect(self._reopen_case)
        step.next_wanted.connect(self._next)
        return step

    def _warm_up(self) -> None:
        """Get ready for the first submit while the person reads the first case."""
        for step in (self.label_step, self.edit_step, self.done_step):
            # Drawing it once fills Qt's caches of styles and glyphs.
            step.resize(self._steps.geometry().size())
            step.grab()
        attempt(self, lambda: warm_up(self._desk))

    def _selection_changed(self) -> None:
        if self.view and self.queue.selected_positions() == [self._position]:
            return
        if not attempt(self, self._open_selection):
            # The text couldn't be saved, so the case stays.
            self.queue.select(self.queue.model.row_of(self._position) or 0)

    def _open_selection(self) -> None:
        self.leave()
        if self.view:
            self.queue.case_changed(self._position)
        selected = self.queue.selected_positions()
        if len(selected) == 1:
            case = self.queue.model.entry(self.queue.model.row_of(selected[0]) or 0).case
            self._show(open_case(self._desk, case.id))
            self._position = selected[0]
        else:
            self._show_signpost(selected)

    def _step_for(self, view: CaseView) -> Step:
        if view.stage == "revealed":
            return self.label_step if view.asks_label else self.edit_step
        return self.blind_step if view.stage == "blind" else self.done_step

    def _show(self, view: CaseView, step: Step | None = None) -> None:
        step = step or self._step_for(view)
        if not self.view or (self.view.facts, self.view.item) != (view.facts, view.item):
            self.facts.show_facts(view.facts, self._desk.policy, view.item)
        had_focus = self._leave_for(step)
        self.view, self.step = view, step
        self.facts.set_step(can_correct=view.stage == "blind", can_insert=isinstance(step, WritingStep))
        self.header.show_case(view, self._desk.person.is_lead)
        # Filled while hidden, it is laid out once.
        step.show_case(view)
        self._steps.setCurrentWidget(step)
        if had_focus:
            step.setFocus()

    def _leave_for(self, page: QWidget) -> bool:
        """Empty the page in front, and say whether it had the keyboard."""
        had_focus = (self.step or self.signpost).isAncestorOf(self.focusWidget())
        if self.step:
            self.step.clear()
        self.view = self.step = None
        self.note.say()
        self.facts.point_at(None)
        self.facts.setVisible(page is not self.signpost)
        self.header.setVisible(page is not self.signpost)
        return had_focus

    def _show_signpost(self, selected: list[int]) -> None:
        had_focus = self._leave_for(self.signpost)
        self._steps.setCurrentWidget(self.signpost)
        if selected:
            self.signpost.offer_closing(len(selected), lambda: self._ask_to_close(selected))
        elif not browsing.counts(self._desk):
            self.signpost.point_to_bringing_in()
        elif self.queue.model.positions or self.queue.is_filtered():
            self.signpost.point_to_the_queue(self.queue.clear_filters)
        else:
            self.signpost.point_past_the_queue()
        if had_focus:
            self.signpost.setFocus()

    def _moved(self, view: CaseView) -> None:
        self._show(view)
        self._focus_step()
        self.queue.case_changed(self._position)
        paint_once()

    def _reopen_case(self) -> None:
        if view := self.view:
            self.leave()
            self._moved(open_case(self._desk, view.case.id))

    def _open_outside(self) -> None:
        self.leave()
        self._show(open_case(self._desk, self.edit_step.view.case.id), self.outside_step)
        self._focus_step()

    def _vote(self) -> None:
        self._vote_on(self.edit_step.view.case.id)

    def _pasted(self, view: CaseView, draft: ShownDraft) -> None:
        self._moved(view)
        self.edit_step.offer(draft)

    def _next(self) -> None:
        self.queue.select_next_waiting()
        self._open_selection()
        paint_once()

    def _focus_step(self) -> None:
        (self.step or self.signpost).setFocus(Qt.FocusReason.OtherFocusReason)

    def _insert(self, value: str) -> None:
        if isinstance(self.step, WritingStep):
            self.step.editor.insert_words(value)

    def _ask_for_cause(self) -> None:
        if not (view := self.view):
            return
        causes = {name: f"{cause.label} — {cause.meaning}" for name, cause in self._desk.policy.causes.items()}
        box = choice(tr("Cause"), causes, view.facts.cause)
        box.setMinimumWidth(px(600))

        def correct() -> None:
            self.leave()
            self._moved(correcting.correct_cause(self._desk, view.case, box.currentData()))

        about = label(tr("A draft written for the old cause is set aside, and the template writes a new one."))
        Dialog(self, tr("Correct the cause"), about, box, accept=tr("Save"), action=correct).open()

    def _look_at_reviews(self) -> None:
        if self.view:
            look_at_reviews(self, self._desk, self.view, self._reopen_case)

    def _ask_to_close(self, positions: list[int]) -> None:
        def closed(count: int) -> None:
            self.enter()
            self.note.say(trn("Closed {n} case.", "Closed {n} cases.", count), "good")

        def close(reason: str) -> None:
            Job(
                self,
                self._desk,
                tr("Closing…"),
                lambda desk, progress: deciding.close_many(desk, positions, reason, progress),
                closed,
            ).start()

        ask_why_closed(self, len(positions), close)
