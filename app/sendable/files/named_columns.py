"""Reading the few columns that a statistic needs, by name and kind, from anyone's file."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from math import isfinite
from typing import Any, NamedTuple

from sendable.domain.errors import BadInputError, not_one_of
from sendable.files.cell_text import CellError, is_blank, read_id, read_text
from sendable.files.read_table import IsHeader
from sendable.files.table import Cell, Table, excerpt, format_row_number
from sendable.language.text import fold, keyword
from sendable.language.translate import tr

Reader = Callable[[Cell], Any]

_TRUE = ("true", "t", "yes", "y", "1", "o", "○", "참", "예", "네")
_FALSE = ("false", "f", "no", "n", "0", "x", "×", "거짓", "아니오", "아니요")
_WHOLE = re.compile(r"(\d+)(?:[.,]0+)?(?:e\+?0+)?")
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}


# Reads one file's table, given the column names to look for.
TableReader = Callable[[IsHeader], Table]


class Column(NamedTuple):
    name: str
    reader_for: Callable[[Sequence[Cell]], Reader]
    """Takes the whole column, which may settle how one cell is read. The reader gives None for an empty cell."""
    may_be_empty: bool = False
    may_be_missing: bool = False


class Columns:
    """Each wanted column's values, by its name. An empty cell is None."""

    def __init__(self, table: Table, places: Mapping[str, int], values: Mapping[str, list[Any]]) -> None:
        self._table, self._places, self._values = table, places, values

    def __getitem__(self, name: str) -> list[Any]:
        return self._values[name]

    def __len__(self) -> int:
        return len(self._table.rows)

    @property
    def file_name(self) -> str:
        return self._table.path.name

    def row_number(self, index: int) -> str:
        return format_row_number(self._table.numbers[index], self._table.get_origin(index))

    def bad(self, index: int, name: str, problem: str) -> BadInputError:
        """Return an error that names the file, row and column of a value."""
        header = self._table.headers[self._places[name]] if name in self._places else None
        return BadInputError(f"{self._table.locate_row(index, header)}: {problem}")


def text(name: str, *, empty: bool = False, missing: bool = False) -> Column:
    return Column(name, lambda _: lambda cell: read_text(cell) or None, empty, missing)


def identifier(name: str, *, empty: bool = False, missing: bool = False) -> Column:
    """Return a column of short names or ids, as text: `7`, `7.0` and `="7"` are one."""
    return Column(name, lambda _: lambda cell: " ".join(read_id(cell).split()) or None, empty, missing)


def one_of(name: str, words: Mapping[Any, Sequence[str]], *, empty: bool = False, missing: bool = False) -> Column:
    """Return a column of a few values, each given with its spellings. A message shows the first of each."""
    meanings = {_word(spelling): value for value, spellings in words.items() for spelling in spellings}

    def read(cell: Cell) -> Any:
        word = _word(written := read_text(cell))
        if word not in meanings and not _is_missing(written):
            raise CellError(not_one_of(excerpt(written), [spellings[0] for spellings in words.values()]))
        return meanings.get(word)

    return Column(name, lambda _: read, empty, missing)


def true_or_false(
    name: str, *, empty: bool = False, missing: bool = False, true: Sequence[str] = (), false: Sequence[str] = ()
) -> Column:
    """Return a column of booleans. `true` and `false` add words that only make sense in this one, such as `pass`."""
    return one_of(name, {True: (*_TRUE, *true), False: (*_FALSE, *false)}, empty=empty, missing=missing)


def number(name: str, *, empty: bool = False, missing: bool = False) -> Column:
    return Column(name, _number_reader, empty, missing)


def read_columns(read_table: TableReader, *wanted: Column) -> Columns:
    keywords = {keyword(column.name) for column in wanted}
    table = read_table(lambda cell: keyword(cell) in keywords)
    # A table copied from a chat page ends in a code fence.
    if len(table.rows) > 1 and "".join(map(str, table.rows[-1])).strip() == "```":
        del table.rows[-1]
    places = {column.name: at for column in wanted if (at := _place(table, column)) is not None}
    values: dict[str, list[Any]] = {}
    found = Columns(table, places, values)
    for column in wanted:
        if column.name in places:
            values[column.name] = _read(found, column, [row[places[column.name]] for row in table.rows])
        else:
            values[column.name] = [None] * len(found)
    return found


def _place(table: Table, column: Column) -> int | None:
    found = [at for at, header in enumerate(table.headers) if keyword(header) == keyword(column.name)]
    if len(found) > 1:
        raise BadInputError(
            tr("{file} has more than one “{name}” column. Leave only one.", file=table.path.name, name=column.name)
        )
    if not found and not column.may_be_missing:
        raise BadInputError(
            tr(
                "{file} has no “{name}” column. Its columns are: {headers}",
                file=table.path.name,
                name=column.name,
                headers=", ".join(map(excerpt, table.headers[:20])),
            )
        )
    return found[0] if found else None


def _read(found: Columns, column: Column, cells: list[Cell]) -> list[Any]:
    read = column.reader_for(cells)
    # A column repeats a few words many times. Only strings are remembered, since True and 1 are one key.
    known: dict[Cell, Any] = {}
    values = []
    for index, cell in enumerate(cells):
        if cell in known:
            values.append(known[cell])
            continue
        try:
            value = read(cell)
        except CellError as error:
            raise found.bad(index, column.name, str(error)) from None
        if value is None and not column.may_be_empty:
            raise found.bad(index, column.name, tr("It is empty. Fill it in, or delete the row."))
        if isinstance(cell, str):
            known[cell] = value
        values.append(value)
    return values


def _word(written: str) -> str:
    word = fold(written)
    if whole := _WHOLE.fullmatch(word):
        return whole[1]
    return " ".join(re.split(r"[\s_]+", word))


def _is_missing(written: str) -> bool:
    # R and pandas write these for an absent value.
    return is_blank(written) or fold(written) in ("na", "nan", "<na>")


def _readings(cell: Cell) -> dict[str, float]:
    """Return the number under each decimal mark with which the cell is one."""
    if isinstance(cell, int | float | Decimal) and not isinstance(cell, bool):
        found = dict.fromkeys(_NUMBER, float(Decimal(cell)))
    else:
        written = fold(str(cell)[:80]).strip().replace("−", "-")
        found = {
            mark: float(re.sub(rf"[^\de+\-{mark}]", "", written).replace(mark, "."))
            for mark, pattern in _NUMBER.items()
            if pattern.fullmatch(written)
        }
    return {mark: value for mark, value in found.items() if isfinite(value)}


def _number_reader(cells: Sequence[Cell]) -> Reader:
    """Return a reader for which the numbers that can be read only one way settle the decimal mark of the rest."""
    readings = {cell: _readings(cell) for cell in set(cells) if isinstance(cell, str)}
    marks = set(_NUMBER).intersection(*filter(None, readings.values()))

    def read(cell: Cell) -> float | None:
        if _is_missing(written := read_text(cell)):
            return None
        found = readings[cell] if isinstance(cell, str) else _readings(cell)
        values = {mark: value for mark, value in found.items() if mark in (marks or _NUMBER)}
        if not values:
            raise CellError(tr("“{value}” is not a number. Write it like 90 or 12.5.", value=excerpt(written)))
        if len(set(values.values())) > 1 and ("," in written or not marks):
            low, high = sorted(values.values())
            raise CellError(
                tr(
                    "“{value}” could be {first:g} or {second:g}. Write it with a decimal point and no thousands mark.",
                    value=written,
                    first=low,
                    second=high,
                )
            )
        return next(iter(values.values()))

    return read
