"""Editing the policy, and saving it as a new version once its effect is known."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog, QTabWidget

from sendable.domain.errors import SendableError
from sendable.domain.policy import Policy
from sendable.files.policy_folder import default_policy, read_policy, write_policy
from sendable.gui.acting import attempt
from sendable.gui.dialogs import Dialog, confirm
from sendable.gui.jobs import Job
from sendable.gui.settings.policy_sections import Examples, Glossary, Guideline, HouseFacts, Phrases
from sendable.gui.settings.policy_trial import PolicyTrial
from sendable.gui.widgets import Screen, button, card, choice, column, label, main_button, named, row
from sendable.language.translate import tr
from sendable.workflows import policy_editing
from sendable.workflows.desk import Desk
from sendable.workflows.policy_editing import Flips


class PolicyPage(Screen):
    def __init__(self, desk: Desk, policy_changed: Callable[[], None]) -> None:
        super().__init__()
        self._desk, self._policy_changed = desk, policy_changed
        self._base = desk.policy
        self.house, self.glossary, self.phrases = HouseFacts(), Glossary(), Phrases()
        self.examples, self.guideline = Examples(), Guideline()
        self._sections = {
            tr("House facts"): self.house,
            tr("Glossary"): self.glossary,
            tr("Phrases"): self.phrases,
            tr("Examples"): self.examples,
            tr("Length and guideline"): self.guideline,
        }
        self.tabs = named(QTabWidget(), tr("Policy"))
        self._settle = QTimer(self, singleShot=True, interval=250)
        self._settle.timeout.connect(self._edits_settled)
        for title, section in self._sections.items():
            self.tabs.addTab(section, title)
            if layout := section.layout():
                layout.setContentsMargins(0, 10, 0, 0)
            section.edited.connect(self._settle.start)
        self.trial = PolicyTrial(desk)
        self._version = label(role="muted", wrap=False)
        self.save_button = main_button(tr("Save as a new version…"), self._count_flips)
        buttons = row(
            self._version,
            button(tr("Versions…"), self._ask_for_version, role="link"),
            button(tr("Load a folder…"), self._load_folder, role="link"),
            button(tr("Copy to a folder…"), self._write_folder, role="link"),
            None,
            self.save_button,
        )
        body = row(card(self.tabs, margin=14), self.trial, spacing=12)
        column(body, self.note, buttons, on=self, spacing=10).setContentsMargins(0, 12, 0, 0)
        self._edit(desk.policy)

    def enter(self) -> None:
        self.trial.offer_cases()
        self._edits_settled()

    def has_unsaved_edits(self) -> bool:
        try:
            return self._desk.person.is_lead and self._candidate() != self._desk.policy
        except SendableError:
            return True

    def _edit(self, policy: Policy) -> None:
        self._base = policy
        for section in self._sections.values():
            section.show_policy(policy)
        self._edits_settled()

    def _candidate(self) -> Policy:
        policy = self._base
        for section in self._sections.values():
            policy = section.applied_to(policy)
        return policy

    def _edits_settled(self) -> None:
        self._settle.stop()
        saved = self._desk.policy
        self._version.setText(tr("{name}, version {version}", name=saved.name, version=saved.version[:6]))
        self.save_button.setEnabled(self._desk.person.is_lead)
        attempt(self, self._try_candidate)

    def _try_candidate(self) -> None:
        candidate = self._candidate()
        policy_editing.require_sound(candidate)
        self.trial.use(candidate)
        if not self._desk.person.is_lead:
            self.note.say(tr("Only a lead can save changes to the policy."))
        else:
            self.note.say("" if candidate == self._desk.policy else tr("These changes are not saved yet."), "warn")

    def _count_flips(self) -> None:
        # Taking the focus ends the edit of a table's cell.
        self.save_button.setFocus()
        candidate = self._candidate()
        if candidate == self._desk.policy:
            self.note.say(tr("Nothing has changed."))
            return

        def save() -> None:
            policy_editing.adopt(self._desk, candidate)
            self._edit(candidate)
            self.note.say(tr("Saved. Finished reviews keep the version that they were made with."), "good")
            self._policy_changed()

        def ask(flips: Flips) -> None:
            confirm(self, tr("Save this version?"), "\n".join(flips.sentences()), tr("Save"), save, risky=False)

        Job(
            self,
            self._desk,
            tr("Checking past drafts…"),
            lambda desk, progress: policy_editing.flips(desk, candidate, progress),
            ask,
        ).start()

    def _ask_for_version(self) -> None:
        options = {
            it.version: f"{datetime.fromisoformat(it.at).astimezone():%Y-%m-%d %H:%M} · {it.by} · {it.version[:6]}"
            for it in reversed(policy_editing.history(self._desk))
        }
        box = choice(tr("Version"), dict(reversed(options.items())) | {"": tr("The built-in payments policy")})

        def load() -> None:
            version = box.currentData()
            self._edit(policy_editing.saved_version(self._desk, version) if version else default_policy())

        about = label(tr("It takes the place of your unsaved edits. Nothing changes for reviewers until you save."))
        Dialog(self, tr("Load a version"), about, box, accept=tr("Load"), action=load).open()

    def _load_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, tr("Policy")):
            self._edit(read_policy(Path(name)))

    def _write_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, tr("Policy")):
            write_policy(self._candidate(), Path(name))
            self.note.say(tr("Copied to {folder}", folder=name), "good")
