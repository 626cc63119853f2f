import pytest

from cases import DRAFT, A, B, case, write_jsonl

KOREAN_FILE = """3월 정산 불일치 목록,,,,,,,
,,,,,,,
번호,주문번호,고객명,결제일,주문금액(원),PG 금액,원인,카드 뒷자리
1,202603120000482351,똠방각,2026.03.12,"89,000원","86,330원",수수료,421
,,,,,,,
2,00731584,류하람,2026. 3. 13.,"64,000","71,777",원인 불명,
합계,,,,"153,000","158,107",,
"""


@pytest.mark.parametrize("encoding", ["cp949", "utf-8", "utf-8-sig", "utf-16"])
def test_a_korean_spreadsheets_file_arrives_intact(cli, tmp_path, encoding):
    file = tmp_path / "불일치.csv"
    file.write_text(KOREAN_FILE, encoding, newline="\r\n")
    result = cli("import", file)
    assert (result.data["added"], "row 7" in result.err) == (2, True)
    assert cli("review", "show", "202603120000482351").data["facts"] == {
        "id": "202603120000482351",
        "lang": "ko",
        "cause": "fee",
        "currency": "KRW",
        "order_id": "202603120000482351",
        "customer_name": "똠방각",
        "paid_on": "2026-03-12",
        "ledger_amount": "89000",
        "gateway_amount": "86330",
        "difference": "2670",
        "card_last4": "0421",
    }
    assert cli("review", "show", "00731584").data["facts"]["paid_on"] == "2026-03-13"


def test_a_repeat_changes_nothing(cli, workspace):
    assert cli.bring(case(), case(B)) == {"added": 2, "updated": 0, "unchanged": 0, "drafts": 2}
    before = workspace.read_bytes()
    assert cli.bring(case(B, fee="2,670원"), case(paid_on="2026.3.12"))["unchanged"] == 2
    assert workspace.read_bytes() == before


def test_a_new_draft_joins_a_known_case(cli):
    cli.bring(case(draft=None))
    assert cli.bring(case()) == {"added": 0, "updated": 1, "unchanged": 0, "drafts": 1}
    assert cli.blind(A)["draft"] == DRAFT


@pytest.mark.parametrize(
    ("bad", "column"),
    [
        ({"id": "1.2E+17"}, "id"),
        ({"order_id": "1.23457E+17"}, "order_id"),
        ({"id": None}, "id"),
        ({"id": A, "fee": "1"}, "id"),
        ({"fee": "about 5"}, "fee"),
        ({"fee": "$5"}, "fee"),
        ({"paid_on": "2026-02-30"}, "paid_on"),
        ({"cause": "gremlins"}, "cause"),
        ({"lang": "fr"}, "lang"),
        ({"currency": "XQZ"}, "currency"),
        ({"difference": "1"}, "difference"),
        ({"draft": "가" * 20_000}, "draft"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_added(cli, workspace, tmp_path, bad, column):
    file = write_jsonl(tmp_path / "day.jsonl", [case(), case(B, ledger_amount="89,000원") | bad])
    result = cli("import", file)
    assert (result.status, result.out) == (2, "")
    assert result.err.startswith("day.jsonl, row 2, column")
    assert f"“{column}”" in result.err
    assert not workspace.exists()


def test_columns_can_be_corrected(cli, tmp_path):
    file = tmp_path / "odd.csv"
    file.write_text(f'ref,booked,secret,words\n{A},"1,000",x,"{DRAFT}"\n', "utf-8")
    assert "no “id” column" in cli("import", file).err
    corrections = ["ref=id", "Booked=ledger amount", "secret=skip", "words=draft"]
    assert cli("import", file, *(f"--column={one}" for one in corrections)).data["drafts"] == 1
    assert cli("review", "show", A).data["facts"].keys() == {"id", "lang", "cause", "currency", "ledger_amount"}
    assert cli("import", file, "--column", "ref=nothing").status == 2


def test_a_second_draft_column_and_an_answer_key_are_never_facts(cli):
    cli.bring(case(**{"draft 2": f"{DRAFT} 감사합니다.", "expected": "x", "label": {"check": "y"}, "tags": ["z"]}))
    assert not {"draft 2", "expected", "label.check", "tags"} & cli("review", "show", A).data["facts"].keys()
    assert len(cli.blind(A)["drafts"]) == 2


def test_one_id_in_two_sources_is_two_cases(cli):
    assert cli.bring(case(source="mall"), case(source="app", fee="1"))["added"] == 2
    assert cli("review", "show", A).status == 2
    assert cli("review", "show", A, "--source", "app").data["facts"]["fee"] == "1"


@pytest.mark.parametrize("header", ["AI Response", "생성 문구", "GPT"])
def test_a_draft_under_another_name_is_no_fact(cli, header):
    cli.bring(case(draft=None, **{header: DRAFT}))
    assert header not in cli("review", "show", A).data["facts"]
    assert cli.blind(A)["draft"] == DRAFT


@pytest.mark.parametrize(
    ("header", "value", "drafts"),
    [
        ("AI 초안", "고객님 금액을 확인 중입니다", 1),
        ("AI 응답", "금액을 다시 확인해 볼게요", 1),
        ("draft score", "4.5", 0),
    ],
)
def test_a_short_draft_or_its_score_is_no_fact(cli, header, value, drafts):
    assert cli.bring(case(draft=None, **{header: value}))["drafts"] == drafts
    assert value not in cli("review", "show", A).out


def test_a_short_instruction_for_customers_is_still_a_fact(cli):
    cli.bring(case(**{"환불 안내": "3~5 영업일 이내 환불"}))
    assert "환불 안내" in cli("review", "show", A).data["facts"]


def test_json_may_list_a_cases_drafts(cli):
    assert cli.bring(case(draft=None, drafts=[{"text": DRAFT, "model": "m1"}, f"{DRAFT} 감사합니다."]))["drafts"] == 2
    assert cli.review(A)["model"] == "m1"


def test_a_memo_column_supports_no_figure(cli, tmp_path):
    row = case(draft=f"{DRAFT} 70,000원도 확인했습니다.", **{"상담 메모": "고객님이 70000원 환불을 요청 하심"})
    findings = cli("check", write_jsonl(tmp_path / "day.jsonl", [row])).data["findings"]
    assert [(it["text"], it["level"]) for it in findings if it["check"] == "numbers"] == [("70,000원", "warn")]
