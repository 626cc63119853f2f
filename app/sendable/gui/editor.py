"""The box in which a notice is written."""

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QGuiApplication, QInputMethodEvent, QKeySequence

from sendable.domain.errors import BadInputError
from sendable.gui.text_box import EditingActions, TextBox
from sendable.language.particles import splice
from sendable.language.text import clean
from sendable.language.translate import tr
from sendable.workflows.answering import within_limit

_KEY = QKeySequence.StandardKey


class Editor(TextBox):
    composed = Signal()
    """The syllable being composed has changed. It is not in the text yet."""
    refused = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(name, "editor", read_only=False)
        self.pasted = 0
        self._held = ("", "")
        """What was last cut or copied here, and what the system's clipboard had at that time."""

    def load(self, text: str) -> None:
        self._held = ("", "")
        super().load(text)

    def hold(self, text: str) -> None:
        """Keep a text for the next paste into this editor, without it leaving the app."""
        self._held = (text, QGuiApplication.clipboard().text())

    def typed(self) -> str:
        """Return the text with the syllable being composed, which committing would cut short."""
        text, cursor = self.toPlainText(), self.textCursor()
        at = self.offset_of(cursor)
        return text[:at] + cursor.block().layout().preeditAreaText() + text[at:]

    def replace(self, start: int, end: int, words: str) -> None:
        """Put words in a span's place, as one step that can be undone, and mend the particle after them."""
        text = self.toPlainText()
        end, words = splice(text[:start], words, text, end)
        cursor = self.cursor_over(start, end)
        cursor.insertText(words)
        self.setTextCursor(cursor)
        self.setFocus(Qt.FocusReason.OtherFocusReason)

    def replace_all(self, text: str) -> None:
        self.replace(0, len(self.toPlainText()), text)

    def insert_words(self, words: str) -> None:
        self.insertPlainText(words)
        self.setFocus(Qt.FocusReason.OtherFocusReason)

    def _editing_actions(self) -> EditingActions:
        return {
            _KEY.Undo: (tr("Undo"), self.undo),
            _KEY.Cut: (tr("Cut"), self._cut),
            _KEY.Paste: (tr("Paste"), self._paste),
            **super()._editing_actions(),
        }

    def _cut(self) -> None:
        if text := self.selected_text():
            self.hold(text)
            self.textCursor().removeSelectedText()

    def _paste(self) -> None:
        held, clipboard_then = self._held
        if held and QGuiApplication.clipboard().text() == clipboard_then:
            self.insertPlainText(held)
        else:
            self.paste()

    def insertFromMimeData(self, source: QMimeData) -> None:
        try:
            within_limit(source.text() + self.toPlainText())
        except BadInputError as error:
            self.refused.emit(error)
            return
        # The dots keep the spaces at either end.
        text = clean(f".{source.text()}.")[1:-1]
        self.pasted += len(text)
        self.insertPlainText(text)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        # A dropped file is for the window to bring in.
        return source.hasText() and not any(url.isLocalFile() for url in source.urls())

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        super().inputMethodEvent(event)
        self.composed.emit()
