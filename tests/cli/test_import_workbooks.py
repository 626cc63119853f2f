import io
import sys
from pathlib import Path

import pytest
import typer

from sendable.cli.reading import retry_with_password
from sendable.domain.errors import PasswordRequiredError
from workbooks import encrypt_xlsx, write_xlsx

HEADER = ["주문번호", "결제일", "수수료"]


def test_every_sheet_is_imported_and_warnings_go_to_stderr(cli, tmp_path):
    first = [HEADER, ["A-1", "26.03.12", 1], ["일계", None, 1], ["※ 부가세 포함"]]
    second = [HEADER, ["A-2", "26.03.13", 1], ["A-3", "26.03.13", 1]]
    result = cli("import", write_xlsx(tmp_path / "a.xlsx", hidden_rows=[2], first=first, second=second))
    assert result.data["added"] == 3
    assert "sheet “second”: hidden rows" in result.err
    assert "row 3 (first), 4 (first)" in result.err


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["A-2", None, "x"], "column “수수료”: “x”"),
        (["A-1", None, 2], "column “주문번호”: Row 2 (first) has the same id"),
    ],
)
def test_an_error_names_its_sheet(cli, tmp_path, row, message):
    path = write_xlsx(tmp_path / "a.xlsx", first=[HEADER, ["A-1", None, 1]], second=[HEADER, row])
    for command in (["import"], ["eval", "add", "set"]):
        result = cli(*command, path)
        assert (result.status, "a.xlsx, sheet “second”, row 2" in result.err) == (2, True)
    assert message in cli("import", path).err


def test_commands_take_a_password(cli, tmp_path, monkeypatch):
    rows = [["id", "fee", "draft", "edited"], ["a", 1, "Hello.", "Hello!"]]
    path = encrypt_xlsx(write_xlsx(tmp_path / "a.xlsx", data=rows), "s3cret-word")
    for command in (["import"], ["check"], ["eval", "add", "set"], ["stats", "distance"]):
        refused = cli(*command, path)
        assert (refused.status, "--password" in refused.err) == (2, True)
        assert cli(*command, path, "--password", "s3cret-word").rows
    monkeypatch.setenv("SENDABLE_FILE_PASSWORD", "s3cret-word")
    assert cli("import", path).data["unchanged"] == 1
    assert b"s3cret-word" not in cli.workspace.read_bytes()


def test_a_terminal_is_prompted_three_times(monkeypatch):
    def read(password):
        if password != "right":
            raise PasswordRequiredError("Wrong.", Path("a.xlsx"))
        return "table"

    terminal = io.StringIO()
    terminal.isatty = lambda: True
    answers = iter(["a", "right", "b", "c", "d", "right"])
    monkeypatch.setattr(sys, "stdin", terminal)
    monkeypatch.setattr(typer, "prompt", lambda _, hide_input, err: hide_input and next(answers))
    assert retry_with_password(read, None) == "table"
    with pytest.raises(PasswordRequiredError, match="--password"):
        retry_with_password(read, None)
