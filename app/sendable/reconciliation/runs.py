"""Saved runs: listing and undoing them."""

from sendable.domain.errors import BadInputError
from sendable.domain.progress import Progress, unwatched
from sendable.language.translate import tr
from sendable.reconciliation import repository
from sendable.reconciliation.schemas import Run, UndoCounts
from sendable.workflows.desk import Desk


def list_runs(desk: Desk) -> list[Run]:
    """Return the runs that are not undone, oldest first."""
    return [run for run in repository.list_runs(desk.workspace) if not run.is_undone]


def find_run(desk: Desk | None, number: int, source: str | None = None) -> Run:
    """Return the run `number`. Raise `BadInputError` if it is undone, of another `source`, or not in the journal."""
    run = (
        next((run for run in repository.list_runs(desk.workspace, source) if run.number == number), None)
        if desk
        else None
    )
    if run is None:
        raise BadInputError(tr("There is no run {run}.", run=number))
    if run.is_undone:
        raise BadInputError(tr("Run {run} is already undone.", run=number))
    if not run.summary.journal_files:
        raise BadInputError(tr("Run {run} was saved by an earlier release, which didn't keep its rows.", run=number))
    return run


def undo_run(desk: Desk, number: int, on_progress: Progress = unwatched) -> UndoCounts:
    """Take the run's files out of the journal. The cases that this withdraws keep their reviews."""
    # It loads DuckDB, which listing the runs doesn't need.
    from sendable.reconciliation.workspace_journal import WorkspaceJournal

    with desk.transaction() as user:
        run = find_run(desk, number)
        withdrawn_before = repository.count_withdrawn_cases(desk.workspace)
        with WorkspaceJournal(desk, run.source, on_progress) as journal:
            journal.undo_runs([run])
            journal.compare()
            repository.insert_undo(desk.workspace, run, user.id)
            added_count = journal.update_cases(desk, user.id).added
            journal.save(desk)
        return UndoCounts(max(0, repository.count_withdrawn_cases(desk.workspace) - withdrawn_before), added_count)
