"""The steps that bring a workspace to the current format. Loaded only when one is due."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from sendable.bundled import RESOURCES
from sendable.store.tables import holds_records

_SCHEMA = RESOURCES / "schema"


def migrate(connection: sqlite3.Connection, found_format: int) -> None:
    """Apply the steps after a format, inside the caller's transaction."""
    steps = [[_SCHEMA / "1.sql"], *(sorted((_SCHEMA / name).glob("*.sql")) for name in ("2", "3"))]
    for files in steps[found_format:]:
        _apply(connection, files)
    # Format 1 listed its steps there.
    connection.execute("DROP TABLE IF EXISTS _sqlite_migrations")


def _apply(connection: sqlite3.Connection, files: list[Path]) -> None:
    """Run the files, and make each new table of records append-only."""
    before = _table_names(connection)
    for file in files:
        for statement in _statements(file):
            connection.execute(statement)
    for table in filter(holds_records, sorted(_table_names(connection) - before)):
        for change in ("DELETE",) if table == "texts" else ("DELETE", "UPDATE"):
            connection.execute(
                f"CREATE TRIGGER {table}_no_{change.lower()} BEFORE {change} ON {table} "
                f"BEGIN SELECT RAISE(ABORT, '{table} are append-only'); END"
            )


def _table_names(connection: sqlite3.Connection) -> set[str]:
    return {name for (name,) in connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")}


def _statements(file: Path) -> Iterator[str]:
    # One at a time, because `executescript` would commit the transaction.
    statement = ""
    for line in file.read_text("utf-8").splitlines(keepends=True):
        statement += "" if line.startswith("--") else line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
