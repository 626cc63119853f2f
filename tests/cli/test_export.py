import csv
import stat
from datetime import datetime

import openpyxl
import pytest

from cases import ANSWER, DRAFT, A, B, case

PERSONAL = ("한서윤", "서윤", "7741", "seoyun")
CHATTY = "서윤님, 01000007741이나 SEOYUN@example.com으로 한 서윤 고객님께 다시 연락드리겠습니다."


def sheet_rows(file):
    header, *rows = openpyxl.load_workbook(file).active.iter_rows()
    return [{title.value: cell for title, cell in zip(header, row, strict=True)} for row in rows]


def test_a_row_has_the_whole_review(cli):
    cli.bring(case(draft=DRAFT.replace("결제대행사", "PG사"), refund_window="3~5 영업일", outcome="a column of ours"))
    cli.blind(A, who="kim")
    cli("review", "approve", A, "--tag", "jargon", "--note", "plain words", text=DRAFT, who="kim")
    (row,) = cli.exported("--personal")
    expected = {
        "id": A,
        "ledger_amount": "89000",
        "difference": "2670",
        "paid_on": "2026-03-12",
        "refund_window": "3~5 영업일",
        "fact_outcome": "a column of ours",
        "blind_answer": ANSWER,
        "approved_text": DRAFT,
        "findings": "terms: PG사",
        "outcome": "approved",
        "reviewer": "kim",
        "blind": True,
        "tags": "jargon",
        "review_note": "plain words",
    }
    assert {key: row[key] for key in expected} == expected
    assert 0 < row["edit_rate"] < row["blind_distance"] < 1
    assert datetime.fromisoformat(row["answered_at"]) <= datetime.fromisoformat(row["finished_at"])


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx"])
def test_personal_data_is_masked_unless_a_lead_asks(cli, tmp_path, suffix):
    cli.bring(case(note="한서윤 010-9999-8888", 수령인="박도하"))
    cli.blind(A, CHATTY + " 박도하 님께도 전해 주세요.", who="kim")
    cli("review", "approve", A, "--note", CHATTY, text=DRAFT, who="kim")
    file = tmp_path / f"out{suffix}"

    def content():
        return (
            str([[c.value for c in r.values()] for r in sheet_rows(file)])
            if suffix == ".xlsx"
            else file.read_text("utf-8")
        )

    assert cli("export", file).data == {"rows": 1}
    assert [word for word in (*PERSONAL, "9999", "도하") if word in content().lower()] == []
    assert "89,000원" in content()
    assert cli("export", file, "--personal", who="kim").status == 3
    cli("export", file, "--personal")
    assert all(word in content() for word in PERSONAL)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_no_cell_can_run_as_a_formula(cli, tmp_path):
    cli.bring(case("=1+1", note="@SUM(A1)", model="+cmd", fee="-5", gateway_amount="-5", **{"=A1": "-2+3"}))
    cli("review", "close", "=1+1", "--reason", '=HYPERLINK("x")', who="=me")
    cli("export", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == ["-5"]
    cli("export", tmp_path / "out.xlsx")
    (row,) = sheet_rows(tmp_path / "out.xlsx")
    assert (row["Case id"].value, row["=A1"].value) == ("=1+1", "-2+3")
    assert "f" not in {cell.data_type for cell in row.values()}


def test_a_workbook_has_real_numbers_and_dates_in_the_users_language(cli, tmp_path):
    cli.bring(case(order_id="202603120000482351"))
    cli.review(A)
    cli("--lang", "ko", "export", tmp_path / "out.xlsx")
    (row,) = sheet_rows(tmp_path / "out.xlsx")
    titles = ("주문번호", "우리 기록", "결제일", "원인", "처리 결과", "수정률")
    assert [row[title].value for title in titles] == [
        "202603120000482351",
        89000,
        datetime(2026, 3, 12),
        "수수료",
        "승인됨",
        0,
    ]


def test_anyone_but_a_lead_exports_only_their_own(cli):
    cli.bring(case(), case(B))
    cli.review(A, who="kim")
    cli.review(B, who="lee")
    assert [row["id"] for row in cli.exported(who="lee")] == [B]
    assert [row["id"] for row in cli.exported("--notices", who="lee")] == [B]
    assert [row["id"] for row in cli.exported()] == [A, B]


def test_notices_go_out_once_with_the_customers_details(cli, tmp_path):
    cli.bring(case(), case(B))
    cli.review(A)
    assert cli("export", tmp_path / "no-folder" / "out.csv", "--notices").status == 2
    (notice,) = cli.exported("--notices")
    assert (notice["approved_text"], notice["phone"]) == (DRAFT, "010-0000-7741")
    cli.review(B)
    assert cli("export", tmp_path / "export.jsonl", "--notices").status == 2
    assert [row["id"] for row in cli.exported("--notices")] == [B]
    assert cli.exported("--notices") == []
    assert all(row["sent_at"] for row in cli.exported())


def test_an_export_with_no_reviews_still_has_its_header(cli, tmp_path):
    cli.bring(case())
    assert cli("export", tmp_path / "out.xlsx").data == {"rows": 0}
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["A1"].value == "Case id"
    assert cli("export", tmp_path / "out.pdf").status == 2
