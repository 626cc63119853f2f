import pytest

from sendable.checks.checker import Checker
from sendable.domain.facts import facts_from
from sendable.files.policy_folder import default_policy

CHECKER = Checker(default_policy())
FACTS = facts_from({"order_id": "ORD_6408", "ledger_amount": "89000", "card_last4": "6114"}, default_policy())


def guards(text):
    return [(finding.check, finding.text) for finding in CHECKER.check(text, FACTS).blocking]


@pytest.mark.parametrize(
    ("around", "blank"),
    [
        ("환불은 {}에 됩니다", "{{refund_date}}"),
        ("환불은 {}", "{{refund_da"),
        ("환불은 {}으로 됩니다", "[카드/계좌 중 선택]"),
        ("Dear {} Bell, hello", "[Mr./Ms.]"),
        ("We are sorry. {}", "(Agent: explain the cause before sending.)"),
        ("{}님, 안녕하세요", "[고객명]"),
        ("{}님, 안녕하세요", "［고객명］"),
        ("{}님, 안녕하세요", "(고객명)"),
        ("{}님, 안녕하세요", "#{고객명}"),
        ("{}님, 안녕하세요", "OOO"),
        ("{} 고객님", "○○○"),
        ("{} 결제 건입니다", "[금액]"),
        ("차액은 {}원입니다", "XX,XXX"),
        ("차액은 {}입니다", "0,000원"),
        ("차액은 {}입니다", "____"),
        ("{} 이내에", "N일"),
        ("문의는 {}로", "010-XXXX-XXXX"),
        ("결제일은 {}입니다", "20XX-XX-XX"),
        ("곧 환불됩니다. {}", "[환불 수단을 기재해 주세요]"),
        ("지연되고 있습니다. 사과 {}", "문구를 추가할 것"),
        ("Regards,\n{}", "[Your Name]"),
        ("Order {} is late", "<order number>"),
        ("It arrives on {}.", "(insert date)"),
        ("It arrives on {}.", "MM/DD/YYYY"),
        ("It arrives in {}.", "[e.g. 3 days]"),
        ("It arrives in {}.", "X business days"),
        ("Hello {},", "%(name)s"),
        ("Refund date: {}", "TBD"),
    ],
)
def test_a_blank_blocks_and_no_other_check_reads_inside_it(around, blank):
    assert guards(around.format(blank)) == [("placeholders", blank)]


@pytest.mark.parametrize(
    "text",
    [
        "[결제 안내] 안녕하세요",
        "[취소/환불 안내] [취소/반품] 메뉴나 [주문/배송]에서 보세요",
        "Thank you. (Note: your bank may show it later.)",
        "[Web발신]\n【중요 공지】 안녕하세요",
        "[결제 금액] 89,000원\n[원인]\n수수료입니다",
        "[마이페이지]에서 [주문 내역] 메뉴를 여세요",
        "주문번호 [ORD_6408] 건의 89,000원(결제 금액)은",
        "카드번호를 입력해 주세요",
        "[Action Required] Please click [Contact Us].",
        "[Acme Store] Your card (XXXX-XXXX-XXXX-6114) paid for an XXL shirt.",
        "Write to Owen <owen@example.com> with your name and order number.",
        "### Update\n★★ 안내 ★★\n________________\n<b>Hello</b>, it was annulled.",
    ],
)
def test_headings_labels_and_deliberate_masks_are_not_blanks(text):
    assert guards(text) == []
