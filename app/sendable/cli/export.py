"""sendable export"""

from pathlib import Path
from typing import Annotated

import typer

from sendable.cli.shell import Json, progress_bar, shell_of
from sendable.language.translate import tr


def export(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A file ending in .xlsx, .csv or .jsonl.")],
    personal: Annotated[bool, typer.Option("--personal", help="Leave names and contacts in. For leads.")] = False,
    notices: Annotated[bool, typer.Option("--notices", help="Write the unsent notices, and mark them sent.")] = False,
    json: Json = False,
) -> None:
    """Write the finished reviews, a row each: your own or, for a lead, everyone's, which is an exposure."""
    from sendable.workflows import exporting, sending, wording

    shell = shell_of(context, json)
    with shell.desk() as desk, progress_bar(tr("Exporting…")) as progress:
        if notices:
            rows = sending.export_notices(desk, file, progress)
        else:
            rows = exporting.export_reviews(desk, file, personal=personal, progress=progress)
    shell.report({"rows": rows}, wording.export_summary(file, rows, notices=notices))
