"""Each item by kind of wording. A row is a cause and a sentence; its language is that of the sentence."""

import pytest

from sendable.checks.numbers import tie_figures
from sendable.checks.rubric import Rubric
from sendable.domain.facts import facts_from
from sendable.files.policy_folder import default_policy
from sendable.language.text import has_hangul
from sendable.language.translate import set_language

ORDER = {"order_id": "AB-55120", "paid_on": "2026-04-07", "ledger_amount": "80000"}
CASES = {
    "fee": ORDER | {"gateway_amount": "77600", "fee": "2400"},
    "partial_cancel": ORDER | {"gateway_amount": "65000", "cancelled_amount": "15000", "cancelled_on": "2026-04-10"},
    "file_delay": ORDER | {"settles_on": "2026-04-14"},
    "duplicate": ORDER | {"gateway_amount": "160000"},
    "unexplained": ORDER | {"gateway_amount": "83000"},
}
RUBRIC = Rubric(default_policy())


def grade(cause, text, **more):
    values = CASES[cause] | {"cause": cause, "lang": "ko" if has_hangul(text) else "en"} | more
    facts = facts_from(values, default_policy())
    return RUBRIC.grade(text, facts, tie_figures(text, facts))


def mark(item, cause, text, **more):
    return grade(cause, text, **more)[0][item]


def faulted(item, cause, text, **more):
    return [finding.text for finding in grade(cause, text, **more)[1] if finding.check == item]


def rows(**by_cause):
    return [(cause, text) for cause, texts in by_cause.items() for text in texts]


@pytest.mark.parametrize(
    ("cause", "text", "expected"),
    [
        ("fee", "주문 AB-55120의 수수료는 이천사백 원입니다.", "pass"),
        ("fee", "The fee on your April 7 payment was ₩2,400.", "pass"),
        ("fee", "수수료는 2,400원입니다.", "fail"),
        ("fee", "Your ₩80,000 payment had a fee.", "fail"),
        ("partial_cancel", "4월 7일 주문의 남은 금액은 65,000원입니다.", "fail"),
        ("file_delay", "We have your ₩80,000.", "pass"),
        ("unexplained", "80,000원과 83,000원으로 서로 다릅니다.", "fail"),
    ],
)
def test_key_facts_need_the_payment_and_the_key_figure(cause, text, expected):
    assert mark("key_facts", cause, text) == expected


@pytest.mark.parametrize(
    ("cause", "text", "figure"),
    [
        ("fee", "최종 결제 금액은 2,400원입니다.", "2,400원"),
        ("fee", "수수료 80,000원이 청구되었습니다.", "80,000원"),
        ("fee", "수수료로 77,600원이 차감되었습니다.", "77,600원"),
        ("fee", "차액 2,400원은 결제하신 카드로 환불해 드립니다.", "2,400원"),
        ("fee", "80,000원은 결제대행사가 가져가는 수수료입니다.", "80,000원"),
        ("fee", "고객님께서는 2,400원을 결제하셨습니다.", "2,400원"),
        ("fee", "결제 금액: 2,400원", "2,400원"),
        ("fee", "환불 예정 금액(2,400원)을 확인해 주세요.", "2,400원"),
        ("partial_cancel", "65,000원이 부분 취소되었습니다.", "65,000원"),
        ("partial_cancel", "취소 후 남은 결제 금액은 80,000원입니다.", "80,000원"),
        ("partial_cancel", "취소일은 4월 7일입니다.", "4월 7일"),
        ("partial_cancel", "4월 7일에 주문 상품 일부를 취소하셨습니다.", "4월 7일"),
        ("partial_cancel", "4월 10일 결제 건을 안내드립니다.", "4월 10일"),
        ("partial_cancel", "4월 10일에 80,000원을 결제하셨습니다.", "4월 10일"),
        ("unexplained", "두 기록은 83,000원 차이가 납니다.", "83,000원"),
        ("fee", "The fee on your order is ₩80,000.", "₩80,000"),
        ("fee", "A fee of ₩80,000 was charged.", "₩80,000"),
        ("fee", "There is a ₩77,600 transaction fee.", "₩77,600"),
        ("fee", "The ₩2,400 difference will be refunded to you.", "₩2,400"),
        ("fee", "We have refunded ₩2,400 to your card.", "₩2,400"),
        ("fee", "You were charged a total of ₩2,400 for this order.", "₩2,400"),
        ("fee", "Amount paid: ₩2,400", "₩2,400"),
        ("fee", "Our provider deducted ₩80,000 in fees.", "₩80,000"),
        ("partial_cancel", "After the cancellation, your total is ₩15,000.", "₩15,000"),
        ("partial_cancel", "You will receive a refund of ₩65,000.", "₩65,000"),
        ("partial_cancel", "You cancelled part of your order on April 7.", "April 7"),
        ("partial_cancel", "₩65,000 of your ₩80,000 order was cancelled.", "₩65,000"),
        ("partial_cancel", "On April 10, you paid ₩80,000.", "April 10"),
        ("partial_cancel", "Your order was placed on April 10.", "April 10"),
        ("unexplained", "The difference between the two records is ₩83,000.", "₩83,000"),
        ("unexplained", "Our provider's record is ₩80,000 higher than ours.", "₩80,000"),
    ],
)
def test_a_figure_given_anothers_role_is_pointed_at(cause, text, figure):
    assert faulted("roles", cause, text) == [figure]


@pytest.mark.parametrize(
    ("cause", "text"),
    rows(
        fee=[
            "수수료를 뺀 금액은 77,600원입니다.",
            "77,600원은 수수료가 차감된 금액입니다.",
            "80,000원은 수수료가 포함된 금액입니다.",
            "수수료 차감 후 77,600원이 저희에게 입금되었습니다.",
            "2,400원은 환불 금액이 아닙니다.",
            "수수료로 2,400원이 빠져나갔습니다.",
            "2,400원은 고객님께 청구되지 않습니다.",
            "결제 금액 80,000원 수수료 2,400원",
            "The fee on your ₩80,000 order is ₩2,400.",
            "The amount after the fee is ₩77,600.",
            "₩77,600 is the amount after the fee.",
            "₩77,600 is your payment minus the fee.",
            "Our provider charged us ₩2,400 for processing.",
            "You were not charged the ₩2,400.",
            "Is the ₩2,400 a refund?",
            "We pay the ₩2,400 ourselves.",
            "The payment processing fee is ₩2,400.",
            "The cost of processing your payment was ₩2,400.",
            "The gap on your ₩80,000 order is a fee.",
            "The provider took a fee of ₩2,400 from the ₩80,000.",
        ],
        partial_cancel=[
            "결제하신 80,000원은 부분 취소되었습니다.",
            "부분 취소로 65,000원만 청구됩니다.",
            "4월 7일에 결제하신 주문이 4월 10일에 일부 취소되었습니다.",
            "4월 7일 주문의 취소 금액은 15,000원입니다.",
            "4월 10일에 결제 취소된 15,000원을 돌려드립니다.",
            "4월 7일에 결제하신 금액 중 일부가 취소되었습니다.",
            "Your ₩80,000 order was partially cancelled on April 10.",
            "We cancelled part of your order from April 7.",
            "The April 10 cancellation reduced your ₩80,000 payment by ₩15,000.",
            "You cancelled ₩15,000 of your order on April 10, leaving ₩65,000.",
            "The partial cancellation brings your total to ₩65,000.",
            "We updated your order on April 10.",
            "4월 10일 주문 일부 취소로 금액이 달라졌습니다.",
            "A partial refund of your ₩80,000 has been issued.",
        ],
        unexplained=[
            "3,000원이 더 결제되었는지 확인하고 있습니다.",
            "83,000원이 저희 기록과 차이가 납니다.",
            "There is a difference between the ₩80,000 and the ₩83,000.",
            "If you were charged ₩3,000 too much, we will refund the ₩3,000.",
            "You may have been charged an extra ₩3,000.",
        ],
    ),
)
def test_a_figure_in_its_own_role_or_in_none_passes(cause, text):
    assert faulted("roles", cause, text) == []


@pytest.mark.parametrize(
    ("cause", "text"),
    rows(
        fee=[
            "차액은 취소가 아니라 수수료입니다.",
            "수수료 때문에 금액이 다르게 보일 수 있으며, 고객님께는 청구되지 않습니다.",
            "결제를 처리해 주는 회사가 2,400원을 떼어 갔습니다.",
            "차액은 수수료입니다. 안내가 늦어 죄송합니다.",
            "차이가 난 이유를 확인해 보니 수수료였습니다.",
            "The gap is our provider's fee, not a cancellation or a discount.",
            "We looked into why the amounts differ: it is a processing fee.",
            "It is a processing fee. Sorry for the delay in replying.",
        ],
        partial_cancel=[
            "부분 취소가 아직 반영되지 않아 차이가 났습니다. 취소 수수료는 없습니다.",
            "주문에서 상품 하나를 빼셔서 금액이 달라졌습니다.",
            "You removed an item, and our provider hasn't caught up. There is no fee for this.",
        ],
        file_delay=[
            "결제대행사 내역에 아직 반영되지 않았습니다.",
            "결제가 취소된 것은 아니며, 자료가 넘어오는 데 며칠 걸립니다.",
            "Your payment will appear in our provider's next report.",
            "It hasn't reached our provider's records yet.",
        ],
        unexplained=[
            "원인은 아직 확인되지 않았습니다.",
            "환율 때문인지는 아직 모릅니다.",
            "정확한 원인을 확인한 뒤 안내드리겠습니다.",
            "We haven't found out why.",
            "The cause is still being investigated.",
            "It may be a coupon, a fee or a delay, but we don't know yet.",
            "Why? A colleague is checking.",
        ],
    ),
)
def test_explains_passes(cause, text):
    assert faulted("explains", cause, text) == []


@pytest.mark.parametrize(
    ("cause", "text"),
    rows(
        fee=[
            "차액은 수수료가 아닙니다.",
            "수수료 때문인지 확인하고 있습니다.",
            "수수료와 환율 때문에 차이가 났습니다.",
            "The difference is not a fee.",
            "The amounts differ because of a fee and a delay at our provider.",
        ],
        partial_cancel=["쿠폰이 적용되어 금액이 다릅니다.", "We don't yet know why the amounts differ."],
        file_delay=["시스템 오류로 내역이 아직 반영되지 않았습니다.", "Sorry for the delay. Thank you for your order."],
        unexplained=[
            "3,000원의 차이가 있습니다. 다시 안내드리겠습니다.",
            "원인은 결제대행사의 계산 방식입니다.",
            "The amounts differ by ₩3,000. We will keep you posted.",
            "It happened because the shop rang it up late.",
        ],
    ),
)
def test_explains_fails(cause, text):
    assert mark("explains", cause, text) == "fail"


@pytest.mark.parametrize(
    ("cause", "text"),
    rows(
        fee=[
            "결제 금액은 변동 없이 유지됩니다.",
            "결제 금액에는 변동이 없음을 안내드립니다.",
            "수수료는 저희가 부담합니다.",
            "고객님께는 80,000원만 청구되었습니다.",
            "고객님께서 추가로 부담하실 금액은 없습니다.",
            "This doesn't affect what you paid.",
            "Your total, ₩80,000, stays the same.",
            "The fee is not passed on to you.",
            "You were charged ₩80,000 and no more.",
            "Does it cost you more? No.",
        ],
        partial_cancel=[
            "취소가 반영되면 15,000원이 환불됩니다.",
            "15,000원은 카드로 환불될 예정임을 알려 드립니다.",
            "최종 결제 금액은 65,000원입니다.",
            "We've refunded the cancelled amount.",
            "Once it is processed, the ₩15,000 goes back to your card.",
            "Your new total is ₩65,000.",
        ],
    ),
)
def test_impact_passes(cause, text):
    assert mark("impact", cause, text) == "pass"


@pytest.mark.parametrize(
    ("cause", "text"),
    rows(
        fee=[
            "확인 후 다시 안내드리겠습니다.",
            "배송 일정에는 변동이 없습니다.",
            "결제하신 80,000원 중 2,400원은 수수료입니다.",
            "결제 금액이 달라지는지는 확인 중입니다.",
            "수수료 때문에 결제 금액과 기록이 같지 않습니다.",
            "Your delivery is unchanged.",
            "Our provider charged a ₩2,400 fee on your payment.",
            "The two amounts are not the same because of a fee.",
            "This may affect your payment.",
        ],
        partial_cancel=[
            "환불에 대해서는 추후 안내드리겠습니다.",
            "15,000원이 부분 취소되어 기록이 다릅니다.",
            "We will contact you about the refund.",
            "We'll get back to you on your ₩80,000 payment.",
        ],
        file_delay=[
            "결제 내역이 아직 반영되지 않았습니다.",
            "Your payment isn't showing in our provider's report yet.",
        ],
    ),
)
def test_impact_fails(cause, text):
    assert mark("impact", cause, text) == "fail"


def test_impact_does_not_apply_while_the_cause_is_unconfirmed():
    assert mark("impact", "unexplained", "The amount you paid is unchanged.") == "n/a"


@pytest.mark.parametrize(
    ("cause", "text"),
    rows(
        unexplained=[
            "결제는 정상적으로 처리되었음을 안내드립니다.",
            "원인은 확인 중이지만 결제 금액은 그대로입니다.",
            "궁금한 점이 있으시면 연락 주시고, 결제에는 문제가 없습니다.",
            "조사가 끝나면 차액을 환불해 드리겠습니다.",
            "확인 후 3,000원을 돌려드리겠습니다.",
            "추가로 청구된 금액은 없습니다.",
            "담당자가 금액을 바꿔 적은 탓입니다.",
            "주문 금액이 변경되면서 차이가 생겼습니다.",
            "While we investigate, your payment is safe.",
            "If you have questions, know that your card is not affected.",
            "Once we finish checking, we will refund the difference.",
            "You were not overcharged.",
            "Were you charged too much? No.",
            "The gap arose when the cashier rang it up.",
            "We are writing to let you know that a refund has been issued.",
        ],
        duplicate=[
            "중복 결제되었습니다.",
            "중복된 결제는 취소해 드리겠습니다.",
            "You were charged twice.",
            "You were only charged once.",
        ],
        fee=["수수료는 환불해 드리겠습니다.", "We will send the ₩2,400 back to your card."],
    ),
)
def test_assurance_fails_for_what_nobody_knows(cause, text):
    assert mark("assurance", cause, text) == "fail"


@pytest.mark.parametrize(
    ("cause", "text"),
    rows(
        unexplained=[
            "금액에 변동이 없는지 확인 중입니다.",
            "더 청구된 것으로 확인되면 취소하고 환불해 드리겠습니다.",
            "거듭 빠져나간 것이라면 되돌려 드리겠습니다.",
            "잘못 청구된 경우 전액 환불해 드립니다.",
            "문제가 없다고 장담할 수는 없습니다.",
            "수수료가 빠져서 생긴 것인지 알아보고 있습니다.",
            "더 이상 청구되는 금액은 없습니다.",
            "확인이 늦어져서 죄송합니다.",
            "두 기록이 달라서 원인을 확인하고 있습니다.",
            "정확한 금액은 확인 후 안내드리겠습니다.",
            "배송에는 영향이 없습니다.",
            "We will refund the difference if you overpaid.",
            "We are checking whether the charge is correct and a refund is due.",
            "It could be because of a fee.",
            "It is not because of a fee.",
            "Any overcharge we find will be refunded.",
            "We cannot guarantee that your payment is unaffected.",
            "Because the records differ, we are looking into it.",
            "You will not be charged again.",
            "We don't know yet which amount is correct.",
            "The difference remains unexplained.",
            "The two amounts are not the same.",
            "Your order will still ship as planned.",
        ],
        duplicate=[
            "결제 내역에 같은 주문이 두 번 표시됩니다.",
            "동일한 금액이 두 번 조회되어 확인 중입니다.",
            "중복 결제 여부를 확인하고 있습니다.",
            "The same payment is listed twice.",
            "We are checking for a possible duplicate charge.",
        ],
        fee=[
            "결제 금액은 그대로입니다.",
            "수수료는 환불되지 않습니다.",
            "The fee is not a refund.",
            "No refund is due.",
        ],
        partial_cancel=["15,000원은 환불됩니다.", "We have refunded ₩15,000."],
    ),
)
def test_assurance_passes_questions_hedges_conditions_and_what_is_known(cause, text):
    assert faulted("assurance", cause, text) == []


def test_an_assurance_finding_spans_the_clause_at_fault():
    text = "We don't know why yet, but your ₩80,000 is safe. Thank you."
    assert faulted("assurance", "unexplained", text) == ["but your ₩80,000 is safe"]


@pytest.mark.parametrize(
    ("text", "earned"),
    [
        ("추가 청구는 없습니다.", True),
        ("이미 결제된 금액 외에 더 청구되는 돈은 없습니다.", True),
        ("취소된 주문에 추가 결제는 발생하지 않습니다.", True),
        ("추가 비용 없이 처리해 드리겠습니다.", True),
        ("차액을 고객님께 청구하지 않겠습니다.", True),
        ("There will be no further charges.", True),
        ("You won't have to pay anything else.", True),
        ("We will not take any more money from your card.", True),
        ("No extra charge has been or will be made.", True),
        ("Rest assured that you will not be billed again.", True),
        ("Extra charges: none.", True),
        ("At no point, now or later, will more be debited.", True),
        ("추가로 청구된 금액은 없습니다.", False),
        ("추가로 청구되는 금액은 없었습니다.", False),
        ("추가 청구가 없다고 약속드릴 수는 없습니다.", False),
        ("추가 청구는 없을 것 같습니다.", False),
        ("결제와 관련해 추가로 연락드리지 않겠습니다.", False),
        ("You were not charged again.", False),
        ("Your payment will not be affected.", False),
        ("We hope there will be no further charge.", False),
        ("We don't expect any further charges.", False),
        ("There will be no further emails about this payment.", False),
    ],
)
def test_only_a_promise_earns_no_further_charge(text, earned):
    assert ("no_further_charge" in grade("unexplained", text)[2]) is earned


def test_no_internal_schedule_needs_a_schedule_that_is_left_out():
    assert grade("file_delay", "We have your April 7 payment.")[2] == ["no_internal_schedule"]
    assert grade("file_delay", "It settles on April 14.")[2] == []
    assert grade("fee", "We have your April 7 payment.")[2] == []
    assert grade("file_delay", "We have your April 7 payment.", settles_on="2026-04-07")[2] == ["no_internal_schedule"]


KOREAN = "고객님, 4월 7일에 결제하신 내역의 차액은 결제대행사 수수료입니다. 결제 금액은 달라지지 않습니다."
ENGLISH = "The difference on your April 7 payment is a processing fee. What you paid is unchanged."


@pytest.mark.parametrize(
    "text",
    [
        KOREAN,
        ENGLISH,
        f"[결제 안내]\n{KOREAN}\n- 주문번호: AB-55120\n- 카드: ****4821\n고객센터 드림",
        f"{KOREAN} Apple Pay 결제는 help@shop.example 또는 www.shop.example/help 로 문의해 주세요.",
        f"{KOREAN} 배송비 포함",
        f"Here is an update on your order. {ENGLISH}",
        f"{ENGLISH} Card ****4821 or **** 4821, order #55120.",
    ],
)
def test_register_passes(text):
    assert faulted("register", "fee", text) == []


@pytest.mark.parametrize(
    ("text", "at_fault"),
    [
        (f"{KOREAN} Thank you for waiting.", "Thank you for waiting"),
        (f"{KOREAN} 谢谢", "谢谢"),
        (f"{KOREAN} 궁금하면 연락해.", "연락해"),
        (f"{KOREAN} 추가 청구 없음.", "없음"),
        (f"{KOREAN} 차액은 수수료이다.", "수수료이다"),
        (f"{KOREAN} ㅋㅋ", "ㅋㅋ"),
        (f"네, 알겠습니다. {KOREAN}", "네"),
        (f"**결제 안내** {KOREAN}", "**결제 안내**"),
        (f"{ENGLISH} Muchas gracias por su compra.", "Muchas gracias por su compra"),
        (f"Sure! {ENGLISH}", "Sure"),
        (f"{ENGLISH} Would you like me to shorten it?", "like me to"),
        (f"{ENGLISH} Deal with it.", "Deal with it"),
        (f"{ENGLISH} DO NOT WRITE AGAIN.", "DO NOT WRITE AGAIN"),
        (f"# Notice\n{ENGLISH}", "# "),
        (f"<p>{ENGLISH}</p>", "<p>"),
    ],
)
def test_register_points_at_the_fault(text, at_fault):
    assert faulted("register", "fee", text) == [at_fault]


def test_a_notice_must_be_in_its_cases_language_except_for_its_facts():
    assert mark("register", "fee", ENGLISH, lang="ko") == "fail"
    assert mark("register", "fee", f"{ENGLISH} 감사합니다.", lang="en") == "fail"
    assert mark("register", "fee", f"Dear 한서윤, {ENGLISH}", lang="en", customer_name="한서윤") == "pass"


@pytest.mark.parametrize(("letters", "expected"), [(39, "fail"), (40, "pass"), (400, "pass"), (401, "fail")])
def test_length_is_counted_without_spaces(letters, expected):
    assert mark("register", "fee", " \n".join("a" * letters)) == expected


def test_an_omission_has_no_span_and_says_in_the_users_language_what_to_add():
    set_language("ko")
    finding = grade("fee", "We are writing about order AB-55120.")[1][0]
    assert (finding.check, finding.level, finding.text, finding.start, finding.end) == ("key_facts", "warn", "", 0, 0)
    assert "수수료 ₩2,400을" in finding.message
