"""The main window: it holds the desk, and puts one screen at a time beside the sidebar."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from msgspec import structs
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedLayout, QWidget

from sendable.domain.errors import SendableError
from sendable.domain.records import PACKET_SUFFIX
from sendable.files.sealing import is_sealed
from sendable.gui.access import Overflow, add_access_keys, fit_to_screen
from sendable.gui.acting import Action, act, bind
from sendable.gui.ahead_bar import AheadBar
from sendable.gui.appearance import apply_preferences
from sendable.gui.dialogs import Dialog, confirm
from sendable.gui.jobs import stop_jobs
from sendable.gui.one_window import claim
from sendable.gui.review.screen import ReviewScreen
from sendable.gui.screens import make_screen
from sendable.gui.sidebar import Sidebar
from sendable.gui.welcome import WelcomeScreen
from sendable.gui.widgets import Screen, column, label, row
from sendable.language.translate import Lang, current_language, tr
from sendable.workflows import browsing, sample, team
from sendable.workflows.desk import Desk, login_name, tidy_name
from sendable.workflows.launch import Launch
from sendable.workflows.preferences import Preferences, default_workspace, load_preferences, save_preferences
from sendable.workflows.upkeep import backing_up

if TYPE_CHECKING:
    from sendable.gui.arena.screen import CompareScreen
    from sendable.gui.bring_in import BringInScreen
    from sendable.gui.reconciliation.screen import ReconciliationScreen
    from sendable.gui.settings.screen import SettingsScreen
    from sendable.gui.team.screen import TeamScreen


class MainWindow(QMainWindow):
    def __init__(self, launch: Launch) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.desk = Desk(launch.workspace, launch.name or login_name(), create=True)
        self._own_workspace = default_workspace() if sample.is_sample(self.desk) else launch.workspace
        self._screens: dict[str, Screen] = {}
        self._may_close = False
        self.current = ""
        fit_to_screen(self)
        self._lay_out("review" if launch.name and browsing.counts(self.desk) else "welcome")

    @property
    def page(self) -> Screen:
        return self._screens[self.current]

    def go_to(self, name: str) -> None:
        if name == "model_setup":
            self.go_to("settings")
            cast("SettingsScreen", self.page).show_models()
            return
        try:
            if self.current:
                self.page.leave()
            if name not in self._screens:
                self._screens[name] = self._make(name)
                self._stack.addWidget(self._screens[name])
            self.current = name
        finally:
            self.sidebar.mark(self.current)
        self.sidebar.setVisible(name != "welcome")
        self.ahead.set_watching(name != "welcome")
        self._stack.setCurrentWidget(self.page)
        self.page.enter()

    def show_problem(self, problem: SendableError) -> None:
        Dialog(self, "Sendable", label(str(problem))).open()

    def _make(self, name: str) -> Screen:
        if name == "welcome":
            return WelcomeScreen(self.desk, self._begin, self._leave_sample, self._prefer_language)
        return make_screen(name, self.desk, self)

    def _lay_out(self, screen: str) -> None:
        """Build everything afresh, so that nothing of another person, workspace or language is left in a widget."""
        self._stop_drafting()
        self._screens, self.current = {}, ""
        self.sidebar = Sidebar(self.desk, self.go_to, self._change_person, self._leave_sample)
        self._stack = QStackedLayout()
        central = QWidget()
        self.ahead = AheadBar(self.desk)
        row(self.sidebar, column(self._stack, self.ahead, spacing=0), on=central, spacing=0)
        bind(central, "Ctrl+O", self._choose_file, about=tr("Bring in a file"))
        bind(central, "Ctrl+Q", self.close, about=tr("Quit"))
        add_access_keys(central, self.prefer)
        self.setCentralWidget(Overflow(central))
        place = tr("Sample") if sample.is_sample(self.desk) else self.desk.workspace.path.stem
        self.setWindowTitle(f"Sendable · {place}")
        self.go_to(screen)

    def _after_saving(self, action: Action) -> None:
        """Run an action that throws the screens away, asking first if that would lose edits."""
        self.page.leave()
        if any(screen.has_unsaved_edits() for screen in self._screens.values()):
            about = tr("Your changes to the policy are not saved.")
            confirm(self, tr("Discard the changes?"), about, tr("Discard"), action)
        else:
            action()

    def _begin(self, name: str, where: str) -> None:
        self.desk.name = tidy_name(name)
        if where == "sample":
            own = self.desk.workspace.path
            self._switch(sample.sample_workspace(), fill=True)
            self._own_workspace = own
        team.sit_down(self.desk, name)
        self._lay_out("review" if where == "sample" else where)
        if where == "team":
            cast("TeamScreen", self.page).open_button.click()

    def _change_person(self) -> None:
        self._after_saving(lambda: self._lay_out("welcome"))

    def _leave_sample(self) -> None:
        self.open_workspace(self._own_workspace)

    def open_workspace(self, path: Path) -> None:
        def open_it() -> None:
            self._switch(path)
            self._lay_out("welcome")

        self._after_saving(open_it)

    def _switch(self, path: Path, *, fill: bool = False) -> None:
        desk = Desk(path, self.desk.name, create=True)
        if fill:
            sample.fill_sample(desk)
        try:
            claim(path)
        except SendableError:
            desk.workspace.close()
            raise
        self._put_away()
        self.desk = desk

    def _stop_drafting(self) -> None:
        for bar in self.findChildren(AheadBar):
            bar.shut_down()

    def _put_away(self) -> None:
        self._stop_drafting()
        stop_jobs(self)
        # Its timers and paint events would read the closed file.
        if central := self.takeCentralWidget():
            central.deleteLater()
        try:
            if not sample.is_sample(self.desk):
                backing_up.back_up_if_changed(self.desk)
        except SendableError as problem:
            Dialog(self, tr("The backup failed"), label(str(problem))).exec()
        self.desk.workspace.close()

    def _prefer_language(self, lang: Lang) -> None:
        typed = cast(WelcomeScreen, self.page).name.currentText()
        self.prefer(structs.replace(load_preferences(), language=lang))
        cast(WelcomeScreen, self.page).offer_name(typed)

    def prefer(self, preferences: Preferences) -> None:
        def apply() -> None:
            before = load_preferences()
            resized = preferences.text_size != before.text_size
            chosen = preferences.language != before.language or (self.current == "welcome" and not resized)
            save_preferences(preferences)
            apply_preferences(preferences, None if chosen else current_language())
            self._lay_out(self.current)
            if resized:
                fit_to_screen(self)

        self._after_saving(apply)

    def workspace_changed(self) -> None:
        self.sidebar.refresh()
        for name in [name for name, it in self._screens.items() if it is not self.page and not it.has_unsaved_edits()]:
            self._screens.pop(name).deleteLater()

    def open_case(self, case_id: str) -> None:
        self.go_to("review")
        cast(ReviewScreen, self.page).show_case(case_id)

    def vote_on(self, case_id: str) -> None:
        self.go_to("compare")
        cast("CompareScreen", self.page).vote_on(case_id)

    def show_arrivals(self, summary: str) -> None:
        self.go_to("review")
        cast(ReviewScreen, self.page).show_waiting()
        self.page.note.say(summary, "good")

    def reconcile(self, paths: list[Path]) -> None:
        self.go_to("reconcile")
        cast("ReconciliationScreen", self.page).open_files(paths)

    def _bring_in_screen(self) -> BringInScreen:
        self.go_to("bring_in")
        return cast("BringInScreen", self.page)

    def _choose_file(self) -> None:
        if self.current != "welcome":
            self._bring_in_screen().choose_file()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        event.setAccepted(bool(urls) and all(url.isLocalFile() for url in urls))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls()]

        def open_file() -> None:
            if isinstance(welcome := self.page, WelcomeScreen):
                self._begin(welcome.name.currentText(), "bring_in")
            if _is_packet(paths[0]):
                self.go_to("team")
                cast("TeamScreen", self.page).open_files(paths)
            elif len(paths) > 1 or self.current == "reconcile":
                self.reconcile(paths)
            else:
                self._bring_in_screen().open_file(paths[0])

        act(self, open_file)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.current:
            return
        if not self._may_close:
            QGuiApplication.inputMethod().commit()
            try:
                self.page.leave()
                unsaved = any(screen.has_unsaved_edits() for screen in self._screens.values())
                reason = tr("Your changes to the policy are not saved.") if unsaved else ""
            except SendableError as problem:
                reason = str(problem)
            if reason:
                event.ignore()
                confirm(self, tr("Quit without saving?"), reason, tr("Quit"), self._close_anyway)
                return
        self.hide()
        self.current = ""
        self._put_away()

    def _close_anyway(self) -> None:
        self._may_close = True
        act(self, self.close)


def _is_packet(path: Path) -> bool:
    # The command line writes a packet under any name.
    return path.suffix.lower() == PACKET_SUFFIX or is_sealed(path)
