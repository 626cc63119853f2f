"""sendable stats distance"""

from pathlib import Path
from typing import Annotated

import typer

from sendable.cli.reading import Password, build_table_reader
from sendable.cli.shell import Json, shell_of, warn
from sendable.language.translate import tr

app = typer.Typer()


@app.command()
def distance(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="Rows with the columns draft and edited.")],
    password: Password = None,
    json: Json = False,
) -> None:
    """Measure how much each draft was edited: character Levenshtein over the longer length."""
    from sendable.workflows.reports.distances import distances_in

    shell, found = shell_of(context, json), distances_in(build_table_reader(file, password))
    if found.empty:
        warn(tr("Rows with only one of the two texts count as 100% edited: {n:,}", n=found.empty))

    def within(interval: tuple[float, float] | None) -> str:
        return " ({:.1%}–{:.1%})".format(*interval) if interval else ""

    mean, median = f"{found.mean:.1%}{within(found.interval)}", f"{found.median:.1%}{within(found.median_interval)}"
    shell.report(
        found, tr("Edit rate of {n:,} drafts: mean {mean}, median {median}", n=found.n, mean=mean, median=median)
    )
