"""What a person may have to say about any file that is read."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit, QWidget

from sendable.domain.errors import PasswordRequiredError
from sendable.domain.progress import Progress
from sendable.files.read_table import SUFFIXES
from sendable.files.table import Table
from sendable.gui.acting import attempt
from sendable.gui.dialogs import Dialog
from sendable.gui.jobs import Job
from sendable.gui.widgets import choice, label, line_edit, set_choices
from sendable.language.translate import tr
from sendable.workflows.desk import Desk
from sendable.workflows.preferences import load_preferences, remember_table_directory


def ask_for_table(parent: QWidget, title: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, load_preferences().table_directory, _build_name_filter())
    if not name:
        return None
    remember_table_directory(Path(name).parent)
    return Path(name)


def ask_for_tables(parent: QWidget, title: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, load_preferences().table_directory, _build_name_filter())
    if names:
        remember_table_directory(Path(names[0]).parent)
    return list(map(Path, names))


def _build_name_filter() -> str:
    patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
    return f"{tr('Tables')} ({patterns})"


def ask_for_password(parent: QWidget, error: PasswordRequiredError, on_submit: Callable[[str], object]) -> None:
    """Open a non-blocking dialog that shows `error`, and pass the typed password to `on_submit`."""
    field = line_edit(tr("Password"))
    field.setEchoMode(QLineEdit.EchoMode.Password)
    parts = (label(str(error)), field, label(tr("It is used only to read this file, and is not saved."), "muted"))
    dialog = Dialog(parent, tr("Enter the password"), *parts, accept=tr("Open"), action=lambda: None)
    # `accepted` is emitted after the dialog has closed, so `on_submit` may open another one.
    dialog.accepted.connect(lambda: attempt(parent, lambda: on_submit(field.text())))
    dialog.open()
    field.setFocus()


def start_reading[Result](
    parent: QWidget,
    desk: Desk,
    read: Callable[[Desk, Progress, str | None], Result],
    on_result: Callable[[Result], object],
    password: str | None = None,
) -> None:
    """Run `read` as a job. While it raises PasswordRequiredError, ask for a password and run it again with that."""

    def try_password(own_desk: Desk, progress: Progress) -> Result | PasswordRequiredError:
        try:
            return read(own_desk, progress, password)
        except PasswordRequiredError as error:
            return error

    def handle_result(result: Result | PasswordRequiredError) -> None:
        if isinstance(result, PasswordRequiredError):
            ask_for_password(parent, result, partial(start_reading, parent, desk, read, on_result))
        else:
            on_result(result)

    Job(parent, desk, tr("Reading the file…"), try_password, handle_result).start()


def set_sheet_choices(box: QComboBox, table: Table) -> None:
    """Offer the sheets of `table` in `box`, which is hidden unless there are several. The empty key means all."""
    sheets = {name: tr("Sheet: {name}", name=name) for name in table.sheets}
    set_choices(box, {"": tr("All matching sheets"), **sheets}, table.sheet or "")
    box.setVisible(len(table.sheets) > 1)


def date_order_choice() -> QComboBox:
    orders = {"ymd": tr("Year, month, day"), "dmy": tr("Day, month, year"), "mdy": tr("Month, day, year")}
    return choice(tr("Date order"), {"": tr("Dates: automatic"), **orders})


def decimal_mark_choice() -> QComboBox:
    return choice(tr("Decimal mark"), {"": tr("Amounts: automatic"), ".": "1,250.50", ",": "1.250,50"})
