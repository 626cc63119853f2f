"""The strip under the screens, where the models work ahead. It is hidden until a model is chosen."""

import time
from collections.abc import Collection
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QProgressBar, QWidget

from sendable.domain.errors import CancelledError, SendableError
from sendable.domain.progress import Progress
from sendable.gui.jobs import Worker, at_own_desk
from sendable.gui.theme import px
from sendable.gui.widgets import button, label, named, row, set_role
from sendable.language.translate import tr
from sendable.workflows.desk import Desk
from sendable.workflows.models.saved_models import WorkState, work_state

if TYPE_CHECKING:
    from sendable.workflows.models.ahead import Ahead
    from sendable.workflows.models.lines import Line

TICK_MS = 400
RETRY_SECONDS = 60
# A look at a server can't be cancelled, but it writes nothing, so closing needn't wait for it.
_CLOSING_SECONDS = 2


class AheadBar(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._worker: Worker[None] | None = None
        self._run: Ahead | None = None
        self._state: WorkState | None = None
        self._paused = False
        self._retry_at: float | None = None
        self._summary = ""
        self._outside: dict[Line, list[str]] = {}
        self.news = label(role="muted")
        self._bar = named(QProgressBar(textVisible=False), tr("Drafting ahead"))
        self._bar.setFixedWidth(px(160))
        self.cancel_button = button(tr("Cancel"), self._cancel, role="link")
        self.start_button = button(tr("Start"), self._start_clicked, role="link")
        for made in (self.cancel_button, self.start_button):
            # A click must leave the keyboard in the editor.
            made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(self.news, self._bar, self.cancel_button, self.start_button, on=self)
        layout.setStretchFactor(self.news, 1)
        layout.setContentsMargins(16, 0, 14, 6)
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)
        self._show_buttons()
        self.hide()

    @property
    def is_working(self) -> bool:
        return self._worker is not None

    def set_watching(self, watching: bool) -> None:
        if not watching:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()

    def shut_down(self) -> None:
        self._timer.stop()
        if self._worker:
            self._worker.cancel()
            self._worker.join(_CLOSING_SECONDS)

    def _tick(self) -> None:
        if self._worker and self._worker.is_alive():
            self._show_progress(*self._worker.progress)
        elif self._worker:
            self._finish(self._worker)
        try:
            with self._desk.workspace.impatient():
                state = work_state(self._desk)
        except SendableError:
            # The workspace is busy. The next tick will do.
            return
        self.setVisible(state is not None)
        is_set_anew = not (state and self._state and state.setup == self._state.setup)
        if self._worker:
            # What the lead has just changed, a withdrawn vouching above all, holds at once.
            if is_set_anew:
                self._worker.cancel()
            return
        self._paused &= not is_set_anew
        is_due = state != self._state or (self._retry_at is not None and time.monotonic() >= self._retry_at)
        # A dialog may be the warning, or a job that is holding the workspace.
        if state and is_due and not self._paused and not QApplication.activeModalWidget():
            self._start()

    def _start(self, accepted: Collection[Line] = ()) -> None:
        def work(desk: Desk, progress: Progress) -> None:
            from sendable.workflows.models.ahead import Ahead

            self._run = Ahead(desk, accepted)
            self._run.run(progress)

        if self._worker is None:
            self._state, self._run, self._paused, self._retry_at = work_state(self._desk), None, False, None
            self._worker = Worker(at_own_desk(self._desk, work))
            self._worker.start()

    def _start_clicked(self) -> None:
        from sendable.gui.consent import with_consent

        waiting = self._outside
        prompts = [prompt for prompts in waiting.values() for prompt in prompts]
        with_consent(self, self._desk, list(waiting), lambda: prompts, lambda _: self._start_anew(list(waiting)))

    def _start_anew(self, accepted: Collection[Line]) -> None:
        if self._worker:
            self._worker.cancel()
            self._worker.join()
            self._worker = None
        self._start(accepted)

    def _cancel(self) -> None:
        self._paused = True
        if self._worker:
            self._worker.cancel()

    def _show_progress(self, done: int, total: int) -> None:
        if total:
            self._bar.setMaximum(total)
            self._bar.setValue(done)
            self._say(tr("The models are working ahead: {done:,} of {total:,}", done=done, total=total))
            self._show_buttons(cancel=True)

    def _finish(self, worker: Worker[None]) -> None:
        self._worker, run, problem = None, self._run, ""
        try:
            worker.result()
        except CancelledError:
            pass
        except SendableError as error:
            problem, self._retry_at = str(error), time.monotonic() + RETRY_SECONDS
        if run and run.may_come_back:
            self._retry_at = time.monotonic() + RETRY_SECONDS
        self._paused |= bool(run and run.must_pause)
        self._outside = run.outside if run else {}
        self._summary = (run and run.summary) or self._summary
        news = self._summary or tr("The models have nothing waiting.")
        if self._paused:
            news = tr("Stopped. What was finished is kept.")
        elif self._outside:
            news = tr("Work is waiting for {models}, outside.", models=", ".join(line.name for line in self._outside))
        elif problem or (run and run.has_failed):
            news = tr("Reviews go on: a case with no draft gets the template's.")
        self._say(news, problem)
        self._show_buttons(start=bool(self._paused or problem or self._outside or (run and run.has_failed)))

    def _say(self, news: str, problem: str = "") -> None:
        warnings = list(dict.fromkeys(filter(None, [problem, *(self._run.warnings if self._run else ())])))
        self.news.setText(" ".join(["▲", *warnings, news]) if warnings else news)
        set_role(self.news, "warn" if warnings else "muted")

    def _show_buttons(self, *, start: bool = False, cancel: bool = False) -> None:
        self._bar.setVisible(cancel)
        self.cancel_button.setVisible(cancel)
        self.start_button.setVisible(start)
