import pytest

from sendable.checks.checker import Checker
from sendable.checks.numbers import tie_figures
from sendable.domain.facts import facts_from
from sendable.files.policy_folder import default_policy
from sendable.language.translate import set_language

CASE = {
    "order_id": "ORD-58213",
    "paid_on": "2026-03-12",
    "ledger_amount": "89000",
    "gateway_amount": "86330",
    "fee": "2670",
    "card_last4": "0937",
    "support_phone": "010-2345-6789",
    "refund_window": "3~5 영업일",
    "hours": "평일 09:00~18:00",
}
CHECKER = Checker(default_policy())


def facts(**more):
    return facts_from(CASE | more, default_policy())


def findings(text, **more):
    return [finding for finding in CHECKER.check(text, facts(**more)).findings if finding.check == "numbers"]


@pytest.mark.parametrize(
    "text",
    [
        "8만 9천 원 중 이천육백칠십 원",
        "64번째가 아닌 89,000과 86,330",
        "3월 12일(목), 목요일, 12일에, 2026년 3월, 26.03.12, 3/12",
        "on Thursday the 12th, 12/03/2026, in March",
        "영업일 기준 3일에서 5일, 최대 5영업일, three to five business days",
        "월요일부터 금요일까지 오전 아홉 시부터 오후 6시, Mon-Fri 9am-6pm",
        "끝자리 0937, ****0937, 1234-****-****-0937, 주문번호 끝자리 8213, order #58213, ORD58213",
        "01023456789, 010.2345.6789, +82 10-2345-6789, (010) 2345 6789",
    ],
)
def test_true_figures_pass_however_they_are_spelled(text):
    assert findings(text) == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("약 9만 원입니다", "9만 원"),
        ("합계 91,670원", "91,670원"),
        ("12일 이내에", "12일"),
        ("12원입니다", "12원"),
        ("89,000달러", "89,000달러"),
        ("89,000포인트를", "89,000포인트"),
        ("89,000 골드를", "89,000 골드"),
        ("89,000 zorkmids", "89,000 zorkmids"),
        ("₿89,000", "₿89,000"),
        ("8,9000원", "8,9000원"),
        ("3월 12일(금)에", "3월 12일(금)"),
        ("2025-03-12", "2025-03-12"),
        ("12요일에", "12요일"),
        ("3~5일 걸립니다", "3~5일"),
        ("3영업일 안에", "3영업일"),
        ("내일까지", "내일"),
        ("오늘 중으로", "오늘"),
        ("by the end of the week", "end of the week"),
        ("within a day or two", "a day or two"),
        ("오전 6시에", "오전 6시"),
        ("3%입니다", "3%"),
        ("세 번 결제", "세 번"),
        ("끝자리 937", "937"),
        ("끝자리 2670", "2670"),
        ("ORX-58213", "ORX-58213"),
        ("010-2345-6798", "010-2345-6798"),
    ],
)
def test_an_unsupported_figure_discards(text, said):
    assert [(finding.text, finding.level) for finding in findings(text)] == [(said, "discard")]


def test_a_partial_date_must_agree_with_one_fact():
    assert findings("4월 2일", cancelled_on="2026-04-02") == []
    assert findings("4월 12일", cancelled_on="2026-04-02")


def test_the_day_a_case_began_is_no_deadline():
    assert findings("by Thursday")
    assert findings("by Thursday", reply_due="2026-03-19") == []


def test_a_dollar_sign_means_the_cases_dollar():
    assert findings("$89,000", currency="CAD") == []
    assert findings("US$89,000", currency="CAD")


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("98,000원", "89,000원"),
        ("삼천 원", "2,670원"),
        ("3월 14일", "2026년 3월 12일"),
        ("ORD-58231", "ORD-58213"),
        ("끝자리 0973", "0937"),
        ("7영업일", "3~5 영업일"),
        ("5%", None),
        ("내일까지", None),
    ],
)
def test_the_fix_is_the_nearest_true_value_that_a_customer_may_be_told(text, fix):
    (finding,) = findings(text, settles_on="2026-03-15", batch_id="ORD-58230", note="3,100원과 4%라고 함")
    assert finding.fix == fix


@pytest.mark.parametrize(
    ("lang", "words"),
    [
        ("en", "The nearest is 2,670원 (Fee)"),
        ("ko", "“2,760원”은 사실 정보에 없습니다. 가장 가까운 값은 2,670원(수수료)"),
    ],
)
def test_the_message_names_the_value_and_its_label(lang, words):
    set_language(lang)
    assert words in findings("2,760원", difference="2000")[0].message


def test_a_figure_found_only_in_the_note_warns():
    (finding,) = findings("4천 원 쿠폰", note="고객이 4,000원 쿠폰을 썼다고 함")
    assert (finding.level, finding.fix) == ("warn", None)


def test_a_bare_number_in_an_unnamed_column_is_an_amount_but_no_length_of_time():
    assert findings("4,000원, 4000", coupon="4000") == []
    assert len(findings("$4,000, 4000일 이내", coupon="4000")) == 2


def test_a_value_quoted_whole_is_never_misread():
    assert findings("주문 2025-01-02 77", order_id="2025-01-02 77") == []
    assert findings("이만원 고객님", customer_name="이만원") == []


def test_a_figure_is_tied_to_every_fact_that_supports_it():
    money, unsupported = tie_figures("2,670원과 5%", facts())
    assert (money.start, money.end, money.kind, money.facts) == (0, 6, "money", ("difference", "fee"))
    assert (unsupported.kind, unsupported.facts) == ("percent", ())


def test_the_report_links_each_supported_figure_to_a_fact():
    text = "３월 12일에 팔만 구천 원"
    supported = CHECKER.check(text, facts()).supported
    assert [(text[s.start : s.end], s.fact) for s in supported] == [
        ("３월 12일", "paid_on"),
        ("팔만 구천 원", "ledger_amount"),
    ]
