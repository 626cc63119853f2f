"""The only place that writes to the system's clipboard."""

from PySide6.QtCore import QCoreApplication, QMimeData, QObject, QTimer
from PySide6.QtGui import QGuiApplication

CLEAR_AFTER_MS = 60_000
# Requests that clipboard history and sync leave the entry alone. A clipboard tool may ignore them.
_OPT_OUTS = {
    "ExcludeClipboardContentFromMonitorProcessing": b"1",
    "CanIncludeInClipboardHistory": bytes(4),
    "CanUploadToCloudClipboard": bytes(4),
    "x-kde-passwordManagerHint": b"secret",
    "application/x-nspasteboard-concealed-type": b"1",
    "org.nspasteboard.ConcealedType": b"1",
}


def put(text: str, *, short_lived: bool = False) -> None:
    """Copy a text that has been logged. A short-lived one is cleared after a minute, or as the app quits."""
    data = QMimeData()
    data.setText(text)
    for name, value in _OPT_OUTS.items():
        data.setData(name, value)
    QGuiApplication.clipboard().setMimeData(data)
    if short_lived and (app := QCoreApplication.instance()):
        _Expiry(app, text)


class _Expiry(QObject):
    def __init__(self, app: QCoreApplication, text: str) -> None:
        super().__init__(app)
        self._text = text
        app.aboutToQuit.connect(self._clear)
        QTimer.singleShot(CLEAR_AFTER_MS, self, self._clear)

    def _clear(self) -> None:
        # Whatever the user has copied since is theirs.
        if QGuiApplication.clipboard().text() == self._text:
            QGuiApplication.clipboard().clear()
        self.deleteLater()
