"""Cases and texts that many tests use."""

import json
from itertools import count

from sendable.store.cases import id_of

MARKER = "zebra-marker"
ANSWER = "고객님, 결제 금액의 차이는 결제대행사 수수료 때문이며 내신 금액은 그대로입니다."
DRAFT = (
    "한서윤 고객님, 3월 12일에 결제하신 89,000원과 결제대행사 기록의 차이는 수수료 2,670원입니다. "
    "내신 금액은 달라지지 않습니다."
)
REPLY = (
    "물론입니다!\n\n<notice>\n**{{ customer_name }}** 고객님, {{paid_on}}에 결제하신 주문 {{order\\_id}}를 "
    "확인했습니다. 차이는 결제 수수료 {{fee}}원 때문이며, 내신 금액은 그대로입니다.\n</notice>"
)
REPLY_FILLED = (
    "한서윤 고객님, 2026년 3월 12일에 결제하신 주문 ORD-58213을 확인했습니다. "
    "차이는 결제 수수료 2,670원 때문이며, 내신 금액은 그대로입니다."
)


def _keys(asked):
    return (key for n in count(1) if (int(id_of("", key := f"C-{n}"), 16) % 5 == 0) == asked)


# Ids of cases that go straight to the editor, and the id of one that asks for the reviewer's opinion first.
KEYS = [key for key, _ in zip(_keys(asked=False), range(12), strict=False)]
A, B, C = KEYS[:3]
ASKED = next(_keys(asked=True))


def case(key=A, **changes):
    facts = {
        "id": key,
        "lang": "ko",
        "cause": "fee",
        "order_id": "ORD-58213",
        "customer_name": "한서윤",
        "phone": "010-0000-7741",
        "email": "seoyun@example.com",
        "paid_on": "2026-03-12",
        "ledger_amount": "89000",
        "gateway_amount": "86330",
        "fee": "2670",
        "draft": DRAFT,
        "model": "model-x",
    }
    return {name: value for name, value in (facts | changes).items() if value is not None}


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]
