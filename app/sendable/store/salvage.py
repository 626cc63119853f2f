"""Reading what can still be read of a workspace that may be damaged, and putting another in its place."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path

from sendable.domain.packets import Batch, Row
from sendable.store import backups
from sendable.store.faults import BusyError, DamagedError, plain_errors
from sendable.store.merging import UNSOUND, Union
from sendable.store.tables import Table, describe, quoted
from sendable.store.workspace import BUSY_SECONDS, Workspace, refuse_unless_ours

_PIECE = 2000
_NOT_DERIVED = ("local", "work", "ledgers", "local_passphrases", "local_journals", "local_journal_states")


class Replaced:
    """The file that a restore replaces."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_whole = True
        """Nothing that was asked for has been unreadable, or has had to be left out."""
        with plain_errors(path):
            self._connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
        # With this, SQLite opens a file that has lost its end.
        list(self._rows("PRAGMA writable_schema = ON"))
        self._tables = {name for (name,) in self._rows("SELECT name FROM sqlite_schema WHERE type = 'table'")}
        self._version = self._value("PRAGMA data_version")
        if self._tables:
            try:
                refuse_unless_ours(path, self._value("PRAGMA application_id"), self._value("PRAGMA user_version"))
            except BaseException:
                self.close()
                raise
        self.id = str(self._value("SELECT id FROM workspace") or "") or None
        self.is_whole &= bool(self._tables)
        self.is_unused = not self._value("SELECT 1 FROM cases LIMIT 1") and self.is_whole
        """It has no cases: it may have been made only because the real one had gone."""

    def close(self) -> None:
        self._connection.close()

    def local(self, name: str) -> str:
        return str(self._value("SELECT value FROM local WHERE name = ?", name) or "")

    def merge_into(self, workspace: Workspace) -> Union:
        """Add every record that can be read, and whose parents could be."""
        union = Union(workspace)
        union.case_ids.update(case_id for (case_id,) in workspace.rows("SELECT id FROM cases"))
        for table in union.tables.values():
            rows = self._readable(table)
            while table.name != "workspace" and (piece := list(islice(rows, _PIECE))):
                try:
                    union.add(Batch(table.name, table.columns, piece))
                except UNSOUND:
                    self.is_whole = False
                    for row in piece:
                        with suppress(*UNSOUND):
                            union.add(Batch(table.name, table.columns, [row]))
        return union

    def copy_local_tables(self, workspace: Workspace) -> None:
        """Carry over unfinished typing, journals, passphrases and remembered choices."""
        for name in _NOT_DERIVED:
            table = describe(workspace, name)
            was_whole, self.is_whole = self.is_whole, bool(self._tables)
            rows = list(self._readable(table))
            if self.is_whole and name in self._tables:
                workspace.run(f"DELETE FROM {name}")
            self.is_whole &= was_whole
            insert = f"INSERT OR REPLACE INTO {name} VALUES ({', '.join('?' * len(table.columns))})"
            for row in rows:
                with suppress(*UNSOUND):
                    workspace.run(insert, row)

    def keep(self, workspace_id: str) -> Path:
        with plain_errors(self.path):
            return backups.keep_replaced(self._connection, self.path, workspace_id, datetime.now())

    def become(self, restored: Workspace) -> None:
        """Take on the restored workspace's content: in place where SQLite can, so that open windows follow."""
        try:
            with plain_errors(self.path):
                # This mode holds the lock from the check to the end of the copy.
                self._connection.execute("PRAGMA locking_mode = EXCLUSIVE")
                self._connection.execute("BEGIN EXCLUSIVE")
                self._connection.execute("COMMIT")
                if self._value("PRAGMA data_version") != self._version:
                    raise BusyError(self.path)
                restored.copy_to(self._connection)
        except DamagedError:
            self.close()
            restored.close()
            with plain_errors(self.path):
                Path(f"{self.path}-journal").unlink(missing_ok=True)
                restored.path.replace(self.path)

    def _readable(self, table: Table) -> Iterator[Row]:
        """Yield a table's rows from its start and, if damage stops that, from its end, where the newest are."""
        if table.name not in self._tables:
            return
        sql = f"SELECT {quoted(table.columns)} FROM {table.name} NOT INDEXED"
        was_whole, self.is_whole = self.is_whole, True
        yield from self._rows(sql)
        stopped, self.is_whole = not self.is_whole, self.is_whole and was_whole
        if stopped:
            has_rowid = self._value(f"SELECT NOT wr FROM pragma_table_list('{table.name}')")
            order = "rowid DESC" if has_rowid else ", ".join(f'"{column}" DESC' for column in table.key)
            yield from self._rows(f"{sql} ORDER BY {order}")

    def _rows(self, sql: str, *parameters: object) -> Iterator[Row]:
        try:
            with plain_errors(self.path):
                yield from self._connection.execute(sql, parameters)
        except DamagedError, sqlite3.DatabaseError, UnicodeDecodeError:
            self.is_whole = False

    def _value(self, sql: str, *parameters: object) -> object:
        return next((row[0] for row in list(self._rows(sql, *parameters))), None)
