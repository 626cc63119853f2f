"""Opening a run's files, each with the mapping and the answers that are remembered for its headers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sendable.files.big_table import BigTable, read_big_table
from sendable.files.columns import LEFT_OUT
from sendable.files.table import Table
from sendable.reconciliation.layouts import Layout, is_known_header
from sendable.reconciliation.mapping import (
    REPEATABLE_MEANINGS,
    ColumnMapping,
    ReadOptions,
    SavedMapping,
    apply_saved_mapping,
    guess_mapping,
    guess_mapping_from_values,
    guess_side,
    merge_into_saved_mapping,
    select_layout,
    write_mapping_file,
)
from sendable.reconciliation.schemas import Side
from sendable.workflows.bring_in import layout_name
from sendable.workflows.desk import Desk


@dataclass(frozen=True, slots=True)
class InputFile:
    """A ledger or a settlement file, and how to read it."""

    side: Side
    contents: BigTable
    mapping: ColumnMapping

    @property
    def table(self) -> Table:
        """The whole table, or the top of a big text file."""
        return self.contents.top

    @property
    def layout(self) -> Layout:
        return select_layout(self.side, self.table.headers)

    @property
    def name(self) -> str:
        return self.table.path.name

    def override_mapping(self, saved: SavedMapping) -> InputFile:
        return replace(self, mapping=apply_saved_mapping(self.side, self.table, self.mapping, saved))


def read_contents(path: Path, sheet: str | None = None, password: str | None = None) -> BigTable:
    return read_big_table(path, is_known_header, sheet, password)


def create_input_file(desk: Desk | None, side: Side, contents: BigTable) -> InputFile:
    input_file = InputFile(
        side, contents, _load_mapping(desk, side, contents.top) or guess_mapping_from_values(side, contents.top)
    )
    answers = desk and desk.workspace.local(_make_key("answers", side, contents.top))
    return input_file.override_mapping(SavedMapping.model_validate_json(answers)) if answers else input_file


def assign_sides(desk: Desk, tables: Sequence[BigTable], *, has_ledger: bool = False) -> list[InputFile]:
    """Return each table as the side that it shows. If none shows that it is the ledger, the first that may be is."""
    sides = [_recall_side(desk, contents.top) or guess_side(contents.top.headers) for contents in tables]
    if not has_ledger and "ledger" not in sides and None in sides:
        undecided_indexes = [index for index, side in enumerate(sides) if side is None]
        sides[max(undecided_indexes, key=lambda index: _count_ledger_columns(tables[index].top))] = "ledger"
    return [
        create_input_file(desk, side or "settlement", contents) for side, contents in zip(sides, tables, strict=True)
    ]


def is_mapping_confirmed(desk: Desk, input_file: InputFile) -> bool:
    return desk.workspace.local(_make_key("mapping", input_file.side, input_file.table)) is not None


def confirm_mappings(desk: Desk, input_files: Sequence[InputFile]) -> None:
    with desk.transaction():
        for input_file in input_files:
            key = _make_key("mapping", input_file.side, input_file.table)
            desk.workspace.set_local(key, input_file.mapping.model_dump_json(exclude_defaults=True))
            sides = {other.side for other in input_files if other.table.headers == input_file.table.headers}
            desk.workspace.set_local(f"side {layout_name(input_file.table)}", " ".join(sorted(sides)))
        remember_answers(desk, input_files)


def remember_answers(desk: Desk, input_files: Sequence[InputFile]) -> None:
    """Store the classified values and the amount scope of `input_files`, for later files with the same headers."""
    with desk.transaction():
        for input_file in input_files:
            answers = ReadOptions(values=input_file.mapping.values, amount_scope=input_file.mapping.amount_scope)
            key, body = (
                _make_key("answers", input_file.side, input_file.table),
                answers.model_dump_json(exclude_defaults=True),
            )
            if (desk.workspace.local(key) or "{}") != body:
                desk.workspace.set_local(key, body)


def save_mappings(path: Path, input_files: Sequence[InputFile]) -> None:
    mappings: dict[Side, SavedMapping] = {}
    for input_file in input_files:
        saved = mappings.get(input_file.side, SavedMapping())
        mappings[input_file.side] = merge_into_saved_mapping(saved, input_file.table, input_file.mapping)
    write_mapping_file(path, mappings)


def _make_key(purpose: str, side: Side, table: Table) -> str:
    return f"{purpose} {side} {layout_name(table)}"


def _load_mapping(desk: Desk | None, side: Side, table: Table) -> ColumnMapping | None:
    if desk is None:
        return None
    if body := desk.workspace.local(_make_key("mapping", side, table)):
        return ColumnMapping.model_validate_json(body)
    body = desk.workspace.local(f"{side} {layout_name(table)}")
    return _migrate_mapping(side, table, ColumnMapping.model_validate_json(body)) if body else None


def _migrate_mapping(side: Side, table: Table, stored: ColumnMapping) -> ColumnMapping:
    """Complete a mapping of format 2, which had to leave out a ledger's status and the meanings added since."""
    added_meanings = {"status", "remaining_amount", "shipping", "ordered_on", "settled_on", "gateway", "product"}
    added_meanings |= {"payment_method", "approval_number", "other_reference", "presentment_amount"}
    added_meanings |= {"item_amount", "presentment_currency", *(("kind", "reference") if side == "ledger" else ())}
    columns = [
        guessed
        if meaning == LEFT_OUT and guessed in added_meanings - (set(stored.columns) - set(REPEATABLE_MEANINGS))
        else meaning
        for meaning, guessed in zip(stored.columns, guess_mapping(side, table.headers).columns, strict=True)
    ]
    return stored.model_copy(update={"columns": columns})


def _recall_side(desk: Desk, table: Table) -> Side | None:
    all_sides: tuple[Side, ...] = ("ledger", "settlement")
    last_side = desk.workspace.local(f"side {layout_name(table)}")
    confirmed_sides = [side for side in all_sides if last_side in (None, side) and _load_mapping(desk, side, table)]
    return confirmed_sides[0] if len(confirmed_sides) == 1 else None


def _count_ledger_columns(table: Table) -> int:
    meanings = guess_mapping("ledger", table.headers).columns
    return sum(map(meanings.count, ("customer_name", "email", "product", "ordered_on"))) - meanings.count("reference")
