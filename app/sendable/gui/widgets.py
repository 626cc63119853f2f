"""Small parts that every screen uses. Each shows text as text, whatever it holds."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from PySide6 import QtGui
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from sendable.domain.errors import SendableError
from sendable.gui.acting import MAIN_KEYS, Action, act, bind, key_name
from sendable.gui.theme import px
from sendable.language.translate import tr

Tone = Literal["info", "good", "warn", "bad"]
# In a row or column, None is the space that stretches.
Part = QWidget | QLayout | None


def named[AnyWidget: QWidget](widget: AnyWidget, name: str = "", *, role: str = "") -> AnyWidget:
    """Give a widget the name that a screen reader speaks, and its role in the style sheet."""
    widget.setAccessibleName(name)
    widget.setObjectName(role)
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = True) -> QLabel:
    made = named(QLabel(), role=role)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    return made


def set_role(widget: QWidget, role: str) -> None:
    if widget.objectName() != role:
        widget.setObjectName(role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def caption(text: str) -> str:
    """Keep an ampersand from becoming a mnemonic."""
    return text.replace("&", "&&")


def strip_option_flags(message: str) -> str:
    """Remove the bracketed command-line options, like `(--currency)`, from a message that the commands share."""
    return re.sub(r" ?\(--[a-z-]+\)", "", message)


def tooltip(text: str) -> str:
    return QtGui.Qt.convertFromPlainText(text, Qt.WhiteSpaceMode.WhiteSpaceNormal) if text else ""


def button(text: str, action: Action, *, role: str = "", keys: str = "") -> QPushButton:
    made = named(QPushButton(caption(text)), role=role)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: act(made, action))
    if keys:
        bind(made, keys, action)
        made.setToolTip(key_name(keys))
    return made


def main_button(text: str, action: Action) -> QPushButton:
    made = button(f"{text}   {key_name(MAIN_KEYS)}", action, role="primary", keys=MAIN_KEYS)
    made.setAccessibleName(text)
    return made


def line_edit(name: str, text: str = "", hint: str = "") -> QLineEdit:
    return named(QLineEdit(text, placeholderText=hint), name)


class _DropDown(QComboBox):
    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        # Scrolling past it must not change it.
        event.ignore()


def choice(name: str, options: Mapping[str, str], chosen: str | None = None) -> QComboBox:
    """Return a drop-down of keys to captions. `currentData` is the key."""
    made = named(_DropDown(maxVisibleItems=16), name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    set_choices(made, options, chosen)
    return made


def add_cell_choice(
    grid: QTableWidget, cell: tuple[int, int], name: str, options: Mapping[str, str], chosen: str | None
) -> QComboBox:
    """Put a drop-down in `cell`, a row and column index. A table may hold hundreds, so it must be cheap to create."""
    # Reparenting restyles a widget, and setting a size policy builds its popup.
    box = named(_DropDown(grid.viewport(), maxVisibleItems=16), name)
    set_choices(box, options, chosen)
    grid.setCellWidget(*cell, box)
    return box


def set_choices(box: QComboBox, options: Mapping[str, str], chosen: str | None) -> None:
    box.clear()
    for key, text in options.items():
        box.addItem(text, key)
    box.setCurrentIndex(max(0, box.findData(chosen)))


def table(name: str, headers: list[str], *, editable: bool = False) -> QTableWidget:
    made = named(QTableWidget(0, len(headers)), name)
    made.setHorizontalHeaderLabels(headers)
    made.horizontalHeader().setStretchLastSection(True)
    made.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    made.verticalHeader().hide()
    made.verticalHeader().setDefaultSectionSize(px(36))
    made.setTabKeyNavigation(False)
    made.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    if not editable:
        made.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        made.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    return made


def set_rows(grid: QTableWidget, rows: Sequence[Sequence[str]]) -> None:
    """Show rows of text, keeping the selection and the columns' widths."""
    grid.setRowCount(len(rows))
    for at, cells in enumerate(rows):
        for place, text in enumerate(cells):
            grid.setItem(at, place, QTableWidgetItem(text))


def fill_table(grid: QTableWidget, rows: Sequence[Sequence[str]]) -> None:
    """Show rows of text in place of those before, each column as wide as it needs."""
    grid.setRowCount(0)
    set_rows(grid, rows)
    grid.resizeColumnsToContents()


def row(*parts: Part, on: QWidget | None = None, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _fill(QHBoxLayout(on) if on else QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, on: QWidget | None = None, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(on) if on else QVBoxLayout(), parts, spacing, margin)


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def card(*parts: Part, margin: int = 18, spacing: int = 10) -> QFrame:
    made = named(QFrame(), role="card")
    column(*parts, on=made, margin=margin, spacing=spacing)
    return made


class _Scrolling(QScrollArea):
    def follow_range(self) -> None:
        # What is below the edge may have no control to Tab to, so the area itself takes the arrow keys.
        overflows = self.verticalScrollBar().maximum() > 0
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if overflows else Qt.FocusPolicy.NoFocus)


def scrolling(content: QWidget) -> QScrollArea:
    area = named(_Scrolling(widgetResizable=True), tr("Scrolling area"), role="plain")
    area.follow_range()
    area.verticalScrollBar().rangeChanged.connect(area.follow_range)
    content.setObjectName("plain")
    area.setWidget(content)
    return area


class Note(QLabel):
    """A line of news in a tinted box. It takes no room while it has nothing to say."""

    _SIGNS: Mapping[Tone, str] = {"info": "", "good": "✓  ", "warn": "▲  ", "bad": "■  "}

    def __init__(self) -> None:
        super().__init__(wordWrap=True, margin=8, indent=2)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.hide()

    def say(self, text: str = "", tone: Tone = "info") -> None:
        self.setText(text and self._SIGNS[tone] + strip_option_flags(text))
        if text:
            set_role(self, f"note_{tone}")
        self.setVisible(bool(text))


class Screen(QWidget):
    """A page of the window."""

    def __init__(self) -> None:
        super().__init__()
        self.note = Note()

    def showEvent(self, event: QtGui.QShowEvent) -> None:
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)

    def hideEvent(self, event: QtGui.QHideEvent) -> None:
        # A page that is out of sight must not make the one in front scroll.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def enter(self) -> None:
        """Bring the page up to date as it is shown. One that keeps nothing of the workspace has nothing to do."""

    def leave(self) -> None:
        """Save what is unsaved before the page is hidden, or raise to stay."""

    def has_unsaved_edits(self) -> bool:
        """Say whether the page holds edits that only the user can decide to save."""
        return False

    def show_problem(self, problem: SendableError) -> None:
        self.note.say(str(problem), "bad")
