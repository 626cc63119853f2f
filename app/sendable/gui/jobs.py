"""The one doorway to threads: long work runs off the window's thread, with progress and Cancel."""

from collections.abc import Callable
from threading import Thread

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QPushButton, QWidget

from sendable.domain.errors import CancelledError
from sendable.domain.progress import Progress
from sendable.gui.acting import attempt
from sendable.gui.theme import px
from sendable.gui.widgets import column, label, named, row
from sendable.language.translate import tr
from sendable.workflows.desk import Desk

# A job that is over this soon needs no dialog.
_QUICK_SECONDS = 0.03


def at_own_desk[Result](desk: Desk, work: Callable[[Desk, Progress], Result]) -> Callable[[Progress], Result]:
    """Give work its own connection to the workspace, since one can't be shared between threads."""
    path, name = desk.workspace.path, desk.name

    def seated(progress: Progress) -> Result:
        with Desk(path, name) as own:
            return work(own, progress)

    return seated


class Worker[Result](Thread):
    def __init__(self, work: Callable[[Progress], Result]) -> None:
        super().__init__(daemon=True)
        self._work = work
        self._results: list[Result] = []
        self._error: BaseException | None = None
        self._cancelled = False
        self.progress = (0, 0)

    def run(self) -> None:
        try:
            self._results.append(self._work(self._report))
        except BaseException as error:
            self._error = error

    def cancel(self) -> None:
        self._cancelled = True

    def result(self) -> Result:
        if self._error:
            raise self._error
        return self._results[0]

    def _report(self, done: int, total: int) -> None:
        if self._cancelled:
            raise CancelledError
        self.progress = done, total


class Loader[Result](QObject):
    """Reads what a screen shows, while the window stays in use. Only the latest request is answered."""

    def __init__(self, owner: QWidget, desk: Desk, then: Callable[[Result], object]) -> None:
        super().__init__(owner)
        self._owner, self._desk, self._then = owner, desk, then
        self._workers: list[Worker[Result]] = []
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._poll)

    @property
    def is_busy(self) -> bool:
        return bool(self._workers)

    def load(self, read: Callable[[Desk], Result]) -> None:
        self._workers.append(worker := Worker(at_own_desk(self._desk, lambda desk, _: read(desk))))
        worker.start()
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        while self._workers:
            self._workers.pop().join()

    def _poll(self) -> None:
        if not any(worker.is_alive() for worker in self._workers):
            latest = self._workers[-1]
            self.stop()
            attempt(self._owner, lambda: self._then(latest.result()))


class Wait[Result](QDialog):
    """A worker that the user waits for. `then` gets the result on the window's thread."""

    def __init__(
        self, parent: QWidget, title: str, work: Callable[[Progress], Result], then: Callable[[Result], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(px(380))
        self._owner, self._then = parent, then
        self._bar = named(QProgressBar(textVisible=False, maximum=0), title)
        self._cancel = QPushButton(tr("Cancel"), autoDefault=False)
        self._cancel.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._cancel.clicked.connect(self.reject)
        column(label(title, "heading"), self._bar, row(None, self._cancel), on=self, margin=20, spacing=14)
        self._timer = QTimer(self, interval=20)
        self._timer.timeout.connect(self._poll)
        self._thread = Worker(work)

    def start(self) -> None:
        # A doubled key press must not start the same work twice.
        if any(job._timer.isActive() for job in self._owner.findChildren(Wait)):
            self.deleteLater()
            return
        self._thread.start()
        self._thread.join(_QUICK_SECONDS)
        if self._thread.is_alive():
            self.open()
            self.setFocus()
        self._timer.start()

    def reject(self) -> None:
        """Ask the work to stop. The dialog stays until it has."""
        self._thread.cancel()
        self._cancel.setEnabled(False)

    def stop(self) -> None:
        """Cancel and wait, as the window closes."""
        self.reject()
        self._timer.stop()
        self._thread.join()

    def _poll(self) -> None:
        if self._thread.is_alive():
            self._bar.setMaximum(self._thread.progress[1])
            self._bar.setValue(self._thread.progress[0])
            return
        self._timer.stop()
        self.accept()
        self.deleteLater()
        attempt(self._owner, lambda: self._then(self._thread.result()))


class Job[Result](Wait[Result]):
    """A wait for work in the workspace."""

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        title: str,
        work: Callable[[Desk, Progress], Result],
        then: Callable[[Result], object],
    ) -> None:
        super().__init__(parent, title, at_own_desk(desk, work), then)


def stop_jobs(window: QWidget) -> None:
    for wait in window.findChildren(Wait):
        wait.stop()
    for loader in window.findChildren(Loader):
        loader.stop()


def has_jobs(window: QWidget) -> bool:
    return bool(window.findChildren(Wait)) or any(it.is_busy for it in window.findChildren(Loader))
