"""What calamine does not report about a workbook's sheets: hidden rows, and formulas with no stored value."""

import io
import posixpath
import re
import struct
from collections.abc import Iterator
from zipfile import ZipFile

from sendable.files.sheet import Sheet

_WORKBOOK_PART, _RELATIONSHIPS_PART = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
# To keep big workbooks fast, only the rows whose bytes match one of these patterns are parsed a second time.
_HIDDEN_ROW = re.compile(rb"""row\s[^>]*hidden=["'][1t]""")
_FORMULA_WITHOUT_VALUE = re.compile(rb"f>\s*<(?:/(?:\w+:)?c>|(?:\w+:)?v\s*(?:/>|></))")
_FORMULA_WITH_ZERO = re.compile(rb"f><v>0</v>")
_FORMULA_WITH_RESULT = re.compile(rb"f><v>(?!0?<)")
_ROW_END_TAG = re.compile(rb"</(?:\w+:)?row>")
_NUMBERED_ROW = re.compile(rb"\s*<(?:\w+:)?row r=")
_CHUNK_BYTES, _OVERLAP_BYTES = 2**20, 2**10
_TRUE = ("1", "true")

# Record types and the fDyZero flag of [MS-XLS].
_BOUND_SHEET, _ROW, _EOF = 0x0085, 0x0208, 0x000A
_ROW_IS_HIDDEN = 0x20


def add_xlsx_metadata(archive: ZipFile, sheets: list[Sheet]) -> None:
    """Set `hidden_rows` and `unevaluated_formulas` of each sheet."""
    from lxml import etree

    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    if _WORKBOOK_PART not in parts:
        return
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    workbook, relationships = (
        etree.fromstring(archive.read(parts[name]), parser) for name in (_WORKBOOK_PART, _RELATIONSHIPS_PART)
    )
    targets = {element.get("Id"): element.get("Target", "") for element in relationships.iter("{*}Relationship")}
    sheet_targets = {
        element.get("name"): targets[value]
        for element in workbook.iterfind("{*}sheets/{*}sheet")
        for attribute, value in element.items()
        if attribute.endswith("}id") and value in targets
    }
    # A library that can't evaluate formulas may store 0 for each, and ask Excel to recalculate on load.
    needs_recalculation = any(element.get("fullCalcOnLoad") in _TRUE for element in workbook.iter("{*}calcPr"))
    for sheet in sheets:
        target = sheet_targets[sheet.name].lower()
        part = parts.get(target.lstrip("/")) or parts[posixpath.normpath(f"xl/{target}")]
        patterns = [_HIDDEN_ROW, _FORMULA_WITHOUT_VALUE, _FORMULA_WITH_ZERO, _FORMULA_WITH_RESULT]
        matched = _find_patterns(archive, part, patterns if needs_recalculation else patterns[:2])
        if _FORMULA_WITH_RESULT in matched:
            matched -= {_FORMULA_WITH_ZERO, _FORMULA_WITH_RESULT}
        if matched:
            _scan_rows(archive, part, sheet, matched)


def _find_patterns(archive: ZipFile, part: str, patterns: list[re.Pattern[bytes]]) -> set[re.Pattern[bytes]]:
    matched: set[re.Pattern[bytes]] = set()
    window = b""
    with archive.open(part) as file:
        while chunk := file.read(_CHUNK_BYTES):
            window = window[-_OVERLAP_BYTES:] + chunk
            matched.update([pattern for pattern in patterns if pattern not in matched and pattern.search(window)])
    return matched


def _iter_row_xml(archive: ZipFile, part: str) -> Iterator[bytes]:
    """Yield a sheet's XML in fragments that each end with a row's end tag."""
    remainder = b""
    with archive.open(part) as file:
        while chunk := file.read(_CHUNK_BYTES):
            remainder += chunk
            if end_tag := _ROW_END_TAG.search(remainder):
                *fragments, remainder = remainder.split(end_tag[0])
                yield from (fragment + end_tag[0] for fragment in fragments)


def _scan_rows(archive: ZipFile, part: str, sheet: Sheet, patterns: set[re.Pattern[bytes]]) -> None:
    from lxml import etree

    parser = etree.XMLPullParser(tag="{*}row", resolve_entities=False, no_network=True)
    missing_values = ("", "0") if _FORMULA_WITH_ZERO in patterns else ("",)
    row_index = -1
    for fragment in _iter_row_xml(archive, part):
        # The first fragment opens the document, and rows without a number have to be counted.
        if _NUMBERED_ROW.match(fragment) and not any(pattern.search(fragment) for pattern in patterns):
            continue
        parser.feed(fragment)
        for _, row in parser.read_events():
            row_index = int(row.get("r", row_index + 2)) - 1
            if row.get("hidden") in _TRUE:
                sheet.hidden_rows.add(row_index)
            for formula in row.iter("{*}f"):
                cell = next(formula.iterancestors())
                value = cell.findtext("{*}v")
                is_stored_text = (value == "" and cell.get("t") == "str") or cell.get("t") == "inlineStr"
                if (value or "") in missing_values and not is_stored_text:
                    sheet.unevaluated_formulas.setdefault(row_index, _parse_column(cell.get("r"), row.index(cell)))
            row.clear()
            if (previous := row.getprevious()) is not None:
                next(row.iterancestors()).remove(previous)


def _parse_column(reference: str | None, default: int) -> int:
    """Return the column index of a cell reference such as `AB12`, or `default` if the cell has none."""
    letters = (reference or "").rstrip("0123456789").upper()
    number = sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))
    return number - 1 if letters else default


def add_xls_metadata(data: bytes, sheet_names: list[str], sheets: list[Sheet]) -> None:
    """Set `hidden_rows` of each sheet. `sheet_names` lists all sheets of the workbook, in order."""
    import olefile  # type: ignore[import-untyped]

    container = olefile.OleFileIO(io.BytesIO(data))
    stream = container.openstream("Workbook" if container.exists("Workbook") else "Book").read()
    offsets = [int.from_bytes(body[:4], "little") for body in _iter_records(stream, 0, _BOUND_SHEET)]
    sheet_offsets = dict(zip(sheet_names, offsets, strict=False))
    for sheet in sheets:
        for body in _iter_records(stream, sheet_offsets[sheet.name], _ROW):
            if body[12] & _ROW_IS_HIDDEN:
                sheet.hidden_rows.add(int.from_bytes(body[:2], "little"))


def _iter_records(stream: bytes, offset: int, record_type: int) -> Iterator[bytes]:
    """Yield the body of each BIFF record of `record_type`, from `offset` to the next EOF record."""
    while offset + 4 <= len(stream):
        current_type, size = struct.unpack_from("<HH", stream, offset)
        if current_type == _EOF:
            return
        offset += 4 + size
        if current_type == record_type:
            yield stream[offset - size : offset]
