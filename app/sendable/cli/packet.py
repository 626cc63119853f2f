"""sendable packet"""

import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from sendable.cli.shell import Json, progress_bar, shell_of, warn
from sendable.domain.errors import BadInputError
from sendable.domain.packets import Choice
from sendable.language.translate import Lang, tr

app = typer.Typer(help="Carry work between workstations.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(help="The packet to write.")]

_VARIABLE = "SENDABLE_PASSPHRASE"


@app.command()
def assign(
    context: typer.Context,
    file: File,
    to: Annotated[list[str], typer.Option(metavar="NAME", help="A reviewer. Repeat it to deal the cases to several.")],
    overlap: Annotated[float, typer.Option(min=0, max=1, help="The share of the cases that go to two of them.")] = 0,
    case: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this case. It may be repeated.")] = None,
    source: Annotated[str | None, typer.Option(help="The source of those cases, if several have their ids.")] = None,
    cause: Annotated[str | None, typer.Option(help="Only cases of this cause.")] = None,
    language: Annotated[Lang | None, typer.Option(help="Only cases in this language.")] = None,
    unassigned: Annotated[bool, typer.Option("--unassigned", help="Only cases that nobody has been given.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many cases in all.")] = None,
    json: Json = False,
) -> None:
    """Write a packet of the open cases for each reviewer. For leads."""
    from sendable.workflows.case_view import find_case
    from sendable.workflows.packets import assigning, packet_wording

    shell = shell_of(context, json)
    with shell.desk() as desk:
        case_ids = [find_case(desk, key, source).id for key in case or []]
        choice = Choice(case_ids, cause, language, unassigned, limit, overlap)
        for it in _with_passphrase(lambda phrase: assigning.assign(desk, file, to, choice, phrase)):
            shell.report({"file": str(it.file), "to": it.person, "cases": it.cases}, packet_wording.assigned(it))


@app.command("return")
def give_back(context: typer.Context, file: File, json: Json = False) -> None:
    """Write a packet of the work done here, for the lead."""
    from sendable.workflows.packets import assigning, packet_wording

    shell = shell_of(context, json)
    with shell.desk() as desk:
        written = _with_passphrase(lambda phrase: assigning.give_back(desk, file, phrase))
    shell.report({"file": str(file), "finished": written.cases}, packet_wording.returned(written))


@app.command()
def merge(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Packets of either kind.")],
    json: Json = False,
) -> None:
    """Open a lead's packet, or merge reviewers' returned ones: all of them, or none."""
    from sendable.workflows.desk import login_name
    from sendable.workflows.packets import merging, packet_wording

    shell = shell_of(context, json)
    name = login_name() if shell.name is None else shell.name

    def merge_with(phrase: str) -> list[merging.Merged]:
        with progress_bar(tr("Opening packets…")) as progress:
            return merging.merge_at(shell.path, name, files, phrase, progress)

    merged = _with_passphrase(merge_with)
    for it in merged:
        counts = {"cases": it.added["cases"], "answers": it.added["blind_answers"], "outcomes": it.added["outcomes"]}
        about = {"file": str(it.file), "kind": it.kind, "person": it.person, "records": it.added.total()}
        shell.report(about | counts, packet_wording.merged(it))
    with shell.desk() as desk:
        if other := merging.meant_for_another(desk, merged):
            warn(f"{packet_wording.other_name(other, desk.name)} (--as {shlex.quote(other)})")


@app.command()
def recall(
    context: typer.Context, name: Annotated[str, typer.Argument(help="The reviewer.")], json: Json = False
) -> None:
    """Take back the cases that a reviewer hasn't returned. For leads."""
    from sendable.workflows.packets import assigning, packet_wording

    shell = shell_of(context, json)
    with shell.desk() as desk:
        cases = assigning.recall(desk, name)
    shell.report({"recalled": cases}, packet_wording.recalled(name, cases))
    if cases:
        warn(packet_wording.recall_warning(name))


@app.command()
def status(context: typer.Context, json: Json = False) -> None:
    """Show who still has what."""
    from sendable.workflows.packets import assigning, packet_wording

    shell = shell_of(context, json)
    with shell.desk() as desk:
        for it in assigning.holdings(desk):
            line = tr(
                "{name}: still has {waiting:,} of {assigned:,}. Last returned: {when}",
                name=it.name,
                waiting=it.waiting,
                assigned=it.assigned,
                when=packet_wording.moment(it.returned_at),
            )
            keys = [key for _, key in assigning.waiting_for(desk, it.name)] if shell.json else []
            shell.report(it._asdict() | {"waiting_ids": keys}, line)


@app.command()
def passphrase(
    context: typer.Context,
    new: Annotated[bool, typer.Option("--new", help="Replace it with a random one.")] = False,
    typed: Annotated[
        bool, typer.Option("--set", help=f"Replace it with one that is asked for, or in {_VARIABLE}.")
    ] = False,
    json: Json = False,
) -> None:
    """Show the team's passphrase and then the earlier ones, or replace it. For leads."""
    from sendable.workflows.packets import passphrases

    shell = shell_of(context, json)
    with shell.desk() as desk:
        if new or typed:
            passphrases.replace(desk, passphrases.invent() if new else os.environ.get(_VARIABLE) or _ask())
        known = passphrases.look_up(desk)
    shell.report({"passphrase": next(iter(known), None), "earlier": known[1:]}, *known)


def _with_passphrase[Result](work: Callable[[str], Result]) -> Result:
    """Use the one in the environment, or else those that the workspace keeps, or else ask."""
    from sendable.files.packet_file import PassphraseError

    given = os.environ.get(_VARIABLE, "")
    try:
        return work(given)
    except PassphraseError as error:
        if given:
            raise
        return work(_ask(f"{error} "))


def _ask(why: str = "") -> str:
    if not sys.stdin.isatty():
        raise BadInputError(why + tr("Put the passphrase in {variable}.", variable=_VARIABLE))
    return str(typer.prompt(why + tr("Passphrase"), hide_input=True, err=True))
