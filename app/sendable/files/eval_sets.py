"""An eval set as a file: cases to write notices for, plain inputs, or multiple-choice questions."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from sendable.domain.errors import BadInputError
from sendable.domain.evals import Entry, EvalCase, SetKind, digest
from sendable.domain.policy import Policy
from sendable.files.cases import Reading, read_cases
from sendable.files.cell_dates import DateOrder
from sendable.files.cell_money import DecimalMark
from sendable.files.columns import ColumnGuesser
from sendable.files.eval_rows import LETTERS, NOTICE_COLUMNS, NOTICE_USES, PLAIN_USES, Row, meaning_of, rows_of
from sendable.files.read_table import read_table
from sendable.files.replacing import replacing
from sendable.files.table import Table, bad_row, format_row_number
from sendable.language.text import fold, has_hangul, keyword
from sendable.language.translate import Lang, tr

_MMLU_HEADER = ["question", "A", "B", "C", "D", "answer"]
_MAY_BE_NESTED = {"input", "schema", "expected", "choices", "contains", "not_contains", "blind_answers"}


class SetFile(Struct):
    path: Path
    kind: SetKind
    entries: list[Entry]
    warnings: list[str] = []


def read_set(
    path: Path,
    policy: Policy,
    date_order: DateOrder | None = None,
    decimal_mark: DecimalMark | None = None,
    password: str | None = None,
) -> SetFile:
    guesser = ColumnGuesser(policy)
    table = _as_mmlu(path, password) or read_table(
        path,
        lambda cell: bool(meaning_of(cell)) or guesser.is_header(cell),
        whole=lambda key: meaning_of(key) in _MAY_BE_NESTED,
        password=password,
    )
    has = set(map(meaning_of, table.headers))
    if "input" in has and ({"A", "B"} <= has or "choices" in has):
        return _joined(table, "choice", (row.entry(_question(row)) for row in rows_of(table)))
    columns = guesser.guess(table)
    if "input" in has and sum(name in policy.fields and policy.fields[name].kind == "money" for name in columns) < 2:
        return _joined(table, "prompt", (row.entry(_plain(row)) for row in rows_of(table)))
    has_facts = not {"cause", "draft", *policy.fields}.isdisjoint(columns)
    ids = {"id", *(name for name, field in policy.fields.items() if field.stands_in_for_id)}
    if ids.isdisjoint(columns) or (has & {"expected", "answer"} and not has_facts):
        raise BadInputError(
            tr(
                "{file} is in none of the layouts of an eval set. Give it a header row: “id” and a case's facts; "
                "or “input” and “expected”; or “question”, “A” to “D” and “answer”. With no header, each row must be "
                "just a question, four options and the right letter.",
                file=path.name,
            )
        )
    return _joined(table, "notice", _notices(table, guesser, policy, date_order, decimal_mark))


def write_set(path: Path, entries: Iterable[Entry]) -> None:
    """Write JSON Lines that `read_set` reads back as the same cases."""
    with replacing(path) as file:
        file.write_bytes(msgspec.json.Encoder().encode_lines([_record(entry) for entry in entries]))


def _record(entry: Entry) -> dict[str, object]:
    case = entry.case
    record: dict[str, object] = {"id": case.key, "source": case.source, "lang": case.lang, **case.values}
    record |= {"input": case.input, "category": "" if case.values else case.topic}
    if case.options:
        record |= {"choices": case.options, "answer": LETTERS[case.answer], "human_accuracy": case.human_accuracy}
    record |= {"expected": case.expected, "grader": case.expected and case.use, "blind_answers": case.blind_answers}
    record |= structs.asdict(case.criteria) if case.criteria else {}
    record |= {"split": "held_out" if entry.held else "development", "protected": entry.protected or None}
    return {name: value for name, value in record.items() if value not in ("", None, [])}


def _as_mmlu(path: Path, password: str | None) -> Table | None:
    """Return the file's table if it has no header, and its rows are a question, four options and a letter."""
    try:
        table = read_table(path, lambda _: False, header=_MMLU_HEADER, password=password)
    except BadInputError:
        return None
    # A title above the questions fills no more than two cells.
    top = next((at for at, row in enumerate(table.rows) if any(row[2:])), len(table.rows))
    rows = table.rows[top:]
    lettered = sum(str(row[-1]).strip().upper() in LETTERS[:4] for row in rows)
    if table.headers != _MMLU_HEADER or lettered * 2 <= len(rows) or "input" in (meaning_of(str(it)) for it in rows[0]):
        return None
    return structs.replace(table, rows=rows, numbers=table.numbers[top:], origins=table.origins[top:])


def _notices(
    table: Table, guesser: ColumnGuesser, policy: Policy, date_order: DateOrder | None, decimal_mark: DecimalMark | None
) -> Iterator[Entry]:
    own = [at for at, header in enumerate(table.headers) if meaning_of(header) in NOTICE_COLUMNS]
    facts = _columns(table, [at for at in range(len(table.headers)) if at not in own]) if own else table
    extras = {(row.origin, row.number): row for row in rows_of(_columns(table, own))} if own else {}
    for read in read_cases(facts, Reading(guesser.guess(facts), date_order, decimal_mark), policy).cases:
        lang: Lang = "en" if read.values["lang"] == "en" else "ko"
        entry = Entry(EvalCase(read.key, lang, read.source, read.values["cause"], read.values))
        if row := extras.get((read.origin, read.number)):
            entry = row.entry(row.graded(entry.case, NOTICE_USES))
        entry.drafts = [(read.model, draft) for draft in read.drafts]
        entry.row, entry.origin = read.number, read.origin
        yield entry


def _columns(table: Table, wanted: list[int]) -> Table:
    rows = [[row[at] for at in wanted] for row in table.rows]
    return structs.replace(table, headers=[table.headers[at] for at in wanted], rows=rows)


def _asked(row: Row, *more: object) -> EvalCase:
    if not (text := row.text("input")):
        raise row.bad("input", tr("It is empty. Fill it in, or delete the row."))
    # Without an id, a case is known by what it says, so that it stays itself when rows are added above it.
    key = row.key() or digest((text, *more))[:10]
    return EvalCase(key, row.lang() or ("ko" if has_hangul(text) else "en"), topic=row.text("category"), input=text)


def _plain(row: Row) -> EvalCase:
    # A file of questions and answers calls the expected text its answer.
    column = "expected" if row.has("expected") or not row.has("answer") else "answer"
    case = row.graded(_asked(row, row.text(column), row.criteria()), PLAIN_USES, column)
    if not case.expected and not case.criteria:
        raise row.bad(column, tr("Say what is expected, or give a criterion such as “contains”."))
    return case


def _question(row: Row) -> EvalCase:
    options = row.texts("choices") if row.has("choices") else [row.text(it) for it in LETTERS if row.has(it)]
    while options and not options[-1]:
        options.pop()
    if not 2 <= len(options) <= len(LETTERS):
        raise row.bad("choices", tr("A question needs 2 to {limit} options.", limit=len(LETTERS)))
    column = "answer" if row.has("answer") else "expected"
    said = row.text(column).removesuffix(".0")
    # MMLU's list form counts from 0, and KMMLU's lettered columns from 1.
    first = 0 if row.has("choices") else 1
    places = {fold(option): at for at, option in enumerate(options) if option}
    places |= {label: at for at in range(len(options)) for label in (fold(LETTERS[at]), str(at + first))}
    answer = places.get(fold(said), places.get(keyword(said)) if len(said) <= 3 and "-" not in said else None)
    if answer is None:
        last, most = LETTERS[len(options) - 1], len(options) + first - 1
        problem = tr(
            "Give the right option as A to {last}, or as {first} to {most}.", last=last, first=first, most=most
        )
        raise row.bad(column, problem)
    case = _asked(row, options, answer)
    return structs.replace(case, options=options, answer=answer, human_accuracy=row.share("human_accuracy"))


def _joined(table: Table, kind: SetKind, entries: Iterable[Entry]) -> SetFile:
    """Make one case of the rows that repeat it, each perhaps with another draft."""
    found: dict[tuple[str, str], Entry] = {}
    by_wording = kind != "notice" and "id" not in map(meaning_of, table.headers)
    for entry in entries:
        first = found.setdefault((entry.case.source, entry.case.key), entry)
        if first is entry:
            continue
        case = entry.case
        if by_wording:
            # Exams ask a question again, in another year or subject.
            case = structs.replace(case, topic=first.case.topic, human_accuracy=first.case.human_accuracy)
        if (first.case, first.held, first.protected) != (case, entry.held, entry.protected):
            first_number = format_row_number(first.row, first.origin)
            problem = tr("Row {row} has the same id, “{id}”, with other facts.", row=first_number, id=case.key)
            raise bad_row(table.path, entry.row, problem, origin=entry.origin)
        first.drafts += entry.drafts
    return SetFile(table.path, kind, list(found.values()), table.warnings)
