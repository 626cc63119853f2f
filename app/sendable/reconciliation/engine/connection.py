"""An in-memory DuckDB connection that reports progress and has no access to the network."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import Any, Self

import duckdb
from pydantic_core import to_json

from sendable.domain.errors import BadInputError
from sendable.domain.progress import Progress
from sendable.language.translate import tr

# Without an empty `temp_directory`, DuckDB spills customers' rows into the current directory.
_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    # It would keep a second copy of each file in memory.
    "enable_external_file_cache": False,
    # An automatic checkpoint compresses every table in memory, which doubles the time of a big run.
    "checkpoint_threshold": "1TB",
}
# About how many queries a run of two files makes.
_EXPECTED_QUERY_COUNT = 80
_CHUNK_SIZE = 10_000
MONEY_TYPE = "DECIMAL(18, 4)"
# A list crosses into DuckDB far faster as one JSON text than value by value.
UNNEST_TEXTS = """unnest(from_json(?, '["VARCHAR"]'))"""


class Connection:
    def __init__(self, on_progress: Progress) -> None:
        self.on_progress = on_progress
        self._connection = duckdb.connect(config=_CONFIG)
        self._connection.execute("SET enable_progress_bar = false")
        self._query_count = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        # Freeing a big run's memory takes a moment, which nobody needs to wait for.
        Thread(target=self._connection.close).start()

    def fetch_all(self, sql: str, *parameters: object) -> list[Any]:
        self._query_count += 1
        self.report_progress()
        with _translate_errors():
            return self._connection.execute(sql, parameters).fetchall()

    def execute(self, sql: str, *parameters: object) -> None:
        self.fetch_all(sql, *parameters)

    def fetch_one(self, sql: str, *parameters: object) -> Any:
        return self.fetch_all(sql, *parameters)[0]

    def fetch_value(self, sql: str, *parameters: object) -> Any:
        """Return the first column of the first row, or None if there is no row."""
        return next((row[0] for row in self.fetch_all(sql, *parameters)), None)

    def fetch_column(self, sql: str, *parameters: object) -> list[Any]:
        return [value for (value,) in self.fetch_all(sql, *parameters)]

    def iter_chunks(self, sql: str, *parameters: object) -> Iterator[list[Any]]:
        """Yield a long result in chunks, so that it is never all in Python at once."""
        with _translate_errors(), self._connection.cursor() as cursor:
            cursor.execute(sql, parameters)
            while chunk := cursor.fetchmany(_CHUNK_SIZE):
                self.report_progress()
                yield chunk

    def filter_order_ids(self, table: str, predicate: Callable[[str], bool]) -> list[str]:
        sql = f"SELECT DISTINCT order_id FROM {table} WHERE order_id IS NOT NULL"
        return [order_id for chunk in self.iter_chunks(sql) for (order_id,) in chunk if predicate(order_id)]

    def create_table(self, name: str, columns: Mapping[str, str], rows: Iterable[Sequence[object]] = ()) -> None:
        """Create or replace the table `name`, with `columns` as name to SQL type, and fill it with `rows`."""
        definitions = ", ".join(f"{column} {sql_type}" for column, sql_type in columns.items())
        self.execute(f"CREATE OR REPLACE TABLE {name} ({definitions})")
        self.insert_rows(name, rows)

    def create_order_id_table(self, name: str, order_ids: Iterable[str]) -> None:
        self.create_table(name, {"order_id": "VARCHAR"}, [(order_id,) for order_id in order_ids])

    def insert_rows(self, name: str, rows: Iterable[Sequence[object]]) -> None:
        if columns := list(zip(*rows, strict=True)):
            selection = ", ".join([UNNEST_TEXTS] * len(columns))
            self.execute(f"INSERT INTO {name} SELECT {selection}", *map(pack_values, columns))

    def report_progress(self) -> None:
        """Call `on_progress`, which is also where a job can be cancelled."""
        self.on_progress(self._query_count, max(_EXPECTED_QUERY_COUNT, self._query_count + 5))

    def iter_with_progress[T](self, values: Iterable[T]) -> Iterator[T]:
        """Yield `values`, and keep a long loop over them open to cancellation."""
        for index, value in enumerate(values):
            if index % _CHUNK_SIZE == 0:
                self.report_progress()
            yield value

    def load_parquet(self, sql: str, body: bytes) -> None:
        """Execute `sql`, whose one parameter is the path of a Parquet file that holds `body`."""
        with create_temporary_path() as path:
            path.write_bytes(body)
            self.execute(sql, str(path))

    def dump_parquet(self, query: str) -> bytes:
        with create_temporary_path() as path:
            self.execute(f"COPY ({query}) TO ? (FORMAT parquet, COMPRESSION zstd, PARQUET_VERSION v2)", str(path))
            return path.read_bytes()


@contextmanager
def create_temporary_path() -> Iterator[Path]:
    """Yield a file's path in a directory that only this user can read, and delete both afterwards."""
    with tempfile.TemporaryDirectory(prefix="sendable-") as directory:
        yield Path(directory) / "data"


def pack_values(values: Iterable[object]) -> str:
    """Return the parameter for `UNNEST_TEXTS`."""
    return to_json(values if isinstance(values, list | tuple) else list(values)).decode()


def quote_text(text: str | None) -> str:
    """Return `text` as an SQL literal, for a view, which can't take parameters."""
    return "NULL::VARCHAR" if text is None else "'" + text.replace("'", "''").replace("\0", "") + "'"


@contextmanager
def _translate_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException:
        raise BadInputError(tr("These files need more memory than this computer has. Split them by day.")) from None
    except duckdb.OutOfRangeException:
        raise BadInputError(tr("The amounts of one row add up to more than 14 digits.")) from None
