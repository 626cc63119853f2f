import csv
import io
import json
from datetime import date
from decimal import Decimal

import openpyxl
import pytest
import xlwt
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sendable.domain.errors import BadInputError
from sendable.files.cases import Reading, read_cases
from sendable.files.policy_folder import default_policy
from sendable.workflows.bring_in import open_table
from workbooks import write_xlsx

HEADER = ["id", "paid_on", "ledger_amount", "currency", "note"]
ROWS = [
    ["007", "2026-03-22", "1250.50", "USD", 'said "no"; twice,\nloudly'],
    ["B2", "2026-04-02", "89000", "KRW", "환불"],
]
quick = settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])


def read(path, **options):
    found, columns = open_table(path, default_policy())
    return [
        {"id": row.key} | row.values for row in read_cases(found, Reading(columns, **options), default_policy()).cases
    ]


def write_csv(path, rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


def column(tmp_path, header, values, currency="KRW", **options):
    rows = [["id", "currency", header], *([f"c{at}", currency, value] for at, value in enumerate(values))]
    return [row.get(header) for row in read(write_csv(tmp_path / "one.csv", rows), **options)]


def is_the_sample(cases):
    return [[row[name] for name in HEADER] for row in cases] == ROWS


@quick
@given(
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp949", "utf-16"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    above=st.lists(
        st.sampled_from([[], ["3월 불일치, 최종"], ["Date", "2026-04-03"], ["sep=;"], [""] * 5]), max_size=3
    ),
    below=st.lists(st.sampled_from([[], [""] * 5, ["Total", "", "90250.50"], ["Made by the export tool"]]), max_size=2),
    spell=st.sampled_from([str, str.upper, lambda name: f" {name.replace('_', ' ').title()} "]),
)
def test_however_a_csv_is_saved_it_reads_the_same(tmp_path, delimiter, encoding, ending, quoting, above, below, spell):
    rows = [*above, [spell(name) for name in HEADER], ROWS[0], [], ROWS[1], *below]
    file = write_csv(tmp_path / "any.csv", rows, encoding, delimiter=delimiter, lineterminator=ending, quoting=quoting)
    assert is_the_sample(read(file))


def test_workbooks_and_json_read_the_same(tmp_path):
    typed = [[key, date.fromisoformat(day), float(amount), *rest] for key, day, amount, *rest in ROWS]
    offset = [[None, *row] for row in (["Mismatches"], [], HEADER, *typed)]
    assert is_the_sample(read(write_xlsx(tmp_path / "a.xlsx", notes=[["Read me"]], data=offset)))
    old = xlwt.Workbook()
    sheet = old.add_sheet("data")
    for at, row in enumerate([HEADER, *typed]):
        for place, value in enumerate(row):
            sheet.write(at, place, value, xlwt.easyxf(num_format_str="YYYY-MM-DD" if place == 1 else "General"))
    old.save(tmp_path / "a.xls")
    assert is_the_sample(read(tmp_path / "a.xls"))
    records = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    for text in (json.dumps(records, indent=1), json.dumps({"cases": records}), "\r\n".join(map(json.dumps, records))):
        (tmp_path / "a.json").write_text(text.replace('"1250.50"', "1250.5"))
        assert is_the_sample(read(tmp_path / "a.json"))


def test_a_cell_merged_down_holds_for_each_row(tmp_path):
    book = openpyxl.Workbook()
    for row in (["id", "currency", "fee"], ["a", "USD", 1], ["b", None, 2]):
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(tmp_path / "a.xlsx")
    assert [row["currency"] for row in read(tmp_path / "a.xlsx")] == ["USD", "USD"]


def test_long_ids_stay_whole_or_are_refused(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": 123456789012345678901}')
    assert read(tmp_path / "a.jsonl")[0]["id"] == "123456789012345678901"
    assert (
        read(write_xlsx(tmp_path / "a.xlsx", data=[["id", "phone"], [1001, 1012345678]]))[0]["phone"] == "01012345678"
    )
    with pytest.raises(BadInputError, match=r"row 3, column “id”.*digits are lost"):
        read(write_xlsx(tmp_path / "a.xlsx", data=[["id"], [1001], [123456789012345678]]))


@quick
@given(
    day=st.dates(date(2000, 1, 1), date(2060, 12, 31)),
    spelling=st.sampled_from(
        [
            "%Y-%m-%d",
            "%Y.%m.%d",
            "%Y. %m. %d.",
            "%Y/%m/%d 14:05",
            "%Y%m%d",
            "%Y년 %m월 %d일",
            "%d %b %Y",
            "%B %d, %Y",
            "%Y-%m-%dT23:59:00+09:00",
            "%a, %d-%b-%y",
            "%Y-%m-%d 오후 2:05:00",
        ]
    ),
)
def test_any_date_in_any_clear_spelling(tmp_path, day, spelling):
    assert column(tmp_path, "paid_on", [day.strftime(spelling)]) == [day.isoformat()]


def test_day_and_month_are_settled_by_the_file_or_asked_about(tmp_path):
    assert column(tmp_path, "paid_on", ["01/02/2026", "25/02/2026"]) == ["2026-02-01", "2026-02-25"]
    assert column(tmp_path, "paid_on", ["1/2/2026", "2/25/2026"]) == ["2026-01-02", "2026-02-25"]
    assert column(tmp_path, "paid_on", ["26.03.12"], date_order="ymd") == ["2026-03-12"]
    assert column(tmp_path, "paid_on", ["46093"]) == ["2026-03-12"]
    for unclear in (["01/02/2026", "2026-03-25"], ["26.03.12"], ["01/02/2026", "25/02/2026", "02/25/2026"]):
        with pytest.raises(BadInputError, match=r"row 2.*could be"):
            column(tmp_path, "paid_on", unclear)


@quick
@given(
    cents=st.integers(-(10**13), 10**13),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
    sign=st.sampled_from(["", "$", "USD "]),
)
def test_any_amount_with_any_marks(tmp_path, cents, marks, sign):
    amount = Decimal(cents).scaleb(-2)
    spelled = sign + f"{amount:,.2f}".translate(str.maketrans(",.", marks))
    assert column(tmp_path, "ledger_amount", [spelled], "USD") == [f"{amount:.2f}"]


@pytest.mark.parametrize(
    "spelled", ["89,000원", "₩89,000", "\\89,000", "８９，０００", "8.9E+04", "89000.0", "8만 9천 원"]
)
def test_won_as_people_write_it(tmp_path, spelled):
    assert column(tmp_path, "ledger_amount", [spelled, "-"]) == ["89000", None]


def test_an_unclear_decimal_mark_is_asked_about(tmp_path):
    with pytest.raises(BadInputError, match=r"could be 1\.25 or 1250"):
        column(tmp_path, "ledger_amount", ["1.250"], "EUR")
    assert column(tmp_path, "ledger_amount", ["1.250", "3,50"], "EUR") == ["1250.00", "3.50"]
    assert column(tmp_path, "ledger_amount", ["1.250"], "EUR", decimal_mark=".") == ["1.25"]


def test_a_sign_or_a_header_gives_the_currency(tmp_path):
    assert read(write_csv(tmp_path / "a.csv", [["id", "fee"], ["a", "$12.50"]]))[0]["currency"] == "USD"
    assert read(write_csv(tmp_path / "a.csv", [["id", "Fee (EUR)"], ["a", "12.50"]]))[0]["currency"] == "EUR"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "no rows"),
        ("a.csv", b"id,fee,note\na,1,\nb,89,000,\n", "row 3: It has more cells"),
        ("a.csv", b'id,note\na,"never closed\nb,x\n', "row 2: A quotation mark"),
        ("a.csv", b"id,fee,Fee\na,1,2\n", "both mean"),
        ("a.csv", b"id,note\na,#REF!\n", "spreadsheet error"),
        ("a.csv", "id,수수료(천원)\na,89\n".encode(), "units of “천원”"),
        ("a.csv", "단위: 천원\nid,fee\na,89\n".encode(), "units of “천원”"),
        ("a.csv", b"id,fee\na,1099.989\n", "more decimals"),
        ("a.csv", b"id,fee\na,NaN\n", "not an amount"),
        ("a.csv", b"id,fee\na,1.23457E+11\n", "not an amount"),
        ("a.xls", b"<html><table></table></html>", "can't be read as a table"),
        ("a.xlsx", b"PK\x03\x04broken", "can't be read as a table"),
        ("a.json", b'[{"id": 1},]', "not valid JSON"),
        ("a.json", b"[" * 100_000, "nested more than 8 deep"),
        ("a.jsonl", b'{"id": 1}\n[2]\n', "row 2: Each case"),
        ("a.jsonl", b'{"id": 1, "a":' + b'{"a":' * 20 + b"1" + b"}" * 21, "nested"),
        ("a.jsonl", b'{"id": 1, "fee": 1e999999}', "not an amount"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInputError, match=message):
        read(tmp_path / name)


@settings(quick, max_examples=150)
@given(
    cells=st.lists(st.text("019.,-/e$원 \"'년a\n\x00²", max_size=12), min_size=3, max_size=3),
    junk=st.binary(max_size=40),
)
def test_no_value_crashes_the_reader(tmp_path, cells, junk):
    (tmp_path / "junk.csv").write_bytes(b"id,fee\n" + junk)
    for file in (
        write_csv(tmp_path / "a.csv", [["id", "paid_on", "fee"], cells], quoting=csv.QUOTE_ALL),
        tmp_path / "junk.csv",
    ):
        try:
            assert all(row["id"] for row in read(file))
        except BadInputError as error:
            assert file.name in str(error)
