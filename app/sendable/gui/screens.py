"""Making the sidebar's screens. All but the review are loaded when first wanted, to keep the start short."""

from pathlib import Path
from typing import Protocol

from sendable.gui.places import Places
from sendable.gui.review.screen import ReviewScreen
from sendable.gui.sidebar import Sidebar
from sendable.gui.widgets import Screen
from sendable.workflows.desk import Desk
from sendable.workflows.preferences import Preferences


class Host(Places, Protocol):
    sidebar: Sidebar

    def reconcile(self, paths: list[Path]) -> None: ...

    def show_arrivals(self, summary: str) -> None: ...

    def vote_on(self, case_id: str) -> None: ...

    def prefer(self, preferences: Preferences) -> None: ...


def make_screen(name: str, desk: Desk, host: Host) -> Screen:
    match name:
        case "review":
            return ReviewScreen(desk, host.go_to, host.vote_on)
        case "bring_in":
            from sendable.gui.bring_in import BringInScreen

            return BringInScreen(desk, host.show_arrivals, host.reconcile)
        case "reconcile":
            from sendable.gui.reconciliation.screen import ReconciliationScreen

            return ReconciliationScreen(desk, host.show_arrivals)
        case "export":
            from sendable.gui.export import ExportScreen

            return ExportScreen(desk)
        case "outside":
            from sendable.gui.outside_log import OutsideLogScreen

            return OutsideLogScreen(desk, host.sidebar.refresh)
        case "reports":
            from sendable.gui.reports.screen import ReportsScreen

            return ReportsScreen(desk, host)
        case "models":
            from sendable.gui.evals.screen import ModelsScreen

            return ModelsScreen(desk, host)
        case "judge":
            from sendable.gui.judge.screen import JudgeScreen

            return JudgeScreen(desk, host)
        case "compare":
            from sendable.gui.arena.screen import CompareScreen

            return CompareScreen(desk, host)
        case "team":
            from sendable.gui.team.screen import TeamScreen

            return TeamScreen(desk, host)
        case _:
            from sendable.gui.settings.screen import SettingsScreen

            return SettingsScreen(desk, host.prefer, host)
