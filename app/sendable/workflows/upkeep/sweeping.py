"""Making a tombstone hold everywhere: in the other records, the journals, the file's free space and the backups."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from sendable.domain.errors import SendableError
from sendable.domain.packets import Batch
from sendable.domain.policy import Policy
from sendable.reconciliation.erasure import remove_erased_orders
from sendable.store import backups, derived, erasures
from sendable.store.faults import plain_errors
from sendable.store.merging import UNSOUND, Union
from sendable.store.workspace import Workspace


def settle(
    workspace: Workspace,
    case_ids: Sequence[str],
    policy: Policy,
    *,
    has_tombstones: bool,
) -> None:
    """Finish a transaction that added records to these cases: clear the erased ones, and bring the queue in step."""
    identifiers = {name for name, field in policy.fields.items() if field.kind == "identifier"}
    gone = sorted(erasures.erased_among(workspace, case_ids))
    erasures.clear_identifiers(workspace, gone, policy.impersonal - identifiers)
    if gone:
        remove_erased_orders(workspace)
    derived.rebuild(workspace, case_ids)
    if has_tombstones:
        erasures.mark_unswept(workspace)


def sweep_if_due(workspace: Workspace, policy: Policy) -> list[Path]:
    """Finish an erasure that was cut short, or that couldn't reach a backup."""
    return sweep(workspace, policy) if erasures.is_unswept(workspace) else []


def sweep(workspace: Workspace, policy: Policy) -> list[Path]:
    """Carry the tombstones to every copy, and return the files and folders that couldn't be reached."""
    unreached = [folder for folder in _folders(workspace) if not folder.is_dir()]
    copies = backups.copies_of(workspace.path, workspace.id, workspace.backup_folder())
    tombstones = _tombstones(workspace)
    for file in (workspace.path, *(copy.path for copy in copies)):
        try:
            if file == workspace.path:
                backups.fresh_scratch(file)
                _compact(workspace)
            elif file.suffix == ".partial":
                with plain_errors(file):
                    file.unlink()
            else:
                _sweep_copy(file, tombstones, policy)
        except (SendableError, *UNSOUND):
            unreached.append(file)
    if not unreached:
        with workspace.transaction():
            erasures.mark_unswept(workspace, False)
    return unreached


def _folders(workspace: Workspace) -> list[Path]:
    """Return the folders on other disks, which may be unplugged. The workspace's own is made only when needed."""
    return backups.folders(workspace.path)[1:]


def _tombstones(workspace: Workspace) -> list[Batch]:
    """Return all of them, even for cases that a backup is too old to have: an old packet may bring those to it."""
    selections = {
        "people": ("id, name, name_key, at", "id IN (SELECT by_id FROM erasures)"),
        "cases": ("id, source, key", "id IN (SELECT case_id FROM erasures)"),
        "erasures": ("id, case_id, by_id, at", "true"),
    }
    return [
        Batch(table, columns.split(", "), workspace.rows(f"SELECT {columns} FROM {table} WHERE {where}"))
        for table, (columns, where) in selections.items()
    ]


def _sweep_copy(file: Path, tombstones: list[Batch], policy: Policy) -> None:
    with closing(Workspace(file, upgrade=False)) as copy:
        with copy.transaction():
            union = Union(copy)
            for batch in tombstones:
                union.add(batch)
            if not union.added["erasures"] and not erasures.is_unswept(copy):
                return
            settle(copy, sorted(union.case_ids), policy, has_tombstones=True)
        _compact(copy)
        with copy.transaction():
            erasures.mark_unswept(copy, False)


def _compact(workspace: Workspace) -> None:
    # Deleted cells are zeroed, but a page that was split can keep an old copy of one in its unused part.
    workspace.rows("VACUUM")
