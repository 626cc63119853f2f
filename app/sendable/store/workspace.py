"""One workspace file: opening it safely, transactions, and ids."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sendable.domain.errors import BadInputError, WorkspaceError
from sendable.language.translate import tr
from sendable.store import backups
from sendable.store.faults import plain_errors

FORMAT = 3
_APPLICATION_ID = int.from_bytes(b"Sndb")
BUSY_SECONDS = 10
# Enough for another connection's short transaction, and too little for a typist to notice.
_IMPATIENT_SECONDS = 0.03

Parameters = Sequence[object] | Mapping[str, object]


class Workspace:
    """A connection, for the thread that opened it."""

    def __init__(self, path: Path, *, create: bool = False, upgrade: bool = True) -> None:
        """Open the file. Without `upgrade` an older one keeps its format, as a backup must."""
        self.path = path
        self.now = ""
        """When the open transaction began."""
        self._clock = 0
        self._salt = ""
        if not create and not path.exists():
            raise BadInputError(tr("There is no workspace at {file}. Bring in a file of cases first.", file=path))
        with plain_errors(self.path):
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(mode=0o600)
            self._connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
        try:
            self._prepare(upgrade)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        with plain_errors(self.path):
            return self._connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """Return the first column of the first row, or None."""
        found = self.rows(sql, parameters)
        return found[0][0] if found else None

    def run(self, sql: str, parameters: Parameters = ()) -> None:
        self.run_many(sql, [parameters])

    def run_many(self, sql: str, rows: Iterable[Parameters]) -> int:
        """Run the statement for each row, and return how many rows it changed."""
        assert self._connection.in_transaction, "a workflow opens the transaction"
        return self._connection.executemany(sql, rows).rowcount

    def append(self, table: str, **columns: object) -> str:
        """Add a record under a new id and the transaction's time, and return the id."""
        record_id = self.new_id()
        marks = ", ?" * len(columns)
        self.run(
            f"INSERT INTO {table} (id, at, {', '.join(columns)}) VALUES (?, ?{marks})",
            (record_id, self.now, *columns.values()),
        )
        return record_id

    def add_text(self, case_id: str, body: str) -> str | None:
        if not body:
            return None
        text_id = self.new_id()
        self.run("INSERT INTO texts VALUES (?, ?, ?)", (text_id, case_id, body))
        return text_id

    def new_id(self) -> str:
        """Return an id that is unique across machines, and sorts after every id that this workspace has seen."""
        self._clock += 1
        return f"{self._clock:014x}{self._salt}"

    def catch_up(self, clock: int) -> None:
        """Make later ids sort after those of a workspace whose records have arrived."""
        self._clock = max(self._clock, clock) + 1

    @property
    def id(self) -> str:
        return str(self.value("SELECT id FROM workspace"))

    @property
    def clock(self) -> int:
        return max(self._clock, int(self.local("clock") or 0))

    def setting(self, name: str) -> str | None:
        found: str | None = self.value("SELECT value FROM settings WHERE name = ? ORDER BY id DESC LIMIT 1", (name,))
        return found

    def local(self, name: str) -> str | None:
        found: str | None = self.value("SELECT value FROM local WHERE name = ?", (name,))
        return found

    def set_local(self, name: str, value: str) -> None:
        self.run("INSERT OR REPLACE INTO local VALUES (?, ?)", (name, value))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Write all or nothing. The lock is taken first, so what is read inside still holds at the commit."""
        if self._connection.in_transaction:
            yield
            return
        with self._locked():
            started = self._start_clock(int(self.local("clock") or 0))
            yield
            if self._clock != started:
                self.set_local("clock", str(self._clock))

    @contextmanager
    def impatient(self) -> Iterator[None]:
        """Raise BusyError at once if another program holds the file. It is for what happens while someone types."""
        before = self.value("PRAGMA busy_timeout")
        self.rows(f"PRAGMA busy_timeout = {_IMPATIENT_SECONDS * 1000:.0f}")
        try:
            yield
        finally:
            self.rows(f"PRAGMA busy_timeout = {before}")

    @contextmanager
    def unguarded(self, *tables: str) -> Iterator[None]:
        """Lift the append-only triggers. On an error, the transaction's rollback puts them back."""
        names = [f"{table}_no_{change}" for table in tables for change in ("update", "delete")]
        triggers = self.rows(
            f"SELECT name, sql FROM sqlite_schema WHERE name IN ({', '.join('?' * len(names))})", names
        )
        assert self._connection.in_transaction, "a workflow opens the transaction"
        for name, _ in triggers:
            self.rows(f"DROP TRIGGER {name}")
        yield
        for _, sql in triggers:
            self.rows(sql)

    def migrate(self) -> None:
        from sendable.store.migrations import migrate

        with self._locked():
            # Another process may have done it while this one waited for the lock.
            found = self._format()
            migrate(self._connection, found)
            self.rows(f"PRAGMA application_id = {_APPLICATION_ID}")
            self.rows(f"PRAGMA user_version = {FORMAT}")
            if not found:
                self._start_clock(0)
                self.run("INSERT INTO workspace VALUES (?, ?)", (self.new_id(), self.now))

    def back_up(self, folder: Path | None = None) -> Path:
        with plain_errors(self.path):
            return backups.back_up(self._connection, self.path, folder or self.backup_folder(), self.id, datetime.now())

    def backup_folder(self) -> Path:
        return backups.backup_folder(self.path, self.local("backup_folder"))

    def copy_to(self, target: sqlite3.Connection) -> None:
        """Make another database the same as this one, in one transaction of its own."""
        self._connection.backup(target)

    def _start_clock(self, last: int) -> int:
        # Never behind the last id, even when the computer's clock is set back.
        self._clock = max(time.time_ns() // 1000, last)
        self._salt = os.urandom(6).hex()
        self.now = datetime.now(UTC).isoformat(timespec="seconds")
        return self._clock

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with plain_errors(self.path):
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._connection.commit()
            finally:
                self._connection.rollback()

    def _prepare(self, upgrade: bool) -> None:
        found = self._format()
        # The rollback journal stays: WAL fails on network drives, and old SQLite can lose commits in it.
        for pragma in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON", "cache_size = -40000"):
            self.rows(f"PRAGMA {pragma}")
        if upgrade and found != FORMAT:
            if found:
                # A chosen disk that is unplugged must not keep the workspace from opening.
                self.back_up(None if self.backup_folder().is_dir() else backups.backup_folder(self.path, None))
            self.migrate()

    def _format(self) -> int:
        """Return the file's format, 0 for an empty file, or refuse it untouched."""
        application, found, tables = self.rows(
            "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
        )[0]
        if tables or found or application:
            refuse_unless_ours(self.path, application, found)
        return int(found)


def refuse_unless_ours(path: Path, application: object, found_format: object) -> None:
    if application != _APPLICATION_ID:
        raise WorkspaceError(tr("{file} is not a Sendable workspace.", file=path))
    if isinstance(found_format, int) and found_format > FORMAT:
        raise WorkspaceError(tr("{file} was saved by a newer Sendable. Update Sendable to open it.", file=path))
