import sqlite3
from contextlib import closing

import pytest

from cases import ANSWER
from days import LEDGER, SETTLEMENT, found, small_day

MONDAY, THURSDAY, FRIDAY = "2026-06-08", "2026-06-11", "2026-06-12"


@pytest.fixture
def day(cli, tmp_path):
    def reconcile(as_of, ledger, settlement, *options):
        files = small_day(tmp_path, ledger, settlement, as_of, headers=([*LEDGER, "customer_name"], SETTLEMENT))
        return found(cli("reconcile", *files, "--as-of", as_of, *options))

    return reconcile


def format_order(key, amount=1000, cancelled=0, on=MONDAY):
    return f"{key},{on},{amount},{cancelled},KRW,류하람"


def format_settlement(key, amount=1000, reference="T1", on=MONDAY):
    return f"{key},{reference},{on},{amount},0"


def list_items(cli, *options):
    return {row["id"]: (row["closed_as"] or row["cause"], row["age"]) for row in cli("items", "list", *options).rows}


def list_statuses(cli):
    return {row["id"]: row["status"] for row in cli("queue", "--status", "all").rows}


def dump_workspace(workspace):
    with closing(sqlite3.connect(workspace)) as connection:
        return list(connection.iterdump())


FIRST = (
    [
        format_order("OK1"),
        format_order("SOON1"),
        format_order("LATE1"),
        format_order("NEVER1"),
        format_order("CUT1", cancelled=300),
        format_order("ODD1"),
    ],
    [
        format_settlement("OK1"),
        format_settlement("CUT1"),
        format_settlement("ODD1", 1070),
        format_settlement("THEIRS1"),
    ],
)


def test_three_days_close_and_age_the_open_items(cli, day, workspace):
    day(MONDAY, *FIRST)
    waiting = dict.fromkeys(["SOON1", "LATE1", "NEVER1"], ("file_delay", 0))
    others = {"ODD1": ("unexplained", 0), "THEIRS1": ("gateway_only", 0)}
    assert list_items(cli) == waiting | others | {"CUT1": ("refund_pending", 0)}
    assert list_statuses(cli) == dict.fromkeys(others, "open")

    assert (
        day(
            THURSDAY,
            [format_order("THEIRS1")],
            [format_settlement("SOON1"), format_settlement("CUT1", -300, "T2", THURSDAY)],
        )
        == {}
    )
    assert list_items(cli) == {"LATE1": ("file_delay", 3), "NEVER1": ("file_delay", 3), "ODD1": ("unexplained", 3)}
    closed = {"SOON1": ("settled", 0), "CUT1": ("settled", 3), "THEIRS1": ("recorded", 3)}
    assert list_items(cli, "--closed") == closed

    assert day(FRIDAY, [], [format_settlement("LATE1", on=FRIDAY), format_settlement("ODD1", -70, "T2", FRIDAY)]) == {
        "NEVER1": ("ledger_only", "1000", None)
    }
    assert list_items(cli) == {"NEVER1": ("ledger_only", 4)}
    assert list_items(cli, "--closed") == closed | {"LATE1": ("settled", 4), "ODD1": ("settled", 4)}
    assert list_statuses(cli) == dict.fromkeys(others, "resolved") | {"NEVER1": "open"}
    assert cli("review", "show", "NEVER1").data["facts"]["customer_name"] == "류하람"

    before = dump_workspace(workspace)
    day(MONDAY, *FIRST)
    assert dump_workspace(workspace) == before


def test_the_same_files_twice_change_nothing(cli, day, workspace):
    first = day(MONDAY, *FIRST)
    before = dump_workspace(workspace)
    assert day(MONDAY, *FIRST) == first
    day(FRIDAY, [format_order("NEW1")], [format_settlement("SOON1")], "--dry-run")
    assert dump_workspace(workspace) == before
    assert day(MONDAY, *(rows[::-1] for rows in FIRST)) == first
    assert list_statuses(cli) == dict.fromkeys(["ODD1", "THEIRS1"], "open")
    assert day(FRIDAY, *FIRST)["SOON1"][0] == "ledger_only"


def test_an_order_that_matched_before_is_remembered(day):
    day(
        MONDAY,
        [format_order("A1"), format_order("A2"), format_order("A3", cancelled=1000)],
        [format_settlement("A1"), format_settlement("A2")],
    )
    later = [format_settlement("A2", -200, "T2"), format_settlement("A3"), format_settlement("A3", -1000, "T2")]
    assert day(FRIDAY, [format_order("A1")], later) == {"A2": ("partial_cancel", "1000", "800")}


def test_another_mismatch_is_a_new_version_of_the_case(cli, day):
    day(MONDAY, [format_order("A1", on="2026-06-01")], [])
    cli.review("A1")
    assert day(THURSDAY, [], [format_settlement("A1", 930)]) == {"A1": ("unexplained", "1000", "930")}
    assert (list_statuses(cli), cli.exported("--notices")) == ({"A1": "open"}, [])


def test_a_resolved_cases_notice_never_goes_out(cli, day):
    keys = ["APPROVED1", "SENT1", "LATER1", "STILL1"]
    day(MONDAY, [format_order(key, on="2026-06-01") for key in keys], [])
    for key in ("APPROVED1", "SENT1", "STILL1"):
        cli.review(key)
    cli("review", "send", "SENT1")
    day(THURSDAY, [], list(map(format_settlement, keys[:3])))
    assert cli("review", "cause", "LATER1", "unexplained").data["status"] == "resolved"
    cli.review("LATER1")
    assert list_statuses(cli) == {"APPROVED1": "resolved", "SENT1": "sent", "LATER1": "resolved", "STILL1": "approved"}
    assert [cli("review", "send", key).status for key in keys[:3]] == [3, 3, 3]
    assert [row["id"] for row in cli.exported("--notices")] == ["STILL1"]
    assert day(FRIDAY, [], [format_settlement("APPROVED1", reference="T2")]) == {
        "APPROVED1": ("duplicate", "1000", "2000")
    }
    assert list_statuses(cli)["APPROVED1"] == "open"


def test_evidence_shows_with_the_facts_and_supports_no_figure(cli, tmp_path):
    cli("reconcile", *small_day(tmp_path, ["A1,2026-06-08,50000,0,KRW"], ["A1,T1,2026-06-08,50700,1234"]))
    shown = cli("review", "show", "A1").data
    assert "Settlement · 2026-06-08: ₩50,700 (fee ₩1,234)" in shown["evidence"]
    assert "1234" not in str(shown["facts"])
    assert "차액 700원에 맞는" in cli("--lang", "ko", "review", "show", "A1").data["evidence"][0]
    cli.blind("A1")
    prompt = cli("outside", "prompt", "A1", "--yes", as_json=False).out
    assert "{{difference}}" in prompt
    assert [text for text in ("1,234", "1234", "2026-06-08") if text in prompt] == []
    blocked = cli("review", "approve", "A1", text=f"{ANSWER} 수수료는 1,234원입니다.")
    assert (blocked.status, "1,234원" in [finding["text"] for finding in blocked.rows[0]["findings"]]) == (1, True)


def test_a_waiting_item_becomes_a_case_only_when_asked(cli, day):
    day(MONDAY, [format_order("A1"), format_order("A2")], [])
    assert list_statuses(cli) == {}
    assert cli("items", "review", "A1").data == {"added": 1}
    assert cli("items", "close", "A2", "--reason", "paid by transfer").data == {"closed": 1}
    assert cli("items", "close", "A2", "--reason", "again").status == 2
    day(FRIDAY, [format_order("A2"), format_order("A3", on=FRIDAY)], [], "--delayed")
    assert (list_statuses(cli), list(list_items(cli))) == ({"A1": "open", "A3": "open"}, ["A1", "A3"])


def test_sources_keep_their_own_items(cli, day):
    day(MONDAY, [format_order("A1")], [], "--source", "toss")
    assert day(THURSDAY, [], [format_settlement("A1")], "--source", "nice", "--yes") == {
        "A1": ("gateway_only", None, "1000")
    }


def test_an_order_waits_for_the_file_of_its_own_gateway(cli, tmp_path):
    def write_file(name, *lines):
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
        return tmp_path / name

    def reconcile(as_of, *settlements):
        result = cli("reconcile", ledger, *settlements, "--as-of", as_of)
        return {order_id: cause for order_id, (cause, _, _) in found(result).items()}, result.err

    gateways = {"T1": "토스페이먼츠", "T2": "토스페이먼츠", "N1": "나이스페이", "N2": "나이스페이", "U1": ""}
    rows = [f"{order_id},{MONDAY},1000,{gateway}" for order_id, gateway in gateways.items()]
    ledger = write_file("orders.csv", "주문번호,결제일,결제금액,PG사", *rows)
    toss = write_file("a.csv", "주문번호,매출일,결제·취소액", f"T1,{MONDAY},1000")
    nicepay = write_file("b.csv", "주문번호,승인일,거래금액,결제수수료,TID", f"N1,{MONDAY},1000,30,X1")
    assert reconcile(MONDAY, toss, nicepay)[0] == dict.fromkeys(["T2", "N2", "U1"], "file_delay")
    causes, messages = reconcile(FRIDAY, toss)
    assert causes == {"T2": "ledger_only", "N2": "file_delay", "U1": "file_delay"}
    assert "2 orders are past their due date, and wait for a file from: NICEPAY" in messages
    assert reconcile(FRIDAY, nicepay)[0] == dict.fromkeys(["T2", "N2", "U1"], "ledger_only")


def test_a_pending_refund_waits_until_its_due_date(cli, day):
    day(MONDAY, [format_order("A1", on="2026-06-01")], [format_settlement("A1", on="2026-06-01")])
    assert day("2026-06-09", [format_order("A1", cancelled=400, on="2026-06-01")], []) == {
        "A1": ("refund_pending", "600", "1000")
    }
    assert list_statuses(cli) == {}
    assert list(day(FRIDAY, [], [])) == ["A1"]
    assert cli("review", "show", "A1").data["facts"]["cancelled_amount"] == "400"


def test_a_case_carries_the_product_method_approval_number_and_transaction_ids(cli, tmp_path):
    ledger = [f"A1,{MONDAY},70000,{product},신용카드" for product in ("니트", "양말 5족")]
    settlement = [f"A1,{MONDAY},70000,T{number},3000{number}" for number in (1, 2)]
    headers = (
        ["주문번호", "결제일", "결제금액", "상품명", "결제수단"],
        ["주문번호", "승인일", "거래금액", "TID", "승인번호"],
    )
    cli("reconcile", *small_day(tmp_path, ledger, settlement, headers=headers), "--ledger-amounts", "order")
    expected_facts = {"product": "니트, 양말 5족", "payment_method": "신용카드", "approval_number": "30001, 30002"}
    assert cli("items", "list").data.items() >= (expected_facts | {"gateway_txn_id": "T1, T2"}).items()
    assert cli("review", "show", "A1").data["facts"].items() >= expected_facts.items()


def test_agreement_is_the_share_of_reviews_that_kept_the_cause(cli, day):
    day(MONDAY, *FIRST)
    cli("items", "review", "CUT1")
    assert cli("items", "agreement").data == {"n": 0}
    cli("review", "cause", "ODD1", "fee")
    for key in list_statuses(cli):
        cli.blind(key)
    # Wilson's interval for 2 of 3.
    interval = pytest.approx([0.2077, 0.9385], abs=1e-4)
    assert cli("items", "agreement").data == {"n": 3, "agreement": 2 / 3, "interval": interval}
