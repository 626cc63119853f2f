import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cases import case
from sendable.domain.errors import BadInputError
from sendable.domain.facts import facts_from
from sendable.files.policy_folder import default_policy
from sendable.prompts.placeholders import fill
from sendable.prompts.reply import read_reply

KOREAN = case(id=None, draft=None, model=None, status="PAID", note="secret", card_last4="4821")
ENGLISH = KOREAN | {"lang": "en", "currency": "USD", "customer_name": "Maya {{fee}} Lin", "fee": "8.25"}


def pasted(reply, values=KOREAN):
    policy = default_policy()
    return fill(read_reply(reply, "", policy), facts_from(values, policy), policy)


@pytest.mark.parametrize(
    "spelling",
    [
        "{{ order_id }}",
        r"{{order\_id}}",
        r"\{\{order\_id\}\}",
        "{{ORDER_ID}}",
        "**{{order_id}}**",
        "{{**order_id**}}",
        "__{{order_id}}__",
        "*{{order_id}}*",
        "`{{order_id}}`",
        "{order id}",
        "｛｛order_id｝｝",
    ],
)
def test_a_placeholder_survives_what_chat_pages_do(spelling):
    assert pasted(f"주문 {spelling}를 확인") == "주문 ORD-58213을 확인"


@pytest.mark.parametrize(
    ("reply", "values", "notice"),
    [
        ("{{fee}}원이, {{fee}} 원을, ₩{{fee}}가, KRW {{fee}}", KOREAN, "2,670원이, 2,670원을, 2,670원이, 2,670원"),
        ("{{fee}} 원인은 {{paid_on}}일에", KOREAN, "2,670원 원인은 2026년 3월 12일에"),
        ("{{customer_name}}가 {{paid_on}}으로 {{fee}}원(으)로", KOREAN, "한서윤이 2026년 3월 12일로 2,670원으로"),
        ("{{fee}}원이 빠졌고", ENGLISH | {"lang": "ko"}, "8.25달러가 빠졌고"),
        ("a ${{fee}} fee, {{fee}} USD, {{fee}} won't", ENGLISH, "an $8.25 fee, $8.25, $8.25 won't"),
        ("Dear {{customer_name}}, on {{paid_on}}", ENGLISH, "Dear Maya {{fee}} Lin, on March 12, 2026"),
        ("주문({{order_id}})를, 결제(금액 {{fee}})은", KOREAN, "주문(ORD-58213)을, 결제(금액 2,670원)는"),
        ("카드 ****-****-{{card_last4}}", KOREAN, "카드 ****-****-4821"),
    ],
)
def test_values_fit_the_words_around_them(reply, values, notice):
    assert pasted(reply, values) == notice


@pytest.mark.parametrize(
    "text",
    ["{{status}}", "{{note}}", "{{refund_date}}", "{{cancelled_on}}", "{{ 7*7 }}", "{% for x in y %}", "{0.__class__}"],
)
def test_anything_but_a_fact_for_the_customer_stays_as_it_is(text):
    assert pasted(f"값 {text} 끝") == f"값 {text} 끝"


@pytest.mark.parametrize(
    "reply",
    [
        "Sure! It's in <notice> tags:\n\n<notice>\n안내 R&D 드립니다.\n</notice>\n\nShall I make it warmer?",
        "```xml\n<NOTICE>안내 R&D 드립니다.</NOTICE>\n```",
        r"Here: \<notice\>**안내** R&amp;D 드립니다\.\</notice\>",
        "&lt;notice&gt;안내 R&D 드립니다.&lt;/notice&gt; Between <notice> and </notice>, as asked.",
        "Here it is:\n<notice>\n안내 R&D 드립니다.",
        "```\n> 안내 R&D 드립니다.\n```",
    ],
)
def test_tags_and_markup_are_dropped(reply):
    assert pasted(reply) == "안내 R&D 드립니다."


def test_without_tags_no_word_is_dropped():
    assert pasted("Sure, here it is:\n\n## 안내\n- 첫째") == "Sure, here it is:\n\n안내\n- 첫째"


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from(["{{", "}}", "fee", "*", "_", "<notice>", "</notice>", "\n", " ", "원", "$", "\\", "`"]))
)
def test_no_reply_crashes_the_reader(pieces):
    try:
        assert "{{fee}}" not in pasted("".join(pieces))
    except BadInputError as error:
        assert "empty" in str(error)
