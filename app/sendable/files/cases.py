"""Turning a table's rows into cases. Every bad value is named by row and column, and none is guessed."""

import re
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

from msgspec import Struct

from sendable.domain.errors import BadInputError, not_one_of
from sendable.domain.facts import derive
from sendable.domain.policy import CONTEXT, Field, Policy
from sendable.domain.progress import Progress, unwatched
from sendable.files.cell_dates import DateOrder, DateReader
from sendable.files.cell_money import DecimalMark, MoneyReader, currency_named
from sendable.files.cell_text import CellError, is_blank, read_id, read_phone, read_text
from sendable.files.columns import LEFT_OUT, OTHER_FACT, header_unit, meanings, same_meaning
from sendable.files.table import Cell, Table, excerpt, format_row_number
from sendable.files.totals import is_total as is_total
from sendable.language.formats import exact_amount, minor_digits
from sendable.language.text import has_hangul, keyword
from sendable.language.translate import tr

_LANGUAGES = {
    "ko": ["kr", "kor", "ko-KR", "korean", "한국어", "한글", "국문"],
    "en": ["eng", "en-US", "en-GB", "english", "영어", "영문"],
}
_NOT_FACTS = ("id", "source", "model")
_SCALE = re.compile(r"(?:[(\[]|단위 ?:? ?|\bin )((?:천|백?만|억) ?원|thousands|millions|'?000s)", re.IGNORECASE)
_MOST_PROBLEMS = 8


class Reading(Struct, frozen=True):
    """How to read a table."""

    columns: list[str]
    """What each column means: a key of `columns.meanings`."""
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None


class CaseRow(Struct, gc=False):
    number: int
    key: str
    source: str
    model: str
    values: dict[str, str]
    drafts: list[str]
    origin: str = ""
    """The sheet or zip member, if the file has several."""


class CaseFile(Struct):
    path: Path
    id_header: str
    cases: list[CaseRow]
    set_aside: list[str]
    """The numbers of rows that are no cases: totals, units and footnotes."""


def read_cases(table: Table, reading: Reading, policy: Policy, progress: Progress = unwatched) -> CaseFile:
    id_column = _id_column(table, reading, policy)
    aside = _rows_to_set_aside(table, id_column)
    refuse_scaled_amounts(table, aside)
    kept = [index for index in range(len(table.rows)) if index not in aside]
    if not kept:
        raise BadInputError(tr("{file} has no rows to read.", file=table.path.name))
    reader = _RowReader(table.headers, [table.rows[index] for index in kept], reading, policy, id_column)
    cases, problems = [], []
    for done, index in enumerate(kept):
        if done % 2000 == 0:
            progress(done, len(kept))
        try:
            cases.append(reader.read(table.numbers[index], table.get_origin(index), table.rows[index]))
        except CellError as error:
            problems.append(f"{table.locate_row(index, table.headers[reader.column])}: {error}")
            if len(problems) == _MOST_PROBLEMS:
                problems.append(tr("Later rows were not read."))
                break
    if problems:
        raise BadInputError("\n".join(problems))
    set_aside = [format_row_number(table.numbers[index], table.get_origin(index)) for index in sorted(aside)]
    return CaseFile(table.path, table.headers[id_column], cases, set_aside)


def _id_column(table: Table, reading: Reading, policy: Policy) -> int:
    for name in set(reading.columns) - {OTHER_FACT, LEFT_OUT, "draft"}:
        same = [header for header, meaning in zip(table.headers, reading.columns, strict=True) if meaning == name]
        if len(same) > 1:
            raise same_meaning(table, same, meanings(policy)[name])
    for name in ("id", *(name for name, field in policy.fields.items() if field.stands_in_for_id)):
        if name in reading.columns:
            return reading.columns.index(name)
    raise BadInputError(
        tr("{file} has no “id” column. Say which column tells one case from another.", file=table.path.name)
    )


def _rows_to_set_aside(table: Table, id_column: int) -> set[int]:
    """Return the indexes of the rows of totals, and of each sheet's units and footnotes."""
    aside = set()
    for index, row in enumerate(table.rows):
        key = row[id_column]
        if any(map(is_total, row)) if key == "" else is_total(key):
            aside.add(index)
    for indexes in _split_by_origin(table):
        first = table.rows[indexes[0]]
        units = [str(cell).strip("()[] ") for cell in first if cell != ""]
        if first[id_column] == "" and all(len(unit) < 12 and not any(map(str.isdigit, unit)) for unit in units):
            aside.add(indexes[0])
        for index in reversed(indexes):
            row = table.rows[index]
            text = str(row[0]).strip()
            is_footnote = len(row) > 2 and not any(row[1:]) and (" " in text or not text[:1].isalnum())
            if not is_footnote and index not in aside:
                break
            aside.add(index)
    return aside


def _split_by_origin(table: Table) -> list[range]:
    """Return the row indexes of each sheet that has rows."""
    sizes = Counter(table.origins).values() if table.origins else [len(table.rows)]
    return [range(start, end) for start, end in pairwise(accumulate(sizes, initial=0)) if end > start]


def refuse_scaled_amounts(table: Table, aside: set[int]) -> None:
    """`aside` has the indexes of the rows that are no data, among which may be a row of units."""
    units = [table.rows[indexes[0]] for indexes in _split_by_origin(table) if indexes[0] in aside]
    if scale := _SCALE.search(" ".join([table.above, *table.headers, *(f"({cell})" for row in units for cell in row)])):
        raise BadInputError(
            tr(
                "{file} gives its amounts in units of “{unit}”. A notice needs the exact amounts.",
                file=table.path.name,
                unit=scale[1],
            )
        )


class _RowReader:
    def __init__(
        self, headers: list[str], rows: list[list[Cell]], reading: Reading, policy: Policy, id_column: int
    ) -> None:
        self._policy = policy
        self._id_column = id_column
        self.column = 0
        """The column being read, for the message when it fails."""

        def columns_of(kind: str) -> list[int]:
            fields = policy.fields
            return [at for at, name in enumerate(reading.columns) if name in fields and fields[name].kind == kind]

        dates = (row[at] for at in columns_of("date") for row in rows)
        self._dates = DateReader(dates, reading.date_order, is_korean=any(map(has_hangul, headers)))
        self._money = MoneyReader((row[at] for at in columns_of("money") for row in rows), reading.decimal_mark)
        self._amounts = [(at, reading.columns[at], policy.fields[reading.columns[at]]) for at in columns_of("money")]
        self._header_units = [unit for at, *_ in self._amounts if currency_named(unit := header_unit(headers[at]))]
        self._drafts = [at for at, name in enumerate(reading.columns) if name == "draft"]
        self._others: list[tuple[int, str, Callable[[Cell], str]]] = []
        taken = {*policy.fields, *CONTEXT, *_NOT_FACTS}
        for at, name in enumerate(reading.columns):
            if name == OTHER_FACT:
                name = headers[at] if headers[at] not in taken else f"{headers[at]} ({at + 1})"
                taken.add(name)
                self._others.append((at, name, _read_other_fact))
            elif name not in (LEFT_OUT, "draft", "id") and at not in columns_of("money"):
                self._others.append((at, name, self._reader_of(name)))

    def read(self, number: int, origin: str, row: list[Cell]) -> CaseRow:
        self.column = self._id_column
        if not (key := read_id(row[self.column])):
            raise CellError(tr("Every case needs an id."))
        values = {}
        for at, name, read in self._others:
            self.column = at
            if row[at] != "" and (value := read(row[at])):
                values[name] = value
        drafts = []
        for at in self._drafts:
            self.column = at
            if not is_blank(draft := read_text(row[at])):
                drafts.append(draft)
        self._add_amounts(row, values)
        values.setdefault("cause", self._policy.default_cause)
        if "lang" not in values:
            values["lang"] = self._likely_language(values, drafts)
        return CaseRow(number, key, values.pop("source", ""), values.pop("model", ""), values, drafts, origin)

    def _add_amounts(self, row: list[Cell], values: dict[str, str]) -> None:
        if "currency" not in values:
            units = [unit for at, _, _ in self._amounts if (unit := self._money.unit(row[at]))] + self._header_units
            values["currency"] = (currency_named(units[0]) if units else None) or self._policy.default_currency
        currency = values["currency"]
        for at, name, field in self._amounts:
            self.column = at
            if row[at] != "" and (amount := self._money.read(row[at], currency)) is not None:
                values[name] = exact = exact_amount(abs(amount) if field.unsigned else amount, currency)
                if len(exact.partition(".")[2]) > minor_digits(currency):
                    raise CellError(
                        tr("{value} has more decimals than {currency} does. Round it.", value=exact, currency=currency)
                    )
        for at, name, field in self._amounts:
            if field.derived and name in values and (worked_out := derive(field.derived, values, currency)):
                self.column, given = at, values.pop(name)
                if Decimal(given) != Decimal(worked_out):
                    raise CellError(
                        tr("It says {given}, but the other amounts give {value}.", given=given, value=worked_out)
                    )

    def _likely_language(self, values: dict[str, str], drafts: list[str]) -> str:
        names = [values.get(name, "") for name, field in self._policy.fields.items() if field.kind == "name"]
        return likely_language(names, drafts, values["currency"])

    def _reader_of(self, name: str) -> Callable[[Cell], str]:
        if name == "lang":
            return language_reader()
        if name == "cause":
            causes = self._policy.causes.items()
            return _choice_reader({name: [it.label.ko, it.label.en, *it.spellings] for name, it in causes})
        if name == "currency":
            return cache(read_currency)
        if name in _NOT_FACTS:
            return cache(read_text)
        field = self._policy.fields[name]
        return self._dates.read if field.kind == "date" else _text_reader(field)


def likely_language(names: list[str], drafts: list[str], currency: str) -> str:
    if has_hangul("".join(names + drafts)):
        return "ko"
    return "en" if drafts or currency != "KRW" else "ko"


def _text_reader(field: Field) -> Callable[[Cell], str]:
    def read_digits(cell: Cell) -> str:
        text = read_id(cell)
        return text.zfill(field.digits) if text.isdecimal() else text

    if field.kind == "identifier":
        return read_digits if field.digits else read_id
    return read_phone if field.kind == "phone" else read_text


def _read_other_fact(cell: Cell) -> str:
    # A number too long for a spreadsheet is an id, and as ruined here as in any other column.
    return read_id(cell) if isinstance(cell, float) else read_text(cell)


def _choice_reader(choices: dict[str, list[str]]) -> Callable[[Cell], str]:
    known = {keyword(spelling): name for name, spellings in choices.items() for spelling in (*spellings, name)}

    @cache
    def read(cell: Cell) -> str:
        text = read_text(cell)
        if not is_blank(text) and keyword(text) not in known:
            raise CellError(not_one_of(excerpt(cell), choices))
        return known.get(keyword(text), "")

    return read


def language_reader() -> Callable[[Cell], str]:
    return _choice_reader(_LANGUAGES)


def read_currency(cell: Cell) -> str:
    text = read_text(cell)
    currency = currency_named(text)
    if not currency and not is_blank(text):
        raise CellError(tr("“{value}” is not a currency. Write its code, like KRW or USD.", value=excerpt(cell)))
    return currency or ""
