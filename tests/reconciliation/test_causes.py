import json
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest

from days import AS_OF, LAYOUTS, LEDGER, found, make_day, small_day
from sendable.files import big_table
from sendable.language.formats import exact_amount
from sendable.reconciliation.engine import transaction_table

OUTSIDE_GENERATOR = Path(__file__).parents[3] / "shared" / "tools" / "make-day"


def run_dry(cli, files, *options):
    return cli("reconcile", *files, "--as-of", AS_OF, "--dry-run", *options)


@pytest.mark.parametrize(("index", "layout"), list(enumerate(LAYOUTS)))
def test_each_layout_gives_the_planted_mismatches(cli, tmp_path, monkeypatch, workspace, index, layout):
    if index % 2 == 0:
        monkeypatch.setattr(big_table, "TOP_BYTES", 2000)
        monkeypatch.setattr(transaction_table, "_MAX_MATERIALIZED_ROWS", 0)
    files, expected = make_day(tmp_path, layout, 300, seed=2 + index)
    result = run_dry(cli, files)
    assert found(result) == expected
    assert "net amount" not in result.err
    assert not workspace.exists()


@pytest.mark.skipif(not OUTSIDE_GENERATOR.exists(), reason="the independent generator isn't here")
@pytest.mark.parametrize(("seed", "layout"), list(enumerate(["plain", "toss", "nicepay", "stripe", "adyen", "paypal"])))
def test_an_independent_generator_agrees(cli, tmp_path, seed, layout):
    options = ["--layout", layout, "--seed", str(seed), "--orders", "6000"]
    subprocess.run([sys.executable, OUTSIDE_GENERATOR, tmp_path, *options], check=True)
    rows = map(json.loads, (tmp_path / "expected.jsonl").read_text().splitlines())
    result = run_dry(cli, [tmp_path / "ledger.csv", tmp_path / "settlement.csv"], "--as-of", "2026-10-14")
    assert found(result) == {
        row["order_id"]: (row["cause"], row["ledger_amount"], row["gateway_amount"]) for row in rows
    }


# An order's ledger amount and cancelled amount, the gateway's rows as amount/fee, and the cause.
RULES = {
    "equal": ("100,0", "100/3", None),
    "split": ("100,0", "60/1 40/1", None),
    "all cancelled": ("100,100", "", None),
    "settled earlier": ("100,30", "-10/0 -20/0", None),
    "repeat taken back": ("100,0", "100/3 100/3 -100/-3", None),
    "other cancel settled earlier": ("100,30", "-20/0", "file_delay"),
    "cancel in the ledger": ("100,30", "100/3", "refund_pending"),
    "full cancel in the ledger": ("100,100", "100/3", "refund_pending"),
    "negative cancel in the ledger": ("100,-30", "100/3", "refund_pending"),
    "second cancel in the ledger": ("100,50", "100/3 -20/0", "refund_pending"),
    "cancel at the gateway": ("100,0", "100/3 -100/0", "full_cancel"),
    "second cancel at the gateway": ("100,20", "100/3 -20/0 -20/0", "partial_cancel"),
    "twice with a cancel on both sides": ("100,30", "100/3 100/3 -30/0", "duplicate"),
    "twice in two parts": ("100,0", "60/1 40/1 60/1 40/1", "duplicate"),
    "refunded twice": ("100,100", "100/3 -100/0 -100/0", "unexplained"),
    "cancel as big as the fee": ("100,0", "100/3 -3/0", "partial_cancel"),
    "twice": ("100,0", "100/3 100/3", "duplicate"),
    "three times": ("100,0", "100/3 100/3 100/3", "unexplained"),
    "twice in sum only": ("100,0", "150/3 50/3", "unexplained"),
    "short by the fee": ("100,0", "97/3", "fee"),
    "over by the fee": ("100,0", "103/3", "unexplained"),
    "short by part of the fee": ("100,0", "98/3", "unexplained"),
    "no such order": ("", "100/3 -100/0", "gateway_only"),
}


def test_the_first_rule_that_fits_decides(cli, tmp_path):
    paid_days = {"settled earlier": "2026-04-01"}
    ledger = [f"{name},{paid_days.get(name, '2026-05-04')},{ours},KRW" for name, (ours, _, _) in RULES.items() if ours]
    rows = [(name, row) for name, (_, theirs, _) in RULES.items() for row in theirs.split()]
    settlement = [f"{name},,2026-05-04,{row.replace('/', ',')}" for name, row in rows]
    causes = {key: cause for key, (cause, _, _) in found(run_dry(cli, small_day(tmp_path, ledger, settlement))).items()}
    assert causes == {name: cause for name, (_, _, cause) in RULES.items() if cause}


def test_money_is_exact_and_currencies_are_never_mixed(cli, tmp_path):
    ledger = ["A1,2026-05-04,0.30,0,USD", "A2,2026-05-04,99999999999999.99,0,USD", "A3,2026-05-04,500,0,JPY"]
    settlement = ["A1,0.10,usd", "A1,0.20,usd", "A2,99999999999999.98,usd", "A3,500,USD"]
    files = small_day(tmp_path, ledger, settlement, headers=(LEDGER, ["order_id", "amount", "currency"]))
    assert found(run_dry(cli, files)) == {
        "A2": ("unexplained", "99999999999999.99", "99999999999999.98"),
        "A3": ("unexplained", "500", None),
    }


def test_the_fee_rule_allows_one_minor_unit(cli, tmp_path):
    ledger = [f"A{n},2026-05-04,10000,0,KRW" for n in range(4)]
    files = small_day(tmp_path, ledger, [f"A{n},,2026-05-04,{9393 + n}," for n in range(4)])
    rule = ("--fee-percent", "2.75%", "--fee-fixed", "330원")
    assert [row["cause"] for row in run_dry(cli, files, *rule).rows] == ["unexplained", "fee", "fee", "fee"]
    assert list(found(run_dry(cli, files, *rule, "--net-of-fees"))) == ["A0"]
    assert "fee rule" in run_dry(cli, files, "--net-of-fees", "--settlement-column", "fee=skip").err


def test_amounts_net_of_fees_are_a_setting_and_not_a_day_of_cases(cli, tmp_path):
    ledger = [f"A{n},2026-05-04,1000,0,KRW" for n in range(30)]
    files = small_day(tmp_path, ledger, [f"A{n},,2026-05-04,{970 - (n == 7)},30" for n in range(30)])
    asked = run_dry(cli, files)
    assert (asked.status, "--net-of-fees" in asked.err) == (2, True)
    assert found(run_dry(cli, files, "--net-of-fees")) == {"A7": ("unexplained", "1000", "999")}


@pytest.mark.parametrize(
    ("paid", "currency", "options", "due"),
    [
        ("2026-04-30", "KRW", [], "2026-05-07"),
        ("2026-04-30", "KRW", ["--country", "us"], "2026-05-05"),
        ("2026-04-30", "USD", ["--day-off", "2026-05-04"], "2026-05-06"),
        ("2026-04-30", "EUR", [], "2026-05-06"),
        ("2026-05-02", "KRW", ["--lag", "0"], "2026-05-02"),
        ("2026-05-06T16:30:00Z", "KRW", ["--lag", "0"], "2026-05-07"),
        ("2026-05-06 16:30:00", "KRW", ["--lag", "0"], "2026-05-06"),
        ("2026-05-06 1:30 AM +09:00", "USD", ["--lag", "0", "--time-zone", "America/Denver"], "2026-05-05"),
    ],
)
def test_due_dates_follow_the_merchants_calendar(cli, tmp_path, paid, currency, options, due):
    files = small_day(tmp_path, [f"A1,{paid},100,0,{currency}"], [])
    assert run_dry(cli, files, *options, "--as-of", due).data["settles_on"] == due


def test_amounts_are_spelled_as_imported_ones_are(cli, tmp_path):
    amounts = {"KRW": ["1000", "14.5"], "USD": ["10", "0.1", "7.1234"], "KWD": ["3", "2.5"], "JPY": ["100"]}
    orders = [(currency, amount) for currency, values in amounts.items() for amount in values]
    ledger = [f"A{index},2026-05-04,{amount},0,{currency}" for index, (currency, amount) in enumerate(orders)]
    rows = run_dry(cli, small_day(tmp_path, ledger, []), "--decimal-mark", ".").rows
    assert [row["ledger_amount"] for row in rows] == [exact_amount(Decimal(amount), code) for code, amount in orders]
