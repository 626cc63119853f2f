"""Three days of an invented shop: a Cafe24 order export with item rows, and the files of two gateways."""

from days import write_csv
from workbooks import write_xlsx

ORDER_HEADERS = [
    *("주문번호", "품목별 주문번호", "주문일시", "결제일시(입금확인일)", "주문자명", "주문상품명(기본)"),
    *("총 실결제금액(최초정보) (KRW)", "총 결제금액(KRW)", "결제수단", "결제업체", "주문상태"),
]
TOSS_HEADERS = ["상점아이디(MID)", "매출일", "결제일", "주문번호", "결제상태", "결제·취소액 (A)", "PG수수료 (B)"]
NICEPAY_HEADERS = ["승인일", "거래금액", "결제수수료", "주문번호", "TID", "상태"]
TOSS, NICEPAY = ("신용카드", "토스페이먼츠"), ("신용카드", "나이스페이")
BANK_DEPOSIT = ("무통장입금", "")
# By date: each order's id, customer, amount, item count, payment and status; then each gateway's transactions.
DAYS = {
    "2026-06-08": (
        [
            ("20260608-0000011", "김하늘", 189300, 3, TOSS, "배송중"),
            ("20260608-0000022", "이도윤", 42000, 2, NICEPAY, "배송중"),
            ("20260608-0000033", "박서연", 27000, 1, BANK_DEPOSIT, "배송중"),
            ("20260608-0000044", "최지우", 55000, 2, BANK_DEPOSIT, "입금전"),
            ("20260608-0000055", "정민준", 64000, 1, TOSS, "공방 제작중"),
        ],
        [("20260608-0000011", 189300)],
        [("20260608-0000022", 42000)],
    ),
    "2026-06-09": (
        [
            ("20260609-0000011", "한유진", 38000, 2, TOSS, "공방 제작중"),
            ("20260609-0000022", "오세훈", 91000, 1, NICEPAY, "배송중"),
        ],
        [("20260608-0000055", 64000), ("20260609-0000011", 38000)],
        [("20260609-0000022", 91000)],
    ),
    "2026-06-10": (
        [
            ("20260610-0000011", "윤채원", 73000, 2, TOSS, "배송중"),
            ("20260610-0000022", "강태오", 15000, 1, NICEPAY, "배송중"),
            ("20260610-0000033", "서지안", 22000, 1, BANK_DEPOSIT, "입금전"),
        ],
        [("20260610-0000011", 73000), ("20260610-0000011", -20000)],
        [("20260610-0000022", 15000)],
    ),
}


def write_shop_day(directory, day):
    """Write the day's files, and return the paths of the order export, the Toss file and the NICEPAY file."""
    orders, toss_transactions, nicepay_transactions = DAYS[day]
    order_rows = [
        [
            *(order_id, f"{order_id}-{item:02}", f"{day} 10:00:00", "" if status == "입금전" else f"{day} 10:01:00"),
            *(customer, f"머그컵 {item}", float(amount), float(amount), *payment, status),
        ]
        for order_id, customer, amount, item_count, payment, status in orders
        for item in range(1, item_count + 1)
    ]
    toss_rows = [
        ["shop1", day, day, order_id, "완료" if amount > 0 else "부분취소", amount, amount // 50]
        for order_id, amount in toss_transactions
    ]
    nicepay_rows = [
        [day, amount, amount // 50, order_id, f"nice{order_id}", "승인"] for order_id, amount in nicepay_transactions
    ]
    return [
        write_xlsx(directory / f"카페24 주문 {day}.xlsx", 주문=[ORDER_HEADERS, *order_rows]),
        write_csv(directory / f"토스 정산 {day}.csv", [TOSS_HEADERS, *toss_rows], "utf-8-sig"),
        write_csv(directory / f"나이스 정산 {day}.csv", [NICEPAY_HEADERS, *nicepay_rows], "cp949"),
    ]
