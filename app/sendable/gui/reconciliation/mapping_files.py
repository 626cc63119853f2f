"""Saving the files' mappings as TOML and loading them, through file dialogs."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from sendable.language.translate import tr
from sendable.reconciliation.input_files import InputFile, save_mappings
from sendable.reconciliation.mapping import SavedMapping, read_mapping_file, validate_saved_headers
from sendable.workflows.preferences import load_preferences


def ask_to_save_mappings(parent: QWidget, files: Sequence[InputFile]) -> Path | None:
    """Return the path that was written, or None if the user cancels."""
    default_path = Path(load_preferences().table_directory) / "mapping.toml"
    name, _ = QFileDialog.getSaveFileName(parent, tr("Save the mapping…"), str(default_path), "*.toml")
    if not name:
        return None
    save_mappings(Path(name), files)
    return Path(name)


def ask_to_load_mappings(parent: QWidget, files: Sequence[InputFile]) -> list[InputFile] | None:
    """Return `files` overridden by the chosen mapping file, or None if the user cancels."""
    name, _ = QFileDialog.getOpenFileName(parent, tr("Load a mapping…"), load_preferences().table_directory, "*.toml")
    if not name:
        return None
    mappings = read_mapping_file(Path(name))
    for side, saved in mappings.items():
        if tables := [file.table for file in files if file.side == side]:
            validate_saved_headers(tables, saved)
    return [file.override_mapping(mappings.get(file.side, SavedMapping())) for file in files]
