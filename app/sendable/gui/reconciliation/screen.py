"""The reconciling screen. Its tabs need pydantic and the file readers, which are imported off the GUI thread."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sendable.gui.jobs import Loader
from sendable.gui.widgets import Screen, column, label
from sendable.language.translate import tr
from sendable.workflows.desk import Desk

if TYPE_CHECKING:
    from sendable.gui.reconciliation.tabs import ReconciliationTabs


class ReconciliationScreen(Screen):
    def __init__(self, desk: Desk, go_to_review: Callable[[str], None]) -> None:
        super().__init__()
        self._desk, self._go_to_review = desk, go_to_review
        self.content: ReconciliationTabs | None = None
        self._pending_paths: list[Path] = []
        self._placeholder = Screen()
        parts = (label(tr("Reconcile"), "title"), label(tr("Loading…"), "step"), self.note, None)
        column(*parts, on=self._placeholder, margin=22)
        self._layout = column(self._placeholder, on=self)
        Loader(self, desk, self._build_content).load(_import_tabs)

    def enter(self) -> None:
        if self.content:
            self.content.enter()

    def open_files(self, paths: Sequence[Path]) -> None:
        if self.content:
            self.content.open_files(paths)
        else:
            self._pending_paths += paths

    def _build_content(self, tabs_class: type[ReconciliationTabs]) -> None:
        self.content = tabs_class(self._desk, self._go_to_review)
        self._placeholder.hide()
        self._layout.addWidget(self.content)
        self.content.show()
        if self.isVisible():
            self.content.enter()
        if self._pending_paths:
            self.content.open_files(self._pending_paths)


def _import_tabs(_: Desk) -> type[ReconciliationTabs]:
    from sendable.gui.reconciliation.tabs import ReconciliationTabs

    return ReconciliationTabs
