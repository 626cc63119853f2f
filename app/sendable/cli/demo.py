"""sendable demo"""

import typer

from sendable.cli.shell import shell_of


def demo(context: typer.Context) -> None:
    """Open the window on a sample workspace."""
    from sendable.workflows.sample import fill_sample, sample_workspace

    shell = shell_of(context)
    shell.workspace = shell.workspace or sample_workspace()
    with shell.desk(create=True) as desk:
        fill_sample(desk)
        shell.name = desk.name
    raise typer.Exit(shell.show_window())
