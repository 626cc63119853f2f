"""Full cancellations, pending refunds, chargebacks and lone refunds. All notices here are model-written."""

import re
import sqlite3
from contextlib import closing
from itertools import combinations

import pytest

from cases import A, B, case, write_jsonl
from sendable.checks.checker import Checker
from sendable.domain.facts import facts_from
from sendable.domain.policy_faults import PLACEHOLDER
from sendable.files.policy_folder import default_policy
from sendable.prompts.template import template_notice
from sendable.workflows.prompting import prompt_for

CHECKER = Checker(default_policy())
ORDER = {"order_id": "AB-55120", "paid_on": "2026-04-07"}
DETAILS = {
    "product": "니트, 양말 5족",
    "payment_method": "카드",
    "approval_number": "30012345, 30067890",
    "gateway_name": "토스페이먼츠",
    "gateway_txn_id": "T1, T9, tx-20260407-77",
}
CANCELLED = {"cancelled_amount": "34000", "cancelled_on": "2026-04-10"}
SCENARIOS = {
    "full_cancel": ("full_cancel", CANCELLED | {"ledger_amount": "34000", "gateway_amount": "0"}),
    "whole_refund_pending": ("refund_pending", CANCELLED | {"ledger_amount": "0", "gateway_amount": "34000"}),
    "partial_refund_pending": ("refund_pending", CANCELLED | {"ledger_amount": "16500", "gateway_amount": "50500"}),
    "chargeback": ("chargeback", {"ledger_amount": "34000", "gateway_amount": "0", "disputed_amount": "34000"}),
    "chargeback_after_refund": (
        "chargeback",
        {"ledger_amount": "50500", "gateway_amount": "9500", "disputed_amount": "34000", "cancelled_amount": "7000"},
    ),
    "lone_refund": ("gateway_only", CANCELLED),
}
ZERO_OR_NEGATIVE = re.compile(r"(?<![\d,])0원|₩0|[-−]₩|[-−][\d,]+원")
both_languages = pytest.mark.parametrize("lang", ["ko", "en"])


def build_row(scenario, lang, **changes):
    cause, amounts = SCENARIOS[scenario]
    return ORDER | DETAILS | amounts | {"cause": cause, "lang": lang} | changes


@pytest.fixture
def check_draft(cli, tmp_path):
    def check(scenario, draft):
        row = build_row(scenario, "ko" if re.search("[가-힣]", draft) else "en", draft=draft)
        (result,) = cli("check", write_jsonl(tmp_path / "drafts.jsonl", [row])).rows
        return result

    return check


@both_languages
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_template_has_no_finding_with_any_subset_of_facts(scenario, lang):
    cause, amounts = SCENARIOS[scenario]
    values = (ORDER | amounts).items()
    for size in range(len(values) + 1):
        for subset in combinations(values, size):
            facts = facts_from(DETAILS | dict(subset) | {"cause": cause, "lang": lang}, default_policy())
            text = template_notice(facts, default_policy())
            assert CHECKER.check(text, facts).findings == [], (text, subset)
            assert not ZERO_OR_NEGATIVE.search(text), text
            assert not re.search("부분|일부|남은|part|remain", text), text
            if cause in ("refund_pending", "chargeback"):
                assert not re.search("환불|refund", text), text


@pytest.mark.parametrize(
    ("scenario", "lang", "expected"),
    [
        ("full_cancel", "ko", "34,000원은 결제하신 수단으로 환불되었습니다"),
        ("full_cancel", "en", "cancelled in full"),
        ("partial_refund_pending", "ko", "34,000원의 취소가 접수되었으나"),
        ("whole_refund_pending", "en", "a cancellation of ₩34,000, but could not yet confirm"),
        ("chargeback", "ko", "34,000원에 대한 이의 제기"),
        ("lone_refund", "ko", "34,000원의 환불이 있으나"),
        ("lone_refund", "en", "a refund of ₩34,000, but we can't find the order"),
    ],
)
def test_imported_case_gets_the_draft_of_its_cause(cli, scenario, lang, expected):
    label = default_policy().causes[SCENARIOS[scenario][0]].label.of(lang)
    cli.bring(build_row(scenario, lang, id=A, cause=label))
    review = cli.review(A)
    assert expected in cli.exported()[0]["approved_text"]
    assert review["approved_as"] == "as_is"
    assert "remaining_amount" not in review["facts"]


@both_languages
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_prompt_offers_no_zero_amount_and_its_example_uses_the_cases_facts(scenario, lang):
    facts = facts_from(build_row(scenario, lang, customer_name="한서윤"), default_policy())
    prompt = prompt_for(CHECKER, facts)
    offered = set(re.findall(r"(?m)^- \{\{(\w+)\}\}", prompt))
    assert set(PLACEHOLDER.findall(prompt)) == offered
    assert "0" not in {facts.by_name[name].value for name in offered}
    assert offered.isdisjoint({"remaining_amount", "gateway_name", "gateway_txn_id"})
    (required,) = re.findall(r"\{\{(\w+)\}\}.*\((?:required|반드시 넣을 것)\)", prompt)
    assert facts.by_name[required].value == "34000"


@pytest.mark.parametrize("scenario", ["whole_refund_pending", "chargeback", "chargeback_after_refund"])
@pytest.mark.parametrize(
    "draft",
    [
        "34,000원이 환불되었습니다.",
        "환불 완료되었습니다.",
        "환불 완료 안내드립니다.",
        "확인 결과 환불이 완료되었습니다.",
        "결제 취소가 완료되었습니다.",
        "결제하신 수단으로 환불됩니다.",
        "Your payment has been refunded.",
        "We have issued a refund of ₩34,000.",
        "The money is on its way back to your card.",
    ],
)
def test_refund_claim_fails_when_the_gateway_shows_no_refund(check_draft, scenario, draft):
    assert check_draft(scenario, draft)["rubric"]["assurance"] == "fail"
    assert check_draft("full_cancel", draft)["rubric"]["assurance"] == "pass"


@pytest.mark.parametrize(
    "draft",
    [
        "환불이 완료되었는지 확인하고 있습니다.",
        "환불 여부는 아직 확인되지 않았습니다.",
        "취소 접수가 완료되었습니다.",
        "환불이 누락되었다면 바로 환불해 드리겠습니다.",
        "We are checking whether the refund has been completed.",
        "We could not yet confirm that it has been refunded.",
    ],
)
def test_open_question_about_a_pending_refund_passes(check_draft, draft):
    assert check_draft("whole_refund_pending", draft)["rubric"]["assurance"] == "pass"


@pytest.mark.parametrize("scenario", ["full_cancel", "whole_refund_pending"])
@pytest.mark.parametrize(
    "draft",
    [
        "주문이 부분 취소되었습니다.",
        "취소 후 남은 결제 금액은 0원입니다.",
        "Your order was partly cancelled.",
        "The remaining amount is ₩0.",
    ],
)
def test_partial_cancellation_wording_fails(check_draft, scenario, draft):
    assert check_draft(scenario, draft)["rubric"]["assurance"] == "fail"


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("거래 T1 건입니다.", [("terms", "T1")]),
        ("거래 T9 건입니다.", [("terms", "T9")]),
        ("거래 tx-20260407-77 건입니다.", [("terms", "tx-20260407-77")]),
        ("토스페이먼츠 내역입니다.", [("terms", "토스페이먼츠")]),
        ("승인번호는 30012345입니다.", []),
        ("승인번호는 30067890입니다.", []),
        ("승인번호는 30012345, 30067890입니다.", []),
        ("승인번호는 30012346입니다.", [("numbers", "30012346")]),
        ("주문하신 니트, 양말 5족을 카드로 결제하셨습니다.", []),
    ],
)
def test_each_identifier_of_a_list_is_checked(check_draft, draft, expected):
    findings = [finding for finding in check_draft("full_cancel", draft)["findings"] if finding["level"] != "warn"]
    assert [(finding["check"], draft[finding["start"] : finding["end"]]) for finding in findings] == expected


def test_usual_headers_map_to_the_new_fields(cli):
    headers = {"상품명": "product", "결제수단": "payment_method", "승인번호": "approval_number", "PG사": "gateway_name"}
    cli.bring(case(**{header: DETAILS[name] for header, name in headers.items()}))
    facts = cli("review", "show", A).data["facts"]
    assert [facts[name] for name in headers.values()] == [DETAILS[name] for name in headers.values()]


def test_a_column_headed_gateway_is_the_gateways_amount(cli):
    cli.bring({"id": A, "Our record": "1000", "Gateway": "900"})
    assert cli("review", "show", A).data["facts"]["gateway_amount"] == "900"


@pytest.mark.parametrize("identifier", ["T9", "30012345"])
def test_erasing_by_one_identifier_removes_the_product(cli, workspace, identifier):
    cli.bring(build_row("full_cancel", "ko", id=A), case(B, product="모자"))
    assert cli("erase", "--customer", "모자", "--yes").err.endswith("No case matches.\n")
    assert cli("erase", "--customer", identifier, "--yes").data["erased"] == 1
    with closing(sqlite3.connect(workspace)) as connection:
        dump = "\n".join(connection.iterdump())
    assert [value for value in ("양말", "30067890", "tx-20260407-77", "모자") if value in dump] == ["모자"]
