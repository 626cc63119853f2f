import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from driver import Driver
from sendable.gui.app import prepare
from sendable.gui.appearance import apply_preferences
from sendable.gui.review import pace
from sendable.gui.window import MainWindow
from sendable.workflows.launch import Launch
from sendable.workflows.preferences import load_preferences


@pytest.fixture(scope="session")
def prepared(qapp):
    prepare(qapp)


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now

    def wait(self, seconds=5):
        self.now += seconds


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """The time that the steps see. It stands still until a test moves it."""
    monkeypatch.setattr(pace, "monotonic", made := Clock())
    return made


@pytest.fixture
def launch(prepared, qtbot, workspace):
    windows = []

    def open_window(who="lead", language=None):
        apply_preferences(load_preferences(), language)
        windows.append(MainWindow(Launch(workspace, who)))
        return Driver(windows[-1])

    yield open_window
    QApplication.clipboard().clear()
    for window in windows:
        window._may_close = True
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def pick_file(monkeypatch):
    """Answer the next file dialog with a path."""

    def pick(path):
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))

    return pick
