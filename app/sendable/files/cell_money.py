"""Reading a cell as an exact amount, with the currency that it shows."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from typing import Literal

from sendable.files.cell_text import CellError, is_blank, read_text
from sendable.files.table import Cell, excerpt
from sendable.language.formats import KOREAN_UNITS, SYMBOLS, minor_digits
from sendable.language.text import fold, has_hangul
from sendable.language.translate import tr

DecimalMark = Literal[".", ","]
MARKS: tuple[DecimalMark, ...] = (".", ",")

# CP949 has the won sign where ASCII has the backslash.
_CURRENCY_WORDS = {word: code for words in (SYMBOLS, KOREAN_UNITS) for code, word in words.items()} | {
    "\\": "KRW",
    "won": "KRW",
    "원화": "KRW",
    "yen": "JPY",
    "円": "JPY",
    "엔화": "JPY",
    "us$": "USD",
    "dollar": "USD",
    "dollars": "USD",
    "euro": "EUR",
    "euros": "EUR",
}
# Several currencies write their amounts with these, so they give way to a currency column.
_SHARED_SIGNS = {"$": ("CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN"), "¥": ("CNY",)}
_AMOUNT = re.compile(r"([-−(]?)\s*([^\d\s.,(-]*)\s*([-−+]?)(\d[\d.,' ]*(?:e[-+]?\d{1,2})?|[.,]\d+)\s*([^\d\s)]*)(\)?)")
# Accounting notations for a negative amount. After a won sign, a final dash may only mark the end of the digits.
_NEGATIVE = re.compile(r"([^\d(−-]*)(?:\( ?[-−] ?\)|[△▲–])\s*(.+)|([^₩\\]*\d)\s*(?:[-−]([^\d−-]*)|([^\d−-]+)[-−])")
_NUMBER = {
    mark: re.compile(rf"(?:\d*|[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+)(?:[{mark}]\d+)?(?:e[-+]?\d+)?")
    for mark, other in (".,", ",.")
}
_LARGEST = Decimal("1e15")
# From here on, a spreadsheet writes a number with an exponent because it is dropping digits.
_LARGEST_WITH_EXPONENT = Decimal("1e11")


@cache
def currency_named(word: str) -> str | None:
    word = fold(word).strip(" .")
    if word in _CURRENCY_WORDS:
        return _CURRENCY_WORDS[word]
    from babel.core import get_global

    return word.upper() if word.upper() in get_global("all_currencies") else None


class MoneyReader:
    """Reads one file's amounts. Those that can be read only one way settle the decimal mark of the rest."""

    def __init__(self, cells: Iterable[Cell], mark: DecimalMark | None = None) -> None:
        self._parts = {cell: _split(cell) for cell in set(cells) if isinstance(cell, str) and not _is_plain(cell)}
        self._marks = {mark} if mark else set(MARKS)
        if not mark:
            self._marks.intersection_update(*(parts[0] for parts in self._parts.values() if parts))

    @property
    def mark(self) -> DecimalMark | None:
        """The decimal mark, if it was given or the file settles it."""
        return min(self._marks) if len(self._marks) == 1 else None

    def unit(self, cell: Cell) -> str:
        """Return the currency's sign or name beside the amount, if any."""
        parts = self._parts.get(cell)  # type: ignore[arg-type]
        return parts[1] if parts else ""

    def read(self, cell: Cell, currency: str) -> Decimal | None:
        if isinstance(cell, str) and _is_plain(cell):
            return Decimal(cell)
        text = read_text(cell)
        if is_blank(text):
            return None
        parts = self._parts[cell] if isinstance(cell, str) else _number(cell, text)
        readings, unit = parts or ({}, "")
        amounts = {mark: amount for mark, amount in readings.items() if mark in (self._marks or MARKS)}
        if not amounts:
            raise CellError(tr("“{value}” is not an amount. Write it like 89000 or 12.50.", value=excerpt(cell)))
        if unit and currency_named(unit) != currency and currency not in _SHARED_SIGNS.get(unit, ()):
            raise CellError(tr("“{value}” is not in this case's currency, {currency}.", value=text, currency=currency))
        # 89,000 is thousands unless the currency has three decimals. 89.000 could be either.
        if len(set(amounts.values())) > 1 and ("." in text or minor_digits(currency) > 2):
            raise CellError(
                tr(
                    "“{value}” could be {first} or {second}. Choose the decimal mark (--decimal-mark), or write it "
                    "without a thousands mark.",
                    value=text,
                    first=f"{min(amounts.values()).normalize():f}",
                    second=f"{max(amounts.values()):f}",
                )
            )
        return next(iter(amounts.values()))


# The amount under each decimal mark with which it is a number at all, and the unit beside it.
_Parts = tuple[dict[DecimalMark, Decimal], str]


def _is_plain(text: str) -> bool:
    return text.isdecimal() and len(text) < 16


def _number(cell: Cell, text: str) -> _Parts | None:
    if isinstance(cell, bool) or not isinstance(cell, int | float | Decimal):
        return None
    amount = Decimal(text)
    fits = amount.is_finite() and -30 < amount.adjusted() < _LARGEST.adjusted()
    return (dict.fromkeys(MARKS, amount), "") if fits else None


def _split(cell: str) -> _Parts | None:
    text = fold(cell[:80]).strip(" \t\r\n\x00")
    if not (match := _NEGATIVE.fullmatch(text)):
        return _parse_amount(text)
    unsigned = "".join(filter(None, match.groups())).strip()
    parts = None if _NEGATIVE.fullmatch(unsigned) or "+" in unsigned else _parse_amount(unsigned)
    if not parts or min(parts[0].values()) < 0:
        return None
    return {mark: -amount for mark, amount in parts[0].items()}, parts[1]


def _parse_amount(text: str) -> _Parts | None:
    if match := _AMOUNT.fullmatch(text):
        opening, before, sign, digits, after, closing = match.groups()
        unit = before or after
        if (opening == "(") == bool(closing) and all(currency_named(word) for word in (before, after) if word):
            readings = {mark: _with_mark(digits.strip(), mark) for mark in MARKS}
            negative = bool(opening or sign.strip("+"))
            signed = {mark: -amount if negative else amount for mark, amount in readings.items() if amount is not None}
            return (signed, unit) if signed else None
    if has_hangul(text):
        from sendable.language.figures import read_amount

        if found := read_amount(text):
            return dict.fromkeys(MARKS, found[0]), found[1] or ""
    return None


def _with_mark(digits: str, mark: DecimalMark) -> Decimal | None:
    if not _NUMBER[mark].fullmatch(digits):
        return None
    plain = digits.replace("," if mark == "." else ".", "").replace("'", "").replace(" ", "")
    amount = Decimal(plain.replace(",", "."))
    return amount if amount < (_LARGEST_WITH_EXPONENT if "e" in digits else _LARGEST) else None
