"""What the command line asks of the window."""

from pathlib import Path
from typing import NamedTuple

from sendable.language.translate import Lang


class Launch(NamedTuple):
    workspace: Path
    name: str | None = None
    """Who is reviewing. With None, the window asks."""
    language: Lang | None = None
    snapshot: Path | None = None
