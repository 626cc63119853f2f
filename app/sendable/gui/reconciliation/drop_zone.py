"""What the new-run tab shows while it has no files."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from sendable.gui.acting import Action
from sendable.gui.widgets import button, column, label, main_button, named, row
from sendable.language.translate import tr


class DropZone(QFrame):
    def __init__(self, choose_files: Action, open_sample: Action | None) -> None:
        """`open_sample` is None outside the sample workspace."""
        super().__init__()
        named(self, role="drop")
        choose_button = main_button(tr("Choose files…"), choose_files)
        self.setFocusProxy(choose_button)
        buttons = [choose_button]
        lines = [
            label(tr("Drop the order export and every gateway's file here, together"), "title"),
            label(tr("Excel, CSV or zip files, just as you downloaded them."), "step"),
            label(tr("Nothing is saved until you have seen the result."), "step"),
        ]
        if open_sample:
            lines.append(
                label(tr("This is the sample workspace. Leave the sample before you bring in real cases."), "warn")
            )
            buttons.append(button(tr("Try the next sample day"), open_sample))
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column(None, *lines, row(None, *buttons, None), None, on=self, spacing=12, margin=12)
