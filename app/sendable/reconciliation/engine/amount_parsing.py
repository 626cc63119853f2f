"""A file's amounts, exactly. SQL casts the plain spellings, and the shared cell reader rewrites the rest for it."""

import re
from decimal import Decimal
from functools import partial

from sendable.files.cases import read_currency
from sendable.files.cell_money import MoneyReader, currency_named
from sendable.files.cell_text import CellError
from sendable.files.columns import header_unit
from sendable.files.table import excerpt
from sendable.language.formats import minor_digits
from sendable.language.translate import tr
from sendable.reconciliation.engine.connection import MONEY_TYPE, UNNEST_TEXTS, pack_values, quote_text
from sendable.reconciliation.engine.staging_table import EMPTY_ROW, StagingTable
from sendable.reconciliation.mapping import MONEY_MEANINGS

_INTEGER_PATTERN = r"-?\d{1,14}"
# Each can be read only one way, given the decimal mark.
_PLAIN_PATTERNS = {
    ".": r"-?(\d{1,14}|[1-9]\d{0,2}(,\d{3}){1,3})(\.\d{1,2})?",
    ",": r"-?(\d{1,14}|[1-9]\d{0,2}(\.\d{3}){1,3})(,\d{1,2})?",
}
# Three digits after a mark are thousands, so 14,900 has no fraction. A workbook's 14.9 arrives as 14.9000.
_FRACTION_PATTERN = r"[.,]([1-9]\d?|0[1-9]|([1-9]\d|0[1-9])00)\D*$"
_SMALLEST_UNIT, _AMOUNT_LIMIT = Decimal("0.0001"), Decimal("1e14")
_IS_ROW = f"(exclusion IS NULL OR exclusion NOT IN ('note', '{EMPTY_ROW}'))"
# The column that names the currency of each amount, where that may differ from the payment's.
_CURRENCY_MEANINGS = dict.fromkeys(("fee", "net", "net_debit"), "net_currency") | {
    "presentment_amount": "presentment_currency"
}


class AmountParser:
    def __init__(self, staging: StagingTable) -> None:
        self._staging = staging
        connection, mapping = staging.connection, staging.mapping
        column_indexes = mapping.find_columns(*MONEY_MEANINGS)
        queries = (f"SELECT DISTINCT c{i} AS cell FROM {staging.name} WHERE {_IS_ROW}" for i in column_indexes)
        connection.execute(f"CREATE OR REPLACE TABLE spellings AS {' UNION '.join(queries)}")
        # One amount of each shape shows the decimal mark and the units as well as all of them would.
        shapes = connection.fetch_column(
            "SELECT min(cell) FROM spellings GROUP BY translate(cell, '123456789', '000000000'), "
            "regexp_matches(cell, $1) ORDER BY 1",
            _FRACTION_PATTERN,
        )
        reader = MoneyReader(shapes, mapping.decimal_mark)
        self.currencies = self._read_currencies([reader.unit(cell) for cell in shapes])
        """Empty if the file names none."""
        self._decimal_mark = reader.mark or "."
        is_ambiguous = not reader.mark and any(minor_digits(currency) > 2 for currency in self.currencies)
        irregular_cells = connection.fetch_column(
            "SELECT cell FROM spellings WHERE cell != '' AND NOT regexp_full_match(cell, ?)",
            _INTEGER_PATTERN if is_ambiguous else _PLAIN_PATTERNS[self._decimal_mark],
        )
        self._needs_replace = bool(irregular_cells) or any(
            "," in cell or (self._decimal_mark == "," and "." in cell) for cell in shapes
        )
        self.has_negatives = any(re.search("[-−(△▲]", cell) for cell in shapes if len(cell) > 1)
        self.has_decimals = any(re.search(_FRACTION_PATTERN, cell) for cell in shapes)
        if irregular_cells:
            reader = MoneyReader([*shapes, *irregular_cells], mapping.decimal_mark)
            for column_index in column_indexes:
                self._normalize_column(column_index, irregular_cells, reader)

    @property
    def currency_sql(self) -> str:
        """The SQL for a row's currency, which is NULL if the file names none."""
        if len(self.currencies) > 1:
            return f"nullif({self._staging.get_cell_sql('currency')}, '')"
        return quote_text(min(self.currencies, default=None))

    def get_column_sql(self, column_index: int) -> str:
        """Return the SQL for a column's amount, which is NULL for an empty cell."""
        # A cast that fails is many times as slow as one of NULL.
        text = f"nullif(c{column_index}, '')"
        if self._needs_replace:
            is_point = self._decimal_mark == "."
            text = f"replace({text}, ',', '')" if is_point else f"replace(replace({text}, '.', ''), ',', '.')"
        amount = f"try_cast({text} AS {MONEY_TYPE})"
        return f"({amount} * 0.01)::{MONEY_TYPE}" if self._staging.input_file.layout.amounts_in_hundredths else amount

    def get_amount_sql(self, meaning: str) -> str:
        """Return the SQL for the amount that means `meaning`, which is NULL if it is empty or has no column."""
        column_index = self._staging.mapping.find_column(meaning)
        return f"NULL::{MONEY_TYPE}" if column_index is None else self.get_column_sql(column_index)

    def get_sum_sql(self, meaning: str) -> str:
        """Return the SQL for the sum of a row's amounts that mean `meaning`, which is 0 if it has none."""
        terms = [f"coalesce({self.get_column_sql(i)}, 0)" for i in self._staging.mapping.find_columns(meaning)]
        return f"({' + '.join(terms or [f'0::{MONEY_TYPE}'])})"

    def _read_currencies(self, units: list[str]) -> set[str]:
        staging, currencies = self._staging, set[str]()
        if (column_index := staging.mapping.find_column("currency")) is not None:
            sql = f"SELECT DISTINCT c{column_index} FROM {staging.name} WHERE exclusion IS NULL"
            codes = staging.parse_cells(column_index, staging.connection.fetch_column(sql), read_currency)
            currencies = set(filter(None, codes.values()))
            if len(currencies) > 1:
                staging.replace_cells(column_index, codes)
        header_units = [header_unit(staging.table.headers[i]) for i in staging.mapping.find_columns("amount")]
        unit_currencies = set(filter(None, map(currency_named, units)))
        candidates = [
            staging.mapping.currency,
            min(unit_currencies, default=None),
            *map(currency_named, header_units),
            staging.input_file.layout.currency,
        ]
        return currencies or set(list(filter(None, candidates))[:1])

    def _normalize_column(self, column_index: int, irregular_cells: list[str], reader: MoneyReader) -> None:
        staging = self._staging
        currency_meaning = _CURRENCY_MEANINGS.get(staging.mapping.columns[column_index])
        has_own_currency = currency_meaning in staging.mapping.columns
        currency_sql = staging.get_cell_sql(currency_meaning or "") if has_own_currency else self.currency_sql
        replacements: dict[str, str] = {}
        for currency, cells in staging.connection.fetch_all(
            f"SELECT coalesce({currency_sql}, ''), list(DISTINCT c{column_index}) FROM {staging.name} "
            f"WHERE {_IS_ROW} AND c{column_index} IN (SELECT {UNNEST_TEXTS}) GROUP BY 1",
            pack_values(irregular_cells),
        ):
            normalize = partial(self._normalize_cell, reader, currency_named(currency) or "")
            replacements |= staging.parse_cells(column_index, cells, normalize)
        staging.replace_cells(column_index, replacements)

    def _normalize_cell(self, reader: MoneyReader, currency: str, cell: str) -> str:
        amount = reader.read(cell, currency or currency_named(reader.unit(cell)) or "")
        if amount is None:
            return ""
        if abs(amount) >= _AMOUNT_LIMIT or amount % _SMALLEST_UNIT:
            raise CellError(tr("“{value}” has more than 14 digits, or more than 4 decimals.", value=excerpt(cell)))
        return f"{amount:f}".replace(".", self._decimal_mark)
