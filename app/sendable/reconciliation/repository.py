"""The SQL for runs and journals."""

from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING, Any

from sendable.store.workspace import Workspace

if TYPE_CHECKING:
    from sendable.reconciliation.schemas import Run, RunSummary

_IS_NOT_ADOPTED = """
    NOT EXISTS (SELECT 1 FROM local_journal_states known WHERE known.case_id = items.case_id
        AND known.state_id = items.state_id)
    AND case_id NOT IN (SELECT case_id FROM erasures)
"""


def list_runs(workspace: Workspace, source: str | None = None) -> list[Run]:
    """Return the runs of `source`, or of every source, oldest first."""
    # Every start imports this module, for an unfinished erasure, and needs no pydantic model.
    from sendable.reconciliation.schemas import Run, RunSummary

    rows = workspace.rows(
        """
        SELECT run.id, row_number() OVER (ORDER BY run.id), source, summary, people.name, run.at,
            run.id IN (SELECT run_id FROM reconciliation_undos)
        FROM reconciliations run JOIN people ON people.id = by_id ORDER BY run.id
        """
    )
    runs = []
    for record_id, position, run_source, body, user_name, saved_at, is_undone in rows:
        if source in (None, run_source):
            summary = RunSummary.model_validate_json(body)
            runs.append(
                Run(record_id, summary.number or position, run_source, summary, user_name, saved_at, bool(is_undone))
            )
    return runs


def get_next_run_number(workspace: Workspace) -> int:
    return 1 + int(workspace.value("SELECT max(count(*), coalesce(max(summary ->> 'number'), 0)) FROM reconciliations"))


def insert_run(workspace: Workspace, source: str, summary: RunSummary, user_id: str) -> None:
    workspace.append(
        "reconciliations",
        source=source,
        digest=" ".join(file.digest for file in summary.journal_files),
        as_of=summary.as_of.isoformat(),
        summary=summary.model_dump_json(by_alias=True),
        by_id=user_id,
    )


def insert_undo(workspace: Workspace, run: Run, user_id: str) -> None:
    workspace.append("reconciliation_undos", run_id=run.record_id, by_id=user_id)


def list_sources(workspace: Workspace) -> list[str]:
    sql = "SELECT source FROM reconciliations UNION SELECT source FROM items UNION SELECT source FROM local_journals"
    return [source for (source,) in workspace.rows(sql)]


def get_version(workspace: Workspace) -> tuple[object, ...]:
    """Return a value that changes whenever a journal or its items may have."""
    tables = ("reconciliations", "reconciliation_undos", "item_states", "erasures")
    return tuple(workspace.value(f"SELECT max(id) FROM {table}") for table in tables)


def load_journal_part(workspace: Workspace, source: str, part: str) -> bytes | None:
    body: bytes | None = workspace.value(
        "SELECT body FROM local_journals WHERE source = ? AND part = ?", (source, part)
    )
    return body


def save_journal_part(workspace: Workspace, source: str, part: str, body: bytes, open_count: int | None = None) -> None:
    workspace.run(
        "INSERT OR REPLACE INTO local_journals (source, part, open_count, body) VALUES (?, ?, ?, ?)",
        (source, part, open_count, body),
    )


def get_open_count(workspace: Workspace, source: str) -> int | None:
    """Return the stored count of open items, or None if the journal must be compared to know it."""
    if workspace.value(f"SELECT 1 FROM items WHERE source = ? AND {_IS_NOT_ADOPTED} LIMIT 1", (source,)):
        return None
    rows = workspace.rows("SELECT open_count FROM local_journals WHERE source = ? AND part = 'items'", (source,))
    return rows[0][0] if rows else 0


def list_unadopted_case_ids(workspace: Workspace, source: str) -> list[str]:
    sql = f"SELECT case_id FROM items WHERE source = ? AND {_IS_NOT_ADOPTED}"
    return [case_id for (case_id,) in workspace.rows(sql, (source,))]


def mark_items_adopted(workspace: Workspace, source: str) -> None:
    workspace.run(
        "INSERT OR REPLACE INTO local_journal_states (case_id, state_id) "
        f"SELECT case_id, state_id FROM items WHERE source = ? AND {_IS_NOT_ADOPTED}",
        (source,),
    )


def iter_kept_ledgers(workspace: Workspace, source: str) -> Iterator[tuple[date, bytes]]:
    """Yield the as-of date and Parquet of each ledger that format 2 kept, newest first."""
    for rowid, as_of in workspace.rows(
        "SELECT rowid, as_of FROM ledgers WHERE source = ? ORDER BY rowid DESC", (source,)
    ):
        yield date.fromisoformat(as_of), workspace.value("SELECT orders FROM ledgers WHERE rowid = ?", (rowid,))


def delete_kept_ledgers(workspace: Workspace, source: str) -> None:
    workspace.run("DELETE FROM ledgers WHERE source = ?", (source,))


def list_erased_case_ids(workspace: Workspace) -> set[str]:
    return {case_id for (case_id,) in workspace.rows("SELECT case_id FROM erasures")}


def list_stored_order_ids(workspace: Workspace, source: str, *, cases_only: bool = False) -> list[str]:
    """Return the orders whose stored item is not resolved or, with `cases_only`, those that ever became a case."""
    condition = "case_id IN (SELECT case_id FROM queue)" if cases_only else "coalesce(closed_as, 'by_hand') = 'by_hand'"
    sql = f"SELECT key FROM items JOIN cases ON cases.id = case_id WHERE items.source = ? AND {condition}"
    return [key for (key,) in workspace.rows(sql, (source,))]


def was_open_case_before(workspace: Workspace, case_id: str, record_id: str) -> bool:
    """Return whether the order was an unresolved case before the record `record_id` was made."""
    sql = """
        SELECT coalesce(body ->> 'closed_as', 'by_hand') = 'by_hand'
            AND EXISTS (SELECT 1 FROM facts WHERE case_id = :case AND id < :record)
        FROM item_states WHERE case_id = :case AND id < :record ORDER BY id DESC LIMIT 1
    """
    return bool(workspace.value(sql, {"case": case_id, "record": record_id}))


def count_withdrawn_cases(workspace: Workspace) -> int:
    return int(workspace.value("SELECT count(*) FROM items JOIN queue USING (case_id) WHERE closed_as = 'withdrawn'"))


def count_upheld_causes(workspace: Workspace) -> tuple[int, int]:
    """Return how many blind answers on reconciled cases left the cause as it was, and how many there are."""
    sql = "SELECT total(cause_stood), count(*) FROM blind_answers JOIN items USING (case_id)"
    upheld_count, answer_count = workspace.rows(sql)[0]
    return int(upheld_count), answer_count


def list_order_tables(workspace: Workspace) -> list[tuple[str, str, int, str]]:
    """Return the table, column, rowid and source of each Parquet value that has order ids, in any format."""
    locations: list[Any] = [("ledgers", "orders", *row) for row in workspace.rows("SELECT rowid, source FROM ledgers")]
    if workspace.value("SELECT 1 FROM sqlite_schema WHERE name = 'local_journals'"):
        sql = "SELECT rowid, source FROM local_journals WHERE part != 'expired'"
        locations += [("local_journals", "body", *row) for row in workspace.rows(sql)]
    return locations


def load_order_table(workspace: Workspace, table: str, column: str, rowid: int) -> bytes:
    body: bytes = workspace.value(f"SELECT {column} FROM {table} WHERE rowid = ?", (rowid,))
    return body


def replace_order_table(workspace: Workspace, table: str, column: str, rowid: int, body: bytes) -> None:
    outdated_count = ", open_count = NULL" if table == "local_journals" else ""
    workspace.run(f"UPDATE {table} SET {column} = ?{outdated_count} WHERE rowid = ?", (body, rowid))
