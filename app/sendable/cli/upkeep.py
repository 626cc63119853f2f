"""sendable erase and restore"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sendable.cli.shell import Json, progress_bar, shell_of, warn
from sendable.domain.errors import BadInputError, RefusedError
from sendable.language.translate import tr

_UNFINISHED = 1


def erase(
    context: typer.Context,
    customer: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VALUE", help="A name, phone, e-mail address, order number or case id. It may be repeated."
        ),
    ] = None,
    mentions: Annotated[bool, typer.Option("--mentions", help="Also the cases that only mention them.")] = False,
    before: Annotated[str, typer.Option(metavar="DATE", help="The cases brought in before this day.")] = "",
    finish: Annotated[bool, typer.Option("--finish", help="Reach the backups that an erasure couldn't.")] = False,
    forget_missing: Annotated[
        bool, typer.Option("--forget-missing", help="The backup folders that can't be found are gone for good.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Erase without being asked.")] = False,
    json: Json = False,
) -> None:
    """Erase a customer, or old cases' personal data, from the workspace and its backups. For leads."""
    from sendable.reconciliation.input_parsing import parse_date
    from sendable.workflows.upkeep import erasing

    shell = shell_of(context, json)
    day = parse_date(before)
    if [bool(customer), bool(day), finish].count(True) != 1:
        raise BadInputError(tr("Give one of --customer, --before and --finish."))
    with shell.desk() as desk:
        found = erasing.of_customer(desk, customer) if customer else erasing.before(desk, day) if day else []
        chosen = [it for it in found if mentions or not it.only_mentioned]
        if left := [it.key for it in found if it.only_mentioned and not mentions]:
            warn(tr("These cases mention the customer, and stay unless you add --mentions: {ids}", ids=", ".join(left)))
        if customer and not chosen:
            raise BadInputError(tr("No case matches."))
        if chosen and not yes:
            for it in chosen:
                data = {"id": it.key, "source": it.source, "customer": it.customer, "unfinished": it.unfinished}
                shell.report(data, f"{it.key}\t{it.customer}")
            warn(erasing.warning(chosen))
            if not (sys.stdin.isatty() and typer.confirm(tr("Erase"), err=True)):
                raise RefusedError(tr("Nothing was erased. Add --yes to erase these cases."))
        if forget_missing:
            erasing.forget_missing_folders(desk)
        with progress_bar(tr("Erasing…")) as progress:
            erased = erasing.erase(desk, chosen, progress)
    about = {"erased": erased.cases, "unreached": [*map(str, erased.unreached)], "holders": erased.holders}
    shell.report(about | {"mentions": left}, erasing.summary(erased))
    if erased.unreached:
        raise typer.Exit(_UNFINISHED)


def restore(
    context: typer.Context,
    backup: Annotated[Path | None, typer.Argument(help="The backup. Default: the latest that is sound.")] = None,
    only_list: Annotated[bool, typer.Option("--list", help="List the backups, and restore none.")] = False,
    json: Json = False,
) -> None:
    """Restore a backup. The replaced file is kept, and its newer work is merged back where it can be read."""
    from sendable.workflows.upkeep import restoring

    shell = shell_of(context, json)
    if only_list:
        for it in restoring.backups_of(shell.path):
            shell.report({"file": str(it.path), "made": it.made, "bytes": it.size}, f"{it.made}\t{it.path}")
        return
    with progress_bar(tr("Restoring…")) as progress:
        done = restoring.restore(shell.path, backup, progress)
    data = {"backup": str(done.backup), "kept": done.kept and str(done.kept), "merged": done.merged}
    shell.report(data | {"whole": done.is_whole}, restoring.summary(done))
