"""The arguments of every command that works on one case."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from sendable.cli.shell import Shell, shell_of
from sendable.domain.records import Case
from sendable.workflows import case_view
from sendable.workflows.desk import Desk

Key = Annotated[str, typer.Argument(metavar="CASE", help="The case's id.")]
Source = Annotated[str | None, typer.Option(help="The case's source, if several have this id.")]


@contextmanager
def at_case(context: typer.Context, key: str, source: str | None, json: bool) -> Iterator[tuple[Shell, Desk, Case]]:
    shell = shell_of(context, json)
    with shell.desk() as desk:
        yield shell, desk, case_view.find_case(desk, key, source)
