"""Reading a comparison: its totals, each order's result and facts, and each order's rows."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from sendable.domain.orders import ZERO, Entry, Explanation, Item, Mismatch
from sendable.files.cases import likely_language
from sendable.language.formats import minor_digits
from sendable.reconciliation.engine.comparison import IN_RUN_GATEWAY, IN_RUN_LEDGER
from sendable.reconciliation.engine.connection import Connection
from sendable.reconciliation.engine.journal import select_in_files
from sendable.reconciliation.mapping import CONTACT_MEANINGS
from sendable.reconciliation.schemas import (
    MATCHES_SEARCH_SQL,
    JournalFile,
    OrderResult,
    RowCounts,
    RunSummary,
    Total,
    TransactionRow,
)

_IS_IN_RUN = f"flags & {IN_RUN_LEDGER | IN_RUN_GATEWAY} > 0"
# An order that was paid another way is compared after all if a gateway has it.
_EXCLUSION = """if(
    exclusion = 'other_method' AND order_id IN (SELECT order_id FROM results WHERE is_other_method_compared),
    NULL, exclusion
)"""
_IS_REFUND = "(cause IN ('partial_cancel', 'full_cancel', 'refund_pending') OR basis = 'lone_refund')"


def _format_amount_sql(amount: str) -> str:
    """Return SQL that spells `amount` as `exact_amount` does."""
    text = f"(({amount})::VARCHAR)"
    return f"rtrim({text}[:minor_digits - 5] || rtrim(right({text}, 4 - minor_digits), '0'), '.')"


_FACTS = {
    "order_id": "order_id",
    "cause": "cause",
    "currency": "currency",
    "ledger_amount": _format_amount_sql("ledger_amount"),
    "gateway_amount": _format_amount_sql("gateway_amount"),
    "paid_on": "paid_on",
    "fee": _format_amount_sql("if(cause = 'fee', nullif(difference, 0), NULL)"),
    "cancelled_amount": _format_amount_sql(f"if({_IS_REFUND}, nullif(difference, 0), NULL)"),
    "cancelled_on": f"if({_IS_REFUND}, cancelled_on, NULL)",
    "disputed_amount": _format_amount_sql("if(basis = 'chargeback', difference, NULL)"),
    "settles_on": "if(cause = 'file_delay', due, NULL)",
    "gateway_name": "gateway",
    **{name: name for name in ("gateway_txn_id", "approval_number", "payment_method", *CONTACT_MEANINGS)},
    "product": "left(product, 500)",
    "lang": "coalesce(lang, likely_lang)",
}
# A JSON object's members, each after a comma. `concat` skips NULL, and so leaves out an absent fact.
_FACT_MEMBERS = "concat({})".format(
    ", ".join(f"""',"{name}":' || if({sql} IS NULL, NULL, to_json({sql})::VARCHAR)""" for name, sql in _FACTS.items())
)
_EXPLANATION = (
    "concat_ws('|', coalesce(cause, ''), basis, coalesce(currency, ''), concat(if(cause = 'file_delay', "
    "NULL, difference)), concat(due))"
)


def create_run_results(connection: Connection) -> None:
    """Create the view `run_results`: the results of the run's orders, and of the items that changed in it."""
    connection.execute(
        f"""
        CREATE OR REPLACE TABLE run_hashes AS
        SELECT order_hash FROM open_totals WHERE {_IS_IN_RUN}
        UNION ALL SELECT hash(order_id) FROM items WHERE is_changed AND NOT is_waiting AND closed_as IS NULL;
        CREATE OR REPLACE VIEW run_results AS FROM results WHERE hash(order_id) IN (FROM run_hashes)
        """
    )


def summarize_run(connection: Connection, run: RunSummary) -> RunSummary:
    """Return `run` with its totals and counts."""
    closed_count, overdue_count = connection.fetch_one(
        "SELECT count(*) FILTER (became_closed AND closed_as != 'withdrawn'), count(*) FILTER (became_overdue) "
        "FROM items"
    )
    matched, causes, review_count = _compute_totals(connection)
    counts = {"closed_count": closed_count, "overdue_count": overdue_count, "review_count": review_count}
    row_counts = [_count_rows(connection, file) for file in run.journal_files]
    return run.model_copy(update={"row_counts": row_counts, "matched": matched, "causes": causes, **counts})


def _compute_totals(connection: Connection) -> tuple[Total, dict[Mismatch, Total], int]:
    """Return the run's matched orders, its mismatches by cause, and how many of those are not waiting."""
    groups: dict[Mismatch | None, list[tuple[str | None, int, Decimal, Decimal]]] = defaultdict(list)
    review_count = 0
    for cause, is_waiting, currency, order_count, amount, difference in connection.fetch_all(
        f"""
        SELECT NULL, false, currency, count(*), sum(amount), 0 FROM order_results WHERE is_plain_match AND {_IS_IN_RUN}
        GROUP BY currency UNION ALL
        SELECT cause, is_waiting, currency, count(*), sum(coalesce(ledger_amount, gateway_amount, 0)),
            sum(if(cause IS NULL, 0, coalesce(difference, 0)))
        FROM run_results WHERE basis != 'excluded' GROUP BY ALL
        """
    ):
        groups[cause].append((currency, order_count, amount, difference))
        review_count += order_count if cause and not is_waiting else 0

    def build_total(rows: list[tuple[str | None, int, Decimal, Decimal]]) -> Total:
        amounts, differences = defaultdict[str, Decimal](Decimal), defaultdict[str, Decimal](Decimal)
        for currency, _, amount, difference in rows:
            if currency:
                amounts[currency] += amount
                differences[currency] += difference
        nonzero_differences = {currency: difference for currency, difference in differences.items() if difference}
        return Total(order_count=sum(row[1] for row in rows), amount=amounts, difference=nonzero_differences)

    return (
        build_total(groups[None]),
        {cause: build_total(rows) for cause, rows in groups.items() if cause},
        review_count,
    )


def _count_rows(connection: Connection, file: JournalFile) -> RowCounts:
    in_file = select_in_files([file.key])
    sql = f"SELECT exclusion, count(*) FROM journal WHERE {in_file} GROUP BY 1 ORDER BY 1"
    excluded_counts = dict(connection.fetch_all(sql))
    row_count, compared_count = sum(excluded_counts.values()), excluded_counts.pop(None, 0)
    included_count, mismatched_count = connection.fetch_one(
        f"""
        SELECT count(exclusion), count(*) FILTER (order_id IN (SELECT order_id FROM results WHERE cause IS NOT NULL))
        FROM open_rows WHERE {in_file} AND {_EXCLUSION} IS NULL
        """
    )
    if included_count:
        excluded_counts["other_method"] -= included_count
    return RowCounts(
        file_name=file.name,
        row_count=row_count,
        matched_count=compared_count + included_count - mismatched_count,
        mismatched_count=mismatched_count,
        excluded_counts={exclusion: count for exclusion, count in excluded_counts.items() if count},
    )


def select_run_orders(cause: Mismatch | None, files: Sequence[JournalFile]) -> str:
    """Return a query for the ids of the run's orders that have `cause`, or that match if it is None."""
    if cause:
        return f"SELECT order_id FROM run_results WHERE cause = '{cause}'"
    return f"""
        SELECT order_id FROM journal WHERE {select_in_files([file.key for file in files])}
            AND hash(order_id) IN (SELECT order_hash FROM order_totals WHERE {_IS_IN_RUN})
        EXCEPT SELECT order_id FROM results WHERE cause IS NOT NULL OR basis = 'excluded'
    """


def iter_fact_members(connection: Connection, table: str) -> Iterator[list[tuple[str, str, str]]]:
    """Yield chunks of each mismatch's id as JSON, its facts as JSON members after a comma, and its explanation key."""
    return connection.iter_chunks(
        f"SELECT to_json(order_id), {_FACT_MEMBERS}, {_EXPLANATION} FROM {_join_fact_tables(connection, table)} "
        "WHERE cause IS NOT NULL ORDER BY order_id"
    )


def parse_explanation(key: str) -> Explanation:
    cause: Any
    cause, basis, currency, difference, due = key.split("|")
    return Explanation(
        cause or None,
        basis,
        currency,
        Decimal(difference) if difference else None,
        date.fromisoformat(due) if due else None,
    )


def iter_order_results(connection: Connection, order_by: str = "order_id") -> Iterator[OrderResult]:
    """Yield the orders of `described`, each with its item's state if it is or was one."""
    described = """(
        SELECT described.* REPLACE (coalesce(described.cause, items.cause) AS cause), described.cause AS current_cause,
            since, closed_as, closed_on
        FROM described LEFT JOIN items USING (order_id)
    )"""
    explanation = _EXPLANATION.replace("coalesce(cause, '')", "coalesce(current_cause, '')")
    for chunk in connection.iter_chunks(
        f"""
        SELECT order_id, {_FACT_MEMBERS}, {explanation}, ledger_amount, gateway_amount, difference, exclusion,
            is_waiting,
            since, closed_as, closed_on
        FROM {_join_fact_tables(connection, described)} ORDER BY {order_by}
        """
    ):
        for order_id, members, key, *values in chunk:
            yield OrderResult(order_id, json.loads(f"{{{members[1:]}}}"), parse_explanation(key), *values)


def fetch_entries(connection: Connection) -> dict[tuple[str, bool], list[Entry]]:
    """Return the entries of `order_rows`, by order id and by whether they are the ledger's."""
    entries: dict[tuple[str, bool], list[Entry]] = defaultdict(list)
    for chunk in connection.iter_chunks(
        """
        SELECT order_id, is_ledger, concat(day), concat(if(paid != 0 AND NOT is_own_row, refund_day, day)), paid,
            refund,
            disputed, coalesce(currency, ''), fee, coalesce(reference, '')
        FROM order_rows WHERE is_counted AND kind != 'item'
        """
    ):
        for order_id, is_ledger, day, refund_day, paid, refund, disputed, currency, fee, reference in chunk:
            side = entries[order_id, is_ledger]
            if paid or (is_ledger and not refund):
                side.append(Entry(day, paid, currency, fee, reference))
            if refund:
                side.append(Entry(refund_day, -refund, currency, ZERO if paid else -fee, reference))
            if disputed:
                side.append(Entry(day, -disputed, currency, ZERO, reference, is_chargeback=True))
    return entries


def build_item(result: OrderResult, entries: dict[tuple[str, bool], list[Entry]], as_of: date) -> Item:
    cause: Any = result.facts["cause"]
    return Item(
        key=result.order_id,
        ledger=sorted(entries[result.order_id, True]),
        gateway=sorted(entries[result.order_id, False]),
        cause=cause,
        basis=result.explanation.basis,
        since=result.since or as_of,
        as_of=result.closed_on or as_of,
        due=result.explanation.due,
        closed_as=result.closed_as,
        details={name: result.facts[name] for name in CONTACT_MEANINGS if name in result.facts and name != "lang"},
    )


def iter_described_rows(connection: Connection) -> Iterator[TransactionRow]:
    """Yield every row of the orders in `described`, excluded and superseded ones included."""
    is_current = "selected_rows.rowid IN (SELECT row_id FROM order_rows)"
    rows = f"(SELECT *, {is_current} OR (exclusion IS NOT NULL AND NOT is_ledger) AS is_current FROM selected_rows)"
    return _iter_rows(connection, rows, "true", "order_id, is_ledger DESC, file_key, origin, row_number")


def iter_excluded_rows(
    connection: Connection, files: Sequence[JournalFile], exclusion: str | None = None, search_text: str = ""
) -> Iterator[TransactionRow]:
    """Yield the rows of `files` that are excluded, or those excluded as `exclusion`."""
    condition = f"""
        {select_in_files([file.key for file in files])} AND {_EXCLUSION} = coalesce(?, exclusion)
        AND {MATCHES_SEARCH_SQL}
    """
    rows = "(SELECT *, true AS is_current FROM journal)"
    return _iter_rows(connection, rows, condition, "file_key, origin, row_number", exclusion, search_text)


def _iter_rows(
    connection: Connection, rows: str, condition: str, order_by: str, *parameters: object
) -> Iterator[TransactionRow]:
    for chunk in connection.iter_chunks(
        f"""
        SELECT coalesce(order_id, ''), is_ledger, coalesce(name, ''), origin, row_number, kind, {_EXCLUSION},
            is_current, status, day, amount, refunded, fee, coalesce(currency, ''), gateway,
            nullif(concat_ws(', ', reference, other_reference), ''), approval_number, payment_method
        FROM {rows} LEFT JOIN (SELECT file_key, name FROM files) USING (file_key) WHERE {condition} ORDER BY {order_by}
        """,
        *parameters,
    ):
        yield from (TransactionRow(*row) for row in chunk)


def _join_fact_tables(connection: Connection, table: str) -> str:
    """Return `table` joined to each order's likely language and its currency's decimals."""
    pairs = connection.fetch_all(
        f"SELECT DISTINCT coalesce(customer_name, ''), currency FROM {table} WHERE currency IS NOT NULL"
    )
    connection.create_table(
        "fact_defaults",
        {"name": "VARCHAR", "fact_currency": "VARCHAR", "likely_lang": "VARCHAR", "minor_digits": "INT"},
        [(name, currency, likely_language([name], [], currency), minor_digits(currency)) for name, currency in pairs],
    )
    return f"{table} LEFT JOIN fact_defaults ON name = coalesce(customer_name, '') AND fact_currency = currency"
