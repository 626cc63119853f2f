"""Telling a file's transactions from its other rows, and normalizing their ids and details."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal

from sendable.files.cases import is_total, language_reader
from sendable.files.cell_text import CellError, is_blank, read_id, read_phone, read_text
from sendable.language.text import keyword
from sendable.reconciliation.classification import UNCLASSIFIED, RowClassifier
from sendable.reconciliation.engine.staging_table import EMPTY_ROW, StagingTable
from sendable.reconciliation.schemas import UnclassifiedValue

# An id that needs no second look: it has a digit, and nothing that a spreadsheet or a label would add.
_PLAIN_ID_PATTERN = r"[A-Za-z_#/:-]{0,60}[0-9][\w#/:-]{0,120}"
# Most ids pass this test too, which takes a third as long.
_IS_BARE_SQL = """
    strlen({cell}) = length({cell}) AND strlen({cell}) < 60 AND {cell} >= '0' AND NOT (
        contains({cell}, ' ') OR contains({cell}, '.') OR contains({cell}, ',') OR contains({cell}, '+')
        OR contains({cell}, '"') OR suffix({cell}, chr(9))
    )
"""
# What an export does to every id of a file. Undoing it in SQL only saves time: `read_id` gives the same.
_BARE_ID = "[0-9A-Za-z][0-9A-Za-z_-]{0,99}"
_WRAPPED_ID = rf"""="({_BARE_ID})"|'([0-9]{{1,99}})|([0-9]{{1,99}})\.0|[ \t]+({_BARE_ID})[ \t]*|({_BARE_ID})[ \t]+"""
_SAMPLED_ROW_COUNT = 20
_GROUPED_DIGITS = re.compile(r"\d{1,3}(?:[,.\s]\d{3})+")
_PLAIN_TEXT_PATTERN = r"[0-9A-Za-z가-힣][ -~가-힣]{4,200}[!-~가-힣]|[가-힣]{3}"


def _read_reference(cell: str) -> str:
    return keyword(cell) if _GROUPED_DIGITS.fullmatch(cell) else read_id(cell)


def _read_card_digits(cell: str) -> str:
    return digits.zfill(4) if (digits := read_id(cell)).isdecimal() else digits


def _read_detail(cell: str) -> str:
    return "" if is_blank(text := read_text(cell)) else text


# Each detail's parser, and a pattern for the cells that it would return unchanged.
_DETAIL_PARSERS: dict[str, tuple[Callable[[str], str], str]] = {
    **dict.fromkeys(("reference", "other_reference", "approval_number"), (_read_reference, r"[0-9A-Za-z][\w-]{0,120}")),
    **dict.fromkeys(("customer_name", "email", "product", "payment_method"), (_read_detail, _PLAIN_TEXT_PATTERN)),
    "phone": (read_phone, "0[0-9-]{7,14}"),
    "card_last4": (_read_card_digits, "[0-9]{4}"),
    "lang": (language_reader(), "ko|en"),
}


def create_class_table(staging: StagingTable, classifier: RowClassifier) -> None:
    """Create `{staging.name}_classes`, with the class of each combination of values, and mark the excluded rows."""
    connection, columns = staging.connection, [f"c{index}" for index in classifier.column_indexes]
    combinations = connection.fetch_all(f"SELECT DISTINCT {', '.join(columns)} FROM {staging.name}")
    rows = []
    for cells in connection.iter_with_progress(combinations):
        row_class = classifier.classify_row(cells)
        rows.append([*cells, row_class.name, row_class.exclusion, row_class.status_text, row_class.gateway])
    names = [*columns, "class", "class_exclusion", "status", "named_gateway"]
    connection.create_table(f"{staging.name}_classes", dict.fromkeys(names, "VARCHAR"), rows)
    # An order that was paid another way is still compared if a gateway has it, so its cells must be readable.
    connection.execute(
        f"UPDATE {staging.name} staging SET exclusion = class_exclusion FROM {staging.name}_classes classes "
        f"WHERE class_exclusion != 'other_method' AND {' AND '.join(f'staging.{c} = classes.{c}' for c in columns)}"
    )


def find_unclassified_values(
    staging: StagingTable, classifier: RowClassifier, amount_sql: str
) -> list[UnclassifiedValue]:
    """Return each value that nobody has classified, with the count and sum of its rows that are not excluded."""
    columns = ", ".join(f"c{index}" for index in classifier.column_indexes)
    totals: dict[tuple[str, str], tuple[int, Decimal]] = defaultdict(lambda: (0, Decimal(0)))
    # An order's total counts once, however many of its rows repeat it.
    is_order_total = (staging.mapping.amount_scope or staging.input_file.layout.amount_scope) == "order"
    for row_count, amount_sum, *cells in staging.connection.fetch_all(
        f"""
        SELECT sum(row_count), coalesce(sum(amount), 0), {columns} FROM (
            SELECT count(*) AS row_count, {"max" if is_order_total else "sum"}({amount_sql}) AS amount, {columns}
            FROM {staging.name} JOIN {staging.name}_classes USING ({columns})
            WHERE class = '{UNCLASSIFIED}' AND exclusion IS NULL GROUP BY {staging.get_cell_sql("order_id")}, {columns}
        ) GROUP BY {columns} ORDER BY 1 DESC, {columns}
        """
    ):
        for index, cell in zip(classifier.column_indexes, map(str.strip, cells), strict=True):
            if classifier.classify_value(index, cell) == UNCLASSIFIED:
                key = staging.table.headers[index], cell
                totals[key] = totals[key][0] + row_count, totals[key][1] + amount_sum
    return [UnclassifiedValue(*key, *total) for key, total in totals.items()]


def normalize_order_ids(staging: StagingTable) -> None:
    """Normalize the order ids into the first of their columns, and mark the rows that have none."""
    connection = staging.connection
    id_index, *other_indexes = staging.mapping.find_columns("order_id")
    id_cell, header = f"c{id_index}", staging.table.headers[id_index]
    for other_index in other_indexes:
        connection.execute(f"UPDATE {staging.name} SET {id_cell} = c{other_index} WHERE trim({id_cell}) = ''")
    if any(re.fullmatch(_WRAPPED_ID, str(row[id_index])) for row in staging.table.rows[:_SAMPLED_ROW_COUNT]):
        unwrapped_id = f"regexp_replace({id_cell}, ?, '\\1\\2\\3\\4\\5')"
        connection.execute(f"UPDATE {staging.name} SET {id_cell} = {unwrapped_id}", f"^(?:{_WRAPPED_ID})$")
    irregular_rows = connection.fetch_all(
        f"SELECT rowid, exclusion, {', '.join(f'c{index}' for index in staging.column_indexes)} FROM {staging.name} "
        f"WHERE NOT if({_IS_BARE_SQL.format(cell=id_cell)} AND ({id_cell} < ':' OR {id_cell}[-1] BETWEEN '0' "
        f"AND '9'), true, regexp_full_match({id_cell}, ?))",
        _PLAIN_ID_PATTERN,
    )
    id_position = staging.column_indexes.index(id_index)
    amount_indexes = staging.mapping.find_columns("amount", "cancelled_amount")
    amount_positions = list(map(staging.column_indexes.index, amount_indexes))
    order_ids = staging.parse_cells(id_index, {row[id_position + 2] for row in irregular_rows}, read_id)
    row_indexes: dict[str, list[int]] = defaultdict(list)
    for row_index, exclusion, *cells in connection.iter_with_progress(irregular_rows):
        order_id = order_ids.get(cells[id_position], "")
        if not any(map(str.strip, cells)) or order_id == header:
            row_indexes[EMPTY_ROW].append(row_index)
        elif not exclusion and (exclusion := _find_exclusion(order_id, cells, amount_positions)):
            row_indexes[exclusion].append(row_index)
    for exclusion, indexes in row_indexes.items():
        staging.exclude_rows(indexes, exclusion)
    staging.replace_cells(id_index, order_ids)


def normalize_details(staging: StagingTable) -> None:
    """Normalize references and customer details. One that is unreadable is dropped, since no result depends on it."""
    for column_index in staging.mapping.find_columns(*_DETAIL_PARSERS):
        parse, plain_pattern = _DETAIL_PARSERS[staging.mapping.columns[column_index]]
        cell = f"c{column_index}"
        is_bare = _IS_BARE_SQL.format(cell=cell) if parse is _read_reference else "false"
        sql = (
            f"SELECT DISTINCT {cell} FROM {staging.name} WHERE NOT if({cell} = '' OR {is_bare}, true, "
            f"regexp_full_match({cell}, ?))"
        )
        replacements = dict.fromkeys(staging.connection.fetch_column(sql, plain_pattern), "")
        for text in staging.connection.iter_with_progress(replacements):
            with suppress(CellError):
                replacements[text] = parse(text)
        staging.replace_cells(column_index, replacements)


def _find_exclusion(order_id: str, cells: list[str], amount_positions: list[int]) -> str | None:
    if any(is_total(cell.strip()) for cell in ([order_id] if order_id else cells)):
        return "total"
    is_only_cell = not any(map(str.strip, cells[1:]))
    if is_only_cell and (not order_id or " " in order_id or not order_id[0].isalnum()):
        return "note"
    is_units_row = order_id.startswith(("(", "[")) and not any(map(str.isdigit, "".join(cells)))
    if order_id and not is_units_row:
        return None
    return "no_order" if any(map(str.isdigit, "".join(cells[p] for p in amount_positions))) else "note"
