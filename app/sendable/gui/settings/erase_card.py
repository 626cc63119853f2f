"""Finding a customer's cases, or the old ones, and erasing them."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from sendable.domain.errors import BadInputError
from sendable.domain.progress import Progress
from sendable.gui.acting import act
from sendable.gui.dialogs import confirm
from sendable.gui.jobs import Job
from sendable.gui.widgets import Note, button, choice, column, label, line_edit, named, row
from sendable.language.translate import tr
from sendable.workflows.desk import Desk
from sendable.workflows.upkeep import erasing
from sendable.workflows.upkeep.erasing import Erased, Match

_MOST_LISTED = 1000


class EraseCard(QFrame):
    def __init__(self, desk: Desk, note: Note, changed: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("card")
        self._desk, self._note, self._changed = desk, note, changed
        self._matches: list[Match] = []
        self.what = choice(tr("What to erase"), {"customer": tr("One customer"), "before": tr("Cases before a day")})
        self.what.setSizeAdjustPolicy(self.what.SizeAdjustPolicy.AdjustToContents)
        self.value = line_edit(tr("Customer or day"))
        self.list = named(QListWidget(), tr("Cases to erase"))
        self._found = label(role="muted")
        self._find_button = button(tr("Find"), self._find)
        self.erase_button = button(tr("Erase…"), self._ask)
        self._finish_button = button(tr("Finish the last erasure"), lambda: self._erase([]))
        about = tr(
            "Texts, personal values and order numbers go, here and in the backups. Amounts, dates and rates stay."
        )
        column(
            label(tr("Erasing"), "heading"),
            label(about),
            row(self.what, self.value, self._find_button),
            self._found,
            self.list,
            None,
            row(self._finish_button, None, self.erase_button),
            on=self,
            margin=18,
            spacing=10,
        ).setStretch(4, 100)
        self.what.activated.connect(self.reset)
        self.value.textEdited.connect(lambda: self._show([], ""))
        self.value.returnPressed.connect(lambda: act(self, self._find))

    def reset(self) -> None:
        is_lead, by_day = self._desk.person.is_lead, self.what.currentData() == "before"
        self.value.clear()
        self.value.setPlaceholderText("2026-01-01" if by_day else tr("Name, phone, e-mail or order"))
        for control in (self.what, self.value, self._find_button):
            control.setEnabled(is_lead)
        self._finish_button.setVisible(is_lead and erasing.is_unfinished(self._desk))
        self._show(
            [],
            tr("Find the cases first. Nothing is erased until you confirm.")
            if is_lead
            else tr("Only a lead can erase."),
        )

    def _find(self) -> None:
        text, by_day = self.value.text(), self.what.currentData() == "before"

        def find(desk: Desk, _: Progress) -> list[Match]:
            from sendable.reconciliation.input_parsing import parse_date

            if not by_day:
                return erasing.of_customer(desk, [text])
            if day := parse_date(text):
                return erasing.before(desk, day)
            raise BadInputError(tr("Give a day, such as 2026-01-01."))

        def found(matches: list[Match]) -> None:
            about = tr("Cases found: {n:,}. Untick any that should stay.", n=len(matches))
            if len(matches) > _MOST_LISTED:
                about += " " + tr("Only the first {n:,} are listed.", n=_MOST_LISTED)
            self._show(matches, about if matches else tr("No case matches."))

        self._note.say()
        Job(self, self._desk, tr("Searching…"), find, found).start()

    def _show(self, matches: list[Match], about: str) -> None:
        self._matches = matches
        self._found.setText(about)
        self.list.clear()
        for it in matches[:_MOST_LISTED]:
            remark = tr("(mentions the customer)") if it.only_mentioned else ""
            item = QListWidgetItem("    ".join(filter(None, (it.key, it.source, remark, it.customer))), self.list)
            item.setCheckState(Qt.CheckState.Unchecked if it.only_mentioned else Qt.CheckState.Checked)
        self.list.setVisible(bool(matches))
        self.erase_button.setEnabled(bool(matches))

    def _ask(self) -> None:
        chosen = [
            it
            for at, it in enumerate(self._matches)
            if (
                self.list.item(at).checkState() == Qt.CheckState.Checked if at < _MOST_LISTED else not it.only_mentioned
            )
        ]
        if not chosen:
            raise BadInputError(tr("Tick the cases to erase."))
        confirm(self, tr("Erase for good?"), erasing.warning(chosen), tr("Erase"), lambda: self._erase(chosen))

    def _erase(self, chosen: list[Match]) -> None:
        def done(erased: Erased) -> None:
            self._changed()
            self.reset()
            self._note.say(erasing.summary(erased), "warn" if erased.unreached else "good")
            if not chosen and (missing := [str(it) for it in erased.unreached if not it.exists()]):
                confirm(self, tr("Are these folders gone for good?"), "\n".join(missing), tr("Forget them"), forget)

        def forget() -> None:
            erasing.forget_missing_folders(self._desk)
            self._erase([])

        Job(
            self, self._desk, tr("Erasing…"), lambda desk, progress: erasing.erase(desk, chosen, progress), done
        ).start()
