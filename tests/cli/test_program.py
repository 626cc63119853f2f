import json
import os
import subprocess
import sys
from pathlib import Path

import typer.main

from cases import ANSWER, DRAFT, A, case, write_jsonl
from sendable.cli.app import app

ROOT = Path(__file__).parents[2]


def sendable(*arguments, text="", **environment):
    command = [sys.executable, "-m", "sendable", *map(str, arguments)]
    return subprocess.run(command, input=text.encode(), capture_output=True, env=os.environ | environment, timeout=60)


def test_korean_survives_an_ascii_locale(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert sendable("import", write_jsonl(tmp_path / "cases.jsonl", [case()]), **ascii_only).returncode == 0
    assert json.loads(sendable("--json", "review", "blind", A, text=ANSWER, **ascii_only).stdout)["draft"] == DRAFT


def test_messages_follow_the_systems_language():
    done = sendable("review", "show", A, LANG="ko_KR.UTF-8")
    assert (done.returncode, "작업 공간이 없습니다" in done.stderr.decode()) == (2, True)


def test_the_demo_saves_a_snapshot_and_leaves_real_work_alone(tmp_path):
    assert sendable("--snapshot", tmp_path / "demo.png", "demo").returncode == 0
    assert (tmp_path / "demo.png").read_bytes().startswith(b"\x89PNG")
    assert [file.name for file in (tmp_path / "home").iterdir()] == ["sample.sendable"]
    assert len(sendable("-w", tmp_path / "home" / "sample.sendable", "queue").stdout.splitlines()) == 35


def test_the_demo_refuses_a_workspace_with_real_cases(cli):
    cli.bring(case())
    assert cli("demo", as_json=False).status == 3


def test_every_command_and_option_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    pending = [("", typer.main.get_command(app))]
    while pending:
        name, command = pending.pop()
        assert command.help, name
        inner = command.list_commands(None) if hasattr(command, "commands") else []
        assert inner or f"`{name}" in manual
        assert [it.opts for it in command.params if it.opts[0].startswith("-") and it.opts[0] not in manual] == []
        pending += [(f"{name} {child}".strip(), command.get_command(None, child)) for child in inner]
