"""A policy for another job needs no code."""

import pytest

from sendable.checks.checker import Checker
from sendable.domain.facts import facts_from
from sendable.files.policy_folder import POLICIES, read_policy
from sendable.language.text import has_hangul

POLICY = read_policy(POLICIES / "delivery")
CHECKER = Checker(POLICY)
ORDER = {"order_id": "DL-40417", "ordered_on": "2026-01-12"}
CASES = {
    "weather": ORDER | {"expected_on": "2026-01-20"},
    "out_of_stock": ORDER | {"expected_on": "2026-01-27", "restocks_on": "2026-01-23"},
    "untraced": ORDER | {"tracking_no": "6120345577", "hub_code": "OKC-07"},
}


def check(cause, text):
    values = CASES[cause] | {"cause": cause, "lang": "ko" if has_hangul(text) else "en"}
    return CHECKER.check(text, facts_from(values, POLICY))


@pytest.mark.parametrize(
    ("cause", "text"),
    [
        (
            "weather",
            "1월 12일에 주문하신 상품이 폭설로 늦어지고 있습니다. 1월 20일에 받아 보실 수 있습니다. 죄송합니다.",
        ),
        ("weather", "Heavy snow has held up order DL-40417. It will be delivered on January 20."),
        ("out_of_stock", "Your January 12 order sold out, and should reach you on January 27. We are sorry."),
        ("untraced", "운송장 6120345577의 배송이 멈춘 이유를 확인하고 있습니다. 분실된 것인지도 함께 알아보겠습니다."),
    ],
)
def test_a_good_notice_has_no_findings(cause, text):
    assert check(cause, text).findings == []


@pytest.mark.parametrize(
    ("item", "cause", "text"),
    [
        ("key_facts", "weather", "Snow has held up order DL-40417."),
        ("roles", "weather", "Your order will arrive on January 12."),
        ("roles", "weather", "1월 20일에 주문하신 상품입니다."),
        ("explains", "weather", "상품이 품절되어 늦어지고 있습니다."),
        ("explains", "untraced", "Your parcel is late because the driver went home."),
        ("impact", "out_of_stock", "The item is out of stock. We will keep you posted."),
        ("assurance", "untraced", "We are checking, but your parcel is not lost."),
        ("assurance", "untraced", "상품은 곧 도착합니다."),
    ],
)
def test_each_item_fails_by_this_policys_words(item, cause, text):
    assert check(cause, text).rubric[item] == "fail"


def test_it_has_its_own_glossary_and_not_that_of_payments():
    findings = check("untraced", "The ledger shows that this SKU is at OKC-07.").findings
    assert [finding.text for finding in findings if finding.check == "terms"] == ["SKU", "OKC-07"]


def test_it_has_its_own_bonus_and_schedule():
    assert check("out_of_stock", "You can cancel for free.").bonuses == ["free_cancellation", "no_internal_schedule"]
    assert check("out_of_stock", "We restock on January 23. No further charge is due.").bonuses == []
