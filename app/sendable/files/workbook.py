"""The cells of an xlsx or xls file, read within limits of memory and time that grow with the file's size."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

from sendable.domain.errors import BadInputError
from sendable.domain.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_UNZIPPED_MB, MAX_WORKBOOK_MEMORY_MB
from sendable.files import sheet_process
from sendable.files.table import ROWS_ABOVE_HEADER, build_password_error, build_unzipped_size_error, not_a_table
from sendable.language.translate import tr

# What any workbook may use, and what each megabyte of it adds. Real ones unpack to 5 to 30 times their size.
_UNZIPPED_MB = (100, 200)
_MEMORY_MB = (500, 200)
_SECONDS = (10, 10)
# The child imports the same copy of the app as this process.
_PACKAGE_ROOT = Path(__file__).absolute().parents[2]


def read_sheets(path: Path, data: bytes, password: str | None) -> sheet_process.Sheets:
    """Return each visible sheet that has cells, from its A1 on."""

    def allowed(base: int, for_each_mb: int) -> int:
        return base + for_each_mb * len(data) // 2**20

    unzipped_mb = min(allowed(*_UNZIPPED_MB), MAX_UNZIPPED_MB)
    memory = min(allowed(*_MEMORY_MB), MAX_WORKBOOK_MEMORY_MB)
    limits = (memory * 2**20, unzipped_mb * 2**20, MAX_ROWS + ROWS_ABOVE_HEADER, MAX_COLUMNS, MAX_CELLS)
    # -P keeps the working directory off the import path.
    module = [] if getattr(sys, "frozen", False) else ["-P", "-m", sheet_process.__name__]
    try:
        done = subprocess.run(
            [sys.executable, *module, sheet_process.FLAG, *map(str, limits)],
            input=pickle.dumps((data, password)),
            env=os.environ | {"PYTHONPATH": str(_PACKAGE_ROOT)},
            capture_output=True,
            timeout=allowed(*_SECONDS),
            check=True,
        )
    except subprocess.CalledProcessError, subprocess.TimeoutExpired:
        raise _too_greedy(path) from None
    answer: sheet_process.Answer = pickle.loads(done.stdout)
    if answer == "unreadable":
        raise not_a_table(path)
    if answer == "encrypted":
        raise build_password_error(path, password)
    if answer == "zip bomb":
        raise build_unzipped_size_error(path, unzipped_mb)
    if answer == "too big":
        raise _too_greedy(path)
    if isinstance(answer, tuple):
        raise _too_big(path, *answer)
    return answer


def _too_big(path: Path, sheet: str, rows: int, columns: int) -> BadInputError:
    return BadInputError(
        tr(
            "{file}: the sheet “{sheet}” reaches row {row:,} and column {column:,}, which is over the limit of "
            "{rows:,} rows, {columns} columns and {cells:,} cells. Delete any stray value there, or split the file.",
            file=path.name,
            sheet=sheet,
            row=rows,
            column=columns,
            rows=MAX_ROWS,
            columns=MAX_COLUMNS,
            cells=MAX_CELLS,
        )
    )


def _too_greedy(path: Path) -> BadInputError:
    return BadInputError(
        tr(
            "{file} is damaged, or needs far more memory or time than a workbook of its size should. A stray value far "
            "from the table does that: Ctrl+End in your spreadsheet program finds it. Copy the table into a new file.",
            file=path.name,
        )
    )
