"""Finding a customer's orders in the journals, and removing erased orders from them."""

from collections.abc import Collection, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from sendable.domain.progress import unwatched
from sendable.reconciliation import repository
from sendable.store.cases import id_of
from sendable.store.customers import Described
from sendable.store.workspace import Workspace

if TYPE_CHECKING:
    from sendable.reconciliation.engine.connection import Connection

# The fact that each searchable column of the journal becomes.
_FACT_NAMES = {name: name for name in ("customer_name", "phone", "email", "approval_number")} | dict.fromkeys(
    ("reference", "other_reference"), "gateway_txn_id"
)


def find_matching_orders(workspace: Workspace, keys: Collection[str]) -> list[Described]:
    """Return each version of a journal order whose letters and digits contain one of the alphanumeric `keys`.

    It also returns those in other scripts than Hangul and ASCII, which SQL can't fold as `keyword` does.
    """
    columns = f"order_id, {', '.join(_FACT_NAMES)}"
    text = f"lower(concat({columns}))"
    sql = f"""
        SELECT DISTINCT {columns} FROM journal WHERE order_id IS NOT NULL
            AND (regexp_matches({text}, ?) OR regexp_matches({text}, '[^ -~가-힣]'))
        ORDER BY order_id, customer_name NULLS FIRST
    """
    pattern = "|".join("[^0-9a-z가-힣]*".join(key) for key in keys)
    return [
        _describe_order(source, *row)
        for source, connection in _iter_journals(workspace)
        for row in connection.fetch_all(sql, pattern)
    ]


def find_orders_saved_before(workspace: Workspace, moment: str) -> list[Described]:
    """Return the journal orders that no run since `moment`, which is ISO 8601 in UTC, has listed."""
    sql = f"""
        SELECT order_id, {", ".join(f"min({name})" for name in _FACT_NAMES)} FROM journal WHERE order_id IS NOT NULL
        GROUP BY order_id HAVING NOT bool_or(list_contains(?::BIGINT[], file_key)) ORDER BY order_id
    """
    orders = []
    for source, connection in _iter_journals(workspace):
        runs = repository.list_runs(workspace, source)
        recent_runs = [run for run in runs if run.saved_at >= moment]
        recent_keys = [file.key for run in recent_runs for file in run.summary.journal_files]
        # Rows that came from no file are as old as the source's first run.
        recent_keys += [0] if recent_runs == runs else []
        orders += [_describe_order(source, *row) for row in connection.fetch_all(sql, recent_keys)]
    return orders


def remove_erased_orders(workspace: Workspace) -> None:
    """Remove every erased order from the journals and the kept ledgers, in a workspace of any format."""
    erased_ids = repository.list_erased_case_ids(workspace)

    # A source's tables, and its kept ledgers, have the same orders many times over.
    @cache
    def is_erased(source: str, order_id: str) -> bool:
        return id_of(source, order_id) in erased_ids

    for table, column, rowid, source in repository.list_order_tables(workspace):
        with _open_connection() as connection:
            body = repository.load_order_table(workspace, table, column, rowid)
            connection.load_parquet("CREATE TABLE stored_rows AS FROM read_parquet(?)", body)
            if order_ids := connection.filter_order_ids("stored_rows", partial(is_erased, source)):
                connection.create_order_id_table("erased", order_ids)
                body = connection.dump_parquet("FROM stored_rows ANTI JOIN erased USING (order_id)")
                repository.replace_order_table(workspace, table, column, rowid, body)


def _open_connection() -> Connection:
    # A workspace that has never reconciled doesn't need DuckDB.
    from sendable.reconciliation.engine.connection import Connection

    return Connection(unwatched)


def _iter_journals(workspace: Workspace) -> Iterator[tuple[str, Connection]]:
    """Yield each source that has a journal, with a connection on which the view `journal` holds it."""
    for source in repository.list_sources(workspace):
        if body := repository.load_journal_part(workspace, source, "transactions"):
            from sendable.reconciliation.engine.journal import Journal

            with _open_connection() as connection:
                Journal(connection, body, None)
                yield source, connection


def _describe_order(source: str, order_id: str, *values: str | None) -> Described:
    facts: dict[str, str] = {}
    for name, value in zip(_FACT_NAMES.values(), values, strict=True):
        if value:
            facts[name] = f"{facts[name]}, {value}" if name in facts else value
    return Described(id_of(source, order_id), order_id, source, None, facts)
