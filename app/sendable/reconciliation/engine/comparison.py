"""Comparing every order of a journal, and following each open item until it closes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from sendable.domain.errors import BadInputError
from sendable.domain.orders import Item, sum_entries
from sendable.language.translate import tr
from sendable.reconciliation.engine.causes import create_results
from sendable.reconciliation.engine.connection import MONEY_TYPE, Connection, quote_text
from sendable.reconciliation.engine.coverage import create_coverage_table
from sendable.reconciliation.engine.journal import FIRST_KEY, select_in_files
from sendable.reconciliation.engine.sides import SIDES_SQL, UNSETTLED_SIDES_SQL, create_order_rows
from sendable.reconciliation.schemas import (
    AS_OF_SHIFT,
    FILE_INDEX_BITS,
    MAX_ROWS_PER_ORDER,
    JournalFile,
    Rules,
    RunSummary,
)

_ITEM_COLUMNS = {
    "order_id": "VARCHAR",
    "cause": "VARCHAR",
    "ledger_amount": MONEY_TYPE,
    "gateway_amount": MONEY_TYPE,
    "is_waiting": "BOOLEAN",
    "since": "DATE",
    # The run in which the order first didn't match.
    "first_run": "INT",
    "closed_as": "VARCHAR",
    "closed_on": "DATE",
}
_FILE_FIELDS = {
    **dict.fromkeys(("name", "layout"), "VARCHAR"),
    **dict.fromkeys(("first_day", "last_day"), "DATE"),
    **dict.fromkeys(("is_net_of_fees", "lists_transactions"), "BOOLEAN"),
    **dict.fromkeys(("fee_percent", "fee_fixed"), "DOUBLE"),
}
# The bits of `order_totals.flags`. An irregular row needs the rules of `sides.py`, which a plain sum can't replace.
IN_RUN_LEDGER, IN_RUN_GATEWAY, IN_LEDGER, IN_GATEWAY, _HAS_REFUND, _IS_IRREGULAR = 1, 2, 4, 8, 16, 32
_IN_BOTH = IN_LEDGER | IN_GATEWAY


@dataclass(frozen=True, slots=True)
class JournalContext:
    """What a comparison depends on, besides the journal's rows."""

    runs: Sequence[RunSummary]
    """The live runs, the current one included."""
    rules: Rules
    as_of: date


class Comparison:
    """Creates `order_totals` for every order, `results` for those that don't plainly match, and `items`."""

    def __init__(self, connection: Connection, stored_items: bytes | None) -> None:
        self._connection = connection
        self.late_gateways: list[str] = []
        connection.create_table("previous_items", _ITEM_COLUMNS)
        if stored_items:
            connection.load_parquet("INSERT INTO previous_items BY NAME FROM read_parquet(?)", stored_items)

    def adopt_items(self, items: Sequence[Item]) -> None:
        """Take stored items, from an earlier format, a packet or a closing by hand, as the previous state."""
        rows = [
            (
                *(item.key, item.cause, *(sum_entries(side) if side else None for side in (item.ledger, item.gateway))),
                *(item.cause == "file_delay", item.since, 0, item.closed_as, item.as_of if item.closed_as else None),
            )
            for item in items
        ]
        self._connection.create_table("adopted_items", _ITEM_COLUMNS, rows)
        self._connection.execute(
            """
            DELETE FROM previous_items WHERE order_id IN (SELECT order_id FROM adopted_items);
            INSERT INTO previous_items FROM adopted_items
            """
        )

    def compare_orders(self, context: JournalContext, currency: str | None, run_files: Sequence[JournalFile]) -> None:
        """Compare every order. `currency` is that of every row, or None. One pass sifts out the plain matches."""
        connection, self._context = self._connection, context
        self._create_file_tables()
        file_sides = [file.side for run in context.runs for file in run.journal_files]
        may_overlap = len(context.runs) != 1 or len(file_sides) > len(set(file_sides))
        # A gateway's excluded row matters only if it can restate a payment.
        restating_exclusions = "'voided', 'failed'" if may_overlap else "'voided'"
        in_run = select_in_files([file.key for file in run_files])
        has_one_currency = "true" if currency else "count(currency) = count(*) AND min(currency) = max(currency)"
        connection.execute(
            f"""
            CREATE OR REPLACE TABLE order_totals AS
            WITH compared_rows AS (
                -- As a filter, these conditions would be pushed down, and a big file's rows typed twice.
                SELECT *, order_id IS NOT NULL AND kind != 'item'
                    AND (is_ledger OR exclusion IS NULL OR exclusion IN ({restating_exclusions})) AS is_compared
                FROM journal
            ), flagged_rows AS (
                SELECT if(is_compared, hash(order_id), NULL) AS order_hash, currency,
                    if(kind = 'refund', -amount, amount - refunded) AS net_amount, is_ledger, (
                        if(is_ledger, {IN_LEDGER} + {in_run}::INT, {IN_GATEWAY} + 2 * {in_run}::INT) + CASE
                            WHEN exclusion IS NOT NULL OR file_key = 0 THEN {_IS_IRREGULAR}
                            WHEN kind = 'payment' THEN if(refunded = 0, 0, {_HAS_REFUND})
                            ELSE if(kind = 'refund', {_HAS_REFUND}, {_IS_IRREGULAR})
                        END
                    )::TINYINT AS flags
                FROM compared_rows
            )
            SELECT order_hash, if(order_hash IS NULL, 0, bit_or(flags)) AS flags, count(*)::INT AS row_count,
                sum(if(is_ledger, net_amount, -net_amount)) = 0 AND {has_one_currency} AS is_balanced,
                sum(if(is_ledger, net_amount, 0))::{MONEY_TYPE} AS amount
                    {"" if currency else ", min(currency) AS currency"}
            FROM flagged_rows GROUP BY order_hash;
            CREATE OR REPLACE VIEW order_results AS
            SELECT *, {f"{quote_text(currency)} AS currency," if currency else ""}
                flags & {_IN_BOTH | _IS_IRREGULAR} = {_IN_BOTH} AND is_balanced AND (row_count = 2 OR NOT {may_overlap})
                    AS is_plain_match,
                flags & {_IN_BOTH | _IS_IRREGULAR | _HAS_REFUND} = {IN_LEDGER} AND row_count = 1 AS is_unsettled
            FROM order_totals;
            CREATE OR REPLACE TABLE open_totals AS FROM order_results WHERE NOT is_plain_match AND flags > 0;
            CREATE OR REPLACE TABLE selected_hashes AS SELECT order_hash FROM open_totals;
            CREATE OR REPLACE TABLE open_rows AS FROM selected_journal
            """
        )
        self._refuse_oversized_orders()
        is_unsettled = "hash(order_id) IN (SELECT order_hash FROM open_totals WHERE is_unsettled)"
        create_order_rows(
            connection,
            "FROM open_rows WHERE hash(order_id) IN (SELECT order_hash FROM open_totals WHERE NOT is_unsettled)",
        )
        unsettled_sides = (
            f"{UNSETTLED_SIDES_SQL} FROM open_rows WHERE is_ledger AND kind = 'payment' AND {is_unsettled}"
        )
        create_results(connection, "results", [SIDES_SQL, unsettled_sides], context.rules, self._journal_start)

    def describe_orders(self, order_id_query: str) -> None:
        """Create `described`, which is like `results` for any orders, with their `selected_rows` and `order_rows`."""
        self._connection.execute(
            f"CREATE OR REPLACE TABLE selected_hashes AS SELECT hash(order_id) FROM ({order_id_query})"
        )
        create_order_rows(self._connection, f"FROM selected_journal WHERE order_id IN ({order_id_query})")
        create_results(self._connection, "described", [SIDES_SQL], self._context.rules, self._journal_start)

    def update_items(self, run_number: int, undone_runs: Collection[int] = ()) -> None:
        """Create `items` from `results` and the previous items. `is_changed` marks those that differ."""
        as_of = self._context.as_of
        is_undone = f"previous.first_run IN ({', '.join(map(str, undone_runs))})" if undone_runs else "false"
        self._connection.execute(
            f"""
            CREATE OR REPLACE TABLE items AS
            SELECT order_id, results.cause, results.ledger_amount, results.gateway_amount, results.is_waiting,
                coalesce(first_day, previous.since, DATE '{as_of}') AS since,
                if({is_undone}, {run_number}, coalesce(previous.first_run, {run_number})) AS first_run,
                (results.ledger_amount, results.gateway_amount)
                    IS NOT DISTINCT FROM (previous.ledger_amount, previous.gateway_amount) AS has_same_amounts,
                if(previous.closed_as = 'by_hand' AND has_same_amounts, 'by_hand', NULL) AS closed_as,
                if(previous.closed_as = 'by_hand' AND has_same_amounts, previous.closed_on, NULL) AS closed_on,
                NOT has_same_amounts OR previous.closed_as != 'by_hand' OR previous.cause IS DISTINCT FROM results.cause
                    OR previous.is_waiting != results.is_waiting IS TRUE AS is_changed,
                (previous.closed_as IS NULL AND previous.is_waiting AND NOT results.is_waiting) IS TRUE
                    AS became_overdue,
                false AS became_closed
            FROM results LEFT JOIN previous_items previous USING (order_id) WHERE results.cause IS NOT NULL
            """
        )
        if not self._connection.fetch_value("SELECT count(*) FROM previous_items"):
            return
        self._connection.execute(
            f"""
            INSERT INTO items BY NAME
            WITH matched AS (
                SELECT *, coalesce(closed_as, 'by_hand') = 'by_hand' AS was_open
                FROM previous_items ANTI JOIN items USING (order_id)
            ), arrivals AS (
                SELECT order_id,
                    max({FIRST_KEY} >> {FILE_INDEX_BITS}) FILTER (NOT is_ledger AND exclusion IS NULL)
                        >= max({FIRST_KEY} >> {FILE_INDEX_BITS}) FILTER (is_ledger) AS is_gateway_last,
                    max(coalesce(settled_on, day)) FILTER (NOT is_ledger AND exclusion IS NULL) AS settlement_day
                FROM journal SEMI JOIN matched USING (order_id) GROUP BY order_id
            )
            SELECT previous.* EXCLUDE was_open REPLACE (
                CASE
                    WHEN {is_undone} OR arrivals.order_id IS NULL THEN 'withdrawn'
                    WHEN NOT was_open THEN closed_as
                    WHEN {bool(undone_runs)} THEN 'corrected'
                    ELSE if(is_gateway_last, 'settled', 'recorded')
                END AS closed_as,
                if(was_open, least(if(is_gateway_last, settlement_day, NULL), DATE '{as_of}'), closed_on) AS closed_on
            ), was_open AS is_changed, false AS became_overdue, previous.closed_as IS NULL AS became_closed
            FROM matched previous LEFT JOIN arrivals ON previous.order_id = arrivals.order_id
            """
        )

    def dump_items(self) -> bytes:
        query = f"SELECT {', '.join(_ITEM_COLUMNS)} FROM items WHERE closed_as IS DISTINCT FROM 'withdrawn'"
        return self._connection.dump_parquet(query)

    def count_open_items(self) -> int:
        return int(self._connection.fetch_value("SELECT count(*) FROM items WHERE closed_as IS NULL"))

    def _refuse_oversized_orders(self) -> None:
        sql = f"""
            SELECT order_id FROM open_rows
            WHERE hash(order_id) IN (SELECT order_hash FROM open_totals WHERE row_count > {MAX_ROWS_PER_ORDER}) LIMIT 1
        """
        if order_id := self._connection.fetch_value(sql):
            message = tr(
                "The order “{id}” has more than {limit:,} rows. Is the right column read as the order id?",
                id=order_id,
                limit=MAX_ROWS_PER_ORDER,
            )
            raise BadInputError(message)

    def _create_file_tables(self) -> None:
        context, connection = self._context, self._connection
        files: dict[int, JournalFile] = {}
        read_on: dict[int, date] = {}
        for run in context.runs:
            for file in run.journal_files:
                files[file.key], read_on[file.key] = (
                    file,
                    max(file.read_on or run.as_of, read_on.get(file.key, date.min)),
                )
        # Of two ledgers with one as-of date, the one whose rows end later is the later snapshot.
        ranked_files = sorted(
            files.values(), key=lambda file: (file.key >> AS_OF_SHIFT, file.last_day or date.min, file.key)
        )
        rows = [
            (file.key, rank, read_on[file.key], *(getattr(file, name) for name in _FILE_FIELDS))
            for rank, file in enumerate(ranked_files, 1)
        ]
        connection.create_table(
            "files", {"file_key": "BIGINT", "file_rank": "INT", "as_of": "DATE", **_FILE_FIELDS}, rows
        )
        self.late_gateways = create_coverage_table(connection, list(files.values()), read_on, context.as_of)
        first_days = [file.first_payment_day for file in files.values() if file.side == "settlement"]
        self._journal_start = min(filter(None, first_days), default=context.as_of)
