from decimal import Decimal

import pytest

from sendable.files.cell_dates import DateReader
from sendable.files.cell_money import MoneyReader
from sendable.files.cell_text import CellError
from sendable.files.totals import is_total
from sendable.language.formats import minor_digits

TOTAL_LABELS = (
    "계|합 계|일계|월계|누계|총 합계|총합|[소계]|※ 합계|3월 12일 소계|3월합계|2026-03-12 일계|"
    "3/12 계|합계 (200건)|합계: 200건|"
    "합계 200건|총 200건|일별 소계|신용카드 소계|합계금액|소계(2026.03.12)|월 누계|Total|TOTAL:|"
    "Sub-total|Grand Total|Sum|"
    "Total: 200 rows|Total (USD)|Total for 2026-03-12|Total 200 orders|Daily total|March 2026 total|2026-03-12 Total"
)
IDS_AND_NAMES = (
    "TOTAL-1|TOTAL-20260312|total_1|Total 1|SUM2026|2026-03-12-TOTAL|Total Wine|Colgate Total|Sumi|"
    "Sum Lee|박소계|이월계|"
    "계좌이체|손목 시계|총무팀|합계표-1|A-1|20260312|총"
)


def test_total_labels_are_told_from_ids_and_names():
    assert [label for label in TOTAL_LABELS.split("|") if not is_total(label)] == []
    assert [text for text in IDS_AND_NAMES.split("|") if is_total(text)] == []


@pytest.mark.parametrize(
    "text",
    ["8,000-", "(-)8,000", "(-) 8,000원", "△8,000", "▲ 8,000", "₩△8,000", "8,000원-", "8,000-원", "△8천 원", "–8000"],
)
def test_accounting_negatives(text):
    assert MoneyReader([text]).read(text, "KRW") == -8000


@pytest.mark.parametrize("text", ["-$0.93", "$-0.93", "($0.93)", "$0.93-", "0,93- USD"])
def test_negative_dollars(text):
    assert MoneyReader([text]).read(text, "USD") == Decimal("-0.93")


@pytest.mark.parametrize("text", ["-8,000-", "△-8,000", "△(8,000)", "△△8", "△", "8-000", "₩8,000-", "8.000,-", "+8-"])
def test_an_unclear_sign_is_refused(text):
    with pytest.raises(CellError, match="not an amount"):
        MoneyReader([text]).read(text, "KRW")


def test_minor_digits_are_those_of_iso_4217():
    expected = {"HUF": 2, "COP": 2, "IDR": 2, "IQD": 3, "KRW": 0, "ISK": 0, "USD": 2}
    assert {currency: minor_digits(currency) for currency in expected} == expected


def test_a_short_year_comes_first_in_a_korean_file():
    for text in ("26.03.12", "26/03/12", "260312", "26-03-12 14:05"):
        assert DateReader([text], is_korean=True).read(text) == "2026-03-12"
    assert DateReader(["26.03.12"], "dmy", is_korean=True).read("26.03.12") == "2012-03-26"
    for text, is_korean in (("26.03.12", False), ("03/12/26", True), ("01/02/2026", True)):
        with pytest.raises(CellError, match="could be"):
            DateReader([text], is_korean=is_korean).read(text)
