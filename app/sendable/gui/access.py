"""What keeps the window usable with larger text, on a small screen, or without a mouse."""

from collections.abc import Callable
from typing import cast

from msgspec import structs
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QScrollArea, QWidget

from sendable.gui.acting import bind
from sendable.gui.theme import px
from sendable.gui.widgets import row
from sendable.language.translate import tr
from sendable.workflows.preferences import TEXT_SIZES, Preferences, load_preferences

_USUAL_SIZE = (1280, 720)


class _Content(QWidget):
    def heightForWidth(self, width: int) -> int:
        # A scroll area gives a page with wrapped text its preferred height. That is right only if it scrolls anyway.
        viewport = self.parentWidget()
        fits = viewport is not None and self.minimumSizeHint().height() <= viewport.height()
        return 0 if fits else super().heightForWidth(width)


class Overflow(QScrollArea):
    """Scrolls only when its content can't fit, so that a window never outgrows the screen."""

    def __init__(self, content: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._holder = _Content()
        self.setWidget(self._holder)
        row(content, on=self._holder)
        # A page that has just been given the keyboard is not laid out yet.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._follow_keyboard)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._focus_moved)
        # The page's width may settle only after that timer has fired.
        self.horizontalScrollBar().rangeChanged.connect(self._focus_moved)

    def _focus_moved(self) -> None:
        if self.horizontalScrollBar().maximum() or self.verticalScrollBar().maximum():
            self._soon.start()

    def _follow_keyboard(self) -> None:
        # Scrolling under a pressed mouse button would lose the click.
        if (focus := self.focusWidget()) and not QApplication.mouseButtons():
            for corner in (focus.rect().bottomRight(), focus.rect().topLeft()):
                point = focus.mapTo(self._holder, corner)
                self.ensureVisible(point.x(), point.y(), 20, 20)


def fit_to_screen(window: QWidget) -> None:
    """Give the window the room that its text size needs, as far as the screen has it."""
    room = window.screen().availableSize()
    width, height = _USUAL_SIZE
    # Without a real screen there is no edge to keep within.
    if window.screen().name() and not window.isMaximized():
        window.resize(min(px(width), room.width()), min(px(height), room.height()))
    elif not window.isVisible():
        window.resize(width, height)


def add_access_keys(holder: QWidget, prefer: Callable[[Preferences], None]) -> None:
    def resize_text(steps: int) -> None:
        now = load_preferences()
        at = TEXT_SIZES.index(now.text_size) + steps
        if 0 <= at < len(TEXT_SIZES):
            prefer(structs.replace(now, text_size=TEXT_SIZES[at]))

    def show_sheet() -> None:
        from sendable.gui.shortcut_sheet import show_shortcuts

        show_shortcuts(holder.window())

    bind(holder, "F1", show_sheet, about=tr("Shortcuts"))
    bind(holder, "Ctrl++", lambda: resize_text(1), about=tr("Larger text"))
    bind(holder, "Ctrl+-", lambda: resize_text(-1), about=tr("Smaller text"))
