"""The input files of the next run: reading, listing, removing and remapping them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from sendable.domain.errors import BadInputError, PasswordRequiredError
from sendable.domain.progress import Progress
from sendable.files.big_table import BigTable
from sendable.gui.jobs import Job
from sendable.gui.reading_choices import ask_for_tables, start_reading
from sendable.gui.theme import px
from sendable.gui.widgets import button, column, named, row, tooltip
from sendable.language.translate import tr
from sendable.reconciliation import input_files
from sendable.reconciliation.formatting import get_file_side_labels
from sendable.reconciliation.input_files import InputFile
from sendable.reconciliation.input_parsing import parse_currency
from sendable.reconciliation.mapping import ColumnMapping
from sendable.reconciliation.schemas import Side
from sendable.workflows.desk import Desk


class FileList(QWidget):
    files_added = Signal()
    files_changed = Signal()
    """A file was removed, or is now read as the other side or from another sheet."""
    selection_changed = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.files: list[InputFile] = []
        self._passwords: dict[Path, str | None] = {}
        """Kept while a file is listed, so that choosing another of its sheets doesn't ask again."""
        self.view = named(QListWidget(), tr("Files"), role="files")
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.view.currentRowChanged.connect(self._on_selection_changed)
        self.add_button = button(tr("Add files…"), self.choose_files)
        self._switch_button = button("", self._switch_side)
        buttons = row(self.add_button, button(tr("Remove the file"), self._remove_selected), None)
        column(self.view, row(self._switch_button, None), buttons, on=self, spacing=6)
        self.setFixedWidth(px(300))

    @property
    def selected_index(self) -> int:
        return self.view.currentRow()

    def has_side(self, side: Side) -> bool:
        return any(file.side == side for file in self.files)

    def choose_files(self) -> None:
        if paths := ask_for_tables(self.window(), tr("Choose the order export and the gateways' files")):
            self.add_paths(paths)

    def add_paths(self, paths: Sequence[Path]) -> None:
        """Read all of `paths` or none. A path that is already listed is read again."""
        kept_files = [file for file in self.files if file.table.path not in paths]
        has_ledger = any(file.side == "ledger" for file in kept_files)
        # These outlive an attempt, so that each password is tried on the file that asked for it.
        contents: dict[Path, BigTable] = {}
        passwords: dict[Path, str | None] = {}

        def read_files(desk: Desk, on_progress: Progress, password: str | None) -> list[InputFile]:
            for index, path in enumerate([path for path in dict.fromkeys(paths) if path not in contents]):
                on_progress(len(contents), len(paths))
                try:
                    contents[path], passwords[path] = input_files.read_contents(path, None, password), password
                except PasswordRequiredError:
                    if index == 0 or password is None:
                        raise
                    # The password was typed for an earlier file, so this one must ask instead of calling it wrong.
                    contents[path] = input_files.read_contents(path)
            return input_files.assign_sides(desk, list(contents.values()), has_ledger=has_ledger)

        def add_files(new_files: list[InputFile]) -> None:
            self._passwords |= passwords
            self.set_files(sorted([*kept_files, *new_files], key=lambda file: file.side != "ledger"))
            self.files_added.emit()

        start_reading(self, self._desk, read_files, add_files)

    def set_files(self, files: Sequence[InputFile], selected_index: int = 0) -> None:
        self.files = list(files)
        self._passwords = {file.table.path: self._passwords.get(file.table.path) for file in files}
        with QSignalBlocker(self.view):
            self.view.clear()
            for file in files:
                layout_name = file.layout.label or tr("generic layout")
                item = QListWidgetItem(f"{file.name}\n{get_file_side_labels()[file.side]} · {layout_name}", self.view)
                item.setToolTip(tooltip(item.text()))
        self.select_file(min(selected_index, len(files) - 1))

    def select_file(self, index: int) -> None:
        """Select a file without emitting `selection_changed`."""
        with QSignalBlocker(self.view):
            self.view.setCurrentRow(index)
        self._update_switch_button()

    def set_mapping(self, index: int, mapping: ColumnMapping) -> None:
        """Set a file's mapping. Files with the same headers share what is remembered for them, so they follow."""
        edited = self.files[index]
        shared_fields = {name: getattr(mapping, name) for name in ("columns", "values", "amount_scope")}
        for other_index, file in enumerate(self.files):
            if (file.side, file.table.headers) == (edited.side, edited.table.headers):
                self.files[other_index] = replace(file, mapping=file.mapping.model_copy(update=shared_fields))
        self.files[index] = replace(edited, mapping=mapping)

    def validate_files(self) -> list[InputFile]:
        """Return the files with each typed currency parsed, or raise `BadInputError`."""
        validated_files = []
        for file in self.files:
            try:
                currency = parse_currency(file.mapping.currency or "")
            except BadInputError as error:
                raise BadInputError(f"{file.name}: {error}") from None
            validated_files.append(replace(file, mapping=file.mapping.model_copy(update={"currency": currency})))
        return validated_files

    def read_sheet(self, sheet: str | None) -> None:
        """Read the selected file again from `sheet`, or from every matching sheet if it is None."""
        file = self.files[self.selected_index]
        password = self._passwords[file.table.path]

        def read_file(desk: Desk, _: Progress) -> InputFile:
            contents = input_files.read_contents(file.table.path, sheet, password)
            if contents.top.headers == file.table.headers:
                return replace(file, contents=contents)
            return input_files.create_input_file(desk, file.side, contents)

        Job(self, self._desk, tr("Reading the file…"), read_file, self._replace_selected).start()

    def _switch_side(self) -> None:
        file = self.files[self.selected_index]
        side: Side = "settlement" if file.side == "ledger" else "ledger"
        self._replace_selected(input_files.create_input_file(self._desk, side, file.contents))

    def _remove_selected(self) -> None:
        self._replace_selected()

    def _replace_selected(self, *new_files: InputFile) -> None:
        index = self.selected_index
        self.set_files([*self.files[:index], *new_files, *self.files[index + 1 :]], index)
        self.files_changed.emit()

    def _on_selection_changed(self) -> None:
        self._update_switch_button()
        self.selection_changed.emit()

    def _update_switch_button(self) -> None:
        is_ledger = bool(self.files) and self.files[self.selected_index].side == "ledger"
        self._switch_button.setText(tr("Read as a gateway file") if is_ledger else tr("Read as an order export"))
