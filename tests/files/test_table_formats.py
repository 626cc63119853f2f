"""The shared reader on sheets, two-row headers, HTML, XML, zip files and passwords."""

import zipfile
from datetime import datetime

import pytest
import xlsxwriter

from sendable.domain.errors import BadInputError, PasswordRequiredError
from sendable.files import archive, big_table, sheet_table, table
from sendable.files.big_table import all_rows, read_big_table
from sendable.files.read_table import read_table
from sendable.language.text import keyword
from workbooks import build_xls, encrypt_xlsx, raw_xlsx, text_cell, write_encrypted_xls, write_xlsx

KNOWN_NAMES = {"주문번호", "결제일", "금액", "취소일자", "취소금액", "고객명", "id", "amount", "fee", "note"}
HEADER = ["주문번호", "금액"]


def is_header(text):
    return keyword(text) in KNOWN_NAMES


def read_test_table(path, **options):
    return read_table(path, is_header, **options)


def write_text(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


def build_xml(*sheets, prolog=""):
    namespace = "urn:schemas-microsoft-com:office:spreadsheet"
    root = f'<Workbook xmlns="{namespace}" xmlns:ss="{namespace}">{"".join(sheets)}</Workbook>'
    return f'<?xml version="1.0"?>{prolog}{root}'


def build_xml_sheet(name, *rows, options=""):
    return f'<Worksheet ss:Name="{name}"><Table>{"".join(rows)}</Table>{options}</Worksheet>'


def build_xml_cell(value, attributes="", data_type="String"):
    return f'<Cell {attributes}><Data ss:Type="{data_type}">{value}</Data></Cell>'


XML_HEADER = f"<Row>{build_xml_cell('id')}{build_xml_cell('amount')}</Row>"


def test_sheets_with_the_same_headers_are_concatenated(tmp_path):
    path = write_xlsx(
        tmp_path / "a.xlsx",
        cover=[["3월 정산"]],
        first=[HEADER, ["A-1", 100]],
        second=[["13일 내역"], [], ["금 액", None, "주문번호"], [200, None, "A-2"]],
        other=[[*HEADER, "비고"], ["A-3", 300, "x"]],
        headerless=[["A-4", 400]],
    )
    result = read_test_table(path)
    assert (result.headers, result.rows, result.numbers) == (HEADER, [["A-1", 100], ["A-2", 200]], [2, 4])
    assert (result.sheet, result.sheets) == (None, ["first", "second", "other", "headerless"])
    assert result.locate_row(1, "금액") == "a.xlsx, sheet “second”, row 4, column “금액”"
    assert [warning.split(" was not read")[0] for warning in result.warnings] == [
        "a.xlsx, sheet “other”",
        "a.xlsx, sheet “headerless”",
    ]
    one = read_test_table(path, sheet="other")
    assert (one.rows, one.sheet, one.origins, one.warnings) == ([["A-3", 300, "x"]], "other", [], [])


def test_a_copied_sheet_is_reported(tmp_path):
    rows = [HEADER, ["A-1", 100], ["A-2", 200]]
    (warning,) = read_test_table(write_xlsx(tmp_path / "a.xlsx", all=rows, day=rows[:2])).warnings
    assert "sheet “day” repeats rows" in warning


@pytest.mark.parametrize(
    ("top", "expected"),
    [
        ("주문번호,취소,,고객명\n,일자,금액,", "주문번호,취소 일자,취소 금액,고객명"),
        ("결제정보,,취소,\n주문번호,결제일,일자,금액", "주문번호,결제일,취소 일자,취소 금액"),
        ("결제정보,결제정보,취소,취소\n주문번호,수단,일자,금액", "주문번호,결제정보 수단,취소 일자,취소 금액"),
        ("정산 내역\n,취소,,\n주문번호,일자,금액,고객명", "주문번호,취소 일자,취소 금액,고객명"),
        ("주문번호,취소,,고객명\n주문번호,일자,금액,고객명", "주문번호,취소 일자,취소 금액,고객명"),
        ("주문번호,카드,,현금\n,금액,건수,금액", "주문번호,카드 금액,카드 건수,현금 금액"),
        ("주문번호,금액,,고객명\n,카드,현금,", "주문번호,금액 카드,금액 현금,고객명"),
        ("정산 내역,,,\n주문번호,금액,수단,비고", "주문번호,금액,수단,비고"),
        ("상점,가나상회,,\n주문번호,금액,수단,비고", "주문번호,금액,수단,비고"),
        ("정산 내역,,대외비,\n주문번호,금액,수단,비고", "주문번호,금액,수단,비고"),
        (",,(단위 원),\n주문번호,금액,수단,비고", "주문번호,금액,수단,비고"),
        ("<정산 내역>\n 주문번호 , 금액, 수단, 비고", "주문번호,금액,수단,비고"),
    ],
)
def test_two_row_headers_in_csv(tmp_path, top, expected):
    result = read_test_table(write_text(tmp_path / "a.csv", f"{top}\nA-1,1,2,x\n"))
    assert (",".join(result.headers), result.rows) == (expected, [["A-1", "1", "2", "x"]])
    assert result.header_number == top.count("\n") + 1


@pytest.mark.parametrize(
    "text", ["id,note,,fee\na,x,y,", "name,note,,fee\na,x,y,", "id,note,\n,x,1", "id,fee,note\n,fee,"]
)
def test_a_first_row_of_text_is_not_taken_for_a_header(tmp_path, text):
    assert read_test_table(write_text(tmp_path / "a.csv", f"{text}\nz,1,\n")).numbers == [2, 3]


def test_merged_cells_in_xlsx_xls_html_and_xml(tmp_path):
    rows = [["주문번호", "취소", None], [None, "일자", "금액"], ["A-1", "x", "100"], [None, "y", None]]
    book = build_xls([])
    sheet = book.get_sheet(0)
    for cell in [(0, 1, 0, 0, "주문번호"), (0, 0, 1, 2, "취소"), (2, 3, 0, 0, "A-1"), (2, 3, 2, 2, "100")]:
        sheet.write_merge(*cell)
    for cell in [(1, 1, "일자"), (1, 2, "금액"), (2, 1, "x"), (3, 1, "y")]:
        sheet.write(*cell)
    book.save(tmp_path / "a.xls")
    html = """<meta charset=euc-kr><table><tr><th rowspan=2>주문번호<th colspan="2">취소<tr><th>일자<th>금액
        <tr><td rowspan=2>A-1<td><b>x</b>&nbsp;<td rowspan=2>100<tr><td>y</table>"""
    down, second = 'ss:MergeDown="1"', 'ss:Index="2"'
    xml_rows = [
        build_xml_cell("주문번호", down) + build_xml_cell("취소", 'ss:MergeAcross="1"'),
        build_xml_cell("일자", second) + build_xml_cell("금액"),
        build_xml_cell("A-1", down) + build_xml_cell("x") + build_xml_cell("100", down, "Number"),
        build_xml_cell("y", second),
    ]
    for path in (
        write_xlsx(tmp_path / "a.xlsx", ["A1:A2", "B1:C1", "A3:A4", "C3:C4"], data=rows),
        tmp_path / "a.xls",
        write_text(tmp_path / "html.xls", html, "euc-kr"),
        write_text(tmp_path / "xml.xls", build_xml(build_xml_sheet("s", *(f"<Row>{row}</Row>" for row in xml_rows)))),
    ):
        result = read_test_table(path)
        assert result.headers == ["주문번호", "취소 일자", "취소 금액"], path.name
        assert (result.rows, result.numbers) == ([["A-1", "x", "100"], ["A-1", "y", "100"]], [3, 4])
        assert result.merged_cells == {(1, 0), (1, 2)}


def test_merged_cells_follow_their_rows_and_columns_across_sheets(tmp_path, monkeypatch):
    first, second = [HEADER, ["A-1", 1], [None, 2]], [HEADER[::-1], [3, "A-2"], [None, "A-3"]]
    path = write_xlsx(tmp_path / "a.xlsx", ["A2:A3"], first=first, second=second)
    assert read_test_table(path).merged_cells == {(1, 0), (3, 1)}
    monkeypatch.setattr(sheet_table, "MAX_MERGED_CELLS", 0)
    with pytest.raises(BadInputError, match="limit of 0 merged cells"):
        read_test_table(path)


def test_an_html_page_with_several_tables(tmp_path):
    header = "<tr><td>id</td><td>note</td></tr>"
    page = f"""<html><style>td {{}}</style><p>단위: 천원</p><table><tr><td>
        <table>{header}<tr><td>a</td><td>one<br>two &amp;\n three</td></tr></table></td></tr></table>
        <table>{header}</table><table><tr style="display: none"><td>b<td>x<script>y</script></table>"""
    result = read_test_table(write_text(tmp_path / "a.xls", page))
    assert (result.rows, result.origins) == ([["a", "one\ntwo & three"], ["b", "x"]], ["1", "2"])
    assert "단위: 천원" in result.above
    assert ["hidden" in warning for warning in result.warnings] == [True]


def test_unclosed_html_tags_lose_no_row(tmp_path):
    rows = "".join(f"<tr><td><font>a{index}<td><span>1" for index in range(3000))
    result = read_test_table(write_text(tmp_path / "a.xls", f"<table><tr><td>id<td>amount{rows}</table>"))
    assert (len(result.rows), result.rows[-1]) == (3000, ["a2999", "1"])


def test_xml_workbook_types_indexes_and_hidden_parts(tmp_path):
    row = build_xml_cell("123456789012345678", "", "Number") + build_xml_cell("1.5", "", "Number")
    row += build_xml_cell("2026-03-12T00:00:00.000", 'ss:Index="4"', "DateTime")
    hidden = '<WorksheetOptions xmlns="urn:schemas-microsoft-com:office:excel">'
    hidden += "<Visible>SheetHidden</Visible></WorksheetOptions>"
    text = build_xml(
        build_xml_sheet("old", XML_HEADER, f"<Row>{build_xml_cell('x')}</Row>", options=hidden),
        build_xml_sheet("new", XML_HEADER, f'<Row ss:Index="5" ss:Hidden="1">{row}</Row>'),
    )
    result = read_test_table(write_text(tmp_path / "a.xls", text, "utf-16"))
    assert (result.rows, result.numbers) == ([["123456789012345678", 1.5, datetime(2026, 3, 12)]], [5])
    assert (result.sheet, len(result.warnings)) == ("new", 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            build_xml(
                build_xml_sheet("s", XML_HEADER, f"<Row>{build_xml_cell('&e;')}</Row>"),
                prolog='<!DOCTYPE Workbook [<!ENTITY e "expanded">]>',
            ),
            "can't be read as a table",
        ),
        (build_xml(build_xml_sheet("s", XML_HEADER, XML_HEADER))[:-30], "can't be read as a table"),
        (build_xml(build_xml_sheet("s", XML_HEADER, '<Row ss:Index="999999999"/>')), "over the limit"),
        (build_xml(build_xml_sheet("s", '<Row><Cell ss:MergeAcross="999999999"/></Row>')), "over the limit"),
        (build_xml(build_xml_sheet("s", XML_HEADER, '<Row><Cell ss:Formula="=1"/></Row>')), "Cell A2 has a formula"),
        ("<table><tr>" + "<td colspan=150>x" * 2, "over the limit"),
        ("<table><tr><td>x</table>" * 1001, "1,000 tables"),
        ("<html><p>Please sign in</p></html>", "can't be read as a table"),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_markup_is_refused(tmp_path, text, message):
    with pytest.raises(BadInputError, match=message):
        read_test_table(write_text(tmp_path / "a.xls", text))


def test_big_files_named_xls(tmp_path):
    keys = [f"A-{index:020}" for index in range(12_000)]
    html = "<table><tr><td>id<td>amount" + "".join(f"<tr><td>{key}<td>1\n" for key in keys)
    whole = read_big_table(write_text(tmp_path / "a.xls", html), is_header)
    assert (len(whole.top.rows), whole.rest) == (12_000, None)
    tsv = "주문번호\t취소\t\n\t일자\t금액\n" + "".join(f"{key}\tx\t1\n" for key in keys)
    big = read_big_table(write_text(tmp_path / "a.xls", tsv, "cp949"), is_header)
    assert (big.top.headers, big.top.header_number) == (["주문번호", "취소 일자", "취소 금액"], 2)
    assert [row[0] for _, row in all_rows(big.top, big.rest)] == keys


def test_a_zip_of_tables(tmp_path):
    workbook = write_xlsx(tmp_path / "b.xlsx", data=[HEADER[::-1], ["2", "A-2"]])
    members = {
        "XXXX.csv": "주문번호,금액\nA-1,1\n".encode("cp949"),
        "day/b.xlsx": workbook.read_bytes(),
        "__MACOSX/._b.csv": b"\0\5\x16\7",
        "invoice.pdf": b"%PDF",
        "readme.txt": "Thank you",
        "summary.csv": "금액,fee,note\n3,0,x",
        "older.zip": b"",
    }
    path = write_zip(tmp_path / "a.zip", members)
    path.write_bytes(path.read_bytes().replace(b"XXXX.csv", "정산.csv".encode("cp949")))
    result = read_table(path, HEADER.__contains__)
    assert (result.rows, result.origins) == ([["A-1", "1"], ["A-2", "2"]], ["정산.csv", "day/b.xlsx"])
    assert result.locate_row(0) == "a.zip, file “정산.csv”, row 2"
    assert [warning.split("“")[1].split("”")[0] for warning in result.warnings] == ["summary.csv", "older.zip"]
    assert read_test_table(path, sheet="summary.csv").rows == [["3", "0", "x"]]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"a.pdf": "x"}, "holds no CSV"),
        ({"a.csv": "id,fee\na,1", "b.csv": 'id,fee\n"b'}, "a.zip: b.csv, row 2: A quotation mark"),
        ({"a.csv": "id,fee\na,1", "b.csv": "id,fee\nb,1,2"}, "file “b.csv”, row 2: It has more cells"),
        ({"a.csv": "x" * 2**19, "b.csv": "x" * (2**19 + 1)}, "unpacks to more than 1 MB"),
        (dict.fromkeys(["a.csv", "b.csv"], "id,fee\n" + "a,1\n" * 60), "limit of 100 rows"),
    ],
)
def test_a_bad_zip_is_refused(tmp_path, monkeypatch, members, message):
    monkeypatch.setattr(archive, "MAX_FILE_MB", 1)
    monkeypatch.setattr(table, "MAX_ROWS", 100)
    with pytest.raises(BadInputError, match=message):
        read_test_table(write_zip(tmp_path / "a.zip", members))


def test_encrypted_workbooks(tmp_path):
    rows = [HEADER, ["A-1", 100]]
    xlsx = encrypt_xlsx(write_xlsx(tmp_path / "a.xlsx", data=rows), "비밀 1")
    xls = write_encrypted_xls(tmp_path / "a.xls", rows, "비밀 1")
    for path in (xlsx, xls, write_zip(tmp_path / "a.zip", {"a.xls": xls.read_bytes()})):
        for password, message in ((None, "protected by a password"), ("other", "is wrong")):
            with pytest.raises(PasswordRequiredError, match=message) as raised:
                read_test_table(path, password=password)
            assert raised.value.path == path
        assert read_big_table(path, is_header, password="비밀 1").top.rows == rows[1:]
    assert read_test_table(write_encrypted_xls(tmp_path / "b.xls", rows, "VelvetSweatshop")).rows == rows[1:]
    xls.write_bytes(xls.read_bytes()[:600])
    with pytest.raises(BadInputError, match="can't be read as a table"):
        read_test_table(xls)


def test_formulas_need_a_stored_value_only_where_they_are_read(tmp_path):
    rows = [["=TODAY()"], HEADER, ["A-1", 1], ["합계", "=SUM(B3)"]]
    assert read_test_table(write_xlsx(tmp_path / "a.xlsx", data=rows, notes=[["x"], ["=1+1"]])).rows[0] == ["A-1", 1]
    with pytest.raises(BadInputError, match=r"sheet “late”, row 2, column “금액”: Cell B2 .* recalculate"):
        read_test_table(write_xlsx(tmp_path / "a.xlsx", data=rows, late=[HEADER, ["A-2", "=2*1"]]))
    stored = f'<row r="3">{text_cell("A3", "b")}<c r="B3" t="str"><f>""</f><v></v></c></row>'
    assert read_test_table(raw_xlsx(tmp_path / "a.xlsx", [stored])).rows[-1] == ["b", ""]
    unnumbered = ["<row><c><v>1</v></c></row>", "<row><c><v>2</v></c><c><f>1</f></c></row>"]
    with pytest.raises(BadInputError, match="Cell B4"):
        read_test_table(raw_xlsx(tmp_path / "a.xlsx", unnumbered))


def test_placeholder_zeros_are_not_stored_values(tmp_path):
    def write_formulas(*values):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, HEADER)
            for index, value in enumerate(values, 1):
                sheet.write(index, 0, f"A-{index}")
                sheet.write_formula(index, 1, "=C1*2", None, value)
        return tmp_path / "a.xlsx"

    assert read_test_table(write_formulas(0, 5)).rows == [["A-1", 0], ["A-2", 5]]
    with pytest.raises(BadInputError, match="Cell B2 has a formula"):
        read_test_table(write_formulas(0, 0))


def test_hidden_rows_are_read_and_reported(tmp_path):
    rows = [HEADER, ["A-1", 1], ["A-2", 2]]
    book = build_xls(rows)
    book.get_sheet(0).row(2).hidden = True
    book.save(tmp_path / "a.xls")
    for path in (tmp_path / "a.xls", write_xlsx(tmp_path / "a.xlsx", hidden_rows=[3, 9], data=rows)):
        result = read_test_table(path)
        assert result.rows == rows[1:]
        assert ["(1 in all): row 3." in warning for warning in result.warnings] == [True]


@pytest.mark.parametrize("encoding", ["cp949", "utf-8", "utf-8-sig"])
@pytest.mark.parametrize("invalid_byte", [b"\xff", b"\x81", b"\xb0"])
@pytest.mark.parametrize("row_count", [2, 3, 30_000])
def test_an_invalid_byte_is_named_by_its_row(tmp_path, encoding, invalid_byte, row_count):
    text = '주문번호,금액,고객명\nA-0,1,"두\n줄"\n' + "A-1,100,김도윤\n" * row_count + "A-2,1,김"
    (path := tmp_path / "a.csv").write_bytes(text.encode(encoding) + invalid_byte + b"\nA-3,1,x\n")
    message = f"row {row_count + 3}: The byte 0x{invalid_byte.hex().upper()}"
    with pytest.raises(BadInputError, match=message):
        read_test_table(path)
    with pytest.raises(BadInputError, match=message):
        big = read_big_table(path, is_header)
        list(all_rows(big.top, big.rest))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_are_not_taken_for_damage(tmp_path, encoding):
    name = "Ärger, Zoë “Müller” São João €5"
    assert read_test_table(write_text(tmp_path / "a.csv", f"id\tnote\na\t{name}\n", encoding)).rows == [["a", name]]


def test_a_paypal_report_has_its_ch_row_as_header(tmp_path, monkeypatch):
    header = '"CH","Transaction ID"," Invoice ID"\n'
    text = f'"RH",2026/03/12,"A","X",011\n"FH",01\n"SH",a,b,c,d\n{header}' + '"SB","T1","A-1"\n' * 40
    text += '"SF","USD",1,2,3,4\n"SC",40\n"FF",40\n'
    path = write_text(tmp_path / "a.csv", text)
    result = read_test_table(path)
    assert result.headers == ["CH", "Transaction ID", "Invoice ID"]
    assert result.rows[-4:] == [["SB", "T1", "A-1"], ["SF", "USD", "1"], ["SC", "40", ""], ["FF", "40", ""]]
    monkeypatch.setattr(big_table, "TOP_BYTES", 300)
    big = read_big_table(path, is_header)
    assert [row for _, row in all_rows(big.top, big.rest)] == result.rows
    with pytest.raises(BadInputError, match="row 48: A section with other columns"):
        read_test_table(write_text(path, text + '"CH","Invoice ID","Transaction ID"\n'))
