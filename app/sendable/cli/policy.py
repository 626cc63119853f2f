"""sendable policy"""

from pathlib import Path
from typing import Annotated

import typer

from sendable.cli.shell import Json, progress_bar, shell_of
from sendable.files.policy_folder import read_policy, write_policy
from sendable.language.translate import tr

app = typer.Typer(help="Copy the workspace's policy out to edit it, or adopt one.", no_args_is_help=True)
Folder = Annotated[Path, typer.Argument(help="A policy folder.")]


@app.command()
def save(context: typer.Context, folder: Folder, json: Json = False) -> None:
    """Write the workspace's policy as a folder of TOML files."""
    shell = shell_of(context, json)
    policy = shell.policy()
    write_policy(policy, folder)
    shell.report({"version": policy.version}, str(folder))


@app.command()
def use(
    context: typer.Context,
    folder: Folder,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count the past drafts that it would flip.")] = False,
    json: Json = False,
) -> None:
    """Save a policy as the workspace's new version. For leads."""
    from sendable.workflows import policy_editing

    shell = shell_of(context, json)
    policy = read_policy(folder)
    with shell.desk(create=not dry_run) as desk, progress_bar(tr("Checking past drafts…")) as progress:
        flips = policy_editing.flips(desk, policy, progress)
        if not dry_run:
            policy_editing.adopt(desk, policy)
    shell.report({"version": policy.version, **flips._asdict()}, *flips.sentences())
