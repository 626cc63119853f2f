"""A workspace in which release 0.2.0 reconciled two days goes on in the journal."""

import gzip
from pathlib import Path

import pytest

from days import found, small_day

SAVED_WORKSPACE = Path(__file__).parents[1] / "fixtures" / "reconciliation" / "format-2.sendable.gz"
HEADERS = (
    ["주문번호", "결제일", "결제금액", "취소금액", "고객명", "주문상태"],
    ["주문번호", "결제일", "거래금액", "수수료", "TID"],
)


@pytest.fixture(autouse=True)
def saved_workspace(workspace):
    workspace.write_bytes(gzip.decompress(SAVED_WORKSPACE.read_bytes()))


def list_items(cli, *options):
    return {row["id"]: row["closed_as"] or row["cause"] for row in cli("items", "list", *options).rows}


def test_open_items_and_kept_ledgers_carry_on(cli, tmp_path):
    waiting = dict.fromkeys(["WAITING1", "WAITING2"], "file_delay")
    assert list_items(cli) == waiting | {"TWICE1": "duplicate", "REFUND1": "refund_pending"}
    assert list_items(cli, "--closed") == {"CLOSED1": "settled", "HAND1": "by_hand"}
    assert [row["files"] for row in cli("runs", "list").rows] == [["l1.csv", "s1.csv"], ["l2.csv", "s2.csv"]]
    assert "earlier release" in cli("runs", "undo", 1).err

    # The mapping that was confirmed for these headers had to leave out the status.
    ledger = ["MATCHED1,2026-06-08,1000,0,강도현,배송완료", "NEW1,2026-06-08,1000,0,문보람,입금대기"]
    settlement = [
        "MATCHED2,2026-06-10,-200,0,T7",
        "TWICE1,2026-06-08,1000,30,T4",
        "WAITING1,2026-06-08,1000,30,T8",
        "CLOSED1,2026-06-08,1000,30,T6",
    ]
    assert found(
        cli("reconcile", *small_day(tmp_path, ledger, settlement, headers=HEADERS), "--as-of", "2026-06-12")
    ) == {
        "MATCHED2": ("partial_cancel", "1000", "800"),
        "TWICE1": ("duplicate", "1000", "2000"),
        "REFUND1": ("refund_pending", "700", "1000"),
        "WAITING2": ("ledger_only", "1000", None),
    }
    cases = {row["id"]: (row["cause"], row["status"]) for row in cli("queue", "--status", "all").rows}
    assert cases == {
        "MATCHED2": ("partial_cancel", "open"),
        "TWICE1": ("duplicate", "approved"),
        "REFUND1": ("refund_pending", "open"),
        "WAITING2": ("ledger_only", "open"),
    }
    assert cli("review", "show", "WAITING2").data["facts"]["customer_name"] == "박하늘"
    assert list_items(cli, "--closed") == {"CLOSED1": "settled", "WAITING1": "settled", "HAND1": "by_hand"}

    assert cli("runs", "undo", 3).data["withdrawn"] == 2
    assert list_items(cli) == waiting | {"TWICE1": "duplicate", "REFUND1": "refund_pending"}


def test_an_erasure_reaches_the_kept_ledgers_of_the_backup_made_before_migrating(cli, tmp_path, read_journal):
    assert cli("erase", "--customer", "임서진", "--yes").data["erased"] == 1
    for path in (cli.workspace, *tmp_path.glob("*-backups/*.sendable")):
        assert ["WAITING1" in read_journal(path), "WAITING2" in read_journal(path)] == [False, True]
    assert "WAITING1" not in list_items(cli)
