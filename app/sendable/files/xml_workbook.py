"""The sheets of an Excel 2003 XML workbook, which web applications often name `.xls`."""

import io
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from lxml import etree

from sendable.files.sheet import Sheet
from sendable.files.sheet_builder import SheetBuilder, SizeCounter
from sendable.files.table import Cell, check_sheet_count, not_a_table

_NAMESPACE = "{urn:schemas-microsoft-com:office:spreadsheet}"
_WORKSHEET, _ROW, _CELL, _DATA = (_NAMESPACE + name for name in ("Worksheet", "Row", "Cell", "Data"))


def read_xml_sheets(path: Path, text: str) -> list[Sheet]:
    """Return each visible sheet that has cells."""
    try:
        return _parse_sheets(path, text.lstrip().encode())
    except etree.XMLSyntaxError, ValueError:
        raise not_a_table(path) from None


def _parse_sheets(path: Path, data: bytes) -> list[Sheet]:
    sheets: dict[str, Sheet] = {}
    counter = SizeCounter(path)
    builder = SheetBuilder("", counter)
    events = etree.iterparse(
        io.BytesIO(data), tag=(_WORKSHEET, _ROW), encoding="utf-8", resolve_entities=False, no_network=True
    )
    for event_index, (_, element) in enumerate(events):
        if not event_index and element.getroottree().docinfo.doctype:
            raise ValueError("A workbook has no DTD, and the entities of one are not expanded.")
        if element.tag == _ROW:
            _add_row(builder, element)
        else:
            visibility = element.findtext("{*}WorksheetOptions/{*}Visible", "")
            if "Hidden" not in visibility and any(builder.sheet.grid):
                builder.sheet.name = _get_attribute(element, "Name") or str(len(sheets) + 1)
                if sheets.setdefault(builder.sheet.name, builder.sheet) is not builder.sheet:
                    raise ValueError(f"Two sheets are named {builder.sheet.name!r}.")
                check_sheet_count(path, len(sheets))
            builder = SheetBuilder("", counter)
        element.clear()
    for sheet in sheets.values():
        # Empty cells are left out, so a row may be longer than the header without being shifted.
        width = max(map(len, sheet.grid))
        counter.add(0, sum(width - len(row) for row in sheet.grid))
        for row in sheet.grid:
            row += [""] * (width - len(row))
    return list(sheets.values())


def _add_row(builder: SheetBuilder, row: etree._Element) -> None:
    builder.start_row(_get_index(row), is_hidden=_get_attribute(row, "Hidden") == "1")
    row_index = len(builder.sheet.grid) - 1
    for cell in row.iterchildren(_CELL):
        data = next(cell.iterchildren(_DATA), None)
        value = "" if data is None else _parse_value(data)
        if not cell.attrib:
            builder.add_cell(value)
            continue
        row_span, column_span = (
            max(int(_get_attribute(cell, name) or 0), 0) + 1 for name in ("MergeDown", "MergeAcross")
        )
        column = builder.add_cell(value, row_span, column_span, _get_index(cell))
        is_empty_string = data is not None and _get_attribute(data, "Type") == "String"
        if value == "" and not is_empty_string and _get_attribute(cell, "Formula"):
            builder.sheet.unevaluated_formulas.setdefault(row_index, column)


def _parse_value(data: etree._Element) -> Cell:
    text = "".join(data.itertext()) if len(data) else data.text or ""
    with suppress(ValueError):
        match _get_attribute(data, "Type"):
            # An integer stays text, so that a long id keeps its digits.
            case "Number" if not text.lstrip("-").isdecimal():
                return float(text)
            case "DateTime":
                return datetime.fromisoformat(text)
            case "Boolean":
                return text == "1"
    return text


def _get_attribute(element: etree._Element, name: str) -> str | None:
    return element.get(_NAMESPACE + name) or element.get(name)


def _get_index(element: etree._Element) -> int | None:
    number = _get_attribute(element, "Index")
    return int(number) - 1 if number else None
