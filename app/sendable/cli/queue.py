"""sendable queue"""

from typing import Annotated, Literal

import typer

from sendable.cli.shell import Json, shell_of
from sendable.domain.records import QueueFilter

_PIECE = 2000


def queue(
    context: typer.Context,
    status: Annotated[
        Literal["open", "started", "approved", "sent", "escalated", "closed", "resolved", "all"],
        typer.Option(help="Which cases to list."),
    ] = "open",
    cause: Annotated[str | None, typer.Option(help="Only this cause.")] = None,
    search: Annotated[str, typer.Option(help="Words to find in the facts.")] = "",
    json: Json = False,
) -> None:
    """List cases, with their status."""
    from sendable.workflows import browsing, wording

    shell = shell_of(context, json)
    names = wording.status_names()
    with shell.desk() as desk:
        positions = browsing.matching(desk, QueueFilter(None if status == "all" else status, cause, None, search))
        for start in range(0, len(positions), _PIECE):
            for _, (case, label, figure, _) in sorted(
                browsing.rows_at(desk, positions[start : start + _PIECE]).items()
            ):
                data = {"id": case.key, "source": case.source, "status": case.status, "cause": case.values["cause"]}
                shell.report(data, "\t".join([case.key, names[case.status], label, figure]))
