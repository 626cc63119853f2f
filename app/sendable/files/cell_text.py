"""Reading a cell as text, or as an id."""

import re
from datetime import datetime, time
from decimal import Decimal

from sendable.domain.limits import MAX_NAME, MAX_TEXT
from sendable.files.table import Cell, excerpt
from sendable.language.text import clean, fold
from sendable.language.translate import tr

_SPREADSHEET_ERRORS = {"#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
_NO_VALUE = {"", "-", "–", "—", "n/a", "null", "none", "없음", "해당없음", "해당 없음"}
_PLAIN_ID = re.compile(rf"[0-9A-Za-z][\w-]{{,{MAX_NAME - 1}}}", re.ASCII)
_EXPONENT = re.compile(r"\d(?:[.,]\d+[eE]\+?|[eE]\+)\d+")
_WHOLE_WITH_POINT = re.compile(r"(\d+)\.0")
# How exports keep a spreadsheet from turning an id into a number.
_FORCED_TEXT = re.compile(r"=\"(.*)\"|'(\d+)")
_MOBILE_WITHOUT_ZERO = re.compile(r"10\d{8}")
# A spreadsheet keeps 15 digits of a number.
_LARGEST_EXACT = 1e15


class CellError(ValueError):
    """A value that can't be read. The caller adds where it is."""


def is_blank(text: str) -> bool:
    """Say whether a text is one of the ways in which people write "nothing here"."""
    return len(text) < 6 and fold(text) in _NO_VALUE


def read_text(cell: Cell) -> str:
    if not isinstance(cell, str):
        return _spelled(cell)
    if len(cell) > MAX_TEXT:
        raise CellError(tr("The text is over the limit of {limit:,} characters.", limit=MAX_TEXT))
    text = clean(cell)
    if text in _SPREADSHEET_ERRORS:
        raise CellError(tr("“{value}” is a spreadsheet error. Put the real value in its place.", value=text))
    return text


def read_id(cell: Cell) -> str:
    if isinstance(cell, str) and _PLAIN_ID.fullmatch(cell):
        return cell
    text = read_text(cell)
    if (isinstance(cell, float) and abs(cell) >= _LARGEST_EXACT) or _EXPONENT.fullmatch(text):
        raise CellError(
            tr(
                "A spreadsheet has turned this id into the number {value}, and its last digits are lost. "
                "Download the file again and bring it in without saving it, or format the column as text.",
                value=excerpt(cell),
            )
        )
    if len(text) > MAX_NAME:
        raise CellError(tr("The text is over the limit of {limit:,} characters.", limit=MAX_NAME))
    if plain := _FORCED_TEXT.fullmatch(text) or _WHOLE_WITH_POINT.fullmatch(text):
        return plain[plain.lastindex or 0]
    return "" if text in ("-", "–", "—") else text


def read_phone(cell: Cell) -> str:
    text = read_id(cell)
    return f"0{text}" if _MOBILE_WITHOUT_ZERO.fullmatch(text) else "" if is_blank(text) else text


def _spelled(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{Decimal(f'{cell:.15g}'):f}"
    if isinstance(cell, datetime) and cell.time() == time.min:
        return cell.date().isoformat()
    if isinstance(cell, bool):
        return str(cell).lower()
    return str(cell)
