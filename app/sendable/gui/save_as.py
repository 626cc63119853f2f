"""Asking where to save an export."""

from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from sendable.domain.errors import BadInputError
from sendable.files.write_table import FORMATS
from sendable.language.translate import tr

_last_folder: Path | None = None


def ask_where_to_save(parent: QWidget, stem: str, suffix: str) -> Path | None:
    global _last_folder
    folder = _last_folder or Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    offered = (folder if folder.is_dir() else Path.home()) / f"{stem} {datetime.now():%Y-%m-%d %H%M%S}{suffix}"
    name, _ = QFileDialog.getSaveFileName(parent, tr("Export"), str(offered), f"*{suffix}")
    if not name:
        return None
    path = Path(name)
    _last_folder = path.parent
    if path.suffix.lower() in FORMATS:
        return path
    path = path.with_name(path.name + suffix)
    # The dialog didn't ask about replacing this one.
    if path.exists():
        raise BadInputError(tr("{file} already exists. Choose it to replace it, or choose a new name.", file=path))
    return path
