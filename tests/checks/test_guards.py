"""The three checks that can stop a text, taken together."""

import json
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sendable.checks.checker import Checker
from sendable.checks.numbers import tie_figures
from sendable.domain.facts import facts_from
from sendable.domain.limits import MAX_TEXT
from sendable.files.policy_folder import default_policy
from sendable.language.formats import format_date, format_money

GUARDS = ("numbers", "terms", "placeholders")
CHECKER = Checker(default_policy())
FACTS = facts_from(
    {"order_id": "ORD-58213", "paid_on": "2026-03-12", "fee": "2670", "status": "PAID", "note": "4,000원"},
    default_policy(),
)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)

WIDE = str.maketrans("0123456789,", "０１２３４５６７８９，")
SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


def in_english(n):
    for size, name in ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if n >= size:
            return f"{in_english(n // size)} {name}" + (f" {in_english(n % size)}" if n % size else "")
    if n < 20:
        return SMALL.split()[n]
    return TENS.split()[n // 10 - 2] + (f"-{in_english(n % 10)}" if n % 10 else "")


def in_hangul(n):
    """Spell a number below 10,000."""
    places = zip(f"{n:04}", ("천", "백", "십", ""), strict=True)
    return "".join(
        ("" if d == "1" and unit else "영일이삼사오육칠팔구"[int(d)]) + unit for d, unit in places if d != "0"
    )


def by_myriads(n, spell, gap):
    groups = ((n // 10**8, "억"), (n // 10**4 % 10**4, "만"), (n % 10**4, ""))
    return gap.join(spell(group) + unit for group, unit in groups if group)


def is_supported(text, **values):
    figures = tie_figures(text, facts_from(values, default_policy()))
    assert len(figures) == 1, text
    return bool(figures[0].facts)


@seeded
@given(st.integers(10, 99_999), st.sampled_from([1, 10, 1000, 100_000]))
def test_a_won_amount_is_supported_by_its_fact_and_by_no_neighbour(digits, scale):
    n = digits * scale
    spellings = [
        *(format_money(Decimal(n), "KRW", lang) for lang in ("ko", "en")),
        *(f"KRW {n}", f"{n:,}원".translate(WIDE), f"{Decimal(n) / 10_000:f}만 원", f"{in_english(n)} won"),
        *(f"{by_myriads(n, spell, gap)}{gap}원" for spell in (in_hangul, "{:,}".format) for gap in ("", " ")),
    ]
    for spelling in spellings:
        text = f"차액은 {spelling}입니다."
        assert is_supported(text, fee=str(n)), text
        assert not any(is_supported(text, fee=str(other)) for other in (n - 1, n + 1, n * 10)), text
        assert not is_supported(text, fee=str(n), currency="JPY"), text


@seeded
@given(st.integers(2, 9_999_999), st.integers(0, 99))
def test_a_dollar_amount_is_supported_by_its_fact_and_by_no_neighbour(dollars, cents):
    amount = Decimal(f"{dollars}.{cents:02}")
    spelled = f"{in_english(dollars)} dollars and {in_english(cents)} cents"
    for spelling in (
        f"${amount:,}",
        f"US${amount.normalize():f}",
        f"{amount} USD",
        f"{dollars}달러 {cents}센트",
        spelled,
    ):
        text = f"The gap is {spelling} in all."
        assert is_supported(text, fee=str(amount), currency="USD"), text
        assert not is_supported(text, fee=str(amount + Decimal("0.01")), currency="USD"), text
        assert not is_supported(text, fee=str(amount), currency="EUR"), text


@pytest.mark.parametrize("currency", ["KRW", "USD", "EUR", "GBP", "JPY", "CNY", "CAD", "CHF", "KWD", "VND", "TRY"])
@pytest.mark.parametrize("lang", ["ko", "en"])
def test_the_apps_own_formats_are_read_back(currency, lang):
    assert is_supported(format_money(Decimal(1250), currency, lang), fee="1250", currency=currency)


@seeded
@given(st.dates(date(2001, 1, 1), date(2098, 12, 31)))
def test_a_date_is_supported_by_its_fact_and_by_no_neighbour(day):
    weekday = "월화수목금토일"[day.weekday()]
    spellings = [
        *(format_date(day, lang) for lang in ("ko", "en")),
        *(f"{day:{form}}" for form in ("%Y-%m-%d", "%Y. %m. %d.", "%y.%m.%d", "%m/%d/%Y", "%d/%m/%Y", "%d-%b-%Y")),
        *(f"{day:{form}}" for form in ("%A, %B %d", "%a %d %b %Y")),
        f"{day.month}월 {day.day}일({weekday})",
        f"{day.month}/{day.day} {weekday}요일",
        f"{in_hangul(day.year)}년 {in_hangul(day.month)}월 {in_hangul(day.day)}일",
    ]
    for spelling in spellings:
        text = f"결제일: {spelling}"
        assert is_supported(text, paid_on=day.isoformat()), text
        assert not any(is_supported(text, paid_on=str(day + timedelta(days))) for days in (-1, 1, 7)), text


PIECES = [
    *"0129,.-/:~ \n$₩%*_#[](){}<>XO○만천억십이일삼월년원시분주\u200b１①ᄒ\u1161İﬃ\ud800",
    *("one ", "twenty-", "hundred ", "point ", "May ", "th ", " days", "PG", "대사", "하루", "영업일", "ORD-58213"),
]


def assert_sound(text):
    report = CHECKER.check(text, FACTS)
    assert all(finding.text == text[finding.start : finding.end] for finding in report.findings)
    assert all(finding.text for finding in report.findings if finding.check in GUARDS)
    assert all(0 <= support.start < support.end <= len(text) for support in report.supported)


@settings(seeded, max_examples=1000)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=30).map("".join))
def test_no_text_crashes_a_check(text):
    assert_sound(text)


@pytest.mark.parametrize("piece", ["9", "1,", "1-", "만", "one hundred ", "[", "{a", "○", "a_", "\u200b", "PG "])
def test_the_longest_text_does_not_crash_a_check(piece):
    assert_sound((piece * MAX_TEXT)[: MAX_TEXT - 1] + "원")


def test_findings_come_in_order_of_authority_then_position():
    findings = CHECKER.check("4,000원 [고객명]님, PG사 수수료는 3,000원입니다.", FACTS).findings
    assert [(finding.level, finding.text) for finding in findings if finding.check in GUARDS] == [
        ("discard", "3,000원"),
        ("block", "[고객명]"),
        ("block", "PG사"),
        ("warn", "4,000원"),
    ]


def test_the_labelled_examples():
    wrong = []
    for line in (Path(__file__).parents[1] / "corpora" / "checks.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        name, draft, label = row.pop("id"), row.pop("draft"), row.pop("label")
        findings = CHECKER.check(draft, facts_from(row, default_policy())).findings
        found = [finding for finding in findings if finding.check in GUARDS]
        expected = {label["check"]} if label["fires"] and label["check"] in GUARDS else set()
        on_the_span = not expected or any(f.text in label["span"] or label["span"] in f.text for f in found)
        if {finding.check for finding in found} != expected or not on_the_span:
            wrong.append(name)
    assert wrong == []
