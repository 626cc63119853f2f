from decimal import Decimal

import pytest

from sendable.language.figures import read_amount, read_figures
from sendable.language.figures.figure import Clock, Day, Money


def spans(text):
    return [(text[figure.start : figure.end], figure.kind) for figure in read_figures(text)]


def reading(text):
    (figure,) = read_figures(text)
    return figure.readings[0]


@pytest.mark.parametrize(
    "spelling",
    [
        *(
            "89,000원",
            "₩89000",
            "KRW 89,000",
            "89000KRW",
            "８９，０００원",
            "89\u200b,000원",
            "89 000 won",
            "**89,000**원",
        ),
        *("8만 9천 원", "8.9만원", "8만 9,000원", "89천 원", "팔만 구천 원", "금 팔만구천원정", "팔만 9천 원"),
        *("eighty-nine thousand won", "89 thousand Korean won", "₩89k"),
    ],
)
def test_every_spelling_is_one_amount(spelling):
    assert reading(spelling) == Money(Decimal(89000), ("KRW",))


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("$12.5", "12.50", "USD"),
        ("12달러 50센트", "12.50", "USD"),
        ("twelve dollars and fifty cents", "12.50", "USD"),
        ("twelve and a half dollars", "12.50", "USD"),
        ("십이 점 오 달러", "12.50", "USD"),
        ("75 cents", "0.75", "USD"),
        ("58 pounds and 40 pence", "58.40", "GBP"),
        ("1.299,50 €", "1299.50", "EUR"),
        ("€1.299", "1299", "EUR"),
        ("fifteen hundred Canadian dollars", "1500", "CAD"),
        ("the hundred and twenty dollars", "120", "USD"),
        ("만 팔천구백 원", "18900", "KRW"),
        ("1억 2,350만 원", "123500000", "KRW"),
        ("$2.4 million", "2400000", "USD"),
    ],
)
def test_amounts(text, amount, currency):
    money = reading(text)
    assert (money.amount, money.currencies[0]) == (Decimal(amount), currency)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2026. 3. 12.(목)", Day(2026, 3, 12, 3)),
        ("유월 십오일", Day(None, 6, 15)),
        ("삼월 삼십일일", Day(None, 3, 31)),
        ("Thu 22nd Oct 2026", Day(2026, 10, 22, 3)),
        ("the thirty-first of July", Day(None, 7, 31)),
        ("March twelfth, twenty twenty-six", Day(2026, 3, 12)),
        ("by Friday", Day(weekday=4, ahead=True)),
        ("오후 두 시 반", Clock(14, 30)),
        ("12:15 a.m.", Clock(0, 15)),
        ("half past two", Clock(2, 30)),
    ],
)
def test_dates_and_times(text, expected):
    assert reading(text) == expected


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("일주일", "7일간"),
        ("48 hours", "이틀"),
        ("영업일 기준 3~5일", "three to five working days"),
        ("반년", "six months"),
    ],
)
def test_equal_lengths_of_time_read_alike(first, second):
    assert reading(first) == reading(second)


def test_each_figure_has_its_kind_and_its_own_span():
    text = "３월 12일(목) 오후 2시, 주문 ORD-58213의 팔만 구천 원 중 3%는 사흘 안에, 3건은 내일 1588-1234로 64,000"
    assert spans(text) == [
        ("３월 12일(목)", "date"),
        ("오후 2시", "time"),
        ("ORD-58213", "identifier"),
        ("팔만 구천 원", "money"),
        ("3%", "percent"),
        ("사흘", "duration"),
        ("3건", "count"),
        ("내일", "deadline"),
        ("1588-1234", "phone"),
        ("64,000", "bare"),
    ]


def test_a_number_repeated_in_brackets_is_one_figure_unless_the_two_differ():
    assert spans("ten (10) business days") == [("ten (10) business days", "duration")]
    assert len(spans("ten (12) business days")) == 2


@pytest.mark.parametrize(
    "text",
    [
        "다시 한번 사과드립니다. 1:1 문의로 일부를 알려 주세요.",
        "만일 이 건이 아니라면 담당 사원과 조사원이 십분 이해하고 일일이 살핍니다.",
        "오늘 하루도 행복하세요. 하루빨리 만전을 기하겠습니다. 즐거운 한 주 보내세요.",
        "알아 두시면 좋고, 사 주시면 감사하며, 이월된 금액은 이번 주문과 다음 주소에 있습니다.",
        "결제 1건과 두 기록, 제3자, 2차 확인, 끝 네 자리. 단 1원도 더 나가지 않습니다.",
        "그런 이유로, 다른 사유로, 임직원 일동이 알려 드리오리라.",
        "며칠, 수일 내, 몇 주, 수천 원. 월말 점검 중입니다.",
        "1. 확인\n2. 안내\n3. 환불 ④ 완료 (5) 끝",
        "One moment, you may take a second look. First, no one won't help 24/7.",
        "Thanks a million, April! Have a nice day and a happy Friday.",
        "The 2nd charge came from a 3rd party, with 3D Secure and B2B, in midnight blue.",
        "It may take a few days. We are looking into it today, and you won't pay one cent more.",
        "Write to help2026@example.com or see https://example.com/orders/12345.",
    ],
)
def test_words_that_only_look_numeric(text):
    assert spans(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("8만 9천 원", (Decimal(89000), "KRW")),
        (" 금 일십이만원정 ", (Decimal(120000), "KRW")),
        ("-3천 원", (Decimal(-3000), "KRW")),
        ("12달러 50센트", (Decimal("12.5"), "USD")),
        ("8만 9천", (Decimal(89000), None)),
        ("약 9천 원", None),
        ("3천 원 또는 4천 원", None),
        ("3천 원 할인", None),
        ("8,90,0원", None),
        ("사원", None),
        ("3일", None),
        ("", None),
    ],
)
def test_read_amount_takes_only_a_whole_amount(text, expected):
    assert read_amount(text) == expected
