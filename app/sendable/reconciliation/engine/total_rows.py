"""Validating a file's total rows against the rows that they total."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import accumulate, product

from sendable.language.translate import tr
from sendable.reconciliation.engine.amount_parsing import AmountParser
from sendable.reconciliation.engine.staging_table import EMPTY_ROW, StagingTable
from sendable.reconciliation.mapping import MONEY_MEANINGS


@dataclass(frozen=True, slots=True)
class _RowGroup:
    """Rows that a total counts together, or not at all."""

    section: int
    """How many totals are above them."""
    is_excluded: bool
    is_unsigned_refund: bool
    currency: str | None
    sums: list[Decimal]


class _RunningSums:
    def __init__(self, section_sums: list[Decimal]) -> None:
        self.sums = list(accumulate(section_sums, initial=Decimal(0)))
        """The sum of the rows before each section, and then that of all rows."""
        self._first_sections = {value: section for section, value in reversed(list(enumerate(self.sums)))}

    def has_total(self, total: Decimal, section: int) -> bool:
        """Return whether `total` is the sum of all rows, or of some last sections up to `section`."""
        return (
            total == self.sums[-1] or self._first_sections.get(self.sums[section + 1] - total, section + 1) <= section
        )


def validate_totals(staging: StagingTable, amounts: AmountParser, from_sql: str) -> None:
    """Refuse a total that is not the sum of the rows since an earlier total, or of the whole file.

    `from_sql` joins the staging table to its `class` column. A last row that has no order id and is such a sum is
    marked as a total.
    """
    connection, column_indexes = staging.connection, staging.mapping.find_columns(*MONEY_MEANINGS)
    totals = connection.fetch_all(
        f"""
        SELECT rowid, exclusion, {amounts.currency_sql}, [{", ".join(map(amounts.get_column_sql, column_indexes))}]
        FROM {staging.name} WHERE exclusion IN ('total', 'no_order') ORDER BY rowid
        """
    )
    if any(row[1] == "no_order" for row in totals):
        sql = f"SELECT max(rowid) FROM {staging.name} WHERE coalesce(exclusion, '') NOT IN ('note', '{EMPTY_ROW}')"
        last_row_index = connection.fetch_value(sql)
        totals = [row for row in totals if row[1] == "total" or row[0] == last_row_index]
    positions = [p for p in range(len(column_indexes)) if any(row[3][p] is not None for row in totals)]
    if not positions:
        return
    connection.create_table(
        "totals", {"start": "BIGINT", "section": "INT"}, [(-1, 0), *((row[0], n) for n, row in enumerate(totals, 1))]
    )
    sums = ", ".join(f"coalesce(sum({amounts.get_column_sql(column_indexes[p])}), 0)" for p in positions)
    # The first form is much the quicker, and one total is the usual case.
    section_sql, join_sql = (
        (f"(row_index > {totals[0][0]})::INT", "")
        if len(totals) == 1
        else ("section", "ASOF JOIN totals ON row_index > start")
    )
    groups = [
        _RowGroup(*row)
        for row in connection.fetch_all(
            f"""
            SELECT {section_sql}, exclusion IS NOT NULL,
                coalesce(class IN ('refund', 'cancelled', 'partly_cancelled')
                    AND {amounts.get_sum_sql("amount")} > 0, false),
                {amounts.currency_sql}, [{sums}]
            FROM ({from_sql}) {join_sql}
            WHERE coalesce(exclusion, '') NOT IN ('total', 'note', '{EMPTY_ROW}') AND row_index != {totals[-1][0]}
            GROUP BY 1, 2, 3, 4
            """
        )
    ]
    currencies = {group.currency for group in groups}

    @cache
    def get_running_sums(currency: str | None, sum_index: int) -> list[_RunningSums]:
        own_groups = [group for group in groups if group.currency == currency or currency not in currencies]
        return _compute_running_sums(own_groups, sum_index, len(totals) + 1)

    for section, (row_index, exclusion, currency, cells) in enumerate(totals):
        wrong_cells = [
            (position, candidates[0].sums[section + 1])
            for sum_index, position in enumerate(positions)
            if cells[position] is not None
            and (candidates := get_running_sums(currency, sum_index))
            and not any(candidate.has_total(cells[position], section) for candidate in candidates)
        ]
        if wrong_cells and exclusion == "total":
            position, actual_sum = wrong_cells[0]
            message = tr(
                "The total says {stated}, but the rows add up to {actual}. The file may be cut short or edited: "
                "download it again.",
                stated=f"{cells[position].normalize():,f}",
                actual=f"{actual_sum.normalize():,f}",
            )
            raise staging.make_row_error(row_index, column_indexes[position], message)
        if not wrong_cells and exclusion != "total":
            staging.exclude_rows([row_index], "total")


def _compute_running_sums(groups: list[_RowGroup], sum_index: int, section_count: int) -> list[_RunningSums]:
    """Some totals count excluded rows and some don't, and an unsigned refund is subtracted, added or left out."""
    candidates = []
    for counts_excluded, refund_sign in product((True, False), (-1, 1, 0)):
        section_sums = [Decimal(0)] * section_count
        for group in groups:
            if counts_excluded or not group.is_excluded:
                section_sums[group.section] += group.sums[sum_index] * (refund_sign if group.is_unsigned_refund else 1)
        candidates.append(_RunningSums(section_sums))
    return candidates
