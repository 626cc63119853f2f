"""The columns of a file of cases, with how their values were read and with any draft hidden."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView

from sendable.domain.policy import Policy
from sendable.files.cases import CaseRow
from sendable.files.columns import OTHER_FACT, meanings
from sendable.files.table import Table, excerpt
from sendable.gui.column_grid import IN_FILE, SAMPLES, ColumnGrid
from sendable.language.translate import LANGUAGE_NAMES, tr

_READ_AS = IN_FILE + 1


class ColumnPreview(ColumnGrid):
    corrected = Signal()

    def __init__(self) -> None:
        super().__init__(170, 190, tr("Read as"))
        self.grid.horizontalHeader().setSectionResizeMode(IN_FILE, QHeaderView.ResizeMode.Stretch)
        self._headers: list[str] = []
        self._secret: set[int] = set()
        self._words: dict[str, dict[str, str]] = {}
        self.chosen.connect(self._meaning_chosen)

    def show_table(self, file: Table, columns: list[str], policy: Policy) -> None:
        self._headers = file.headers
        self._words = {
            "cause": {name: str(cause.label) for name, cause in policy.causes.items()},
            "lang": {str(code): name for code, name in LANGUAGE_NAMES.items()},
        }
        self._secret = {at for at, meaning in enumerate(columns) if meaning == "draft"}
        self.fill(file, columns, meanings(policy))
        self._hide_drafts()

    def show_understood(self, cases: Sequence[CaseRow]) -> None:
        for at, meaning in enumerate(self.meanings()):
            name = meaning if meaning != OTHER_FACT else self._headers[at]
            values = ({**case.values, "id": case.key, "source": case.source}.get(name, "") for case in cases[:SAMPLES])
            self.set_cell(
                at, _READ_AS, [self._words.get(meaning, {}).get(value) or excerpt(value) for value in values if value]
            )
        self._hide_drafts()

    def _meaning_chosen(self) -> None:
        self._secret |= {at for at, meaning in enumerate(self.meanings()) if meaning == "draft"}
        self.show_understood([])
        self.corrected.emit()

    def _hide_drafts(self) -> None:
        """A column that has ever been taken for drafts stays hidden, and so does the model's name."""
        for at, meaning in enumerate(self.meanings()):
            if at in self._secret or meaning == "model":
                self.set_cell(at, IN_FILE, [tr("Hidden until the review")])
                self.set_cell(at, _READ_AS, [])
