"""Inputs that once gave a wrong result. They are model-written, and their customers are invented."""

import json
from pathlib import Path

import pytest

from days import found

FIXTURES = Path(__file__).parents[1] / "fixtures" / "reconciliation"
FILE_PAIRS = sorted(path.name.removesuffix(".expected.jsonl") for path in FIXTURES.glob("files/*.expected.jsonl"))


@pytest.fixture
def reconcile_day(cli):
    def run_files(name, number, as_of, *options):
        paths = (FIXTURES / "days" / name / f"{stem}{number}.csv" for stem in ("ledger", "settle"))
        return cli("reconcile", *paths, "--as-of", as_of, *options)

    return run_files


def list_open_causes(cli):
    return {row["id"]: row["cause"] for row in cli("items", "list").rows}


@pytest.mark.parametrize("name", FILE_PAIRS)
def test_a_raw_export_needs_no_column_options(cli, name):
    paths = [next(FIXTURES.glob(f"files/{name}.{side}.*")) for side in ("ledger", "settlement")]
    rows = map(json.loads, (FIXTURES / "files" / f"{name}.expected.jsonl").read_text("utf-8").splitlines())
    expected = {row["order_id"]: (row["cause"], row["ledger_amount"], row["gateway_amount"]) for row in rows}
    assert found(cli("reconcile", *paths, "--as-of", "2026-12-15", "--dry-run")) == expected


@pytest.mark.parametrize(
    ("name", "as_of", "expected_causes", "expected_message"),
    [
        ("item-rows", "2027-01-05", {"A2": "duplicate"}, ""),
        ("ledger-status-cancelled", "2026-03-13", {"A-1": "refund_pending"}, "excluded: failed 1"),
        ("unsigned-cancel-with-one-negative", "2026-03-13", {"A-3": "ledger_only"}, "excluded: adjustments 1"),
        ("unpaid-order", "2027-01-12", {}, "excluded: unpaid 1"),
        ("bank-transfer", "2027-01-12", {}, "excluded: paid another way 1"),
        ("comma-hundreds", "2026-03-09", {}, "1 matched"),
    ],
)
def test_one_day_gives_its_causes(reconcile_day, name, as_of, expected_causes, expected_message):
    result = reconcile_day(name, 1, as_of, "--dry-run")
    assert {order_id: cause for order_id, (cause, _, _) in found(result).items()} == expected_causes
    assert expected_message in result.err


@pytest.mark.parametrize(
    ("name", "days", "expected_causes"),
    [
        ("duplicate-resolved-by-overlap", ["2026-03-09", "2026-03-10"], {"A-1": "duplicate"}),
        ("second-charge-next-day", ["2026-03-06", "2026-03-09"], {"A-1": "duplicate"}),
        ("never-paid", ["2026-03-13", "2026-03-19"], {"A-1": "ledger_only"}),
        ("two-equal-cancellations", ["2026-03-06", "2026-03-09"], {}),
        ("split-payment-same-day", ["2026-03-06", "2026-03-09"], {}),
    ],
)
def test_two_days_leave_their_open_items(cli, reconcile_day, name, days, expected_causes):
    assert [reconcile_day(name, number, as_of).status for number, as_of in enumerate(days, 1)] == [0, 0]
    assert list_open_causes(cli) == expected_causes


def test_a_corrected_file_is_a_question_and_can_replace_its_run(cli, reconcile_day):
    reconcile_day("corrected-file-drops-row", 1, "2026-03-13")
    question = reconcile_day("corrected-file-drops-row", 2, "2026-03-13")
    assert (question.status, "--replace 1" in question.err) == (2, True)
    assert found(reconcile_day("corrected-file-drops-row", 2, "2026-03-13", "--replace", 1)) == {
        "A-1": ("ledger_only", "50000", None)
    }
    assert [row["run"] for row in cli("runs", "list").rows] == [2]


def test_a_mistyped_as_of_date_is_a_question_and_deletes_no_history(cli, reconcile_day):
    reconcile_day("as-of-typo", 1, "2026-03-06")
    question = reconcile_day("as-of-typo", 2, "2092-03-09")
    assert (question.status, "more than 31 days ahead" in question.err) == (2, True)
    assert reconcile_day("as-of-typo", 2, "2092-03-09", "--yes").status == 0
    assert cli("runs", "undo", 2).data["withdrawn"] == 1
    row = reconcile_day("as-of-typo", 3, "2026-03-10").data
    assert (row["id"], row["cause"], row["customer_name"]) == ("A-1", "partial_cancel", "강도현")


def test_orders_of_another_source_are_a_question(reconcile_day):
    reconcile_day("wrong-source", 1, "2027-01-05", "--source", "토스")
    question = reconcile_day("wrong-source", 2, "2027-01-06", "--source", "나이스")
    assert (question.status, "“A2”, is an open item of the source “토스”" in question.err) == (2, True)


@pytest.mark.parametrize(
    ("name", "as_of", "order_id", "expected_text", "forbidden_texts"),
    [
        ("full-cancel", "2027-01-12", "A1", "50,000원", ["일부", "부분", " 0원", "환불됩니다", "환불되었"]),
        ("negative-gateway-only", "2026-03-06", "A-0", " 8,000원", ["-8,000"]),
    ],
)
def test_a_draft_says_only_what_the_gateway_shows(
    cli, reconcile_day, name, as_of, order_id, expected_text, forbidden_texts
):
    reconcile_day(name, 1, as_of)
    draft = cli.blind(order_id)["draft"]
    assert expected_text in draft
    assert [text for text in forbidden_texts if text in draft] == []


def test_an_erased_order_does_not_return_with_a_later_ledger(cli, reconcile_day, read_journal):
    reconcile_day("erased-order-reappears", 1, "2026-03-13")
    assert cli("erase", "--customer", "강도현", "--yes").data["erased"] == 1
    result = reconcile_day("erased-order-reappears", 2, "2026-03-16")
    assert (found(result), "erased customers 1" in result.err) == ({}, True)
    assert [text in read_journal(cli.workspace) for text in ("ZQ-7771", "강도현", "ZQ-7773")] == [False, False, True]


BASE_RESULT = {
    "A-1": ("fee", "129000", "125130"),
    "A-2": ("partial_cancel", "58000", "50000"),
    "A-3": ("refund_pending", "200000", "250000"),
    "A-4": ("ledger_only", "7000", None),
}


@pytest.mark.parametrize("name", sorted(path.name for path in FIXTURES.glob("tables/*") if "base" not in path.name))
def test_an_ordinary_file_gives_the_base_result(cli, name):
    names = {"ledger": "ledger-base.csv", "settle": "settle-base.csv", name.split("-")[0]: name}
    paths = (FIXTURES / "tables" / file_name for file_name in names.values())
    result = cli("reconcile", *paths, "--as-of", "2026-04-01", "--dry-run", "--password", "1234")
    if "formula" in name:
        assert (result.status, "formula" in result.err) == (2, True)
    elif "hidden" in name:
        assert (found(result).items() > BASE_RESULT.items(), "hidden" in result.err) == (True, True)
    else:
        assert found(result) == BASE_RESULT
