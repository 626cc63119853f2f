"""Workbooks for tests: ordinary ones, encrypted ones, and ones that no spreadsheet program would write."""

import hashlib
import io
import struct
import zipfile

import openpyxl
import xlwt
from msoffcrypto.format.ooxml import OOXMLFile
from msoffcrypto.method.rc4 import DocumentRC4
from xlwt.CompoundDoc import XlsDoc

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def text_cell(place, text):
    return f'<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>'


TOP = f"<row>{text_cell('A1', 'order_id')}{text_cell('B1', 'amount')}</row><row>{text_cell('A2', 'a')}</row>"


def raw_xlsx(path, rows=(), strings=(), *, after="", sheets=1, string_count=0):
    """`rows` and `strings` are pieces of XML. Every sheet is the same part."""
    names = "".join(f'<sheet name="s{at}" sheetId="{at + 1}" r:id="a"/>' for at in range(sheets))
    relation = (
        f'<Relationships xmlns="{_PACKAGE}"><Relationship Id="a" Type="{_RELATIONS}/%s" Target="%s"/></Relationships>'
    )
    parts = {
        "_rels/.rels": [[relation % ("officeDocument", "xl/workbook.xml")]],
        "xl/workbook.xml": [[f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}"><sheets>{names}</sheets></workbook>']],
        "xl/_rels/workbook.xml.rels": [[relation % ("worksheet", "worksheets/sheet1.xml")]],
        "xl/sharedStrings.xml": [[f'<sst xmlns="{_MAIN}" uniqueCount="{string_count}">'], strings, ["</sst>"]],
        "xl/worksheets/sheet1.xml": [
            [f'<worksheet xmlns="{_MAIN}"><sheetData>', TOP],
            rows,
            [f"</sheetData>{after}</worksheet>"],
        ],
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, runs in parts.items():
            with archive.open(name, "w") as part:
                part.writelines(piece.encode() for run in runs for piece in run)
    return path


def far_cell(path, place):
    return raw_xlsx(path, [f"<row>{text_cell(place, 'stray')}</row>"])


def shared_text(path, length, cells):
    return raw_xlsx(path, ['<row><c t="s"><v>0</v></c></row>' * cells], [f"<si><t>{'x' * length}</t></si>"])


def understate_sizes(path):
    """Make the zip's directory say that every part unpacks to 100 bytes."""
    data, at = bytearray(path.read_bytes()), 0
    while (at := data.find(b"PK\x01\x02", at + 1)) > 0:
        struct.pack_into("<I", data, at + 24, 100)
    path.write_bytes(data)
    return path


def old_workbook(path, cells, sheets=1):
    book = xlwt.Workbook()
    for at in range(sheets):
        sheet = book.add_sheet(f"s{at}")
        for (row, column), value in ({(0, 0): "order_id", (0, 1): "amount", (1, 0): "a"} | cells).items():
            sheet.write(row, column, value)
    book.save(path)
    return path


def write_xlsx(path, merged_ranges=(), hidden_rows=(), **sheets):
    """`merged_ranges` and `hidden_rows` apply to every sheet."""
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged_ranges:
            sheet.merge_cells(cells)
        for number in hidden_rows:
            sheet.row_dimensions[number].hidden = True
    book.save(path)
    return path


def build_xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for row_index, row in enumerate(rows):
        for column_index, value in enumerate(row):
            sheet.write(row_index, column_index, value)
    return book


def encrypt_xlsx(path, password):
    OOXMLFile(io.BytesIO(path.read_bytes())).encrypt(password, encrypted := io.BytesIO())
    path.write_bytes(encrypted.getvalue())
    return path


def write_encrypted_xls(path, rows, password):
    """Write RC4 encryption as [MS-XLS] 2.2.10 describes it. No library at hand writes it."""
    bof, file_pass, bound_sheet, interface_header = 0x809, 0x2F, 0x85, 0xE1
    salt, verifier = b"s" * 16, b"v" * 16

    def apply_cipher(data):
        return DocumentRC4.decrypt(password, salt, io.BytesIO(data), blocksize=1024).read()

    record = struct.pack("<5H", file_pass, 54, 1, 1, 1) + salt + apply_cipher(verifier + hashlib.md5(verifier).digest())
    stream = build_xls(rows).get_biff_data()
    plain = stream[:20] + record + stream[20:]
    # xlwt pads the stream with zeros, which msoffcrypto parses as 4-byte records, so align its end.
    plain += struct.pack("<HH", 0, -len(plain) % 4) + bytes(-len(plain) % 4)
    encrypted, offset = bytearray(apply_cipher(plain)), 0
    while offset < len(plain):
        record_type, size = struct.unpack_from("<HH", plain, offset)
        end = offset + 4 + (size if record_type in (bof, file_pass, interface_header) else 0)
        encrypted[offset:end] = plain[offset:end]
        if record_type == bound_sheet:
            struct.pack_into("<I", encrypted, end, struct.unpack_from("<I", plain, end)[0] + len(record))
        offset += 4 + size
    XlsDoc().save(str(path), bytes(encrypted))
    return path
