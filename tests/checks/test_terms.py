import msgspec
import pytest

from sendable.checks.checker import Checker
from sendable.domain.facts import facts_from
from sendable.domain.label import Label
from sendable.domain.policy import Term
from sendable.files.policy_folder import default_policy

CHECKER = Checker(default_policy())


def findings(text, checker=CHECKER, **values):
    report = checker.check(text, facts_from(values, default_policy()))
    return [finding for finding in report.findings if finding.check == "terms"]


def said(text, **values):
    return [finding.text for finding in findings(text, **values)]


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("PAID로 표시됩니다", "PAID"),
        ("ＰＧ사에 문의", "ＰＧ사"),
        ("P G 사에 문의", "P G 사"),
        ("정산파일이 늦습니다", "정산파일"),
        ("웹\u200b훅을 받지 못해", "웹\u200b훅"),
        ("내역을 대사한 결과", "대사"),
        ("거래원장에 없습니다", "거래원장"),
        ("다음 배치작업 후", "배치"),
        ("our Settlement-Files", "Settlement-Files"),
        ("two web hooks", "web hooks"),
        ("the ledger's total", "ledger"),
        ("AMOUNT_MISMATCH로 분류", "AMOUNT_MISMATCH"),
        (r"it is partial\_cancel", r"partial\_cancel"),
        ("error ERR_402", "ERR_402"),
    ],
)
def test_a_term_blocks_however_it_is_written(text, term):
    assert [(finding.text, finding.level) for finding in findings(text)] == [(term, "block")]


@pytest.mark.parametrize(
    "text",
    [
        "대사관 제출용, 원장님, 병원장, 신진대사, 좌석 배치도, 담당자를 배치했습니다",
        "최대 사용 한도와 회원 장바구니, 택배 치수, 연말정산 파일",
        "JPG, RPG, MIDI, PREPAID, ADVANTAGE",
        "You paid, it was cancelled, and the van is ready with a batch of files.",
        "Dear Mr. Ledger, see receipt_01.pdf, a_b@example.com or https://example.com/my_orders",
        "{{refund_date}} and [ORDER_ID]",
    ],
)
def test_other_words_are_not_the_term(text):
    assert said(text) == []


def test_part_of_a_customers_own_fact_is_not_a_term():
    assert said("Hi Owen Ledger, our ledger lists PG_A_7.", customer_name="Owen Ledger", order_id="PG_A_7") == [
        "ledger"
    ]
    assert said("Coupon SPRING_SALE for READY Meal Kit", coupon="SPRING_SALE", product="READY Meal Kit") == []


def test_an_unnamed_column_does_not_make_jargon_sayable():
    assert said("FEE_EXPLAINED, DONE", code="FEE_EXPLAINED", stage="DONE") == ["FEE_EXPLAINED", "DONE"]


def test_an_internal_value_blocks_and_has_no_fix():
    (finding,) = findings("Please quote TXQ9FKZMW.", gateway_txn_id="txq9fkzmw")
    assert (finding.text, finding.fix) == ("TXQ9FKZMW", None)


def test_a_status_that_is_an_ordinary_word_blocks_only_as_a_code():
    assert said("We captured it.", status="CAPTURED") == []
    assert said("It is CAPTURED. Status: captured", status="CAPTURED") == ["CAPTURED", "captured"]


@pytest.mark.parametrize(("lang", "fix"), [("ko", "결제대행사"), ("en", "payment provider")])
def test_the_fix_is_the_plain_word_in_the_cases_language(lang, fix):
    assert [finding.fix for finding in findings("PSP", lang=lang)] == [fix]


def test_no_plain_word_is_itself_a_term():
    assert [term for term in default_policy().glossary if said(f"{term.plain.ko} {term.plain.en}")] == []


def test_the_glossary_is_the_policys():
    term = Term("hub delivery", Label("배송", "delivery"), unless=["hub delivery point"])
    checker = Checker(msgspec.structs.replace(default_policy(), glossary=[term]))
    found = findings("Hub deliveries reach the hub delivery point, says the ledger.", checker)
    assert [finding.text for finding in found] == ["Hub deliveries"]
