"""Bringing in a file of cases: all or nothing, and a repeat adds nothing."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from sendable.domain.errors import BadInputError, not_one_of
from sendable.domain.policy import Policy
from sendable.domain.progress import Progress, unwatched
from sendable.domain.records import Brought
from sendable.files.cases import CaseFile, CaseRow
from sendable.files.columns import ColumnGuesser, meanings
from sendable.files.read_table import read_table
from sendable.files.table import Table, bad_row, format_row_number
from sendable.language.text import keyword
from sendable.language.translate import tr
from sendable.store import cases, erasures
from sendable.store.cases import NewDraft, NewFacts
from sendable.store.codec import to_json
from sendable.workflows.desk import Desk

_PIECE = 5000


class Arrival(Struct, gc=False):
    """A case and its drafts, from all of its rows."""

    row: CaseRow
    drafts: dict[tuple[str, str], None]


def open_table(
    path: Path, policy: Policy, sheet: str | None = None, password: str | None = None
) -> tuple[Table, list[str]]:
    """Return a file's table, and what each column seems to mean."""
    guesser = ColumnGuesser(policy)
    table = read_table(path, guesser.is_header, sheet, password=password)
    return table, guesser.guess(table)


def corrected(table: Table, columns: list[str], corrections: Mapping[str, str], policy: Policy) -> list[str]:
    """Return the columns' meanings with the user's corrections, given as header to meaning."""
    choices = {keyword(name): name for name in meanings(policy)}
    headers = [keyword(header) for header in table.headers]
    columns = list(columns)
    for header, meaning in corrections.items():
        for value, known, listed in ((header, headers, table.headers), (meaning, choices, choices.values())):
            if keyword(value) not in known:
                raise BadInputError(not_one_of(value, listed))
        columns[headers.index(keyword(header))] = choices[keyword(meaning)]
    return columns


def remembered_columns(desk: Desk, table: Table) -> list[str] | None:
    """Return the meanings that were last confirmed for a file with these headers."""
    columns: list[str] = msgspec.json.decode(desk.workspace.local(layout_name(table)) or "[]")
    return columns if columns and set(columns) <= meanings(desk.policy).keys() else None


def remember_columns(desk: Desk, table: Table, columns: list[str]) -> None:
    with desk.transaction():
        desk.workspace.set_local(layout_name(table), to_json(columns))


def preview(desk: Desk, arrivals: dict[str, Arrival]) -> Brought:
    """Return what bringing the file in would do, without doing it."""
    brought = Brought()
    for piece in _pieces(arrivals):
        _compare(desk, piece, brought)
    return brought


def bring_in(desk: Desk, arrivals: dict[str, Arrival], progress: Progress = unwatched) -> Brought:
    brought = Brought()
    pieces = _pieces(arrivals)
    policy = desk.policy
    with desk.transaction() as person:
        for done, piece in enumerate(pieces):
            progress(done, len(pieces))
            versions, drafts = _compare(desk, piece, brought)
            facts_ids = cases.add_facts(desk.workspace, versions, policy, by_id=person.id, origin="import")
            for version, facts_id in zip(versions, facts_ids, strict=True):
                drafts += [NewDraft(version.case_id, facts_id, *draft) for draft in piece[version.case_id].drafts]
            cases.add_drafts(desk.workspace, drafts, origin="import")
    return brought


def by_case(file: CaseFile, source: str = "") -> dict[str, Arrival]:
    """Join the rows of each case. `source` is for the rows that name none."""
    merged: dict[str, Arrival] = {}
    for row in file.cases:
        if source and not row.source:
            row = msgspec.structs.replace(row, source=source)
        case = merged.setdefault(cases.id_of(row.source, row.key), Arrival(row, {}))
        if case.row.values != row.values:
            earlier = format_row_number(case.row.number, case.row.origin)
            problem = tr("Row {row} has the same id, “{id}”, with other facts.", row=earlier, id=row.key)
            raise bad_row(file.path, row.number, problem, file.id_header, row.origin)
        for text in row.drafts:
            case.drafts[row.model, text] = None
    return merged


def _pieces(arrivals: dict[str, Arrival]) -> list[dict[str, Arrival]]:
    items = list(arrivals.items())
    return [dict(items[start : start + _PIECE]) for start in range(0, len(items), _PIECE)]


def _compare(desk: Desk, piece: dict[str, Arrival], brought: Brought) -> tuple[list[NewFacts], list[NewDraft]]:
    """Return the new versions of facts, and the new drafts of cases whose facts are as they were."""
    known = cases.last_imports(desk.workspace, list(piece))
    erased = erasures.erased_among(desk.workspace, list(piece))
    versions, drafts = [], []
    for case_id, case in piece.items():
        last = known.get(case_id)
        if case_id in erased:
            brought.unchanged += 1
        elif last and last.values == case.row.values:
            offered = (NewDraft(case_id, last.current_facts_id, *draft) for draft in case.drafts)
            new = [draft for draft in offered if not cases.has_draft(desk.workspace, draft, last.facts_id)]
            drafts += new
            brought.drafts += len(new)
            brought.updated += bool(new)
            brought.unchanged += not new
        else:
            versions.append(NewFacts(case_id, case.row.key, case.row.source, case.row.values))
            brought.drafts += len(case.drafts)
            brought.updated += last is not None
            brought.added += last is None
    return versions, drafts


def layout_name(table: Table) -> str:
    return f"columns {hashlib.sha256(to_json(table.headers).encode()).hexdigest()[:16]}"
