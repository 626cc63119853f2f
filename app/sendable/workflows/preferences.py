"""This computer user's own choices, and their data folder."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

import msgspec
from msgspec import Struct

from sendable.domain.errors import SendableError
from sendable.files.replacing import replacing
from sendable.language.translate import Lang

Scheme = Literal["light", "dark"]
# In percent.
TextSize = Literal[90, 100, 115, 130, 150, 175, 200]
TEXT_SIZES: tuple[TextSize, ...] = get_args(TextSize)


class Preferences(Struct, frozen=True):
    """None follows the system."""

    language: Lang | None = None
    scheme: Scheme | None = None
    text_size: TextSize = 100
    table_directory: str = ""
    """Where the file dialogs for tables start."""


def data_folder() -> Path:
    if chosen := os.environ.get("SENDABLE_HOME"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("Sendable", appauthor=False)


def default_workspace() -> Path:
    return data_folder() / "workspace.sendable"


def load_preferences() -> Preferences:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((data_folder() / "preferences.json").read_bytes(), type=Preferences)
    return Preferences()


def save_preferences(preferences: Preferences) -> None:
    data_folder().mkdir(parents=True, exist_ok=True)
    with replacing(data_folder() / "preferences.json") as file:
        file.write_bytes(msgspec.json.encode(preferences))


def remember_table_directory(directory: Path) -> None:
    # A preference that can't be saved must not keep the chosen file from opening.
    with suppress(OSError, SendableError):
        save_preferences(msgspec.structs.replace(load_preferences(), table_directory=str(directory)))
