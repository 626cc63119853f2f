"""sendable runs"""

from pathlib import Path
from typing import Annotated

import typer

from sendable.cli.shell import Json, progress_bar, shell_of
from sendable.language.translate import tr
from sendable.reconciliation import formatting, runs

app = typer.Typer(help="The saved reconciliations.", no_args_is_help=True)

RunNumber = Annotated[int, typer.Argument(help="The run's number, from `runs list`.")]


@app.command("list")
def list_runs(context: typer.Context, json: Json = False) -> None:
    """List the runs that are not undone, oldest first."""
    shell = shell_of(context, json)
    with shell.desk() as desk:
        for run in runs.list_runs(desk):
            file_names = [counts.file_name for counts in run.summary.row_counts]
            data = {"run": run.number, "as_of": run.summary.as_of, "files": file_names, "source": run.source}
            shell.report(data | {"by": run.user_name, "at": run.saved_at}, "\t".join(formatting.format_run(run)))


@app.command("undo")
def undo_run(context: typer.Context, run: RunNumber, json: Json = False) -> None:
    """Take a run's files out of the journal. Its cases are withdrawn, and their reviews are kept."""
    shell = shell_of(context, json)
    with shell.desk() as desk, progress_bar(tr("Undoing…")) as on_progress:
        counts = runs.undo_run(desk, run, on_progress)
    data = {"run": run, "withdrawn": counts.withdrawn_count, "added": counts.added_count}
    shell.report(data, formatting.format_undo_summary(run, counts))


@app.command("export")
def export_run(
    context: typer.Context,
    run: RunNumber,
    file: Annotated[Path, typer.Argument(help="An .xlsx, .csv or .jsonl file.")],
    json: Json = False,
) -> None:
    """Write a run's orders for accounting. A workbook has the totals and every row too."""
    from sendable.reconciliation import run_export

    shell = shell_of(context, json)
    with shell.desk() as desk, progress_bar(tr("Exporting…")) as on_progress:
        order_count = run_export.export_run(desk, run, file, on_progress)
    message = formatting.format_export_summary(order_count, file)
    shell.report({"run": run, "rows": order_count, "file": str(file)}, message)
