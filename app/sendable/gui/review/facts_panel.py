"""A case's cause and facts."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QListView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from sendable.domain.facts import Facts
from sendable.domain.orders import Item
from sendable.domain.policy import Policy
from sendable.gui.acting import Action, act, bind
from sendable.gui.review.queue_model import Index
from sendable.gui.theme import colour, px
from sendable.gui.widgets import Note, button, column, label, named, row
from sendable.language.translate import tr

_LINE = Qt.ItemDataRole.UserRole
_WIDTH = 252
_PAD = 6
_LONGEST_WORD = 14


class _Line:
    """One row: a fact, or with no value a heading."""

    def __init__(
        self, title: str, value: str = "", name: str = "", *, key: bool = False, inserts: bool = False
    ) -> None:
        self.title, self.value, self.name, self.key, self.inserts = title, value, name, key, inserts
        # A long id or address has no space to break at.
        is_unbroken = any(len(word) > _LONGEST_WORD for word in value.split())
        self.wrapping = Qt.TextFlag.TextWrapAnywhere if is_unbroken else Qt.TextFlag.TextWordWrap


def _evidence(item: Item | None) -> list[_Line]:
    if item is None:
        return []
    from sendable.reconciliation.formatting import format_evidence

    return [_Line(tr("Evidence (internal)")), *(_Line(*line) for line in format_evidence(item))]


class _FactDelegate(QStyledItemDelegate):
    """The label on the left and the value on the right, or under it when they don't fit side by side."""

    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view
        self._title_font, self._value_font, self._key_font = (QFont(QApplication.font()) for _ in range(3))
        self._title_font.setPixelSize(px(13))
        self._key_font.setBold(True)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line: _Line = index.data(_LINE)
        width = self._view.viewport().width() - 2 * _PAD
        if self._fits(line, width):
            return QSize(width, px(29 if line.value else 36))
        value = QFontMetrics(self._fonts(line)[1]).boundingRect(QRect(0, 0, width, 0), line.wrapping, line.value)
        return QSize(width, px(31) + value.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line: _Line = index.data(_LINE)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        hovered = line.inserts and option.state & QStyle.StateFlag.State_MouseOver
        if hovered or option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour("well" if hovered else "chosen" if self._view.hasFocus() else "good_fill"))
            painter.drawRoundedRect(option.rect, 6, 6)
        box = option.rect.adjusted(_PAD, px(6 if line.value else 16), -_PAD, 0)
        title_font, value_font = self._fonts(line)
        painter.setFont(title_font)
        painter.setPen(colour("muted" if line.value else "warn"))
        painter.drawText(
            box, 0, QFontMetrics(title_font).elidedText(line.title, Qt.TextElideMode.ElideRight, box.width())
        )
        painter.setFont(value_font)
        painter.setPen(colour("text"))
        if self._fits(line, box.width()):
            painter.drawText(box.translated(0, -1), Qt.AlignmentFlag.AlignRight, line.value)
        else:
            painter.drawText(box.adjusted(0, px(19), 0, 0), line.wrapping, line.value)
        painter.restore()

    def _fonts(self, line: _Line) -> tuple[QFont, QFont]:
        return self._title_font, self._key_font if line.key else self._value_font

    def _fits(self, line: _Line, width: int) -> bool:
        title, value = map(QFontMetrics, self._fonts(line))
        needed = title.horizontalAdvance(line.title) + value.horizontalAdvance(line.value[:200]) + 12
        return not line.value or (needed <= width and "\n" not in line.value)


class FactsPanel(QFrame):
    picked = Signal(str)
    """A fact's value, as the notice should state it."""

    def __init__(self, correct_cause: Action) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setFixedWidth(px(_WIDTH))
        self._lang = label(role="muted", wrap=False)
        self._cause = Note()
        self._meaning = label()
        self.correct_button = button(tr("Correct the cause…"), correct_cause, role="link")
        self.list = named(QListWidget(), tr("Facts"), role="plain")
        self.list.setMouseTracking(True)
        self.list.setItemDelegate(_FactDelegate(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self._hint = label(tr("Click a fact to insert it (Ctrl+I)."), "muted")
        top = column(row(label(tr("Facts"), "heading"), None, self._lang), self._cause, self._meaning, margin=_PAD)
        column(
            top, row(self.correct_button, None), self.list, row(self._hint, margin=_PAD), on=self, margin=10, spacing=2
        )
        for part in (self.correct_button, self._hint):
            # The facts stay where they are from step to step.
            keeps_its_place = part.sizePolicy()
            keeps_its_place.setRetainSizeWhenHidden(True)
            part.setSizePolicy(keeps_its_place)
        self._picking = False
        self.list.itemClicked.connect(self._pick)
        self.list.itemActivated.connect(self._pick)
        bind(self, "Ctrl+I", self._focus_list, about=tr("Go to the facts"))

    def show_facts(self, facts: Facts, policy: Policy, item: Item | None = None) -> None:
        cause = policy.cause(facts.cause)
        self._lang.setText(tr("Write in {language}", language=tr("Korean") if facts.lang == "ko" else tr("English")))
        self._cause.say(str(cause.label), "good" if cause.confirmed else "warn")
        state = tr("The cause is confirmed.") if cause.confirmed else tr("The cause is not known.")
        self._meaning.setText(f"{cause.meaning} {state}")
        key = facts.key_figure(policy)
        outward: list[_Line] = []
        inward: list[_Line] = []
        for name, fact in facts.by_name.items():
            sayable = fact.audience == "customer" and fact.kind != "note"
            line = _Line(policy.label_of(name), facts.formatted(name), name, key=name == key, inserts=sayable)
            (outward if sayable else inward).append(line)
        if inward:
            inward.insert(0, _Line(tr("Internal: not for the customer")))
        self.list.clear()
        for line in (*outward, *_evidence(item), *inward):
            entry = QListWidgetItem(f"{line.title} {line.value}")
            entry.setData(_LINE, line)
            if not line.value:
                entry.setFlags(Qt.ItemFlag.NoItemFlags)
            self.list.addItem(entry)

    def set_step(self, *, can_correct: bool, can_insert: bool) -> None:
        self.correct_button.setVisible(can_correct)
        self._hint.setVisible(can_insert)

    def point_at(self, name: str | None) -> None:
        """Light up the fact that supports the figure under the text cursor."""
        rows = (at for at in range(self.list.count()) if self.list.item(at).data(_LINE).name == name)
        self.list.setCurrentRow(next(rows, -1))

    def _focus_list(self) -> None:
        self.list.setFocus()
        self.list.setCurrentRow(max(0, self.list.currentRow()))

    def _pick(self, item: QListWidgetItem) -> None:
        line: _Line = item.data(_LINE)
        # Where one click also activates, both signals come at once.
        if line.inserts and not self._picking:
            self._picking = True
            act(self, lambda: self._announce(line.value))

    def _announce(self, value: str) -> None:
        self._picking = False
        self.list.clearSelection()
        self.picked.emit(value)
