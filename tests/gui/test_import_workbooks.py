from PySide6.QtWidgets import QFileDialog, QLineEdit

from sendable.gui.reading_choices import ask_for_table, ask_for_tables
from workbooks import encrypt_xlsx, write_xlsx

HEADER = ["id", "cause", "fee"]


def test_a_password_is_asked_for_once_and_warnings_are_shown(cli, launch, pick_file, tmp_path):
    sheets = {"first": [HEADER, ["a", "fee", 1]], "second": [HEADER, ["b", "fee", 1]]}
    pick_file(encrypt_xlsx(write_xlsx(tmp_path / "a.xlsx", hidden_rows=[2], **sheets), "1234"))
    app = launch()
    app.window.go_to("bring_in")
    app.click("Choose a file")
    assert "protected by a password" in app.visible_text()
    assert app.dialog.findChild(QLineEdit).echoMode() == QLineEdit.EchoMode.Password
    app.answer("wrong")
    assert "is wrong" in app.visible_text()
    app.answer("1234")
    assert app.dialog is None
    assert "2 new cases" in app.visible_text()
    assert "sheet “second”: hidden rows" in app.visible_text()
    app.choose(app.page.sheet, "first")
    assert "1 new case" in app.visible_text()
    app.choose(app.page.sheet, "")
    assert "2 new cases" in app.visible_text()


def test_file_dialogs_start_in_the_last_directory(tmp_path, monkeypatch):
    start_directories = []

    def mock_dialog(name, result):
        monkeypatch.setattr(QFileDialog, name, lambda *args: start_directories.append(args[2]) or (result, ""))

    paths = [tmp_path / "many" / name for name in ("a.csv", "b.csv")]
    mock_dialog("getOpenFileNames", list(map(str, paths)))
    mock_dialog("getOpenFileName", str(tmp_path / "a.csv"))
    assert ask_for_tables(None, "") == paths
    assert ask_for_table(None, "") == tmp_path / "a.csv"
    ask_for_tables(None, "")
    assert start_directories == ["", str(tmp_path / "many"), str(tmp_path)]
