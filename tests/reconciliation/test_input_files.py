import json
from itertools import cycle

import openpyxl
import pytest

from days import AS_OF, LEDGER, SETTLEMENT, found, make_day, read_csv, small_day, write_csv
from sendable.bundled import RESOURCES
from sendable.files import big_table


@pytest.fixture(params=["whole", "big"])
def either_reader(request, monkeypatch):
    """A small file is read whole by the shared reader, and a big one by DuckDB."""
    if request.param == "big":
        monkeypatch.setattr(big_table, "TOP_BYTES", 600)


def run_reconcile(cli, *arguments):
    return cli("reconcile", "--as-of", AS_OF, *arguments)


def replace_cell(rows, row, column, value):
    rows[row][column] = value
    return rows


def map_column(rows, column, spell):
    return [rows[0], *([*row[:column], spell(row[column]), *row[column + 1 :]] for row in rows[1:])]


def sum_amounts(rows):
    return sum(int(row[3]) for row in rows)


RESAVED = {
    "semicolons": lambda rows: (
        map_column(rows, 3, lambda cell: f"{int(cell):,}".replace(",", ".") + ",00"),
        {"delimiter": ";"},
    ),
    "unicode text": lambda rows: (rows, {"delimiter": "\t", "encoding": "utf-16"}),
    "titles and notes": lambda rows: ([["Report, final"], [], *rows[:30], [], rows[0], *rows[30:], ["Made by us"]], {}),
    "units": lambda rows: (
        map_column(rows, 3, lambda cell: f"({-int(cell):,}원)" if "-" in cell else f" ₩{int(cell):,}"),
        {},
    ),
    "forced ids": lambda rows: (map_column(rows, 0, '="{}"'.format), {"lineterminator": "\r"}),
    "spare separators": lambda rows: ([rows[0], *([*row, ""] for row in rows[1:])], {}),
    "korean far down": lambda rows: (replace_cell(rows, 50, 1, "두 줄\n메모"), {"encoding": "cp949"}),
    "a total with no label": lambda rows: ([*rows, ["", "", "", sum_amounts(rows[1:]), ""]], {}),
    "subtotals": lambda rows: (
        [
            *rows[:21],
            ["소계", "", "", sum_amounts(rows[1:21])],
            *rows[21:],
            ["합계 (60건)", "", "", sum_amounts(rows[1:])],
        ],
        {},
    ),
}


@pytest.mark.parametrize("change", RESAVED)
def test_a_file_as_people_save_it_gives_the_same_result(cli, tmp_path, either_reader, change):
    (ledger, settlement), expected = make_day(tmp_path)
    rows, style = RESAVED[change](read_csv(settlement))
    assert found(run_reconcile(cli, ledger, write_csv(settlement, rows, **style), "--dry-run")) == expected


def test_workbooks_and_json_give_the_same_result(cli, tmp_path):
    (ledger, settlement), expected = make_day(tmp_path, "stripe")
    header, *rows = read_csv(ledger)
    book = openpyxl.Workbook()
    for row in (["May"], header, *([*row[:2], float(row[2]), float(row[3]), row[4]] for row in rows)):
        book.active.append(row)
    book.save(tmp_path / "ledger.xlsx")
    header, *rows = read_csv(settlement)
    (tmp_path / "rows.json").write_text(json.dumps([dict(zip(header, row, strict=True)) for row in rows]))
    assert found(run_reconcile(cli, tmp_path / "ledger.xlsx", tmp_path / "rows.json")) == expected


def test_a_name_is_no_pattern_and_a_value_is_no_query(cli, tmp_path, either_reader):
    (ledger, settlement), expected = make_day(tmp_path)
    hostile = "x'); DROP TABLE ledger; --"
    rows = [*read_csv(settlement), [hostile, "", "", "5", "0"]]
    assert found(run_reconcile(cli, ledger, write_csv(tmp_path / "settle[m]ent.csv", rows))) == expected | {
        hostile: ("gateway_only", None, "5")
    }


BROKEN = {
    "amount": (3, "12,3x4", "column “amount”: “12,3x4” is not an amount"),
    "no amount": (3, "", "column “amount”: The amount is missing"),
    "thousands or decimals": (3, "1.250", "column “amount”: “1.250” could be"),
    "fee": (4, "#REF!", "column “fee”: “#REF!” is a spreadsheet error"),
    "date": (2, "2026-02-30", "column “date”: “2026-02-30” is not a date"),
    "day or month": (2, "05/04/2026 10:00", "column “date”: “05/04/2026” could be 2026-04-05 or 2026-05-04"),
    "ruined id": (0, "1.00E+17", "column “order_id”: A spreadsheet has turned this id"),
    "total": (0, "Total", "column “amount”: The total says"),
    "no id": (0, "", "has an amount and no order id"),
}


@pytest.mark.parametrize("defect", BROKEN)
def test_a_bad_value_is_named_and_nothing_changes(cli, tmp_path, workspace, either_reader, defect):
    (ledger, settlement), _ = make_day(tmp_path)
    column, value, message = BROKEN[defect]
    rows = replace_cell(read_csv(settlement), 40, column, value)
    result = run_reconcile(cli, ledger, write_csv(settlement, [["Title"], *rows[:35], [], *rows[35:]]))
    assert (result.status, result.out, workspace.exists()) == (2, "", False)
    assert "settlement.csv, row 43" in result.err
    assert message in result.err


def test_an_unquoted_comma_is_no_smaller_amount(cli, tmp_path, either_reader):
    (ledger, settlement), _ = make_day(tmp_path)
    settlement.write_text(settlement.read_text() + "B1,T1,2026-05-04,89,000,\n")
    assert "more cells than the header" in run_reconcile(cli, ledger, settlement).err


def test_an_empty_amount_is_not_zero_and_thousands_are_not_won(cli, tmp_path):
    files = small_day(tmp_path, ["A1,2026-05-04,,0,KRW"], [])
    assert "row 2, column “amount”: The amount is missing" in run_reconcile(cli, *files).err
    files[0].write_text("주문번호,결제일,금액(천원)\nA1,2026-05-04,89\n", "utf-8")
    assert "units of “천원”" in run_reconcile(cli, *files).err


def test_accented_names_are_not_taken_for_hangul(cli, tmp_path):
    name = "Reë Lävö-Luçmövâ"
    files = small_day(tmp_path, [f"A1,2026-05-04,5,{name}"], [], headers=([*LEDGER[:3], "customer"], SETTLEMENT))
    assert run_reconcile(cli, *files).data["customer_name"] == name


def test_a_total_may_take_off_cancellations_that_have_no_sign(cli, tmp_path):
    rows = ["A1,승인,500", "A1,부분취소,200", ",합계,300"]
    files = small_day(tmp_path, ["A1,2026-05-04,500,200,KRW"], rows, headers=(LEDGER, ["주문번호", "구분", "금액"]))
    assert found(run_reconcile(cli, *files)) == {}
    files[1].write_text("주문번호,금액\nA1,300\n,3OO\nA2,5", "utf-8")
    assert "row 3, column “금액”" in run_reconcile(cli, *files).err


def test_a_policy_for_another_job_gets_no_payment_cases(cli, tmp_path):
    assert cli("policy", "use", RESOURCES / "policies" / "delivery").status == 0
    assert "policy for payments" in run_reconcile(cli, *make_day(tmp_path)[0]).err


def test_doubts_are_settled_by_options(cli, tmp_path):
    files = small_day(tmp_path, ["A1,05/04/2026,1.250,0,EUR"], ["A1,,,1200,0"])
    row = run_reconcile(cli, *files, "--date-order", "dmy", "--decimal-mark", ",").data
    assert (row["paid_on"], row["ledger_amount"]) == ("2026-04-05", "1250.00")


def test_cents_are_not_taken_for_won(cli, tmp_path):
    files = small_day(tmp_path, ["A1,2026-05-04,12.50"], ["A1,,,12.00,0"], headers=(LEDGER[:3], SETTLEMENT))
    assert "which currency" in run_reconcile(cli, *files).err
    assert run_reconcile(cli, *files, "--currency", "gbp").data["currency"] == "GBP"


def test_files_that_share_no_ids_get_a_question(cli, tmp_path, workspace):
    (ledger, settlement), _ = make_day(tmp_path)
    write_csv(settlement, map_column(read_csv(settlement), 0, lambda key: key.lstrip("0")))
    asked = run_reconcile(cli, ledger, settlement)
    assert (asked.status, asked.out, workspace.exists()) == (2, "", False)
    assert "share only 0 of" in asked.err
    assert "A spreadsheet may have changed" in run_reconcile(cli, ledger, settlement, "--yes").err
    assert "swapped" in run_reconcile(cli, settlement, ledger).err
    assert "the same file" in run_reconcile(cli, ledger, ledger).err


def test_a_net_amount_that_does_not_follow_is_pointed_out(cli, tmp_path):
    (ledger, settlement), expected = make_day(tmp_path, "stripe")
    result = run_reconcile(cli, ledger, write_csv(settlement, replace_cell(read_csv(settlement), 9, 5, "1.00")))
    assert found(result) == expected
    assert "not the net amount: settlement.csv, row 10" in result.err


def test_an_unknown_layout_is_mapped_once_and_saved(cli, tmp_path):
    (ledger, settlement), expected = make_day(tmp_path)
    rows = [["Bestellung", "Nr", "Tag", "Brutto", "Gebühr"], *read_csv(settlement)[1:]]
    write_csv(settlement, rows)
    assert "no column means “Order id”" in run_reconcile(cli, ledger, settlement).err
    columns = [f"--settlement-column={pair}" for pair in ("Bestellung=order_id", "Brutto=amount", "Gebühr=fee")]
    saved = tmp_path / "ours.toml"
    assert found(run_reconcile(cli, ledger, settlement, *columns, "--save-mapping", saved, "--dry-run")) == expected
    write_csv(settlement, [row[::-1] for row in rows])
    assert found(run_reconcile(cli, ledger, settlement, "--mapping", saved)) == expected
    saved.write_text("[settlement]\nnet_of_fee = true")
    assert "net_of_fee" in run_reconcile(cli, ledger, settlement, "--mapping", saved).err


def test_a_column_with_one_value_is_refused_as_the_order_id(cli, tmp_path):
    files = small_day(tmp_path, [], [f"SHOP1,T{number},2026-05-04,100,3" for number in range(3001)])
    assert "“SHOP1” has more than 3,000 rows" in run_reconcile(cli, *files).err


def test_a_file_past_the_limits_is_refused(cli, tmp_path, monkeypatch):
    files, _ = make_day(tmp_path)
    monkeypatch.setattr(big_table, "MAX_DAY_ROWS", 10)
    assert "limit of 10 rows" in run_reconcile(cli, *files).err
    monkeypatch.setattr(big_table, "TOP_BYTES", 600)
    monkeypatch.setattr(big_table, "MAX_DAY_MB", 0)
    assert "limit of 0 MB" in run_reconcile(cli, *files).err


def test_ids_that_an_export_has_wrapped_match_plain_ones(cli, tmp_path):
    (ledger, settlement), expected = make_day(tmp_path)
    header, *rows = read_csv(ledger)
    spellings = cycle(['="{}"', "'{}", "{}.0", " {} ", "{}\t"])
    write_csv(ledger, [header, *([next(spellings).format(order_id), *cells] for order_id, *cells in rows)])
    assert found(run_reconcile(cli, ledger, settlement, "--dry-run")) == expected
