"""A screen of tabs, each of which is entered and left as a screen is."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QTabWidget

from sendable.domain.progress import Progress
from sendable.gui.acting import attempt
from sendable.gui.jobs import Job
from sendable.gui.widgets import Part, Screen, column, label, named, row
from sendable.workflows.desk import Desk


class Page(Screen):
    """One tab."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk

    def work[Result](
        self, title: str, work: Callable[[Desk, Progress], Result], then: Callable[[Result], object]
    ) -> None:
        Job(self, self.desk, title, work, then).start()


class TabbedScreen(Screen):
    def __init__(self, title: str, pages: Mapping[str, Page], *beside_title: Part) -> None:
        super().__init__()
        self.tabs = named(QTabWidget(), title)
        for name, page in pages.items():
            self.tabs.addTab(page, name)
        self._pages = list(pages.values())
        self.page = self._pages[0]
        self.tabs.currentChanged.connect(self._turn)
        top = row(label(title, "title", wrap=False), None, *beside_title, spacing=12)
        column(top, self.note, self.tabs, on=self, margin=22, spacing=4)

    def enter(self) -> None:
        self.note.say()
        self.go_to(self.page)

    def leave(self) -> None:
        self.page.leave()

    def has_unsaved_edits(self) -> bool:
        return any(page.has_unsaved_edits() for page in self._pages)

    def go_to(self, page: Page, news: str = "") -> None:
        """Show a tab afresh, even if it is the one in front."""
        self.tabs.setFocus()
        if page is self.page:
            self._enter_page()
        self.tabs.setCurrentWidget(page)
        if news:
            page.note.say(news, "good")

    def _turn(self, index: int) -> None:
        attempt(self, self.page.leave)
        self.page = self._pages[index]
        self._enter_page()

    def _enter_page(self) -> None:
        self.page.note.say()
        attempt(self.page, self.page.enter)
