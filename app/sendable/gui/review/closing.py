"""Asking why cases need no notice."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from sendable.gui.dialogs import Dialog
from sendable.gui.widgets import choice, label, line_edit
from sendable.language.translate import tr, trn


def ask_why_closed(parent: QWidget, count: int, close: Callable[[str], object]) -> None:
    reasons = [tr("No notice needed"), tr("Handled another way")]
    reason = choice(tr("Reason"), {text: text for text in reasons})
    detail = line_edit(tr("Details"), hint=tr("Details (optional)"))

    def confirm() -> None:
        close(": ".join(filter(None, [reason.currentText(), detail.text().strip()])))

    title = trn("Close {n} case", "Close {n} cases", count)
    about = label(tr("No draft is revealed, and nothing is sent. A closed case can be reopened."))
    Dialog(parent, title, about, reason, detail, accept=title, action=confirm).open()
    reason.setFocus()
