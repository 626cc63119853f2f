"""Going back to a backup, without losing what was done since. It needs no desk, since the workspace may not open."""

import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from sendable.domain.errors import BadInputError
from sendable.domain.progress import Progress, unwatched
from sendable.language.translate import tr
from sendable.store import backups, erasures, policies
from sendable.store.faults import DamagedError, plain_errors
from sendable.store.salvage import Replaced
from sendable.store.workspace import Workspace
from sendable.workflows.upkeep import sweeping

_STEPS = 4


class Backup(NamedTuple):
    made: datetime
    path: Path
    size: int


class Restored(NamedTuple):
    backup: Path
    kept: Path | None
    """The file that was replaced."""
    merged: int
    """How many newer records were merged back from it."""
    is_whole: bool
    """All of it could be read."""


def backups_of(path: Path) -> list[Backup]:
    """Return the backups of the workspace at a path, latest first, even if it is damaged or gone."""
    workspace_id, chosen, is_unused = None, "", False
    if path.exists():
        with closing(Replaced(path)) as current:
            workspace_id, chosen, is_unused = current.id, current.local("backup_folder"), current.is_unused
    copies = backups.copies_of(path, workspace_id, Path(chosen) if chosen else None)
    if is_unused:
        copies = [it for it in backups.copies_of(path, None) if it not in copies] + copies
    return [Backup(it.made, it.path, it.path.stat().st_size) for it in copies if it.kind == "sendable"]


def restore(path: Path, backup: Path | None = None, progress: Progress = unwatched) -> Restored:
    """Restore a backup, by default the latest that is sound. Until the last step, the workspace is untouched."""
    if backup:
        return _restore(path, backup, progress)
    for latest in backups_of(path):
        with suppress(_DamagedBackupError):
            return _restore(path, latest.path, progress)
    raise BadInputError(tr("No sound backup of {file} was found. Name a backup file.", file=path))


def summary(restored: Restored) -> str:
    lines = [tr("Restored from {file}.", file=restored.backup.name)]
    if restored.kept and restored.is_whole:
        lines.append(tr("All newer work was merged back. Records: {n:,}.", n=restored.merged))
    elif restored.kept:
        lines.append(
            tr(
                "The replaced file was damaged or empty, so some newer work may be missing. "
                "Records merged back: {n:,}.",
                n=restored.merged,
            )
        )
    if restored.kept:
        lines.append(tr("The replaced file is kept as {file}", file=restored.kept))
    return "\n".join(lines)


class _DamagedBackupError(BadInputError):
    pass


def _restore(path: Path, backup: Path, progress: Progress) -> Restored:
    if not backup.is_file() or (path.exists() and backup.samefile(path)):
        raise BadInputError(tr("{file} is not a backup. Choose another file.", file=backup))
    scratch = backups.fresh_scratch(path)
    try:
        progress(0, _STEPS)
        _copy(backup, scratch)
        with closing(Workspace(scratch, upgrade=False)) as restored:
            restored.migrate()
            progress(1, _STEPS)
            if not path.exists():
                restored.close()
                with plain_errors(path):
                    Path(f"{path}-journal").unlink(missing_ok=True)
                    scratch.replace(path)
                return Restored(backup, None, 0, False)
            with closing(Replaced(path)) as current:
                is_same = current.id in (None, restored.id)
                if not (is_same or current.is_unused):
                    raise BadInputError(tr("{file} is a backup of another workspace.", file=backup))
                merged = _merge_back(current, restored) if is_same else 0
                progress(3, _STEPS)
                kept = current.keep(restored.id)
                current.become(restored)
                return Restored(backup, kept, merged, current.is_whole and is_same)
    finally:
        backups.fresh_scratch(path)


def _copy(backup: Path, scratch: Path) -> None:
    try:
        with closing(Workspace(backup, upgrade=False)) as source, plain_errors(scratch):
            if source.value("PRAGMA quick_check(1)") != "ok" or not source.value("PRAGMA user_version"):
                raise DamagedError(backup)
            scratch.parent.mkdir(parents=True, exist_ok=True)
            scratch.touch(mode=0o600)
            with closing(sqlite3.connect(scratch)) as target:
                source.copy_to(target)
    except DamagedError:
        raise _DamagedBackupError(tr("The backup {file} is damaged. Choose another.", file=backup)) from None


def _merge_back(current: Replaced, restored: Workspace) -> int:
    with restored.transaction():
        clock = current.local("clock")
        union = current.merge_into(restored)
        current.copy_local_tables(restored)
        restored.catch_up(int(clock) if clock.isdecimal() else 0)
        policy = policies.resolve_reference(restored, policies.get_adopted_reference(restored))
        sweeping.settle(restored, sorted(union.case_ids), policy, has_tombstones=union.added["erasures"] > 0)
    if erasures.is_unswept(restored):
        restored.rows("VACUUM")
    return union.added.total()
