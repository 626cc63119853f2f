"""A workspace that a release saved opens whole in this one. The files in `formats/` are never made again."""

import gzip
import json
from pathlib import Path

import pytest

from cases import read_jsonl
from days import small_day
from sendable.store.workspace import FORMAT

SAVED = Path(__file__).parent / "formats"


@pytest.mark.parametrize("released", range(1, FORMAT + 1))
def test_a_released_format_opens_with_all_its_work(cli, workspace, tmp_path, released):
    workspace.write_bytes(gzip.decompress((SAVED / f"{released}.sendable.gz").read_bytes()))
    for then, now in zip(read_jsonl(SAVED / f"{released}.jsonl"), cli.exported("--personal"), strict=True):
        assert then.items() <= now.items()
    unfinished = cli("review", "show", "KR-482109", who="reviewer").data
    assert unfinished["draft"] == "강도현 고객님, 차액은 수수료 3,870원입니다."
    assert unfinished["facts"]["hours"] == "오전 9시"
    assert (
        cli("review", "approve", "KR-482109", text=unfinished["draft"], who="reviewer").data["model"]
        == "outside-sample"
    )
    assert cli("review", "show", "KR-482233").data["facts"]["환불 기간"] == "3일"
    assert cli("outside", "log", tmp_path / "log.jsonl").data["rows"] == (2 if released == 1 else 3)
    assert sum(not row["source"] for row in cli("items", "list").rows) == 9


@pytest.mark.parametrize("released", range(2, FORMAT + 1))
def test_a_released_formats_runs_votes_opinions_and_packets_read_as_they_did(cli, workspace, released):
    workspace.write_bytes(gzip.decompress((SAVED / f"{released}.sendable.gz").read_bytes()))
    for command, rows in json.loads((SAVED / f"{released}.commands.json").read_bytes()).items():
        for then, now in zip(rows, cli(*command.split()).rows, strict=True):
            assert then.items() <= now.items(), command


def test_a_journal_of_format_3_goes_on(cli, workspace, tmp_path):
    def list_open_causes():
        return {row["id"]: row["cause"] for row in cli("items", "list").rows if row["source"] == "shop"}

    workspace.write_bytes(gzip.decompress((SAVED / "3.sendable.gz").read_bytes()))
    # OLD1 matched, and was deleted after the retention period. The run that settled WAITING1 was undone.
    settlement = [f"{row},2026-08-03,1000,0" for row in ("WAITING1,T9", "TWICE1,T2", "TWICE1,T3")]
    files = small_day(tmp_path, ["OLD1,2026-06-08,1000,0,KRW"], settlement)
    assert cli("reconcile", *files, "--as-of", "2026-08-05", "--source", "shop").status == 0
    assert list_open_causes() == {"TWICE1": "duplicate"}
    assert cli("runs", "undo", 3).data["withdrawn"] == 0
    assert list_open_causes() == {"TWICE1": "gateway_only", "WAITING1": "gateway_only"}
