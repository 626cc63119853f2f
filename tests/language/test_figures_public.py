"""The reader against other projects' test cases and real help pages, where that data is at hand."""

import json
import re
from decimal import Decimal
from pathlib import Path

import pytest

from sendable.language.figures import read_figures
from sendable.language.figures.figure import Day, Money

PUBLIC = Path(__file__).parents[3] / "shared" / "public"
pytestmark = pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public data is not here")


def rows(name):
    return [json.loads(line) for line in (PUBLIC / name).read_text("utf-8").splitlines()]


def readings(text, kind):
    return [reading for figure in read_figures(text) for reading in figure.readings if isinstance(reading, kind)]


def amounts(text):
    return {money.amount for money in readings(text, Money)}


def share(results):
    assert len(results) >= 10
    return sum(results) / len(results)


@pytest.mark.parametrize("lang", ["ko", "en"])
def test_spoken_and_written_amounts_agree(lang):
    pairs = [row for row in rows("number_expressions/nemo.jsonl") if (row["kind"], row["lang"]) == ("money", lang)]
    assert share([bool(amounts(row["spoken"]) & amounts(row["written"])) for row in pairs]) >= 0.93


@pytest.mark.parametrize("lang", ["ko", "en"])
def test_spoken_and_written_full_dates_agree(lang):
    pairs = [
        row
        for row in rows("number_expressions/nemo.jsonl")
        if (row["kind"], row["lang"]) == ("date", lang)
        and re.search(r"\d{4}", row["written"])
        and len(re.findall(r"\d+|[A-Za-z]{3,}", row["written"])) >= 3
    ]
    assert share([bool({*readings(row["spoken"], Day)} & {*readings(row["written"], Day)}) for row in pairs]) >= 0.95


def test_won_amounts_have_the_published_value():
    won = [row for row in rows("number_expressions/duckling.jsonl") if row.get("currency") == "KRW"]
    assert share([amounts(row["text"]) == {Decimal(row["value"])} for row in won]) == 1


def test_no_word_in_real_help_pages_is_taken_for_a_numeral():
    texts = [row["text"] for row in rows("portone_help_ko/sentences.jsonl")]
    found = [(text[figure.start : figure.end], figure.kind) for text in texts for figure in read_figures(text)]
    spelled = {said for said, kind in found if kind != "deadline" and not re.search(r"\d|요일", said)}
    assert spelled == {"자정", "일주일", "하루"}
