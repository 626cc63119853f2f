"""Tombstones, and clearing what one leaves outside `texts`: the case's key and its other identifiers.

Everything here also runs on backups, so it uses only what format 1 has, or looks first.
"""

from collections.abc import Callable, Collection, Iterable, Sequence

import msgspec
from msgspec import structs

from sendable.domain.orders import Entry, Item
from sendable.domain.records import CLIPBOARD, OUTPUT
from sendable.store.codec import to_json, values_from
from sendable.store.workspace import Workspace

_LISTED = "IN (SELECT value FROM json_each(?))"
_UNSWEPT = "erasing unfinished"


def erased_key(case_id: str) -> str:
    return f"erased-{case_id[:10]}"


def erased_among(workspace: Workspace, case_ids: Sequence[str]) -> set[str]:
    return {
        id for (id,) in workspace.rows(f"SELECT case_id FROM erasures WHERE case_id {_LISTED}", (to_json(case_ids),))
    }


def add_missing_cases(workspace: Workspace, rows: Iterable[tuple[str, str, str]]) -> None:
    """Store the id, source and key of each order that is only in a journal, so that a tombstone can refer to it."""
    workspace.run_many("INSERT OR IGNORE INTO cases (id, source, key) VALUES (?, ?, ?)", rows)


def add(workspace: Workspace, case_ids: Sequence[str], by_id: str) -> None:
    rows = [(workspace.new_id(), case_id, by_id, workspace.now) for case_id in case_ids]
    workspace.run_many("INSERT INTO erasures VALUES (?, ?, ?, ?)", rows)


def clear_identifiers(workspace: Workspace, case_ids: Sequence[str], kept_facts: Collection[str]) -> None:
    """Clear what names the order in these erased cases' records."""

    def figures(_: str, open_values: str) -> str:
        return to_json({name: value for name, value in values_from(open_values, None).items() if name in kept_facts})

    _rewrite(workspace, "cases", "key", case_ids, lambda case_id, _: erased_key(case_id))
    _rewrite(workspace, "facts", "open_values", case_ids, figures)
    _rewrite(workspace, "item_states", "body", case_ids, _unnamed_item)
    # A file's name may be the customer's.
    _rewrite(
        workspace, "outside_copies", "destination", case_ids, lambda _, to: to if to in (CLIPBOARD, OUTPUT) else ""
    )


def is_unswept(workspace: Workspace) -> bool:
    """Say whether erased values may still be in the file's free space, or in its backups."""
    return bool(workspace.local(_UNSWEPT))


def mark_unswept(workspace: Workspace, unswept: bool = True) -> None:
    workspace.set_local(_UNSWEPT, "yes" if unswept else "")


def _unnamed_item(case_id: str, body: str) -> str:
    def unnamed(entries: list[Entry]) -> list[Entry]:
        return [structs.replace(entry, reference="") for entry in entries]

    item = msgspec.json.decode(body, type=Item)
    return to_json(
        structs.replace(item, key=erased_key(case_id), ledger=unnamed(item.ledger), gateway=unnamed(item.gateway))
    )


def _rewrite(
    workspace: Workspace, table: str, column: str, case_ids: Sequence[str], change: Callable[[str, str], str]
) -> None:
    """Change a column in these cases' rows."""
    owner = "id" if table == "cases" else "case_id"
    rows = workspace.rows(f"SELECT id, {owner}, {column} FROM {table} WHERE {owner} {_LISTED}", (to_json(case_ids),))
    changes = [(new, id) for id, case_id, old in rows if (new := change(case_id, old)) != old]
    if changes:
        with workspace.unguarded(table):
            workspace.run_many(f"UPDATE {table} SET {column} = ? WHERE id = ?", changes)
        mark_unswept(workspace)
