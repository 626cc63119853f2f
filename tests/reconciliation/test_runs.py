"""Listing, undoing and exporting runs, and deleting matched orders after the retention period."""

import openpyxl
import pytest

from cases import read_jsonl
from days import LEDGER, SETTLEMENT, found, small_day

MONDAY, THURSDAY, FRIDAY = "2026-06-08", "2026-06-11", "2026-06-12"
# 45 days after Monday.
EXPIRY_DAY = "2026-07-23"


@pytest.fixture
def reconcile(cli, tmp_path):
    def run_files(as_of, ledger, settlement, *options):
        rows = [f"{order_id},{MONDAY},1000,{refund},KRW,{name}" for order_id, refund, name in ledger]
        files = small_day(tmp_path, rows, settlement, as_of, headers=([*LEDGER, "customer_name"], SETTLEMENT))
        return found(cli("reconcile", *files, "--as-of", as_of, *options))

    return run_files


def format_settlement(order_id, amount=1000, reference="T1", day=MONDAY):
    return f"{order_id},{reference},{day},{amount},0"


def list_statuses(cli):
    return {row["id"]: row["status"] for row in cli("queue", "--status", "all").rows}


def test_undoing_a_run_withdraws_its_cases_and_keeps_their_reviews(cli, reconcile):
    files = [("A1", 0, "류하람")], [format_settlement("A1", 900)]
    reconcile(MONDAY, *files)
    cli.review("A1")
    assert cli("runs", "list").data.items() >= {"run": 1, "as_of": MONDAY}.items()
    assert cli("runs", "undo", 1).data == {"run": 1, "withdrawn": 1, "added": 0}
    assert (list_statuses(cli), cli("runs", "list").rows, cli("items", "list").rows) == ({"A1": "resolved"}, [], [])
    assert (len(cli.exported()), cli.exported("--notices")) == (1, [])
    assert "was undone" in cli("review", "show", "A1").data["evidence"][0]
    assert [cli("runs", "undo", number).status for number in (1, 7)] == [2, 2]
    reconcile(MONDAY, *files)
    assert list_statuses(cli) == {"A1": "approved"}


def test_undoing_an_earlier_run_keeps_the_rows_that_a_later_one_repeats(cli, reconcile):
    reconcile(MONDAY, [], [format_settlement("A1"), format_settlement("A2")], "--yes")
    ledger = [("A1", 0, "류하람"), ("A2", 0, "류하람")]
    assert reconcile(FRIDAY, ledger, [format_settlement("A1")], "--yes") == {}
    cli("runs", "undo", 1)
    assert [(row["id"], row["cause"]) for row in cli("queue").rows] == [("A2", "ledger_only")]


def test_an_undo_reports_the_cases_that_it_makes(cli, reconcile):
    reconcile(MONDAY, [("A1", 0, "류하람")], [])
    reconcile(FRIDAY, [], [format_settlement("A1")])
    assert cli("runs", "undo", 1).data == {"run": 1, "withdrawn": 0, "added": 1}
    assert cli("queue").data["cause"] == "gateway_only"


def test_replacing_a_run_keeps_its_other_gateways_file(cli, tmp_path):
    def write_file(name, *lines):
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
        return tmp_path / name

    ledger = write_file("orders.csv", "order_id,date,amount", *(f"A{number},{MONDAY},1000" for number in (1, 2, 3)))
    nicepay = write_file("nice.csv", "주문번호,승인일,거래금액,결제수수료,TID", f"A3,{MONDAY},1000,30,X1")
    toss, corrected_toss = (
        write_file(f"toss-{amount}.csv", "주문번호,매출일,결제·취소액", f"A1,{MONDAY},1000", f"A2,{MONDAY},{amount}")
        for amount in (500, 1000)
    )
    cli("reconcile", ledger, toss, nicepay, "--as-of", FRIDAY)
    assert "such as that of “A2”" in cli("reconcile", ledger, corrected_toss, "--as-of", FRIDAY).err
    assert found(cli("reconcile", ledger, corrected_toss, "--as-of", FRIDAY, "--replace", 1)) == {}
    assert cli("runs", "list").data["files"] == ["orders.csv", "toss-1000.csv", "nice.csv"]
    assert (list_statuses(cli), cli("items", "list").rows) == ({"A2": "resolved"}, [])


def test_a_run_exports_as_it_stood_and_without_customers(cli, reconcile, tmp_path):
    ledger = [("A1", 0, "류하람"), ("=A2", 0, "류하람"), ("A3", 0, "류하람")]
    reconcile(MONDAY, ledger, [format_settlement("A1"), format_settlement("=A2", 900), "합계,,,1900,0"])
    reconcile(THURSDAY, [], [format_settlement("A3")])
    assert cli("runs", "export", 1, tmp_path / "run.jsonl").data["rows"] == 3
    results = {row["order_id"]: (row["result"], row["gateway_amount"]) for row in read_jsonl(tmp_path / "run.jsonl")}
    assert results == {"A1": ("matched", "1000"), "=A2": ("unexplained", "900"), "A3": ("file_delay", None)}
    cli("runs", "export", 1, tmp_path / "run.xlsx")
    workbook = openpyxl.load_workbook(tmp_path / "run.xlsx")
    assert {sheet.title: sheet.max_row for sheet in workbook.worksheets[1:]} == {
        "Orders": 4,
        "Transactions": 6,
        "Excluded rows": 2,
    }
    cells = [cell for sheet in workbook for row in sheet.iter_rows() for cell in row]
    assert [cell.value for cell in cells if cell.data_type == "f" or "류하람" in str(cell.value)] == []
    assert ("Matched", 1, "KRW", 1000, 0) in workbook["Summary"].iter_rows(values_only=True)


def test_a_matched_order_is_deleted_after_the_retention_period(cli, reconcile, read_journal):
    ledger = [("OLD1", 0, "강도현"), ("CASE1", 0, "윤채원"), ("LATE1", 0, "임서진"), ("LATE2", 0, "임서진")]
    settlement = [format_settlement(order_id, 900 if order_id == "CASE1" else 1000) for order_id, _, _ in ledger]
    reconcile(MONDAY, ledger, settlement)
    reconcile("2026-07-22", [], [format_settlement("CASE1", 100, "T2")])
    assert "강도현" in read_journal(cli.workspace)
    reconcile(EXPIRY_DAY, [], [])
    journal_text = read_journal(cli.workspace)
    assert [text in journal_text for text in ("강도현", "OLD1", "임서진", "윤채원")] == [False, False, False, True]
    assert "강도현".encode() not in cli.workspace.read_bytes()

    later_rows = [
        format_settlement("LATE1", -300, "T3", EXPIRY_DAY),
        format_settlement("LATE2", 1000, "T4", EXPIRY_DAY),
    ]
    assert reconcile("2026-07-24", ledger, [settlement[2], *later_rows]) == {
        "LATE1": ("partial_cancel", "1000", "700"),
        "LATE2": ("duplicate", "1000", "2000"),
    }
    assert "강도현" not in read_journal(cli.workspace)


def test_a_matched_orders_customer_is_erased_here_and_in_backups(cli, reconcile, read_journal):
    reconcile(MONDAY, [("A1", 0, "강도현"), ("A2", 0, "윤채원")], [format_settlement("A1")])
    backup_path = cli("backup").data["file"]
    assert cli("erase", "--customer", "강도현").rows[0].items() >= {"id": "A1", "customer": "강도현"}.items()
    assert cli("erase", "--customer", "강도현", "--yes").data["erased"] == 1
    for path in (cli.workspace, backup_path):
        assert [text in read_journal(path) for text in ("강도현", "A1", "윤채원")] == [False, False, True]
    assert [row["id"] for row in cli("items", "list").rows] == ["A2"]


def test_a_restored_workspace_keeps_the_runs_since_its_backup(cli, reconcile):
    reconcile(MONDAY, [("A1", 0, "강도현")], [])
    cli("backup")
    reconcile(THURSDAY, [("A2", 0, "윤채원")], [format_settlement("A1")])
    assert cli("restore").status == 0
    assert ([row["id"] for row in cli("items", "list").rows], len(cli("runs", "list").rows)) == (["A2"], 2)
