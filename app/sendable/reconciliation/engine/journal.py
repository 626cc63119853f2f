"""One source's journal in DuckDB: every live file's rows, each stored once with the files that listed it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from sendable.domain.orders import Item
from sendable.reconciliation.engine.connection import MONEY_TYPE, UNNEST_TEXTS, Connection, pack_values
from sendable.reconciliation.mapping import DETAIL_MEANINGS
from sendable.reconciliation.schemas import FILE_INDEX_BITS

# What a row says. Rows of different files that agree in all of these are stored once.
_CONTENT_COLUMNS = {
    "is_ledger": "BOOLEAN",
    "order_id": "VARCHAR",
    # payment, refund, chargeback and their reversals; `cancellation` and `partial_cancellation` for a status that may
    # be on the payment's own row; `disputed_payment`; `reduced_payment` for an amount that is net of an unstated
    # refund; `item` for a row whose amount another carries; `carried` for the gateway's totals up to `day`;
    # `unclassified`.
    "kind": "VARCHAR",
    "exclusion": "VARCHAR",
    "amount": MONEY_TYPE,
    # The refunds to date that a payment's own row states.
    "refunded": MONEY_TYPE,
    "fee": MONEY_TYPE,
    "currency": "VARCHAR",
    # The amount in the gateway's currency, if the customer paid in another.
    "settled_amount": MONEY_TYPE,
    "settled_currency": "VARCHAR",
    "day": "DATE",
    "refund_day": "DATE",
    "settled_on": "DATE",
    "minute": "TINYINT",
    **dict.fromkeys(("reference", "other_reference", "gateway", *DETAIL_MEANINGS), "VARCHAR"),
}
# These are from the latest file that listed the row.
_LOCATION_COLUMNS = {"row_number": "INT", "origin": "VARCHAR", "status": "VARCHAR"}
_COLUMNS = {"file_key": "BIGINT", "other_keys": "BIGINT[]", **_CONTENT_COLUMNS, **_LOCATION_COLUMNS}
_EXPIRED_COLUMNS = {
    "order_digest": "UBIGINT",
    **dict.fromkeys(("paid", "refunded"), MONEY_TYPE),
    "currency": "VARCHAR",
    "is_settled": "BOOLEAN",
    "last_day": "DATE",
}
# DuckDB's own `hash` may change between releases.
_ORDER_DIGEST = "md5_number_lower(order_id)"
ALL_KEYS = "list_append(other_keys, file_key)"
IS_SELECTED = "hash({order_id}) IN (FROM selected_hashes)"
FIRST_KEY = "least(file_key, list_min(other_keys))"


@dataclass(frozen=True, slots=True)
class FileRows:
    query: str
    selected_query: str
    """The same, for only the orders in `selected_hashes`."""
    currencies: set[str | None]
    """The one currency of every row, or None among them if rows may differ."""


class Journal:
    """The view `journal` has every row, and `selected_journal` those of the orders in `selected_hashes`.

    A first run's files stay in their own tables, which saves copying them.
    """

    def __init__(self, connection: Connection, transactions: bytes | None, expired: bytes | None) -> None:
        self._connection = connection
        self._new_files: Sequence[FileRows] = ()
        self.is_changed = self.is_expired_changed = False
        for name, columns, body in (("stored_rows", _COLUMNS, transactions), ("expired", _EXPIRED_COLUMNS, expired)):
            connection.create_table(name, columns)
            if body:
                connection.load_parquet(f"INSERT INTO {name} BY NAME FROM read_parquet(?)", body)
        connection.create_table("selected_hashes", {"order_hash": "UBIGINT"})
        self.has_history = bool(transactions or expired)
        self._create_view()

    def dump_transactions(self) -> bytes:
        queries = [file.query for file in self._new_files] or ["FROM stored_rows"]
        return self._connection.dump_parquet(" UNION ALL BY NAME ".join(queries))

    def dump_expired(self) -> bytes:
        return self._connection.dump_parquet("FROM expired")

    def find_uniform_currency(self) -> str | None:
        """Return the currency of every row, or None if they may differ."""
        currencies = {currency for file in self._new_files for currency in file.currencies}
        currencies.update(self._connection.fetch_column("SELECT DISTINCT currency FROM stored_rows"))
        return currencies.pop() if len(currencies) == 1 else None

    def add_rows(self, files: Sequence[FileRows], is_erased: Callable[[str], bool] | None) -> None:
        """Add the rows of new files. Those of an order that `is_erased` keep only their amounts."""
        connection, self.is_changed = self._connection, True
        if not (self.has_history or is_erased):
            self._new_files = files
            self._create_view()
            return
        connection.create_table("new_rows", _COLUMNS)
        for file in files:
            connection.execute(f"INSERT INTO new_rows BY NAME {file.query}")
        if is_erased:
            blanks = ", ".join(
                f"{name} = NULL" for name in ("order_id", "reference", "other_reference", *DETAIL_MEANINGS)
            )
            connection.execute(
                f"UPDATE new_rows SET exclusion = 'erased', {blanks} WHERE order_id IN (SELECT {UNNEST_TEXTS})",
                pack_values(connection.filter_order_ids("new_rows", is_erased)),
            )
        self._restore_expired_orders()
        self._merge_new_rows()

    def remove_files(self, file_keys: Collection[int]) -> None:
        """Remove the rows that only these files listed."""
        if not file_keys:
            return
        self.is_changed = True
        self._connection.execute(
            f"""
            CREATE OR REPLACE TABLE stored_rows AS SELECT * EXCLUDE live_keys REPLACE (
                list_max(live_keys) AS file_key, nullif(list_sort(live_keys)[:-2], []) AS other_keys,
                if(list_contains(live_keys, file_key), row_number, NULL) AS row_number
            ) FROM (
                SELECT *, list_filter({ALL_KEYS}, lambda key: NOT list_contains({list(file_keys)}, key)) AS live_keys
                FROM stored_rows
            ) WHERE len(live_keys) > 0
            """
        )

    def adopt_items(self, items: Iterable[Item]) -> None:
        """Add the entries of items from an earlier format or a packet, unless a file has listed their orders."""
        columns = ("order_id", "is_ledger", "kind", "amount", "fee", "currency", "day", "reference", *DETAIL_MEANINGS)
        rows = (
            [
                *(item.key, is_ledger, _get_entry_kind(entry.amount < 0, entry.is_chargeback), abs(entry.amount)),
                *(abs(entry.fee), entry.currency, entry.day or None, entry.reference or None),
                *(item.details.get(name) if is_ledger else None for name in DETAIL_MEANINGS),
            ]
            for item in items
            for is_ledger, entries in ((True, item.ledger), (False, item.gateway))
            for entry in entries
        )
        self._connection.create_table("adopted_rows", {name: _COLUMNS[name] for name in columns}, rows)
        self._connection.execute(
            """
            DELETE FROM adopted_rows WHERE order_id IN (SELECT order_id FROM stored_rows WHERE file_key > 0);
            DELETE FROM stored_rows WHERE order_id IN (SELECT order_id FROM adopted_rows);
            INSERT INTO stored_rows BY NAME SELECT *, 0 AS file_key, 0 AS refunded FROM adopted_rows
            """
        )
        self.is_changed = self.has_history = True

    def adopt_ledger(
        self, body: bytes, as_of: date, default_currency: str, is_erased: Callable[[str], bool] | None
    ) -> None:
        """Add the orders of a ledger that format 2 kept. Those that are not in the journal yet had matched."""
        self._connection.load_parquet("CREATE OR REPLACE TABLE kept_ledger AS FROM read_parquet(?)", body)
        if is_erased:
            order_ids = pack_values(self._connection.filter_order_ids("kept_ledger", is_erased))
            self._connection.execute(f"DELETE FROM kept_ledger WHERE order_id IN (SELECT {UNNEST_TEXTS})", order_ids)
        self._insert_carried_rows(
            """
            SELECT order_id, sum(paid) AS paid, sum(cancelled) AS refunded, ?::DATE AS last_day,
                coalesce(nullif(min(currency), ''), ?) AS currency, sum(paid) != sum(cancelled) AS is_settled
            FROM kept_ledger ANTI JOIN stored_rows USING (order_id) GROUP BY order_id
            """,
            as_of,
            default_currency,
        )
        self.is_changed = self.has_history = True

    def select_expired_orders(self, cutoff: date, run_key: int) -> int:
        """Fill `expired_orders` with the orders whose last transaction is not after `cutoff`, and return their count.

        Orders that were first listed in the run of `run_key` are left out, so that the run can be exported.
        """
        self._connection.execute(
            f"""
            CREATE OR REPLACE TABLE expired_orders AS
            SELECT order_id, max(coalesce(greatest(day, refund_day), files.as_of, $1)) AS last_day
            FROM stored_rows LEFT JOIN (SELECT file_key, as_of FROM files) files USING (file_key)
                WHERE order_id IS NOT NULL GROUP BY order_id
            HAVING max(coalesce(greatest(day, refund_day), files.as_of, $1)) <= $1
                AND min({FIRST_KEY}) >> {FILE_INDEX_BITS} != {run_key >> FILE_INDEX_BITS}
            """,
            cutoff,
        )
        return int(self._connection.fetch_value("SELECT count(*) FROM expired_orders"))

    def delete_expired_orders(self, results_table: str, cutoff: date) -> None:
        """Delete old rows of no order, and the orders in `results_table` but for a digest and the totals of each."""
        self._connection.execute(
            f"""
            INSERT INTO expired SELECT {_ORDER_DIGEST}, ledger_paid, ledger_refunded, currency, has_gateway, last_day
            FROM {results_table} JOIN expired_orders USING (order_id) WHERE has_ledger;
            DELETE FROM stored_rows WHERE order_id IN (SELECT order_id FROM {results_table});
            DELETE FROM stored_rows
            WHERE order_id IS NULL AND file_key IN (SELECT file_key FROM files WHERE as_of <= DATE '{cutoff}')
            """
        )
        self.is_changed = self.is_expired_changed = True

    def _create_view(self) -> None:
        selected_rows = f"SELECT * FROM stored_rows WHERE {IS_SELECTED.format(order_id='order_id')}"
        for name, queries in (
            ("journal", ["SELECT * FROM stored_rows", *(file.query for file in self._new_files)]),
            ("selected_journal", [selected_rows, *(file.selected_query for file in self._new_files)]),
        ):
            self._connection.execute(f"CREATE OR REPLACE VIEW {name} AS {' UNION ALL BY NAME '.join(queries)}")

    def _restore_expired_orders(self) -> None:
        """Give back its totals to each deleted order that a new file lists, so that it is not reported missing."""
        connection = self._connection
        if not connection.fetch_value("SELECT count(*) FROM expired"):
            return
        connection.execute(
            f"""
            CREATE OR REPLACE TABLE restored AS
            FROM (SELECT DISTINCT order_id FROM new_rows) JOIN expired ON order_digest = {_ORDER_DIGEST};
            DELETE FROM expired WHERE order_digest IN (SELECT order_digest FROM restored)
            """
        )
        self._insert_carried_rows("FROM restored")
        self.is_expired_changed = True

    def _insert_carried_rows(self, totals_query: str, *parameters: object) -> None:
        self._connection.execute(
            f"""
            INSERT INTO stored_rows BY NAME
            SELECT 0 AS file_key, order_id, is_ledger, if(is_ledger, 'payment', 'carried') AS kind, paid AS amount,
                refunded, 0 AS fee, currency, last_day AS day
            FROM ({totals_query}), (VALUES (true), (false)) sides(is_ledger) WHERE is_ledger OR is_settled
            """,
            *parameters,
        )

    def _merge_new_rows(self) -> None:
        """Add `new_rows` as a multiset union: the nth identical row of a file is the nth of any other."""
        content = ", ".join(_CONTENT_COLUMNS)
        locations = ", ".join(f"arg_max_null({name}, file_key) AS {name}" for name in _LOCATION_COLUMNS)
        is_shared = "order_id IN (FROM shared_orders)"
        self._connection.execute(
            f"""
            CREATE OR REPLACE TABLE shared_orders AS
            SELECT DISTINCT order_id FROM new_rows WHERE order_id IN (SELECT order_id FROM stored_rows);
            CREATE OR REPLACE TABLE merged_rows AS
            SELECT {content}, {locations}, max(file_key) AS file_key,
                nullif(list_sort(flatten(list({ALL_KEYS})))[:-2], []) AS other_keys
            FROM (
                SELECT *, row_number() OVER (
                    PARTITION BY part, {content} ORDER BY len(other_keys) DESC, file_key DESC, row_number
                ) AS occurrence
                FROM (
                    SELECT *, -1 AS part FROM stored_rows WHERE {is_shared}
                    UNION ALL SELECT *, file_key FROM new_rows WHERE {is_shared}
                )
            ) GROUP BY {content}, occurrence;
            DELETE FROM stored_rows WHERE {is_shared};
            INSERT INTO stored_rows BY NAME FROM merged_rows;
            INSERT INTO stored_rows FROM new_rows ANTI JOIN shared_orders USING (order_id);
            DROP TABLE new_rows;
            DROP TABLE merged_rows
            """
        )


def select_in_files(file_keys: Sequence[int]) -> str:
    """Return the condition that one of the files `file_keys` listed a journal row."""
    if not file_keys:
        return "false"
    keys = ", ".join(map(str, file_keys))
    return f"(file_key IN ({keys}) OR (other_keys IS NOT NULL AND list_has_any(other_keys, [{keys}])))"


def _get_entry_kind(is_negative: bool, is_chargeback: bool) -> str:
    if is_chargeback:
        return "chargeback" if is_negative else "chargeback_reversal"
    return "refund" if is_negative else "payment"
