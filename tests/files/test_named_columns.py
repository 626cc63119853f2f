import random
from functools import partial

import pytest

from sendable.domain.errors import BadInputError
from sendable.files.named_columns import identifier, number, one_of, read_columns, text, true_or_false
from sendable.files.read_table import read_table

WANTED = (identifier("case"), true_or_false("passed", empty=True), number("seconds"))


def saved(tmp_path, content, name="rows.csv", encoding="utf-8"):
    (tmp_path / name).write_bytes(content.encode(encoding))
    return partial(read_table, tmp_path / name)


def test_a_file_reads_the_same_however_it_was_saved(tmp_path):
    for seed in range(40):
        pick = random.Random(seed).choice
        separator, mark = pick([(",", "."), (";", ","), ("\t", "."), ("\t", ","), ("|", ".")])
        rows = [
            ["메모", pick(["case", "Case", " CASE "]), pick(["passed", "Passed"]), "seconds"],
            ["가", pick(["7", "7.0"]), pick(["true", "TRUE", "1", "Y", "참", "1.0", "1E+00"]), f"12{mark}5"],
            pick([[], ["", "", "", ""]]),
            ["", "b", pick(["false", "False", "0", "no", "X"]), f"1{mark}250"],
            ["", "c", pick(["", "NA", "null", "-"]), pick(["90", " 90", "9e1"])],
            pick([[], ["```"]]),
        ]
        content = pick(["", "5월 결과\n\n"]) + pick(["\n", "\r\n"]).join(map(separator.join, rows))
        found = read_columns(saved(tmp_path, content, encoding=pick(["utf-8-sig", "cp949", "utf-16"])), *WANTED)
        assert [found[column.name] for column in WANTED] == [["7", "b", "c"], [True, False, None], [12.5, 1.25, 90]]


def test_json_has_its_own_kinds_and_a_column_may_be_left_out(tmp_path):
    reader = saved(tmp_path, '{"pick": 2, "ok": true, "n": 1.250}\n{"pick": null, "ok": 0, "n": 3}', "rows.jsonl")
    pick = one_of("pick", {1: ["1"], 2: ["2"]}, empty=True)
    found = read_columns(reader, pick, true_or_false("ok"), number("n"), text("note", missing=True))
    assert [found[name] for name in ("pick", "ok", "n", "note")] == [[2, None], [True, False], [1.25, 3], [None, None]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("case,passed,seconds\na,true,1\nb,maybe,2", "rows.csv, row 3, column “passed”: “maybe” is not one of"),
        ("case,passed,Seconds\na,true,", "row 2, column “Seconds”: It is empty"),
        ("case,passed,seconds\na,true,soon", "“soon” is not a number"),
        ("case,passed,seconds\na,true,1e999", "is not a number"),
        ('case,passed,seconds\na,true,"1,250"', "could be 1.25 or 1250"),
        ("case,passed,time\na,true,1", "no “seconds” column. Its columns are: case, passed, time"),
        ("case,passed,seconds,Seconds\na,true,1,2", "more than one “seconds” column"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, content, message):
    with pytest.raises(BadInputError, match=message):
        read_columns(saved(tmp_path, content), *WANTED)
