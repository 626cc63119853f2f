"""The reconciling screen's content: a new run, the open items, the saved runs, and how often the causes stood."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from sendable.gui.jobs import Loader
from sendable.gui.reconciliation.items_page import ItemsPage
from sendable.gui.reconciliation.new_run_page import NewRunPage
from sendable.gui.reconciliation.rules_dialog import edit_rules
from sendable.gui.reconciliation.runs_page import RunsPage
from sendable.gui.tabbed import TabbedScreen
from sendable.gui.widgets import button, label, tooltip
from sendable.language.translate import tr
from sendable.reconciliation import formatting, open_items, repository
from sendable.workflows.desk import Desk


class _Overview(NamedTuple):
    open_count: int
    agreement_text: str
    sources: list[str]


class ReconciliationTabs(TabbedScreen):
    def __init__(self, desk: Desk, go_to_review: Callable[[str], None]) -> None:
        self.new_run = NewRunPage(desk, go_to_review, lambda: self._load_overview())
        self.items = ItemsPage(desk, lambda: self._on_journal_changed())
        self.runs = RunsPage(desk, lambda: self._on_journal_changed())
        self._agreement = label(role="muted", wrap=False)
        self._agreement.setToolTip(
            tooltip(tr("Reviewers see the cause before they judge it, so this is not its accuracy."))
        )
        rules_button = button(tr("Due dates and fees…"), lambda: edit_rules(self, desk, self.new_run.on_rules_saved))
        pages = {tr("The day's files"): self.new_run, tr("Open items"): self.items, tr("Saved runs"): self.runs}
        super().__init__(tr("Reconcile"), pages, self._agreement, rules_button)
        self._loader = Loader(self, desk, self._show_overview)

    def enter(self) -> None:
        self._load_overview()
        super().enter()

    def open_files(self, paths: Sequence[Path]) -> None:
        self.go_to(self.new_run)
        self.new_run.open_files(paths)

    def _on_journal_changed(self) -> None:
        self.new_run.invalidate()
        self._load_overview()

    def _load_overview(self) -> None:
        self._loader.load(_read_overview)

    def _show_overview(self, overview: _Overview) -> None:
        self.tabs.setTabText(self.tabs.indexOf(self.items), tr("Open items  {n:,}", n=overview.open_count))
        self._agreement.setText(overview.agreement_text)
        self.new_run.set_known_sources(overview.sources)


def _read_overview(desk: Desk) -> _Overview:
    agreement = open_items.compute_agreement(desk)
    return _Overview(
        open_items.count_open_items(desk),
        formatting.format_agreement(agreement) if agreement else "",
        sorted(filter(None, repository.list_sources(desk.workspace))),
    )
