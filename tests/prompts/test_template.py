"""The template is the control for every model, so it must pass the checks that they are held to."""

from itertools import combinations

import pytest

from sendable.checks.checker import Checker
from sendable.domain.facts import facts_from
from sendable.files.policy_folder import POLICIES, read_policy
from sendable.prompts.placeholders import fill
from sendable.prompts.template import template_notice

PAYMENT = {"order_id": "AB-55120", "customer_name": "한서윤", "paid_on": "2026-04-07", "support_phone": "010-0000-1234"}
PARCEL = {"order_id": "DL-40417", "customer_name": "Noor Haddad", "ordered_on": "2026-01-12"}
USUAL_FACTS = {
    ("payments", "fee"): PAYMENT | {"ledger_amount": "80000", "gateway_amount": "77600", "fee": "2400"},
    ("payments", "partial_cancel"): PAYMENT
    | {"ledger_amount": "80000", "gateway_amount": "65000", "cancelled_amount": "15000", "cancelled_on": "2026-04-10"},
    ("payments", "full_cancel"): PAYMENT
    | {"ledger_amount": "34000", "gateway_amount": "0", "cancelled_amount": "34000", "cancelled_on": "2026-04-10"},
    ("payments", "refund_pending"): PAYMENT
    | {"ledger_amount": "0", "gateway_amount": "34000", "cancelled_amount": "34000", "cancelled_on": "2026-04-10"},
    ("payments", "chargeback"): PAYMENT | {"ledger_amount": "34000", "gateway_amount": "0", "disputed_amount": "34000"},
    ("payments", "file_delay"): PAYMENT | {"ledger_amount": "80000", "settles_on": "2026-04-14", "status": "PAID"},
    ("payments", "duplicate"): PAYMENT | {"ledger_amount": "80000", "gateway_amount": "160000"},
    ("payments", "gateway_only"): PAYMENT | {"gateway_amount": "80000"},
    ("payments", "ledger_only"): PAYMENT | {"ledger_amount": "80000"},
    ("payments", "unexplained"): PAYMENT | {"ledger_amount": "80000", "gateway_amount": "83000"},
    ("delivery", "weather"): PARCEL | {"expected_on": "2026-01-20"},
    ("delivery", "out_of_stock"): PARCEL | {"expected_on": "2026-01-27", "restocks_on": "2026-01-23"},
    ("delivery", "untraced"): PARCEL | {"tracking_no": "6120345577"},
}
POLICY = {name: read_policy(POLICIES / name) for name in ("payments", "delivery")}
CHECKER = {name: Checker(policy) for name, policy in POLICY.items()}

every_cause = pytest.mark.parametrize(("policy", "cause"), USUAL_FACTS)
both_languages = pytest.mark.parametrize("lang", ["ko", "en"])


def drafted(policy, values):
    facts = facts_from(values, POLICY[policy])
    text = template_notice(facts, POLICY[policy])
    return text, CHECKER[policy].check(text, facts)


def test_every_cause_is_tried():
    assert set(USUAL_FACTS) == {(name, cause) for name, policy in POLICY.items() for cause in policy.causes}


@every_cause
@both_languages
@pytest.mark.parametrize("currency", ["KRW", "USD"])
def test_with_its_usual_facts_it_passes_every_item_that_applies(policy, cause, lang, currency):
    text, report = drafted(policy, USUAL_FACTS[policy, cause] | {"cause": cause, "lang": lang, "currency": currency})
    assert report.findings == [], text
    assert report.passed == (6 if POLICY[policy].causes[cause].confirmed else 5)


@every_cause
@both_languages
def test_with_any_of_its_facts_it_is_never_blocked_and_claims_nothing_wrong(policy, cause, lang):
    usual = USUAL_FACTS[policy, cause].items()
    for size in range(len(usual) + 1):
        for some in combinations(usual, size):
            text, report = drafted(policy, dict(some) | {"cause": cause, "lang": lang})
            # Only what the case lacks may be missing.
            assert {finding.check for finding in report.findings} <= {"key_facts", "impact"}, text


@both_languages
def test_with_facts_that_are_unusual_for_its_cause_it_is_never_blocked(lang):
    amounts = {"ledger_amount": "80000", "gateway_amount": "65000", "fee": "2400", "cancelled_amount": "90000"}.items()
    for cause in POLICY["payments"].causes:
        for size in range(len(amounts) + 1):
            for some in combinations(amounts, size):
                text, report = drafted("payments", dict(some) | {"cause": cause, "lang": lang})
                assert report.blocking == [], text


def test_it_uses_the_first_wording_whose_facts_the_case_has():
    text, _ = drafted("payments", {"cause": "fee", "lang": "en", "ledger_amount": "80000", "gateway_amount": "77600"})
    assert text.startswith("Hello, we are writing about your payment of ₩80,000. The ₩2,400 difference")


def test_a_particle_fits_the_value_before_it():
    case = {"cause": "partial_cancel", "lang": "ko", "cancelled_amount": "15"}
    assert "15원이 " in drafted("payments", case)[0]
    assert "15.00달러가 " in drafted("payments", case | {"currency": "USD"})[0]


def test_a_cause_that_the_policy_no_longer_has_gets_the_default_wording():
    assert drafted("payments", {"cause": "removed_cause"})[0] == drafted("payments", {"cause": "unexplained"})[0]


@both_languages
def test_the_policys_good_examples_pass_and_its_bad_one_does_not(lang):
    policy = POLICY["payments"]
    for example in policy.examples:
        values = USUAL_FACTS["payments", example.cause]
        if example.cause == "gateway_only" and "{{cancelled_amount}}" in example.text.en:
            values = PAYMENT | {"cancelled_amount": "8000"}
        facts = facts_from(values | {"cause": example.cause, "lang": lang}, policy)
        report = CHECKER["payments"].check(fill(example.text.of(lang), facts, policy), facts)
        assert bool(report.findings) is example.bad, report.findings
