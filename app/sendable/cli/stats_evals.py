"""sendable stats compare, pass-at-k and horizon"""

from pathlib import Path
from typing import Annotated

import typer

from sendable.cli.reading import Password, build_table_reader
from sendable.cli.shell import Json, shell_of
from sendable.language.translate import tr

GATE_STATUS = {"ok": 0, "regressed": 1, "inconclusive": 4}


def _a_share(value: float) -> float:
    if not 0 <= value < 1:
        raise typer.BadParameter(tr("Give a share from 0 to below 1, such as 0.05."))
    return value


app = typer.Typer()
Results = Annotated[Path, typer.Argument(help="A file with the columns case, sample and passed.")]
Tolerance = Annotated[float, typer.Option(callback=_a_share, help="The drop in the pass rate that is still ok.")]


@app.command()
def compare(
    context: typer.Context,
    base: Results,
    new: Results,
    tolerance: Tolerance = 0.05,
    password: Password = None,
    json: Json = False,
) -> None:
    """Compare two runs case by case. Exits 1 if the new one regressed, and 4 if that can't be told yet."""
    from sendable.workflows.evals import file_stats, wording

    gate = file_stats.compare_files(build_table_reader(base, password), build_table_reader(new, password), tolerance)
    shell_of(context, json).report(
        gate,
        wording.headline(gate),
        *wording.gate_sentences(gate),
        *wording.gate_warnings(gate),
        *wording.moved_lines(gate),
    )
    raise typer.Exit(GATE_STATUS[gate.verdict])


@app.command("pass-at-k")
def pass_at_k(
    context: typer.Context,
    file: Results,
    k: Annotated[int, typer.Option("--k", min=1, help="How many tries.")],
    password: Password = None,
    json: Json = False,
) -> None:
    """Estimate how often at least one, and all, of k tries pass."""
    from sendable.workflows.evals import file_stats, wording

    one, every, left_out, unscored = file_stats.pass_at_k(build_table_reader(file, password), k)
    figures = {"pass_at_k": one, "pass_all_k": every}
    data = {name: figure.value for name, figure in figures.items()}
    intervals = {name: figure.interval for name, figure in figures.items()}
    shell_of(context, json).report(
        {**data, "intervals": intervals, "k": k, "n": one.n, "left_out": left_out, "unscored": unscored},
        f"pass@{k}: {wording.figure_text(one)}",
        f"pass^{k}: {wording.figure_text(every)}",
        *wording.left_out_sentences(left_out, k),
    )


@app.command()
def horizon(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A file with the columns seconds and passed.")],
    password: Password = None,
    json: Json = False,
) -> None:
    """Fit the length of task at which half of the tries pass."""
    from sendable.workflows.evals import file_stats, wording

    found, left_out = file_stats.horizon(build_table_reader(file, password))
    sentence = wording.horizon_text(found)
    is_settled = found.interval and None not in found.interval
    data = {"p50_seconds": found.p50_seconds, "interval": found.interval, "n": found.n, "left_out": left_out}
    lacking = [tr("Rows left out for lacking a time or a result: {n:,}.", n=left_out)] * bool(left_out)
    shell_of(context, json).report({**data, "reason": None if is_settled else sentence}, sentence, *lacking)
