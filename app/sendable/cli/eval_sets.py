"""sendable eval: making and keeping sets"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sendable.cli.eval_results import Expose
from sendable.cli.one_case import Key, Source, at_case
from sendable.cli.reading import DateOrder, DecimalMark, File, Password, read_set_file
from sendable.cli.shell import Json, Shell, shell_of
from sendable.language.translate import trn
from sendable.workflows.desk import Desk

if TYPE_CHECKING:
    from sendable.domain.evals import EvalSet

app = typer.Typer()
SetName = Annotated[str, typer.Argument(metavar="SET", help="The set's name.")]


def _report(shell: Shell, desk: Desk, of_set: EvalSet) -> None:
    from sendable.workflows.evals import run_wording, sets

    about = sets.about(desk, of_set)
    counts = {"cases": len(about.cases), "held_out": about.held, "protected": about.protected, "looks": about.looks}
    balance = [{"cause": topic, "lang": lang, "cases": n} for (topic, lang), n in sorted(about.balance.items())]
    data = {"set": of_set.name, "kind": of_set.kind, "version": len(about.versions), **counts}
    shell.report(
        {**data, "age_days": about.age_days, "balance": balance}, f"{of_set.name}: {run_wording.set_summary(about)}"
    )


@app.command("sets")
def every_set(context: typer.Context, json: Json = False) -> None:
    """List the sets, with their size, balance and age."""
    from sendable.workflows.evals import sets

    shell = shell_of(context, json)
    with shell.desk() as desk:
        for of_set in sets.every_set(desk):
            _report(shell, desk, of_set)


@app.command()
def add(
    context: typer.Context,
    name: SetName,
    file: File,
    date_order: DateOrder = None,
    decimal_mark: DecimalMark = None,
    password: Password = None,
    json: Json = False,
) -> None:
    """Add a file's cases to a set, which is made if it is new. A fifth are held out, unless the file has a split."""
    from sendable.workflows.evals import sets

    shell = shell_of(context, json)
    read = read_set_file(file, shell.policy(), password, date_order, decimal_mark)
    with shell.desk(create=True) as desk:
        _report(shell, desk, sets.add(desk, name, read.kind, read.entries))


@app.command()
def sample(
    context: typer.Context,
    name: SetName,
    size: Annotated[int, typer.Option(min=1, help="How many cases.")] = 100,
    json: Json = False,
) -> None:
    """Make a new set of the workspace's cases, drawn at random."""
    from sendable.workflows.evals import real_work

    shell = shell_of(context, json)
    with shell.desk() as desk:
        _report(shell, desk, real_work.sample(desk, name, size))


@app.command()
def promote(
    context: typer.Context,
    name: SetName,
    key: Key,
    complaint: Annotated[
        str | None, typer.Option(help="Log this against the sent notice, and protect the case.")
    ] = None,
    source: Source = None,
    json: Json = False,
) -> None:
    """Add a reviewed case to a set, with its approved text as the reference."""
    from sendable.workflows.evals import real_work

    with at_case(context, key, source, json) as (shell, desk, case):
        if complaint is None:
            _report(shell, desk, real_work.promote(desk, name, [case.id]))
        else:
            _report(shell, desk, real_work.log_complaint(desk, name, case, complaint))


@app.command()
def remove(context: typer.Context, name: SetName, key: Key, json: Json = False) -> None:
    """Take a case out of a set's next version."""
    from sendable.workflows.evals import sets

    shell = shell_of(context, json)
    with shell.desk() as desk:
        sets.remove(desk, of_set := sets.find(desk, name), key)
        _report(shell, desk, of_set)


@app.command()
def rotate(context: typer.Context, name: SetName, json: Json = False) -> None:
    """Hold out cases that nobody has looked at, in place of those held out now."""
    from sendable.workflows.evals import sets

    shell = shell_of(context, json)
    with shell.desk() as desk:
        sets.rotate(desk, of_set := sets.find(desk, name))
        _report(shell, desk, of_set)


@app.command()
def export(
    context: typer.Context,
    name: SetName,
    file: Annotated[Path, typer.Argument(help="A .jsonl file.")],
    yes: Expose = False,
    json: Json = False,
) -> None:
    """Write a set's cases as JSON Lines. No model's output is in it."""
    from sendable.workflows.evals import sets

    shell = shell_of(context, json)
    with shell.desk() as desk:
        count = sets.export(desk, sets.find(desk, name), file, "export" if yes else None)
    shell.report(
        {"cases": count}, trn("{n} case was written to {file}.", "{n} cases were written to {file}.", count, file=file)
    )
