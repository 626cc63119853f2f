"""The states of the orders that became cases, or that were closed by hand."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec import structs

from sendable.domain.orders import Item
from sendable.domain.records import Status
from sendable.store.cases import id_of
from sendable.store.codec import to_json, values_from
from sendable.store.erasures import erased_among
from sendable.store.workspace import Workspace

_ITEMS = """
    SELECT items.case_id, source, state.body, private.body, note.body, status, closed_as
    FROM items JOIN item_states state ON state.id = state_id LEFT JOIN queue ON queue.case_id = items.case_id
    LEFT JOIN texts private ON private.id = state.private_id LEFT JOIN texts note ON note.id = state.note_id
"""
_LISTED = "IN (SELECT value FROM json_each(?))"
_decode = msgspec.json.Decoder(Item).decode


class StoredItem(NamedTuple):
    case_id: str
    source: str
    item: Item
    note: str
    """Why it was closed by hand."""
    status: Status | None
    """None while it is no case."""


def with_ids(workspace: Workspace, case_ids: Sequence[str]) -> dict[str, StoredItem]:
    return {it.case_id: it for it in _items(workspace, f"items.case_id {_LISTED}", to_json(case_ids))}


def among_cases(workspace: Workspace, case_ids: Sequence[str]) -> set[str]:
    return {id for (id,) in workspace.rows(f"SELECT case_id FROM queue WHERE case_id {_LISTED}", (to_json(case_ids),))}


def add_states(workspace: Workspace, source: str, items: Sequence[Item], by_id: str, note: str = "") -> None:
    cases, texts, states, current = [], [], [], []
    gone = erased_among(workspace, [id_of(source, item.key) for item in items])
    for item in items:
        case_id, state_id = id_of(source, item.key), workspace.new_id()
        if case_id in gone:
            continue
        private_id, note_id = (workspace.new_id() if text else None for text in (item.details, note))
        if private_id:
            texts.append((private_id, case_id, to_json(item.details)))
        if note_id:
            texts.append((note_id, case_id, note))
        cases.append((case_id, source, item.key))
        body = to_json(structs.replace(item, details={}))
        states.append((state_id, case_id, body, private_id, note_id, by_id, workspace.now))
        current.append((case_id, state_id, source, item.since.isoformat(), item.closed_as))
    # An item that is no case still has a case's id, under which its customer's details can be erased.
    workspace.run_many("INSERT OR IGNORE INTO cases VALUES (?, ?, ?)", cases)
    workspace.run_many("INSERT INTO texts VALUES (?, ?, ?)", texts)
    workspace.run_many("INSERT INTO item_states VALUES (?, ?, ?, ?, ?, ?, ?)", states)
    workspace.run_many("INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?)", current)


def _items(workspace: Workspace, where: str, parameter: str) -> Iterator[StoredItem]:
    for case_id, source, body, private, note, status, closed_as in workspace.rows(
        f"{_ITEMS} WHERE {where}", (parameter,)
    ):
        item = _decode(body)
        item.details = values_from("{}", private)
        item.closed_as = closed_as
        yield StoredItem(case_id, source, item, note or "", status)
