"""sendable people"""

from typing import Annotated

import typer

from sendable.cli.shell import Json, shell_of
from sendable.language.translate import tr


def people(
    context: typer.Context,
    lead: Annotated[str | None, typer.Option(metavar="NAME", help="Make this person a lead.")] = None,
    not_lead: Annotated[str | None, typer.Option(metavar="NAME", help="Take the role from this lead.")] = None,
    json: Json = False,
) -> None:
    """List the people of the workspace, or change who leads."""
    from sendable.workflows import team

    shell = shell_of(context, json)
    with shell.desk() as desk:
        for name, is_lead in ((lead, True), (not_lead, False)):
            if name is not None:
                team.set_lead(desk, name, is_lead)
        for person in team.everyone(desk):
            role = tr("Lead") if person.is_lead else tr("Reviewer")
            shell.report({"name": person.name, "lead": person.is_lead}, f"{person.name}\t{role}")
